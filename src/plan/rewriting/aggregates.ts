import { assert, present } from '../../core/errors';
import type { AggregateFunction } from '../../functions/definition';
import { findFunction } from '../../functions/registry';
import { aggregateCall, cast, coalesce } from '../compose';
import type { PlanContext } from '../context';
import { columnRef, literal, type Expr } from '../expression';
import type { AggregateCall, Assignment, Plan, PlanOf } from '../logical';
import { outputOf } from '../traversal';
import { extend, freshColumn, join, noRows } from './builders';

export function functionOf({ name }: AggregateCall): AggregateFunction {
  const entry = findFunction(name);
  assert(entry?.kind === 'aggregate', `${name} to be an aggregate`);
  return entry;
}

/** Whether a call's result follows from its results on any parts of the rows. */
export function rollsUp(call: AggregateCall): boolean {
  const { rollUp, ordered, ignoresDuplicates } = functionOf(call);
  return rollUp !== undefined && !ordered && (!call.distinct || ignoresDuplicates === true);
}

/** `value`, or where that is NULL what an aggregate that rolls up gives on no rows. */
function orEmpty(value: Expr, call: AggregateCall): Expr {
  const empty = functionOf(call).rollUp?.empty ?? null;
  return empty === null ? value : coalesce([value, literal(empty, call.column.type)]);
}

interface Steps {
  readonly partials: readonly AggregateCall[];
  /** Aggregates of the columns of `partials`. */
  readonly finals: readonly AggregateCall[];
  /** The original columns, from those of `finals`. */
  readonly results: readonly Assignment[];
}

/** Splits calls that roll up into an aggregation of parts and one of their results. */
export function inTwoSteps(calls: readonly AggregateCall[], context: PlanContext): Steps {
  const partials = calls.map((call) => ({ ...call, column: freshColumn(call.column, context) }));
  const finals = partials.map((call) =>
    aggregateCall(context, present(functionOf(call).rollUp, 'an aggregate that rolls up').name, [
      columnRef(call.column),
    ]),
  );
  const results = calls.map((call, i) => ({
    column: call.column,
    expr: orEmpty(cast(columnRef(finals[i].column), call.column.type), call),
  }));
  return { partials, finals, results };
}

/**
 * `outerJoin` gets the aggregate under new ids, and brings it in by a join that pads with NULL. This adds the original
 * columns, which in padded rows hold what the aggregates give on no rows.
 */
export function fillEmptyGroups(
  plan: PlanOf<'aggregate'>,
  context: PlanContext,
  outerJoin: (renamed: PlanOf<'aggregate'>) => Plan,
): Plan {
  const aggregates = plan.aggregates.map((call) => ({ ...call, column: freshColumn(call.column, context) }));
  const onNothing: AggregateCall[] = [];
  const filled = plan.aggregates.map((call, i): Assignment => {
    const value = columnRef(aggregates[i].column);
    if (functionOf(call).rollUp) return { column: call.column, expr: orEmpty(value, call) };
    // Only running the function tells what it gives on no rows.
    const args = call.args.map((arg) => (arg.kind === 'literal' ? arg : literal(null, arg.type)));
    const column = freshColumn(call.column, context);
    onNothing.push({ name: call.name, overload: call.overload, column, args, distinct: false, orderBy: [] });
    return { column: call.column, expr: coalesce([value, columnRef(column)]) };
  });
  const joined = outerJoin({ ...plan, aggregates });
  const empties: Plan = { kind: 'aggregate', input: noRows([]), groups: [], aggregates: onNothing };
  return extend(outputOf(empties).length ? join('inner', joined, empties) : joined, filled);
}
