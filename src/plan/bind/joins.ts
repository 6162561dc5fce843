import { didYouMean } from '../../core/suggest';
import { LochanError } from '../../core/errors';
import type { Join, Name } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { coalesce, comparable } from '../compose';
import { columnRef, columnsIn, compare, conjuncts, type Expr } from '../expression';
import type { Plan, PlanOf } from '../logical';
import { asofJoin } from './asof';
import { invalid, type Binder, type Place, type Site, type Source } from './binder';
import { attach, columnsBehind } from './deferred';
import { bindCondition } from './expressions';
import { columnsUsedBy, filter, hasAny, numbered } from './operators';
import { sameName, Scope, type ScopeColumn } from './scope';
import { bindTable } from './tables';
import { asSteps } from './unnest-joins';

export function bindJoin(place: Place, node: Join): Source {
  const { binder } = place;
  const left = bindTable(place, node.left);
  const right = bindTable({ ...place, outer: { ...place, scope: left.scope, clause: 'FROM' } }, node.right);
  const type = node.type === 'cross' ? 'inner' : node.type;
  const dependent = hasAny(left.plan, columnsUsedBy(right.plan));
  if (dependent && (type === 'right' || type === 'full' || node.mode === 'asof' || node.mode === 'positional'))
    throw invalid(
      `The right side of this ${(node.mode ?? type).toUpperCase()} JOIN cannot refer to the left side.`,
      node.right.span,
    );

  const pairs = (node.mode === 'natural' ? sharedNames(node, left.scope, right.scope) : (node.using ?? [])).map(
    (name) => binder.at(name.span, 0, () => pairNamed(name.text, left.scope, right.scope)),
  );
  const both = new Scope(merged(left.scope, right.scope, pairs, type));
  const scope = type === 'semi' || type === 'anti' ? left.scope : both;
  if (node.mode === 'positional') return { plan: positionalJoin(binder, left.plan, right.plan), scope };

  const site: Site = { ...place, scope: both, clause: 'ON' };
  const conditions = node.on
    ? conjuncts(bindCondition(site, node.on))
    : pairs.map(({ sides }, i) =>
        compare(node.mode === 'asof' && i === pairs.length - 1 ? '>=' : '=', sides[0], sides[1]),
      );
  const join = withSubqueries(
    binder,
    { kind: 'join', type, left: left.plan, right: right.plan, conditions, dependent },
    node,
  );
  return node.mode === 'asof' ? asofJoin(binder, join, scope, node.span) : { plan: asSteps(join), scope };
}

/** Two columns that USING names, and their values in one type. */
interface Pair {
  readonly left: ScopeColumn;
  readonly right: ScopeColumn;
  readonly sides: readonly Expr[];
}

function sharedNames({ span }: Join, left: Scope, right: Scope): Name[] {
  const others = right.star();
  const shared = left.star().filter(({ name }) => others.some((other) => sameName(other.name, name)));
  if (shared.length === 0) throw invalid('The sides of this NATURAL JOIN have no column name in common.');
  return shared.map(({ name }) => ({ text: name, span }));
}

function pairNamed(name: string, leftScope: Scope, rightScope: Scope): Pair {
  const [left, right] = [leftScope, rightScope].map((scope, side) => {
    const column = scope.find([name]);
    if (column) return column;
    const suggestion = didYouMean(
      name,
      scope.star().map((other) => other.name),
    );
    throw new LochanError(
      'not_found',
      `The ${side ? 'right' : 'left'} side of the join has no column named "${name}".${suggestion}`,
    );
  });
  return { left, right, sides: comparable([left.expr, right.expr], '=') };
}

/** Each pair becomes one column, in the place of its left one. */
function merged(left: Scope, right: Scope, pairs: readonly Pair[], type: Join['type']): ScopeColumn[] {
  return [...left.columns, ...right.columns].flatMap((column) => {
    const pair = pairs.find((candidate) => candidate.left === column || candidate.right === column);
    if (!pair) return column;
    const own: ScopeColumn = { ...column, visibility: 'qualified' };
    if (column === pair.right) return own;
    const expr = type === 'full' ? coalesce(pair.sides) : type === 'right' ? pair.right.expr : column.expr;
    return [{ name: column.name, expr }, own];
  });
}

function positionalJoin(binder: Binder, first: Plan, second: Plan): Plan {
  const [[left, leftRow], [right, rightRow]] = [first, second].map((plan) => numbered(binder, plan, {}));
  return { kind: 'join', type: 'full', left, right, conditions: [compare('=', leftRow, rightRow)] };
}

/** A subquery in ON joins the side that it reads. One that reads both sides is computed for each pair of rows. */
function withSubqueries(binder: Binder, join: PlanOf<'join'>, node: Join): Plan {
  let { left, right } = join;
  const late: Expr[] = [];
  for (const condition of binder.deferred.size ? join.conditions : []) {
    for (const id of columnsIn([condition])) {
      const deferred = binder.deferred.get(id);
      if (!deferred) continue;
      const column = [columnRef(deferred.column)];
      const used = columnsBehind(binder, column);
      if (!hasAny(right, used)) left = attach(binder, left, column);
      else if (!hasAny(left, used)) right = attach(binder, right, column);
      else if (!late.includes(condition)) late.push(condition);
    }
  }
  const early = { ...join, left, right, conditions: join.conditions.filter((condition) => !late.includes(condition)) };
  if (late.length === 0) return early;
  const filtered = (input: Plan, conditions: readonly Expr[]): Plan =>
    conditions.reduce((plan, condition) => filter(attach(binder, plan, [condition]), condition), input);
  if (join.type === 'inner') return filtered(early, late);
  if (join.type === 'full')
    throw unsupported('a subquery that reads both sides of a FULL JOIN', node.on?.span ?? node.span);
  const [kept, other] = join.type === 'right' ? [right, left] : [left, right];
  const type = join.type === 'right' ? 'left' : join.type;
  return {
    kind: 'join',
    type,
    left: kept,
    right: filtered(other, [...early.conditions, ...late]),
    conditions: [],
    dependent: true,
  };
}
