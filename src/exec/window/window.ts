import { rowLayout, type RowField } from '../../codegen/layout';
import type { Work } from '../../core/work';
import { findFunction } from '../../functions/registry';
import type { ColumnId } from '../../plan/expression';
import type { OperatorOf } from '../../plan/physical/operators';
import { collectRows } from '../exchange';
import type { Pipeline } from '../pipeline/pipeline';
import type { Query } from '../query';
import { idsOf, readRows } from '../rows/source';
import { sortFields } from '../sort/order';
import { Sorter } from '../sort/sorter';
import { windowAggregate } from './aggregates';
import type { Filler } from './frame';
import { windowFunction } from './functions';
import { isWorthNumbering, numberPartitions, PARTITION_NUMBER } from './numbering';
import { findBoundaries, Position } from './partition';
import { isPresorted } from './presorted';

/** Reading the clock costs as much as a cheap row does, so it is read for every so many. */
const ROWS_BETWEEN_PAUSES = 128;

function* fillRows(position: Position, count: number, fillers: readonly Filler[]): Work {
  let [row, call] = [0, 0];
  // A loop outside the generator is much quicker.
  const fillSome = (): Work | void => {
    for (const end = Math.min(count, row + ROWS_BETWEEN_PAUSES); row < end; row++, call = 0) {
      if (call === 0) position.advance();
      while (call < fillers.length) {
        const work = fillers[call++]();
        if (work) return work;
      }
    }
  };
  for (let pauseAt = ROWS_BETWEEN_PAUSES; row < count;) {
    const work = fillSome();
    if (work) yield* work;
    if (row < pauseAt) continue;
    pauseAt = row + ROWS_BETWEEN_PAUSES;
    yield;
  }
}

/** Stores and sorts the rows, with a field to spare for each call, and then fills those fields. */
export async function openWindow(
  query: Query,
  operator: OperatorOf<'window'>,
  input: readonly Pipeline[],
): Promise<Pipeline[]> {
  const columns = [...operator.columns, ...operator.calls.map(({ column }) => column)];
  const ids = idsOf(columns);
  const isNumbered = isWorthNumbering(operator.partitionBy.map((id) => columns[ids.indexOf(id)]));
  const layout = rowLayout(isNumbered ? [...columns, PARTITION_NUMBER] : columns);
  const fieldOf = (id: ColumnId): RowField => layout.fields[ids.indexOf(id)];
  const rows = await collectRows(query, input, idsOf(operator.columns), layout, operator.route);
  let partitionFields = operator.partitionBy.map(fieldOf);
  if (isNumbered)
    partitionFields = [await query.inTurns(numberPartitions(query, rows, partitionFields, layout.fields[ids.length]))];
  const partitionBy = partitionFields.map((field) => ({ field, descending: false, nullsFirst: false }));
  const orderBy = sortFields(operator.orderBy, ids, layout);
  const keys = [...partitionBy, ...orderBy];
  const isInOrder = keys.length === 0 || (await query.inTurns(isPresorted(query, rows, keys)));
  const address = isInOrder ? rows.compact() : await new Sorter(query, layout.stride, keys).sort(rows);
  const { count } = rows;
  const boundaries = await findBoundaries(query, address, count, layout.stride, partitionBy, orderBy);

  const position = new Position(boundaries, address, layout.stride);
  const window = { query, position, orderBy, fieldOf };
  const fillers = operator.calls.map((call) => {
    const entry = findFunction(call.name);
    return entry?.kind === 'window'
      ? windowFunction(window, call, entry.overloads[call.overload])
      : windowAggregate(window, call);
  });
  await query.inTurns(fillRows(position, count, fillers));
  return readRows(query, rows, ids);
}
