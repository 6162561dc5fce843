/** A filter on a segment's rows, as bitmaps that are combined. */
import { LochanError } from '../../core/errors';
import { BOOLEAN } from '../../core/types';
import { explainExpr } from '../../plan/explain';
import { and, columnsIn, type Expr } from '../../plan/expression';
import type { Plan, PlanOf } from '../../plan/logical';
import { isVolatile } from '../../plan/properties';
import { simplifyConditions } from '../../plan/rules/expressions/simplify';
import { nodesOf, outputOf } from '../../plan/traversal';
import { parseExpression } from '../../sql/parser';
import { collectValues } from '../rows';
import type { Scope } from '../scope';
import { bindOver, GivenRows } from '../writes/over';
import { project, runDirectly } from '../writes/plans';
import type { ColumnInspection, FilterInspection } from './types';

function bindFilter(text: string, table: string, rows: Plan, names: readonly string[], scope: Scope): PlanOf<'filter'> {
  const where = parseExpression(text);
  const { span } = where;
  const given = new GivenRows({ text: table, span }, rows, names);
  const body = { kind: 'select', items: [{ expr: { kind: 'null', span } }], from: given.table, where, span } as const;
  const bound = nodesOf(bindOver({ kind: 'query', body, span }, [given], scope).plan).find(
    (node): node is PlanOf<'filter'> =>
      node.kind === 'filter' && node.input.kind === 'project' && node.input.input === rows,
  );
  if (bound) return bound;
  throw new LochanError(
    'invalid_query',
    "A segment's filter can only look at the row itself: leave out subqueries.",
    span,
  );
}

/** As a scan does, this takes whatever looks at one column alone as one condition, which is decided for each code. */
const isJunction = (expr: Expr): expr is Expr & { readonly kind: 'and' | 'or' } =>
  (expr.kind === 'and' || expr.kind === 'or') && columnsIn([expr]).size > 1;

const conditionsIn = (expr: Expr): Expr[] => (isJunction(expr) ? expr.args.flatMap(conditionsIn) : [expr]);

/** `rows` gives the rows that `columns` shows. */
export async function inspectFilter(
  text: string,
  table: string,
  rows: Plan,
  columns: readonly ColumnInspection[],
  scope: Scope,
): Promise<FilterInspection> {
  const names = columns.map(({ name }) => name);
  const { input, conditions: written } = bindFilter(text, table, rows, names, scope);
  const byId = new Map(outputOf(input).map(({ id }, place) => [id, columns[place]]));
  const whole = and(simplifyConditions(written, scope.planContext));
  const conditions = conditionsIn(whole);
  // A condition may fail on rows that one before it drops. The whole filter is there to fail where a query would.
  const tests = conditions.map((condition): Expr => ({ kind: 'try', type: BOOLEAN, args: [condition] }));
  const answers = await collectValues(runDirectly(project(input, [...tests, whole], scope), scope));

  function lookUp(condition: Expr, bitmap: string): FilterInspection['lookup'] {
    const [column, other] = Array.from(columnsIn([condition]), (id) => byId.get(id));
    if (!column?.coding?.entries.at(0)?.bitmap || other || isVolatile(condition)) return undefined;
    const passing = new Set(column.coding.codes.filter((_, row) => bitmap[row] === '1'));
    return { column: column.name, codes: [...passing].sort((a, b) => a - b) };
  }

  function inspect(expr: Expr): FilterInspection {
    const text = explainExpr(expr, (id) => byId.get(id)?.name ?? '');
    if (!isJunction(expr)) {
      const bitmap = answers.map((row) => Number(row[conditions.indexOf(expr)] === true)).join('');
      return { kind: 'condition', text, bitmap, terms: [], lookup: lookUp(expr, bitmap) };
    }
    const terms = expr.args.map(inspect);
    const combine = expr.kind === 'and' ? 'every' : 'some';
    const bitmap = answers.map((_, row) => Number(terms[combine]((term) => term.bitmap[row] === '1'))).join('');
    return { kind: expr.kind, text, bitmap, terms };
  }

  return inspect(whole);
}
