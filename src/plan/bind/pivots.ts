/** A PIVOT is a SELECT that has each aggregate once for each value, with a FILTER for that value. */
import { LochanError, type Span } from '../../core/errors';
import { VARCHAR } from '../../core/types';
import { findFunction } from '../../functions/registry';
import type { Expression, Pivot, PivotKey, SelectItem } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { printExpression } from '../../sql/printer';
import { rewrite, walk } from '../../sql/traversal';
import { cast } from '../compose';
import { isNull, not } from '../expression';
import type { Plan } from '../logical';
import { nodesOf, outputOf } from '../traversal';
import { invalid, type Place, type Relation, type Site, type Source } from './binder';
import { evaluated, isConstant } from './constants';
import { attach } from './deferred';
import { bindExpression } from './expressions';
import { nameOf, ownColumn } from './names';
import { columnsUsedBy, distinct, filter, project, refsOf } from './operators';
import { sortKey } from './ordering';
import { bindRelation } from './queries';
import { uniqueNames, type ScopeColumn } from './scope';
import { selectFrom } from './select';
import { bindTable } from './tables';

const MAX_PIVOT_COLUMNS = 2000;

/** Ends binding until the values of a key are known. `plan` gives them, as one column of text. */
export class PivotRequest extends Error {
  constructor(
    readonly plan: Plan,
    readonly span: Span,
  ) {
    super('The values of a PIVOT are not known yet.');
  }
}

/** The rows that an output column aggregates. */
interface Cell {
  readonly labels: readonly string[];
  readonly tests: readonly Expression[];
}

/** The columns of the source that `tree` does not mention. */
export function unmentioned(site: Site, tree: readonly Expression[]): ScopeColumn[] {
  const mentioned = new Set<ScopeColumn | undefined>();
  walk(tree, (node) => {
    if (node.kind === 'column') mentioned.add(ownColumn(site, node));
    return node.kind !== 'query';
  });
  return site.scope.star().filter((column) => !mentioned.has(column));
}

export function bindPivot(place: Place, node: Pivot): Relation {
  const { span } = node;
  const source = bindTable(place, node.source);
  const site: Site = { ...place, scope: source.scope, clause: 'GROUP BY' };
  const aggregates: readonly SelectItem[] = node.aggregates.length
    ? node.aggregates
    : [{ expr: { kind: 'call', name: 'count', args: [], span } }];
  const groups: Expression[] =
    node.groupBy?.map((name) => ({ kind: 'column', path: [name.text], span: name.span })) ??
    unmentioned(
      site,
      [...node.keys, ...aggregates].map(({ expr }) => expr),
    ).map((column) => nameOf(column, span));

  let cells: Cell[] = [{ labels: [], tests: [] }];
  for (const key of node.keys) {
    const choices = key.values?.map((value) => listedCell(site, key, value)) ?? foundCells(site, source, key);
    if (cells.length * choices.length * aggregates.length > MAX_PIVOT_COLUMNS)
      throw new LochanError(
        'limit_exceeded',
        `A PIVOT can make at most ${MAX_PIVOT_COLUMNS} columns. List its values with IN.`,
        key.expr.span,
      );
    cells = cells.flatMap(({ labels, tests }) =>
      choices.map((choice) => ({ labels: [...labels, ...choice.labels], tests: [...tests, ...choice.tests] })),
    );
  }
  const measures = cells.flatMap(({ labels, tests }) =>
    aggregates.map(({ expr, alias }) => {
      const suffix = alias?.text ?? (aggregates.length > 1 || labels.length === 0 ? printExpression(expr) : []);
      return { expr: restricted(expr, tests), name: labels.concat(suffix).join('_') };
    }),
  );
  // The names are no aliases, since a value of the data must not change what a name in the query means.
  const items = [...groups.map((expr) => ({ expr })), ...measures.map(({ expr }) => ({ expr }))];
  const { plan, names } = selectFrom(place, source, { kind: 'select', items, groupBy: groups, span });
  return { plan, names: uniqueNames([...names.slice(0, groups.length), ...measures.map(({ name }) => name)]) };
}

function restricted(measure: Expression, tests: readonly Expression[]): Expression {
  let aggregates = 0;
  const expr = rewrite(measure, (node) => {
    if (node.kind !== 'call' || findFunction(node.name)?.kind !== 'aggregate') return undefined;
    aggregates++;
    const terms = node.filter ? [...tests, node.filter] : tests;
    return terms.length ? { ...node, filter: { kind: 'junction', op: 'and', terms, span: node.span } } : node;
  });
  if (aggregates === 0)
    throw invalid('What a PIVOT computes must have an aggregate, such as sum(x) or first(x).', measure.span);
  return expr;
}

const isSame = (left: Expression, right: Expression): Expression => ({
  kind: 'binary',
  op: 'is not distinct from',
  left,
  right,
  span: right.span,
});

function listedCell(site: Site, key: PivotKey, { expr, alias }: SelectItem): Cell {
  // A bare word is a string.
  const value = rewrite(expr, (node) =>
    node.kind === 'column' ? { kind: 'string', value: node.path.join('.'), span: node.span } : undefined,
  );
  const labels = (value.kind === 'row' ? value.items : [value]).map((field) => {
    const text = cast(bindExpression(site, field), VARCHAR);
    if (!isConstant(text)) throw invalid('The values of a PIVOT must be constants.', field.span);
    return String(evaluated(site.binder, text).value ?? 'NULL');
  });
  return { labels: alias ? [alias.text] : labels, tests: [isSame(key.expr, value)] };
}

function foundCells(site: Site, source: Source, key: PivotKey): Cell[] {
  const { span } = key.expr;
  const values = site.binder.nextPivotValues();
  if (!values) throw new PivotRequest(distinctValues(site, source, key), span);
  const text: Expression = {
    kind: 'cast',
    operand: key.expr,
    type: { name: 'varchar', modifiers: [], span },
    orNull: false,
    span,
  };
  return values.map((value) => ({ labels: [value], tests: [isSame(text, { kind: 'string', value, span })] }));
}

function distinctValues(site: Site, source: Source, key: PivotKey): Plan {
  const { binder } = site;
  const rows = key.query ? bindRelation(site, key.query).plan : source.plan;
  const value = key.query ? refsOf(rows)[0] : bindExpression(site, key.expr);
  const texts = distinct(binder, project(binder, attach(binder, rows, [value]), [cast(value, VARCHAR)], ['value']));
  const defined = new Set(
    nodesOf(texts)
      .flatMap(outputOf)
      .map(({ id }) => id),
  );
  if ([...columnsUsedBy(texts)].some((id) => !defined.has(id)))
    throw unsupported('a PIVOT that takes its values from the row of an outer query', key.expr.span);
  const [text] = refsOf(texts);
  const input: Plan = { kind: 'sort', input: filter(texts, not(isNull(text))), keys: [sortKey(text, {})] };
  return { kind: 'limit', input, count: MAX_PIVOT_COLUMNS + 1, offset: 0 };
}
