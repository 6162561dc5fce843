import { trinoTableOf, type Table } from '../catalog/table';
import { present } from '../core/errors';
import { mapList } from '../core/lists';
import type { Column, Expr } from './expression';
import type { AggregateCall, Assignment, FrameBound, Plan, SortKey, WindowCall } from './logical';

export function inputsOf(plan: Plan): readonly Plan[] {
  switch (plan.kind) {
    case 'scan':
    case 'values':
    case 'range':
    case 'reference':
      return [];
    case 'join':
      return [plan.left, plan.right];
    case 'union':
      return plan.inputs;
    case 'with':
      return [plan.definition, plan.body];
    case 'recursion':
      return [plan.base, plan.step];
    default:
      return [plan.input];
  }
}

/** Rebuilds a node over changed inputs, and returns the same node where none changed. */
export function mapInputs(plan: Plan, change: (input: Plan, index: number) => Plan): Plan {
  const before = inputsOf(plan);
  const inputs = mapList(before, change);
  if (inputs === before) return plan;
  switch (plan.kind) {
    case 'join':
      return { ...plan, left: inputs[0], right: inputs[1] };
    case 'union':
      return { ...plan, inputs };
    case 'with':
      return { ...plan, definition: inputs[0], body: inputs[1] };
    case 'recursion':
      return { ...plan, base: inputs[0], step: inputs[1] };
    default:
      return 'input' in plan ? { ...plan, input: inputs[0] } : plan;
  }
}

const outputs = new WeakMap<Plan, readonly Column[]>();

export function outputOf(plan: Plan): readonly Column[] {
  let columns = outputs.get(plan);
  if (!columns) outputs.set(plan, (columns = deriveOutput(plan)));
  return columns;
}

function deriveOutput(plan: Plan): readonly Column[] {
  switch (plan.kind) {
    case 'range':
      return [plan.column];
    case 'filter':
    case 'sort':
    case 'limit':
      return outputOf(plan.input);
    case 'project':
      return plan.assignments.map(({ column }) => column);
    case 'join':
      if (plan.type === 'semi' || plan.type === 'anti') return outputOf(plan.left);
      if (plan.type === 'mark') return [...outputOf(plan.left), present(plan.mark, 'a mark column')];
      return [...outputOf(plan.left), ...outputOf(plan.right)];
    case 'aggregate':
      return [...plan.groups, ...plan.aggregates, ...(plan.grouping ? [plan.grouping] : [])].map(
        ({ column }) => column,
      );
    case 'window':
      return [...outputOf(plan.input), ...plan.calls.map(({ column }) => column)];
    case 'unnest':
      return [
        ...outputOf(plan.input),
        ...plan.lists.map(({ column }) => column),
        ...(plan.ordinality ? [plan.ordinality] : []),
      ];
    case 'with':
      return outputOf(plan.body);
    default:
      return plan.columns;
  }
}

type Change = (expr: Expr) => Expr;

/** `node` with some members replaced, or `node` itself where they are the ones it has. */
function updated<T extends object>(node: T, members: Partial<T>): T {
  for (const name in members) if (members[name] !== node[name]) return { ...node, ...members };
  return node;
}

const mapHolders = <T extends Assignment | SortKey>(holders: readonly T[], change: Change): readonly T[] =>
  mapList(holders, (holder) => updated(holder, { expr: change(holder.expr) } as Partial<T>));

const mapCall = <T extends AggregateCall>(call: T, change: Change): T =>
  updated(call, {
    args: mapList(call.args, (arg) => change(arg)),
    filter: call.filter && change(call.filter),
    orderBy: mapHolders(call.orderBy, change),
  } as Partial<T>);

function mapWindowCall(call: WindowCall, change: Change): WindowCall {
  const mapBound = (bound: FrameBound): FrameBound =>
    'offset' in bound ? updated(bound, { offset: change(bound.offset) }) : bound;
  const frame = updated(call.frame, { start: mapBound(call.frame.start), end: mapBound(call.frame.end) });
  return updated(mapCall(call, change), { frame });
}

/** Rewrites a node's own expressions, not those of its inputs, and returns the same node where none changed. */
export function mapExpressions(plan: Plan, change: Change): Plan {
  const mapAll = (exprs: readonly Expr[]): readonly Expr[] => mapList(exprs, (expr) => change(expr));
  switch (plan.kind) {
    case 'filter':
      return updated(plan, { conditions: mapAll(plan.conditions) });
    case 'project':
      return updated(plan, { assignments: mapHolders(plan.assignments, change) });
    case 'join':
      return updated(plan, { conditions: mapAll(plan.conditions), test: plan.test && change(plan.test) });
    case 'aggregate':
      return updated(plan, {
        groups: mapHolders(plan.groups, change),
        aggregates: mapList(plan.aggregates, (call) => mapCall(call, change)),
      });
    case 'window':
      return updated(plan, {
        partitionBy: mapAll(plan.partitionBy),
        orderBy: mapHolders(plan.orderBy, change),
        calls: mapList(plan.calls, (call) => mapWindowCall(call, change)),
      });
    case 'unnest':
      return updated(plan, { lists: mapHolders(plan.lists, change) });
    case 'sort':
      return updated(plan, { keys: mapHolders(plan.keys, change) });
    default:
      return plan;
  }
}

export function expressionsOf(plan: Plan): Expr[] {
  const found: Expr[] = [];
  mapExpressions(plan, (expr) => (found.push(expr), expr));
  return found;
}

/** Rewrites bottom-up. */
export const transformPlan = (plan: Plan, rewrite: (node: Plan) => Plan): Plan =>
  rewrite(mapInputs(plan, (input) => transformPlan(input, rewrite)));

export function nodesOf(plan: Plan, found: Plan[] = []): Plan[] {
  found.push(plan);
  for (const input of inputsOf(plan)) nodesOf(input, found);
  return found;
}

export const trinoTablesIn = (plan: Plan): Table[] =>
  nodesOf(plan).flatMap((node) => (node.kind === 'scan' && trinoTableOf(node.table) ? node.table : []));
