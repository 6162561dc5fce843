import { Heap } from '../../codegen/arena';
import { fieldReader } from '../../codegen/fields';
import { rowLayout } from '../../codegen/layout';
import { loadField } from '../../codegen/slots';
import type { OperatorOf } from '../../plan/physical/operators';
import { tradeRows } from '../exchange';
import type { Opener } from '../open';
import type { Pipeline, Sink } from '../pipeline/pipeline';
import { drain } from '../pipeline/run';
import type { Query } from '../query';
import { packRuns, unpackRuns } from '../rows/packing';
import { Rows, rowSink } from '../rows/rows';
import { idsOf, readStored } from '../rows/source';
import type { Bound } from '../scan/bounds';
import type { Hint } from '../scan/hints';
import { emitOrder, sortFields } from './order';
import { Sorter } from './sorter';
import { WholeSort } from './whole';

/**
 * ORDER BY with a LIMIT. Whenever it holds about twice the rows that it needs, it sorts and cuts them; after that it
 * takes only rows that sort before the last one kept, and scans skip the zones that have none.
 */
function topRows(
  query: Query,
  { keys, limit, columns }: OperatorOf<'sort'>,
  rows: Rows,
  sorter: Sorter,
): { sink: Sink; hints: Hint[] } {
  const { runtime, arena } = query;
  const { layout } = rows;
  const fields = sortFields(keys, idsOf(columns), layout);
  const heap = new Heap(arena);
  const store = rowSink(rows, idsOf(columns), heap);
  const lastKeptAt = arena.zeroed(4);
  let bounds: Bound[] = [];

  async function cut(): Promise<void> {
    // Packing and unpacking leaves behind the text of the rows that were cut.
    const packed = packRuns(runtime, layout, [{ address: await sorter.sort(rows, limit), count: limit, sequence: 0 }]);
    rows.clear();
    heap.reset();
    unpackRuns(runtime, rows, heap, packed);
    const lastKept = rows.runs[0].address + (limit - 1) * layout.stride;
    runtime.memory.view.setUint32(lastKeptAt, lastKept, true);
    const value = fieldReader(runtime.memory, fields[0].field)(lastKept);
    if (value !== null) bounds = [{ op: keys[0].descending ? '>=' : '<=', value }];
  }

  const sink: Sink = {
    emit(stage, next) {
      const { emitter, scope } = stage;
      const { f } = emitter;
      const state = emitter.parameter(lastKeptAt);
      const lastKept = f.atEntry(() => f.let(state.loadI32()));
      f.if(lastKept, () =>
        f.jumpIf(
          emitOrder(
            emitter,
            keys,
            (i) => scope.column(keys[i].id),
            (i) => loadField(f, lastKept, fields[i].field),
          ).ge(0),
          next,
        ),
      );
      store.emit(stage, next);
    },
    settle: () => (rows.count >= 2 * limit + (query.tuning.batchRows ?? 1024) ? cut() : undefined),
  };
  const { facts } = fields[0].field;
  const canHint = facts.type.kind !== 'interval' && !(facts.nullable && keys[0].nullsFirst);
  return { sink, hints: canHint ? [{ id: keys[0].id, bounds: () => bounds }] : [] };
}

export async function openSort(
  query: Query,
  operator: OperatorOf<'sort'>,
  hints: readonly Hint[],
  open: Opener,
): Promise<Pipeline[]> {
  const { input, columns, keys, limit, gathers } = operator;
  const ids = idsOf(columns);
  if (limit === Infinity) {
    const sort = new WholeSort(query, operator);
    await drain(query, await open(input, hints), sort.sink);
    return readStored(query, await sort.finish(), ids);
  }
  const rows = new Rows(query.arena, rowLayout(columns));
  const sorter = new Sorter(query, rows.layout.stride, sortFields(keys, ids, rows.layout));
  const intake = topRows(query, operator, rows, sorter);
  await drain(query, await open(input, intake.hints), intake.sink);
  await sorter.sort(rows, limit);
  if (gathers) {
    await tradeRows(query, [rows], rows);
    if (query.leafIndex > 0) rows.clear();
    await sorter.sort(rows, limit);
  }
  return readStored(query, rows, ids);
}
