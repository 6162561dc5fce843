import { assert } from '../../core/errors';
import { factsOfType } from '../../core/facts';
import type { AggregateOverload } from '../../functions/definition';
import { layoutOf } from '../../core/values';
import { findFunction } from '../../functions/registry';
import { estimateRows } from '../cost';
import type { ColumnId } from '../expression';
import type { AggregateCall, FrameBound, PlanOf } from '../logical';
import { expressionsOf } from '../traversal';
import { alsoLive, type Lower, type Lowered, type Lowering, type Naming } from './lowering';
import type { Bound, Call } from './operators';
import { numberedByScan } from './scan';

/** Up to this many groups are merged on one leaf, which spares the exchange that would gather them afterwards. */
const MOST_GATHERED_GROUPS = 5000;

function lowerCall(
  lowering: Lowering,
  naming: Naming,
  call: AggregateCall,
  maxRows: number,
  mayLackRows: boolean,
): Call {
  const { name, overload, distinct, column } = call;
  const args = call.args.map((arg) => naming.name(arg));
  const facts = call.args.map((arg, i) => ({
    ...lowering.kept(args[i]),
    constant: arg.kind === 'literal' ? arg.value : undefined,
  }));
  const mayBeEmpty = mayLackRows || call.filter !== undefined || facts.some(({ nullable }) => nullable);
  const site = { args: facts, returns: column.type, maxRows, mayBeEmpty };
  const implementation = implementationOf(call);
  const result =
    implementation && 'accumulate' in implementation
      ? implementation.accumulate(site).result
      : factsOfType(column.type);
  const orderBy = call.orderBy.map((key) => naming.order(key)).map((key) => ({ ...key, ...lowering.kept(key.id) }));
  return {
    column: lowering.define(column.id, result),
    name,
    overload,
    args,
    site,
    distinct,
    filter: call.filter && naming.name(call.filter),
    orderBy,
  };
}

function implementationOf({ name, overload }: AggregateCall): AggregateOverload | undefined {
  const entry = findFunction(name);
  return entry?.kind === 'aggregate' ? entry.overloads[overload] : undefined;
}

const accumulates = (call: AggregateCall): boolean => 'accumulate' in (implementationOf(call) ?? {});

/** Whether the leaves' partial results, met in any order, give the result. */
function canMerge(call: AggregateCall): boolean {
  const entry = findFunction(call.name);
  const isOrdered = call.orderBy.length > 0 || (entry?.kind === 'aggregate' && entry.ordered && !entry.rollUp);
  const collectsText =
    !accumulates(call) && call.args.some(({ kind, type }) => kind !== 'literal' && layoutOf(type) === 'bytes');
  return !call.distinct && !isOrdered && !collectsText;
}

export function lowerAggregate(lowering: Lowering, lower: Lower, plan: PlanOf<'aggregate'>): Lowered {
  assert(!plan.grouping, 'the optimizer to have removed grouping sets');
  const keyed = lowering.compute(
    lower(plan.input, alsoLive([], expressionsOf(plan))),
    plan.groups.map(({ column, expr }) => ({ id: column.id, expr })),
  );
  const keys = plan.groups.map(({ column }) => column.id);
  const naming = lowering.naming(keyed);
  const calls = plan.aggregates.map((call) => lowerCall(lowering, naming, call, keyed.maxRows, keys.length === 0));

  const inputs = [...new Set([...keys, ...naming.ids])].map((id) => lowering.kept(id));
  let input = naming.input();
  let merge: 'gather' | 'hash' | undefined;
  if (!plan.aggregates.every(canMerge)) {
    input = lowering.exchange(input, inputs, lowering.routeBy(input, keys));
  } else if (input.spread) {
    const isFew =
      keys.length === 0 ||
      (estimateRows(plan) <= MOST_GATHERED_GROUPS &&
        plan.aggregates.every(accumulates) &&
        lowering.forced !== 'partition');
    merge = isFew ? 'gather' : 'hash';
  }
  const groups = keys.map((id) => lowering.kept(id));
  return {
    operator: {
      kind: 'aggregate',
      input: input.operator,
      groups,
      calls,
      inputs,
      estimatedInput: estimateRows(plan.input),
      merge,
      canMerge: plan.aggregates.every(canMerge),
      estimatedGroups: estimateRows(plan),
    },
    spread: input.spread && merge !== 'gather',
    maxRows: keys.length > 0 ? input.maxRows : 1,
  };
}

export function lowerWindow(
  lowering: Lowering,
  lower: Lower,
  plan: PlanOf<'window'>,
  live: ReadonlySet<ColumnId>,
): Lowered {
  const lowered = lower(plan.input, alsoLive(live, expressionsOf(plan)));
  const onlyNumbers =
    plan.partitionBy.length + plan.orderBy.length === 0 && plan.calls.every(({ name }) => name === 'row_number');
  const numbered =
    onlyNumbers &&
    numberedByScan(
      lowering,
      lowered,
      plan.calls.map(({ column }) => column.id),
    );
  if (numbered) return numbered;
  const naming = lowering.naming(lowered);
  const partitionBy = plan.partitionBy.map((expr) => naming.name(expr));
  const orderBy = plan.orderBy.map((key) => naming.order(key));
  const boundOf = (bound: FrameBound): Bound => ({
    kind: bound.kind,
    offset: 'offset' in bound ? naming.name(bound.offset) : undefined,
  });
  const calls = plan.calls.map((call) => ({
    ...lowerCall(lowering, naming, call, lowered.maxRows, true),
    frame: { ...call.frame, start: boundOf(call.frame.start), end: boundOf(call.frame.end) },
    ignoreNulls: call.ignoreNulls,
  }));
  const route = lowering.routeBy(lowered, partitionBy);
  const columns = lowering.keptOf(plan.input, live, naming.ids);
  return {
    operator: { kind: 'window', input: naming.input().operator, columns, route, partitionBy, orderBy, calls },
    spread: route?.kind === 'hash',
    maxRows: lowered.maxRows,
  };
}
