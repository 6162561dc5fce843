import { INTEGER } from '../../core/types';
import type { Value } from '../../core/values';
import type { Expression, Values } from '../../sql/ast';
import { cast, choose, unify } from '../compose';
import { columnRef, compare, literal, transform, type Column, type Expr, type ExprOf } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Plan } from '../logical';
import { invalid, type Binder, type Place, type Relation, type Site } from './binder';
import { evaluated, isConstant } from './constants';
import { attach } from './deferred';
import type { Target } from './environment';
import { bindExpression } from './expressions';
import { project } from './operators';
import { Scope } from './scope';

export const orDefault = (node: Expression, target: Target | undefined): Expression =>
  node.kind === 'default' && target ? (target.default ?? { kind: 'null', span: node.span }) : node;

export function bindValues(place: Place, { rows }: Values, targets?: readonly Target[]): Relation {
  const site: Site = { ...place, scope: Scope.empty, clause: 'VALUES' };
  const width = rows[0].length;
  const odd = rows.find((row) => row.length !== width);
  if (odd) {
    const span = { start: odd[0].span.start, end: odd[odd.length - 1].span.end };
    throw invalid(
      `The rows of VALUES must be of one length: this has ${odd.length} values, and the first ${width}.`,
      span,
    );
  }
  const names = rows[0].map((_, i) => `col${i}`);
  const columns = names.map((_, i) => {
    const target = targets?.at(i);
    const cells = rows.map((row) => bindExpression(site, orDefault(row[i], target)));
    if (!target) return unify(cells, 'a column of VALUES');
    return cells.map((cell, r) => place.binder.at(rows[r][i].span, 0, () => cast(cell, target.type)));
  });
  return {
    plan: tableOf(
      place.binder,
      rows.map((_, r) => columns.map((cells) => cells[r])),
      names,
    ),
    names,
  };
}

interface Stored {
  readonly column: Column;
  readonly values: Value[];
}

/** A plan that gives these rows, whose cells have one type in each column. */
export function tableOf(binder: Binder, rows: readonly (readonly Expr[])[], names: readonly string[]): Plan {
  const stored: Stored[] = [];
  const store = (name: string, { type }: Pick<Expr, 'type'>): Stored => {
    stored.push({ column: binder.context.newColumn(name, type), values: Array<Value>(rows.length).fill(null) });
    return stored[stored.length - 1];
  };
  const exprs = rows[0].map((_, i) =>
    columnOf(
      binder,
      rows.map((row) => row[i]),
      (like) => store(names[i] ?? 'value', like),
    ),
  );
  const columns = stored.map(({ column }) => column);
  const table: Plan = { kind: 'values', columns, rows: rows.map((_, r) => stored.map(({ values }) => values[r])) };
  const isPlain =
    exprs.length === columns.length && exprs.every((expr, i) => expr.kind === 'column' && expr.id === columns[i].id);
  return isPlain ? table : project(binder, attach(binder, table, exprs), exprs, names);
}

/** The literal at the bottom of a chain of casts and other functions of one argument. */
function literalUnder(expr: Expr): ExprOf<'literal'> | undefined {
  if (expr.kind === 'literal') return expr;
  return expr.args.length === 1 ? literalUnder(expr.args[0]) : undefined;
}

/**
 * Evaluating cell by cell would be slow. Most cells are a literal under some casts, as `DATE '2024-01-01'` is, so the
 * literals are stored and each form of cell is computed over a whole column. Another column tells each row's form.
 */
function columnOf(binder: Binder, cells: readonly Expr[], store: (like: Pick<Expr, 'type'>) => Stored): Expr {
  const forms = new Map<string, { index: number; expr: Expr; literals?: Stored }>();
  const formOfRow = cells.map((written, row) => {
    const cell = !literalUnder(written) && isConstant(written) ? evaluated(binder, written) : written;
    const leaf = literalUnder(cell);
    const around = (inner: Expr): Expr => transform(cell, (node) => (node === leaf ? inner : node));
    const key = leaf === cell ? '' : fingerprint(leaf ? around(literal(null, leaf.type)) : cell);
    let form = forms.get(key);
    if (!form) {
      const literals = leaf && store(leaf);
      forms.set(
        key,
        (form = { index: forms.size, expr: literals ? around(columnRef(literals.column)) : cell, literals }),
      );
    }
    if (leaf && form.literals) form.literals.values[row] = leaf.value;
    return form.index;
  });
  const [first, ...others] = forms.values();
  if (others.length === 0) return first.expr;
  const selector = store({ type: INTEGER });
  formOfRow.forEach((index, row) => (selector.values[row] = index));
  const tests = others.map(({ index }) => compare('=', columnRef(selector.column), literal(index, INTEGER)));
  return choose(
    tests,
    others.map(({ expr }) => expr),
    first.expr,
  );
}
