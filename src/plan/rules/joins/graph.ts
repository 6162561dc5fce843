import { isMovable, mayFail } from '../../analysis/facts';
import { isEquality } from '../../analysis/scope';
import { columnsIn, type ColumnId, type Comparison, type Expr } from '../../expression';
import { fingerprint } from '../../fingerprint';
import type { Plan, PlanOf } from '../../logical';
import { isVolatile } from '../../properties';
import { outputOf } from '../../traversal';

/** A set of relations: bit `i` stands for the `i`th. */
export type RelationSet = bigint;

/** One of the things that are joined. */
export interface Relation {
  readonly plan: Plan;
  /**
   * Set for the right side of a left, semi, anti or mark join. Such a join treats each left row by itself, so it can
   * come at any point after the relations that its conditions need.
   */
  readonly attachment?: { readonly join: PlanOf<'join'>; readonly needs: RelationSet };
}

/** Expressions, each of one relation, that must all be equal. Any two of them make a join key. */
interface EquivalenceClass {
  readonly op: Comparison;
  readonly members: readonly { readonly expr: Expr; readonly relation: number }[];
}

export interface Predicate {
  readonly expr: Expr;
  readonly needs: RelationSet;
}

/** A tree of joins, taken apart. */
export interface JoinGraph {
  readonly relations: readonly Relation[];
  readonly classes: readonly EquivalenceClass[];
  readonly predicates: readonly Predicate[];
}

export const only = (relation: number): RelationSet => 1n << BigInt(relation);

const ATTACHING: readonly string[] = ['left', 'semi', 'anti', 'mark'];

/** Whether a node is part of a tree of joins that can be reordered. */
export function isReorderable(plan: Plan): plan is PlanOf<'join' | 'filter'> {
  if (plan.kind === 'filter')
    return (
      plan.input.kind === 'join' &&
      isReorderable(plan.input) &&
      plan.conditions.every((condition) => isMovable(condition, plan))
    );
  if (plan.kind !== 'join') return false;
  if (plan.type === 'inner') return !plan.conditions.some(isVolatile);
  return ATTACHING.includes(plan.type) && plan.conditions.every((condition) => isMovable(condition, plan));
}

const hasCrossProduct = (plan: Plan): boolean =>
  plan.kind === 'join' &&
  plan.type === 'inner' &&
  (plan.conditions.length === 0 || hasCrossProduct(plan.left) || hasCrossProduct(plan.right));

/** `orderWithin` is applied to each relation. */
export function graphOf(root: Plan, orderWithin: (plan: Plan) => Plan): JoinGraph {
  const relations: Relation[] = [];
  const conditions: Expr[] = [];
  const owners = new Map<ColumnId, number>();
  const relationsOf = (exprs: readonly Expr[]): number[] => [
    ...new Set([...columnsIn(exprs)].flatMap((id) => owners.get(id) ?? [])),
  ];
  const setOf = (indexes: readonly number[]): RelationSet => indexes.reduce((set, index) => set | only(index), 0n);

  function add(plan: Plan, attachment?: Relation['attachment']): void {
    for (const { id } of attachment?.join.mark ? [attachment.join.mark] : outputOf(plan))
      owners.set(id, relations.length);
    relations.push({ plan: orderWithin(plan), attachment });
  }

  function visit(plan: Plan): void {
    if (!isReorderable(plan)) return add(plan);
    if (plan.kind === 'filter') visit(plan.input);
    else if (plan.type === 'inner') {
      // A key that can fail must not see the rows that the joins below it drop.
      const isGuarded = plan.conditions.some((condition) => mayFail(condition, plan));
      for (const side of [plan.left, plan.right]) (isGuarded && !hasCrossProduct(side) ? add : visit)(side);
    } else {
      const first = relations.length;
      visit(plan.left);
      return add(plan.right, { join: plan, needs: setOf(relationsOf(plan.conditions)) || only(first) });
    }
    conditions.push(...plan.conditions);
  }
  visit(root);

  const classes = new Map<string, EquivalenceClass>();
  const predicates: Predicate[] = [];
  for (const expr of conditions) {
    const sides = isEquality(expr) ? expr.args.map((arg) => relationsOf([arg])) : [];
    const isKey =
      sides.length > 0 &&
      sides.every((side) => side.length === 1 && !relations[side[0]].attachment) &&
      sides[0][0] !== sides[1][0];
    if (isKey && isEquality(expr))
      unite(
        classes,
        expr.op,
        expr.args.map((arg, i) => ({ expr: arg, relation: sides[i][0] })),
      );
    else predicates.push({ expr, needs: setOf(relationsOf([expr])) || only(0) });
  }
  return { relations, classes: [...new Set(classes.values())], predicates };
}

function unite(classes: Map<string, EquivalenceClass>, op: Comparison, pair: EquivalenceClass['members']): void {
  const keyOf = ({ expr }: { readonly expr: Expr }): string => op + fingerprint(expr);
  const members = [...new Set(pair.flatMap((member) => classes.get(keyOf(member))?.members ?? [member]))];
  const united = { op, members };
  for (const member of members) classes.set(keyOf(member), united);
}
