import { childrenOf, isNested, withChildren } from '../../core/nested';
import { NULL, type SqlType } from '../../core/types';
import type { Column, ColumnId, Expr, ExprOf } from '../expression';
import type { Plan } from '../logical';
import { canFail } from '../properties';
import type { Rule } from '../rewriting/rule';
import { expressionsOf, inputsOf, nodesOf, outputOf, transformPlan } from '../traversal';

/**
 * Tells each scan which fields of its nested columns the query can see. The others read as NULL, so types stay as they
 * are. Whatever compares, groups or returns a value sees all of it.
 */
export const pruneFields: Rule = {
  name: 'prune-fields',
  needs: ['scan'],
  apply(plan) {
    if (!nodesOf(plan).some((node) => node.kind === 'scan' && node.columns.some(({ type }) => isNested(type))))
      return plan;
    const needs = new Needs();
    for (const { id } of outputOf(plan)) needs.add(id, 'all');
    needs.visit(plan);
    return transformPlan(plan, (node) => {
      if (node.kind !== 'scan') return node;
      const columns = node.columns.map((column) => {
        const need = needs.of(column.id);
        return need !== 'all' && isNested(column.type) ? { ...column, reads: pruned(column.type, need) } : column;
      });
      return { ...node, columns };
    });
  },
};

/** All of a value; or whether it is NULL, its length, and some of its children. A list's elements are child 0. */
type Need = 'all' | ReadonlyMap<number, Need>;

type LambdaNeeds = ReadonlyMap<number, { need?: Need }>;

const SHAPE: Need = new Map();
const only = (child: number, need: Need | undefined): Need => (need ? new Map([[child, need]]) : SHAPE);
const childOf = (need: Need, child: number): Need | undefined => (need === 'all' ? need : need.get(child));

function merged(a: Need | undefined, b: Need): Need {
  if (!a) return b;
  if (a === 'all' || b === 'all') return 'all';
  return new Map([...a, ...[...b].map(([child, need]) => [child, merged(a.get(child), need)] as const)]);
}

function pruned(type: SqlType, need: Need | undefined): SqlType {
  if (!need) return NULL;
  if (need === 'all' || !isNested(type)) return type;
  if (type.kind === 'map') {
    const entry = need.get(0) ?? SHAPE;
    return { ...type, key: pruned(type.key, childOf(entry, 0)), value: pruned(type.value, childOf(entry, 1)) };
  }
  const children = childrenOf(type).map(({ name, type: child }, i) => ({ name, type: pruned(child, need.get(i)) }));
  // The fields of a row value have no names to be asked for by.
  if (children[0]?.name === '') return type;
  return withChildren(type, type.kind === 'struct' ? children.filter((_, i) => need.has(i)) : children);
}

/** Passes needs from a plan's output down to its scans. */
class Needs {
  readonly #columns = new Map<ColumnId, Need>();
  readonly #references = new Map<number, (readonly Column[])[]>();

  of(id: ColumnId): Need {
    return this.#columns.get(id) ?? SHAPE;
  }

  add(id: ColumnId, need: Need): void {
    this.#columns.set(id, merged(this.#columns.get(id), need));
  }

  visit(plan: Plan): void {
    const passOn = (columns: readonly Column[], input: Plan): void =>
      outputOf(input).forEach(({ id }, i) => this.add(id, this.of(columns[i].id)));
    switch (plan.kind) {
      case 'project':
        for (const { column, expr } of plan.assignments) this.#require(expr, this.of(column.id));
        break;
      case 'unnest':
        for (const { column, expr } of plan.lists) this.#require(expr, only(0, this.#columns.get(column.id)));
        break;
      case 'union':
        for (const input of plan.inputs) passOn(plan.columns, input);
        break;
      case 'reference':
        this.#references.set(plan.relation, [...(this.#references.get(plan.relation) ?? []), plan.columns]);
        break;
      case 'with':
        this.visit(plan.body);
        for (const columns of this.#references.get(plan.relation) ?? []) passOn(columns, plan.definition);
        return this.visit(plan.definition);
      case 'recursion':
        for (const { id } of inputsOf(plan).flatMap(outputOf)) this.add(id, 'all');
        break;
      default:
        for (const expr of expressionsOf(plan)) this.#require(expr, 'all');
    }
    for (const input of inputsOf(plan)) this.visit(input);
  }

  /** `parameters` gathers what is needed of the first parameter of each lambda around `expr`. */
  #require(expr: Expr, wanted: Need | undefined, parameters: LambdaNeeds = new Map()): void {
    // What nobody looks at may still be computed, and must not fail for lack of its input.
    if (!wanted && !canFail(expr)) return;
    const need = wanted ?? SHAPE;
    const requireArgs = (needOf: (index: number) => Need | undefined): void =>
      expr.args.forEach((arg, i) => this.#require(arg, needOf(i), parameters));
    switch (expr.kind) {
      case 'column':
        return this.add(expr.id, need);
      case 'parameter': {
        const first = parameters.get(expr.lambda);
        if (first && expr.position === 0) first.need = merged(first.need, need);
        return;
      }
      case 'lambda':
        return this.#require(expr.args[0], 'all', new Map(parameters).set(expr.id, {}));
      case 'isNull':
        return requireArgs(() => SHAPE);
      case 'case':
      case 'coalesce':
        return requireArgs(() => need);
      case 'nested':
        if (expr.op === 'transform' || expr.op === 'filter') return this.#requireThrough(expr, need, parameters);
        return requireArgs((i) => needOfArgument(expr, i, need));
      default:
        return requireArgs(() => 'all');
    }
  }

  #requireThrough({ op, args: [input, lambda] }: ExprOf<'nested'>, need: Need, parameters: LambdaNeeds): void {
    const first: { need?: Need } = {};
    const isStruct = input.type.kind === 'struct';
    const ofBody = op === 'filter' ? 'all' : isStruct ? need : childOf(need, 0);
    this.#require(lambda.args[0], ofBody, new Map(parameters).set((lambda as ExprOf<'lambda'>).id, first));
    const ofInput = isStruct ? (first.need ?? SHAPE) : only(0, first.need);
    this.#require(input, op === 'filter' ? merged(need, ofInput) : ofInput, parameters);
  }
}

function needOfArgument(expr: ExprOf<'nested'>, index: number, need: Need): Need | undefined {
  switch (expr.op) {
    case 'build':
      return childOf(need, expr.type.kind === 'struct' ? index : 0);
    case 'field':
      return only(expr.index, need);
    case 'element':
      return only(0, need);
    case 'length':
      return SHAPE;
    case 'slice':
    case 'orEmpty':
      return need;
    default:
      return 'all';
  }
}
