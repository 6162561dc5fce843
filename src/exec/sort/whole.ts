import { Heap, type Arena } from '../../codegen/arena';
import { rowLayout } from '../../codegen/layout';
import { storeField } from '../../codegen/slots';
import { floating } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { DOUBLE } from '../../core/types';
import type { OperatorOf } from '../../plan/physical/operators';
import { loadOf, trade, type Load } from '../exchange';
import type { Sink } from '../pipeline/pipeline';
import type { Query } from '../query';
import { packRuns, unpackRuns } from '../rows/packing';
import { Rows, sliceRuns, storeColumns, type Run } from '../rows/rows';
import { idsOf, type Relation } from '../rows/source';
import { mergeStreams, type Stream } from './merge';
import { sortFields, type SortField } from './order';
import { Sorter, SORTING_BYTES } from './sorter';

/** A merge holds a block of every stream, so blocks are a small share of the memory. */
const BLOCKS_IN_MEMORY = 512;
const MOST_BLOCK_BYTES = 1 << 20;

/**
 * ORDER BY without a LIMIT. Each leaf sorts its own rows, in several streams if they outgrow its memory, and the first
 * leaf merges all streams. Ties stay in the order in which the rows came.
 */
export class WholeSort {
  readonly sink: Sink;
  readonly #arena: Arena;
  readonly #heap: Heap;
  readonly #rows: Rows;
  readonly #sorter: Sorter;
  readonly #mergeKeys: readonly SortField[];
  readonly #streams: Stream[] = [];

  constructor(
    private readonly query: Query,
    private readonly operator: OperatorOf<'sort'>,
  ) {
    const { columns, keys, gathers } = operator;
    const ids = idsOf(columns);
    // Rows of several leaves carry their sequence, as the last field.
    const layout = rowLayout(gathers ? [...columns, factsOfType(DOUBLE, false)] : columns);
    const fields = sortFields(keys, ids, layout);
    const sequenceField = layout.fields.at(ids.length);
    this.#mergeKeys = sequenceField
      ? [...fields, { field: sequenceField, descending: false, nullsFirst: false }]
      : fields;
    this.#arena = query.arena.child();
    const [rows, heap] = [(this.#rows = new Rows(this.#arena, layout)), (this.#heap = new Heap(this.#arena))];
    this.#sorter = new Sorter(query, layout.stride, fields);

    const { memory } = query.runtime;
    const sequenceAt = this.#arena.zeroed(8);
    const ownFields = { ...layout, fields: layout.fields.slice(0, ids.length) };
    this.sink = {
      emit({ emitter, scope }) {
        const row = rows.emitAppend(emitter);
        storeColumns(scope, ids, row, ownFields, heap);
        if (sequenceField)
          storeField(emitter.f, row, sequenceField, floating(DOUBLE, emitter.parameter(sequenceAt).loadF64()));
      },
      begin: (sequence) => memory.view.setFloat64(sequenceAt, sequence, true),
      rest: () =>
        query.spill.isDue(this.#arena, () => rows.count * (SORTING_BYTES + layout.stride)) ? this.#spill() : undefined,
    };
  }

  async finish(): Promise<Relation> {
    const { query } = this;
    const { layout } = this.#rows;
    await this.#sorter.sort(this.#rows);
    let streams = [...this.#streams, this.#blocks()];
    if (this.operator.gathers) streams = await this.#gather(streams);
    streams = streams.filter((stream) => stream.length > 0);
    const runs = streams.flat().filter((block) => 'address' in block);
    return streams.length > 1 || runs.length < streams.flat().length
      ? mergeStreams(query, layout, this.#mergeKeys, streams)
      : { layout, runs: runs.map((run) => ({ ...run, sequence: 0 })) };
  }

  /** The sorted rows in memory, cut into blocks. */
  #blocks(): Run[] {
    const { count, runs, layout } = this.#rows;
    const bytes = Math.min(MOST_BLOCK_BYTES, this.query.runtime.memory.limit / BLOCKS_IN_MEMORY);
    const size = this.query.tuning.batchRows ?? (Math.ceil((count * bytes) / this.#arena.byteCount) || 1);
    return Array.from({ length: Math.ceil(count / size) }, (_, i) =>
      sliceRuns(runs, layout.stride, i * size, size),
    ).flat();
  }

  async #spill(): Promise<void> {
    const { query } = this;
    await this.#sorter.sort(this.#rows);
    const stream: Stream = [];
    for (const run of this.#blocks()) {
      stream.push(await query.spill.put(packRuns(query.runtime, this.#rows.layout, [run])));
      await query.pause();
    }
    this.#streams.push(stream);
    this.#rows.clear();
    this.#heap.reset();
  }

  /** Gives the first leaf all streams, in the order of the leaves. A block travels with its stream's number as its sequence. */
  async #gather(own: readonly Stream[]): Promise<Stream[]> {
    const { query } = this;
    const { layout } = this.#rows;
    const loads = own.flatMap((stream, sequence) =>
      stream.map((block): Load =>
        'address' in block
          ? loadOf(query, layout, [{ ...block, sequence }])
          : () => query.spill.get({ ...block, runs: [{ ...block.runs[0], sequence }] }),
      ),
    );
    const arena = query.arena.child();
    const [rows, heap] = [new Rows(arena, layout), new Heap(arena)];
    const byLeaf = Array.from({ length: query.leafCount }, (_, leaf): Stream[] => (leaf === 0 ? [...own] : []));
    await trade(
      query,
      (leaf) => (leaf === 0 ? loads : undefined),
      async (packed, from) => {
        const stream = (byLeaf[from][packed.runs[0].sequence] ??= []);
        if (query.spill.isDue(arena)) return stream.push(await query.spill.put(packed));
        unpackRuns(query.runtime, rows, heap, packed);
        return stream.push(...rows.runs.slice(-1));
      },
    );
    if (query.leafIndex === 0) return byLeaf.flat();
    this.#arena.release();
    return [];
  }
}
