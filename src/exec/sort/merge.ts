import { copyBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import type { RowLayout } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { i32, type I32 } from '../../wasm/expressions';
import type { Query } from '../query';
import type { Run } from '../rows/rows';
import type { Relation } from '../rows/source';
import { BlockReader, type Block } from '../spill';
import { emitOrder, type SortField } from './order';

/** Sorted rows, in blocks that are in memory or in storage. */
export type Stream = Block[];

// A cursor has the address of its stream's next row, the end of that block, and the stream's number.
const AT = 0;
const END = 4;
const STREAM = 8;
const CURSOR = 16;

const PAGE_BYTES = 1 << 18;

/** Moves the cursor at `place` of a binary heap down to where it belongs. Of equal rows, the earlier stream's is first. */
function emitSift(emitter: Emitter, keys: readonly SortField[], heap: I32, size: I32, place: I32): void {
  const { f } = emitter;
  const precedes = (a: I32, b: I32): I32 => {
    const [left, right] = [a, b].map((cursor) => f.let(cursor.loadI32(AT)));
    const order = emitOrder(
      emitter,
      keys,
      (i) => loadField(f, left, keys[i].field),
      (i) => loadField(f, right, keys[i].field),
    );
    return order.select(order.lt(0), a.loadI32(STREAM).ltU(b.loadI32(STREAM)));
  };
  const [at, child] = [f.variable(place), f.variable(place.shl(1).add(CURSOR))];
  f.while(child.ltU(size), (placed) => {
    f.if(child.add(CURSOR).ltU(size), () =>
      f.set(child, child.add(precedes(f.let(heap.add(child).add(CURSOR)), f.let(heap.add(child))).mul(CURSOR))),
    );
    const [upper, lower] = [f.let(heap.add(at)), f.let(heap.add(child))];
    f.jumpIf(precedes(upper, lower), placed);
    const moved = f.let(upper.loadV128());
    f.store(upper, lower.loadV128());
    f.store(lower, moved);
    f.set(at, child);
    f.set(child, child.shl(1).add(CURSOR));
  });
}

/** The rows of all streams in one order, a page at a time as they are asked for. No block may be empty. */
export function mergeStreams(
  query: Query,
  layout: RowLayout,
  keys: readonly SortField[],
  streams: readonly Stream[],
): Relation {
  const { memory } = query.runtime;
  const { stride } = layout;
  const program = new Program(query);
  const pageBytes = stride * (query.tuning.batchRows ?? Math.ceil(PAGE_BYTES / stride));
  const [cursors, page] = [program.arena.allocate(CURSOR * streams.length), program.arena.allocate(pageBytes)];
  const sift = program.define('sift', (emitter, size, place) =>
    emitSift(emitter, keys, emitter.parameter(cursors), size, place),
  );
  /** Fills the page until it is full or the first cursor's block ends, and gives the bytes written. */
  const fill = program.define('fill', (emitter, size) => {
    const { f } = emitter;
    const [first, target] = [emitter.parameter(cursors), emitter.parameter(page)];
    const written = f.variable(i32(0));
    f.loop((again) => {
      emitSift(emitter, keys, first, size, i32(0));
      const row = f.let(first.loadI32(AT));
      copyBytes(f, target.add(written), row, i32(stride));
      f.store(first, row.add(stride), AT);
      f.set(written, written.add(stride));
      f.jumpIf(
        row
          .add(stride)
          .ne(first.loadI32(END))
          .and(written.ltU(emitter.parameter(pageBytes))),
        again,
      );
    });
    return written;
  });

  async function* runs(): AsyncGenerator<Run> {
    const readers = streams.map((stream) => new BlockReader(query, program.arena, layout).stream(stream));
    const advance = async (cursor: number, stream: number): Promise<boolean> => {
      const { value: block } = await readers[stream].next();
      if (block) memory.words(cursor, 3).set([block.address, block.address + block.count * stride, stream]);
      return block !== undefined;
    };
    let size = 0;
    for (const stream of streams.keys()) if (await advance(cursors + size, stream)) size += CURSOR;
    for (let place = size - CURSOR; place > 0; place -= CURSOR) sift(size, place);
    while (size > 0) {
      yield { address: page, count: fill(size) / stride, sequence: 0 };
      const [at, end, stream] = memory.words(cursors, 3);
      if (at !== end || (await advance(cursors, stream))) continue;
      size -= CURSOR;
      memory.bytes.copyWithin(cursors, cursors + size, cursors + size + CURSOR);
    }
    program.release();
  }
  return { layout, runs: runs(), isFleeting: streams.flat().some((block) => !('address' in block)) };
}
