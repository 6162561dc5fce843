import { present } from '../../core/errors';
import { eitherFacts, factsOfType, factsOfValue, spanOf, type Facts } from '../../core/facts';
import type { SqlType } from '../../core/types';
import { toInteger } from '../../core/values';
import { findFunction } from '../../functions/registry';
import { summarize } from '../../segments/statistics';
import type { ColumnId, Expr } from '../expression';
import { ROW_NUMBER_FIELD, type AggregateCall, type Plan, type PlanOf } from '../logical';
import { canFail, factsOf, isVolatile } from '../properties';
import { inputsOf, outputOf } from '../traversal';
import { definitionOf } from './definitions';
import { memoized } from './memo';
import { rejectedNulls } from './nulls';
import { idsOf, mentionsIn } from './scope';

/** No query lives to count this many rows. */
const MOST_ROWS = 1n << 48n;
const COUNTERS = new Set(['count', 'row_number', 'rank', 'dense_rank']);

function scanFacts({ table, columns }: PlanOf<'scan'>, position: number): Facts {
  const { field, type } = columns[position];
  if (field === ROW_NUMBER_FIELD) return factsOfType(type, false);
  if (!table.stored) return factsOfType(type);
  const { min = null, max = null, nullCount } = summarize(table.segments, field);
  const facts = factsOfType(type, nullCount !== 0);
  // Intervals are not stored in their order, so their ends bound nothing.
  const bounded = facts.range && type.kind !== 'interval' && min !== null && max !== null;
  return bounded ? { ...facts, range: [toInteger(min), toInteger(max)] } : facts;
}

function callFacts({ name, column: { type } }: AggregateCall): Facts {
  if (COUNTERS.has(name)) return { type, nullable: false, range: [0n, MOST_ROWS] };
  const entry = findFunction(name);
  return factsOfType(type, entry?.kind !== 'aggregate' || (entry.rollUp?.empty ?? null) === null);
}

const passing = (facts: Facts, id: ColumnId, conditions: readonly Expr[]): Facts =>
  facts.nullable && conditions.some((condition) => rejectedNulls(condition).includes(id))
    ? { ...facts, nullable: false }
    : facts;

function joinFacts({ type, left, right, conditions, mark, test }: PlanOf<'join'>, id: ColumnId): Facts {
  if (mark?.id === id) return factsOfType(mark.type, test !== undefined);
  const isLeft = idsOf(left).has(id);
  const facts = columnFacts(isLeft ? left : right, id);
  if (type === 'inner' || type === 'semi') return passing(facts, id, conditions);
  return type === 'full' || isLeft === (type === 'right') ? { ...facts, nullable: true } : facts;
}

const factsAt = (plan: Plan, position: number): Facts => columnFacts(plan, outputOf(plan)[position].id);

/** What is proven of one of a plan's output columns. */
const columnFacts = memoized((plan: Plan, id: ColumnId): Facts => {
  const position = outputOf(plan).findIndex((column) => column.id === id);
  const { type } = outputOf(plan)[position];
  switch (plan.kind) {
    case 'scan':
      return scanFacts(plan, position);
    case 'values':
      return eitherFacts(
        type,
        plan.rows.map((row) => factsOfValue(row[position], type)),
      );
    case 'range':
      return {
        type,
        nullable: false,
        range: spanOf([plan.start, plan.start + plan.step * BigInt(Math.max(plan.count - 1, 0))]),
      };
    case 'filter':
      return passing(columnFacts(plan.input, id), id, plan.conditions);
    case 'project':
      return factsOver(plan.assignments[position].expr, [plan.input]);
    case 'join':
      return joinFacts(plan, id);
    case 'aggregate':
      if (plan.grouping) return factsOfType(type);
      return position < plan.groups.length
        ? factsOver(plan.groups[position].expr, [plan.input])
        : callFacts(plan.aggregates[position - plan.groups.length]);
    case 'window': {
      const call = plan.calls.find(({ column }) => column.id === id);
      return call ? callFacts(call) : columnFacts(plan.input, id);
    }
    case 'unnest':
      return idsOf(plan.input).has(id) ? columnFacts(plan.input, id) : factsOfType(type);
    case 'sort':
    case 'limit':
      return columnFacts(plan.input, id);
    case 'union':
      return eitherFacts(
        type,
        plan.inputs.map((input) => factsAt(input, position)),
      );
    case 'with':
      return columnFacts(plan.body, id);
    case 'reference': {
      const definition = definitionOf(plan);
      return definition ? factsAt(definition, position) : factsOfType(type);
    }
    case 'recursion':
      return factsOfType(type);
  }
});

/** Nothing is known of a column that comes from an outer query. */
function factsOfColumns(expr: Expr, inputs: readonly Plan[]): (id: ColumnId) => Facts {
  const typeOf = (id: ColumnId): SqlType =>
    present(
      mentionsIn([expr]).find((column) => column.id === id),
      'a mentioned column',
    ).type;
  return (id) => {
    const input = inputs.find((candidate) => idsOf(candidate).has(id));
    return input ? columnFacts(input, id) : factsOfType(typeOf(id));
  };
}

/** What is proven of an expression over the rows of `inputs`. */
export const factsOver = (expr: Expr, inputs: readonly Plan[]): Facts => factsOf(expr, factsOfColumns(expr, inputs));

/** Whether one of a node's own expressions could raise an error, given what its inputs hold. */
export const mayFail = (expr: Expr, node: Plan): boolean => canFail(expr, factsOfColumns(expr, inputsOf(node)));

/** Whether an expression of `node` may run on other rows, or more often, than the query says. */
export const isMovable = (expr: Expr, node: Plan): boolean => !isVolatile(expr) && !mayFail(expr, node);
