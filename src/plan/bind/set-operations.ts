import { LochanError } from '../../core/errors';
import { NULL, typeName } from '../../core/types';
import { unionType } from '../../functions/coercion';
import type { SetOperation } from '../../sql/ast';
import { compare, literal } from '../expression';
import type { Plan } from '../logical';
import { outputOf } from '../traversal';
import { invalid, type Binder, type Place, type Relation } from './binder';
import { castColumns, distinct, firstColumns, numbered, project, refsOf, unionAll } from './operators';
import { bindRelation } from './queries';
import { sameName, uniqueNames } from './scope';
import { checkedPlan } from './size';

export function bindSetOperation(place: Place, node: SetOperation): Relation {
  const { binder } = place;
  const bound = node.inputs.map((input) => bindRelation(place, input));
  const relations = node.byName ? alignedByName(binder, bound) : bound;
  const { names } = relations[0];
  relations.forEach((relation, i) => checkWidth(node, i, names.length, relation));
  const plans = relations.map(({ plan }) => plan);
  if (node.op !== 'union')
    return {
      plan: plans.reduce((left, right) => checkedPlan(matched(binder, node, withCommonTypes(binder, [left, right])))),
      names,
    };
  const all = unionAll(binder, withCommonTypes(binder, plans));
  return { plan: node.all ? all : distinct(binder, all), names };
}

export function checkWidth({ op, inputs }: SetOperation, index: number, width: number, { names }: Relation): void {
  if (names.length === width) return;
  const message = `The inputs of ${op.toUpperCase()} must be of one width: this has ${names.length} columns, and the first ${width}.`;
  throw invalid(message, inputs[index].span);
}

function alignedByName(binder: Binder, relations: readonly Relation[]): Relation[] {
  const names: string[] = [];
  for (const name of relations.flatMap((relation) => uniqueNames(relation.names)))
    if (!names.some((known) => sameName(known, name))) names.push(name);
  return relations.map((relation) => {
    const [own, columns] = [uniqueNames(relation.names), refsOf(relation.plan)];
    const exprs = names.map((name) => columns[own.findIndex((other) => sameName(other, name))] ?? literal(null, NULL));
    return { plan: project(binder, relation.plan, exprs, names), names };
  });
}

function withCommonTypes(binder: Binder, plans: readonly Plan[]): Plan[] {
  const types = outputOf(plans[0]).map(({ name }, i) => {
    const own = plans.map((plan) => outputOf(plan)[i].type);
    const type = unionType(own);
    if (type) return type;
    throw new LochanError(
      'type_mismatch',
      `Cannot mix ${[...new Set(own.map(typeName))].join(' and ')} in the column "${name}". Add a CAST.`,
    );
  });
  return plans.map((plan) => castColumns(binder, plan, types));
}

/** With ALL, the copies of a row are numbered, and the nth copy on the left matches the nth on the right. */
function matched(binder: Binder, { op, all }: SetOperation, plans: readonly Plan[]): Plan {
  const [left, right] = all
    ? plans.map((plan) => numbered(binder, plan, { partitionBy: refsOf(plan) })[0])
    : [distinct(binder, plans[0]), plans[1]];
  const others = refsOf(right);
  const conditions = refsOf(left).map((column, i) => compare('is', column, others[i]));
  return firstColumns(
    { kind: 'join', type: op === 'intersect' ? 'semi' : 'anti', left, right, conditions },
    outputOf(plans[0]).length,
  );
}
