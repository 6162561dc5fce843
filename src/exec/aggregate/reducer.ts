import { fieldReader, fieldWriter } from '../../codegen/fields';
import type { RowField } from '../../codegen/layout';
import { assert } from '../../core/errors';
import { compareValues, type Value } from '../../core/values';
import { aggregateOverload } from '../../functions/registry';
import type { ColumnId } from '../../plan/expression';
import type { Call, Ordering } from '../../plan/physical/operators';
import type { Query } from '../query';
import { accumulatorOf, skipsNull } from './calls';
import { States } from './states';

/** Aggregates the rows at some addresses, which it may reorder, and writes the result into the row at `target`. */
export type Reducer = (rows: number[], target: number) => void;

function compareBy({ descending, nullsFirst }: Ordering, a: Value, b: Value): number {
  const order = compareValues(a, b);
  return (a === null || b === null ? nullsFirst : descending) ? -order : order;
}

/** A loop of its own keeps the doubles unboxed. */
function readDoubles(view: DataView, rows: readonly number[], offset: number): number[] {
  const values = new Array<number>(rows.length).fill(0.5);
  for (let i = 0; i < rows.length; i++) values[i] = view.getFloat64(rows[i] + offset, true);
  return values;
}

/** For aggregates that see a group whole: those written in TypeScript, and any with an ORDER BY of its own. */
export function reducerFor(query: Query, call: Call, fieldOf: (id: ColumnId) => RowField, result: RowField): Reducer {
  const { memory } = query.runtime;
  const readerOf = (id: ColumnId): ((row: number) => Value) => fieldReader(memory, fieldOf(id));
  const keyReaders = call.orderBy.map(({ id }) => readerOf(id));
  const ordered = (rows: number[]): number[] => {
    if (keyReaders.length === 0) return rows;
    const keys = keyReaders.map((read) => rows.map(read));
    const compare = (a: number, b: number): number =>
      call.orderBy.reduce((order, key, i) => order || compareBy(key, keys[i][a], keys[i][b]), 0);
    return [...rows.keys()].sort(compare).map((index) => rows[index]);
  };

  const accumulator = accumulatorOf(call);
  if (accumulator) {
    const states = new States(query, call, accumulator, fieldOf, result);
    const state = states.allocate(1);
    return (rows, target) => {
      states.clear(state);
      for (const row of ordered(rows)) states.update(state, row);
      states.finish(state, target);
    };
  }

  const overload = aggregateOverload(call.name, call.overload);
  assert('collect' in overload, 'an aggregate that the binder did not replace');
  const collect = overload.collect({ args: call.site.args, returns: call.site.returns, session: query.session });
  const readers = call.args.map((id, i): ((rows: readonly number[]) => Value[]) => {
    const { constant } = call.site.args[i];
    if (constant !== undefined) return (rows) => new Array<Value>(rows.length).fill(constant);
    const [field, read] = [fieldOf(id), readerOf(id)];
    return field.form === 'f64' && skipsNull(call, i)
      ? (rows) => readDoubles(memory.view, rows, field.offset)
      : (rows) => rows.map((row) => read(row));
  });
  const write = fieldWriter(memory, result, query.heap);
  const passes = call.filter === undefined ? undefined : readerOf(call.filter);
  const flags = call.args.flatMap((id, i) => (skipsNull(call, i) ? (fieldOf(id).presentAt ?? []) : []));
  const counts = (row: number): boolean =>
    flags.every((at) => memory.bytes[row + at] === 1) && (!passes || passes(row) === true);
  return (rows, target) => {
    const counted = ordered(passes || flags.length > 0 ? rows.filter(counts) : rows);
    write(target, collect(...(readers.map((read) => read(counted)) as never[][])));
  };
}
