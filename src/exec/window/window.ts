import { rowLayout, type RowField } from '../../codegen/layout';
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
import { windowFunction } from './functions';
import { findBoundaries, Position } from './partition';

/** Reading the clock costs as much as a cheap row does, so it is read for every so many. */
const ROWS_BETWEEN_PAUSES = 16;

/** Stores and sorts the rows, with a field to spare for each call, and then fills those fields. */
export async function openWindow(
  query: Query,
  operator: OperatorOf<'window'>,
  input: readonly Pipeline[],
): Promise<Pipeline[]> {
  const columns = [...operator.columns, ...operator.calls.map(({ column }) => column)];
  const [ids, layout] = [idsOf(columns), rowLayout(columns)];
  const rows = await collectRows(query, input, idsOf(operator.columns), layout, operator.route);
  const partitionBy = sortFields(
    operator.partitionBy.map((id) => ({ id, descending: false, nullsFirst: false })),
    ids,
    layout,
  );
  const orderBy = sortFields(operator.orderBy, ids, layout);
  const keys = [...partitionBy, ...orderBy];
  const address = keys.length > 0 ? await new Sorter(query, layout.stride, keys).sort(rows) : rows.compact();
  const { count } = rows;
  const boundaries = await findBoundaries(query, address, count, layout.stride, partitionBy, orderBy);

  const position = new Position(boundaries, address, layout.stride);
  const window = { query, position, orderBy, fieldOf: (id: ColumnId): RowField => layout.fields[ids.indexOf(id)] };
  const fillers = operator.calls.map((call) => {
    const entry = findFunction(call.name);
    return entry?.kind === 'window'
      ? windowFunction(window, call, entry.overloads[call.overload])
      : windowAggregate(window, call);
  });
  for (let row = 0; row < count; row++) {
    position.advance();
    for (const fill of fillers) fill();
    if (row % ROWS_BETWEEN_PAUSES === 0 && query.mustPause) await query.pause();
  }
  return readRows(query, rows, ids);
}
