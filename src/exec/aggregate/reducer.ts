import type { Heap } from '../../codegen/arena';
import { fieldReader, fieldWriter } from '../../codegen/fields';
import type { RowField } from '../../codegen/layout';
import { assert } from '../../core/errors';
import { zeros } from '../../core/sketch';
import type { Value } from '../../core/values';
import { inSteps, STEP_ROWS, type Work } from '../../core/work';
import { Column } from '../../functions/aggregates/column';
import { aggregateOverload } from '../../functions/registry';
import type { ColumnId } from '../../plan/expression';
import type { Call } from '../../plan/physical/operators';
import type { Query } from '../query';
import { countOf, type Stretch } from '../rows/rows';
import { Sorter } from '../sort/sorter';
import { accumulatorOf, skipsNull } from './calls';
import { RankedColumn, Ranker } from './ranked';
import { States, type StoredCall } from './states';
import { StoredColumn, StoredField } from './stored-column';

type RowTest = (row: number) => boolean;

/** Aggregates some rows, or those of them that it `keeps`, and writes the result into the row at `target`. */
export type Reducer = (stretches: readonly Stretch[], target: number, keeps?: RowTest) => Work;

/** Whether a row passes the FILTER and has no NULL that the aggregate skips. Absent where all do. */
export function countedRows(query: Query, call: Call, fieldOf: (id: ColumnId) => RowField): RowTest | undefined {
  const { memory } = query.runtime;
  const passes = call.filter === undefined ? undefined : fieldReader(memory, fieldOf(call.filter));
  const flags = call.args.flatMap((id, i) => (skipsNull(call, i) ? (fieldOf(id).presentAt ?? []) : []));
  if (!passes && flags.length === 0) return undefined;
  return (row) => flags.every((at) => memory.bytes[row + at] === 1) && (!passes || passes(row) === true);
}

/** The implementation of an aggregate that is written in TypeScript. */
export function collectOf(
  { session }: Query,
  { name, overload: index, site }: Call,
): (...columns: Column[]) => Work<Value> {
  const overload = aggregateOverload(name, index);
  assert('collect' in overload, 'an aggregate that the binder did not replace');
  return overload.collect({ args: site.args, returns: site.returns, session }) as (...columns: Column[]) => Work<Value>;
}

function listAddresses(rows: Uint32Array, at: number, address: number, count: number, stride: number): void {
  for (let i = 0; i < count; i++) rows[at + i] = address + i * stride;
}

/** Gives the addresses of the rows that are kept, in the order that the call asks for. */
function lister(query: Query, { call, fieldOf, stride }: StoredCall) {
  const keys = call.orderBy.map((key) => ({ ...key, field: fieldOf(key.id) }));
  const sorter = keys.length > 0 ? new Sorter(query, stride, keys) : undefined;
  return function* (stretches: readonly Stretch[], keeps?: RowTest): Work<Uint32Array> {
    const rows = zeros(Uint32Array, countOf(stretches));
    let length = 0;
    if (sorter && rows.length > 1) {
      yield* sorter.order(stretches);
      yield* inSteps(rows.length, (from, to) => {
        for (let i = from; i < to; i++) rows[i] = sorter.rowAt(i);
      });
    } else {
      for (const { address, count } of stretches) {
        if (count <= STEP_ROWS) listAddresses(rows, length, address, count, stride);
        else
          yield* inSteps(count, (from, to) =>
            listAddresses(rows, length + from, address + from * stride, to - from, stride),
          );
        length += count;
      }
    }
    if (!keeps) return rows;
    length = 0;
    yield* inSteps(rows.length, (from, to) => {
      for (let i = from; i < to; i++) if (keeps(rows[i])) rows[length++] = rows[i];
    });
    return rows.subarray(0, length);
  };
}

/**
 * For an aggregate that goes by ranks, such as a median, over one stretch that it may reorder. Absent for any other, and
 * where more than its first argument changes from row to row.
 */
export function rankingReducer(
  query: Query,
  { call, fieldOf, result, stride }: StoredCall,
  heap: Heap,
): Reducer | undefined {
  const overload = aggregateOverload(call.name, call.overload);
  const [first, ...constants] = call.site.args.map(({ constant }) => constant);
  const isByRank = 'collect' in overload && overload.isByRank && call.orderBy.length === 0;
  if (!isByRank || first !== undefined || constants.includes(undefined)) return undefined;
  const ranker = new Ranker(query, fieldOf(call.args[0]), stride);
  const [collect, write] = [collectOf(query, call), fieldWriter(query.runtime.memory, result, heap)];
  return function* ([rows], target) {
    const others = constants.map((constant) => new Column(rows.count, () => constant ?? null, true));
    write(target, yield* collect(new RankedColumn(ranker, rows), ...others));
  };
}

/**
 * For aggregates that see a group whole: those written in TypeScript, and any with an ORDER BY of its own. The former
 * read no field for a constant argument, and put their result's text in `heap`.
 */
export function reducerFor(query: Query, stored: StoredCall, heap: Heap): Reducer {
  const { call, fieldOf, result, stride } = stored;
  const list = lister(query, stored);
  const accumulator = accumulatorOf(call);
  if (accumulator) {
    const states = new States(query, stored, accumulator);
    const state = states.allocate(1);
    return function* (stretches, target, keeps) {
      const rows = yield* list(stretches, keeps);
      states.clear(state);
      yield* inSteps(rows.length, (from, to) => {
        for (let i = from; i < to; i++) states.update(state, rows[i], rows[i] + stride);
      });
      states.finish(state, target);
    };
  }

  const collect = collectOf(query, call);
  const write = fieldWriter(query.runtime.memory, result, heap);
  const columns = call.args.map((id, i): ((rows: Uint32Array) => Column) => {
    const { constant } = call.site.args[i];
    if (constant !== undefined) return (rows) => new Column(rows.length, () => constant, true);
    const field = new StoredField(query, fieldOf(id));
    return (rows) => new StoredColumn(field, rows);
  });
  return function* (stretches, target, keeps) {
    const rows = yield* list(stretches, keeps);
    write(target, yield* collect(...columns.map((column) => column(rows))));
  };
}
