import type { Scratchpad } from '../codegen/scratchpad';
import { LochanError } from '../core/errors';
import type { SqlType } from '../core/types';
import type { BytesVector } from '../core/vector';
import { boundsOf } from './bounds';
import { align, layOutCodesAt, layOutMask, type ColumnRows, type Encoded } from './parts';
import { sketched } from './sketching';
import { ZONE_ROWS } from './stripe';
import * as loops from './text-loops';
import { SPAN } from './text-loops';

const MAX_TEXT_BYTES = 2 ** 30;

/** Values in a scratchpad, each as its span. */
interface Values {
  readonly pad: Scratchpad;
  readonly spans: number;
  readonly count: number;
  readonly byteCount: number;
}

function load(pad: Scratchpad, vectors: readonly BytesVector[], rowCount: number): Values {
  const spans = pad.zeroed(SPAN * rowCount);
  // Neighbouring vectors often have codes into the same entries.
  const loaded = new Map<ArrayBufferView, number>();
  const addressOf = (array?: ArrayBufferView): number => {
    if (array && !loaded.has(array)) loaded.set(array, pad.load(array));
    return (array && loaded.get(array)) ?? 0;
  };
  let [from, byteCount] = [spans, 0];
  for (const { length, offsets, bytes, codes, nulls } of vectors) {
    // A vector may be a small part of the text that it points into.
    const [start, end] = codes ? [0, bytes.length] : [offsets[0], offsets[length]];
    const text = codes ? addressOf(bytes) : pad.load(bytes.subarray(start, end)) - start;
    byteCount += pad.measure(
      loops.findSpans,
      from,
      (from += SPAN * length),
      addressOf(offsets),
      text,
      addressOf(codes),
      addressOf(nulls),
    );
  }
  return { pad, spans, count: rowCount, byteCount };
}

/** The values' 32-bit offsets, with one to spare, and their bytes. The views are good until the next allocation. */
function layOut({ pad, spans, count, byteCount }: Values): {
  offsets: Uint8Array;
  text: Uint8Array;
  sketch: Uint8Array;
} {
  if (byteCount > MAX_TEXT_BYTES) {
    throw new LochanError(
      'limit_exceeded',
      'A column has over 1 GiB of text in one row group. Use smaller row groups.',
    );
  }
  const [offsets, text] = [pad.zeroed(4 * (count + 2)), pad.allocate(byteCount)];
  const sketch = sketched(pad, (address) =>
    pad.call(loops.layOutValues, spans, spans + SPAN * count, offsets + 4, text, address),
  );
  // The code of NULL has an empty entry, so that reading it does no harm.
  pad.memory.words(offsets, count + 2)[count + 1] = byteCount;
  return {
    offsets: pad.view(Uint8Array, offsets, 4 * (count + 2)),
    text: pad.view(Uint8Array, text, byteCount),
    sketch,
  };
}

function boundsAt(pad: Scratchpad, type: SqlType, least: number, greatest: number): ReturnType<typeof boundsOf> {
  const [min, max] = [least, greatest].map((span) =>
    pad.view(Uint8Array, ...([...pad.memory.words(span, 2)] as [number, number])),
  );
  return boundsOf(type, min, max);
}

/** Sorts the spans of distinct values, and gives those and the address of each one's new place. */
function sortDistinct(pad: Scratchpad, distinct: number, count: number): { sorted: Values; places: number } {
  let [order, places] = [pad.load(new Int32Array(count).map((_, entry) => entry)), pad.zeroed(4 * count + 4)];
  for (let run = 1; run < count; run *= 2) {
    pad.call(loops.mergeRuns, order, places, 4 * count, 4 * run, distinct);
    [order, places] = [places, order];
  }
  const spans = pad.allocate(SPAN * count);
  const [entries, placeOf] = [order, places].map((address) => pad.memory.words(address, count));
  const [before, after] = [distinct, spans].map((address) => pad.memory.words(address, 2 * count));
  let byteCount = 0;
  for (let place = 0; place < count; place++) {
    placeOf[entries[place]] = place;
    after[2 * place] = before[2 * entries[place]];
    byteCount += after[2 * place + 1] = before[2 * entries[place] + 1];
  }
  return { sorted: { pad, spans, count, byteCount }, places };
}

/** Gives nothing where there are more than `limit` distinct values. */
function encodeDictionary(
  type: SqlType,
  rows: ColumnRows,
  { pad, spans, count }: Values,
  limit: number,
): Encoded | undefined {
  const bits = 33 - Math.clz32(limit);
  const [codes, distinct, slots] = [pad.allocate(4 * count), pad.allocate(SPAN * limit), pad.zeroed(8 * 2 ** bits)];
  const size = pad.call(loops.numberValues, spans, spans + SPAN * count, codes, distinct, slots, 32 - bits, limit);
  if (size > limit) return undefined;
  const { sorted, places } = sortDistinct(pad, distinct, size);
  pad.call(loops.lookUp, codes, codes + 4 * count, places);

  const offsetsSize = align(4 * (size + 2));
  const { coded, bytes, end: offsetsAt } = layOutCodesAt(pad, codes, size, rows, offsetsSize + sorted.byteCount);
  const { offsets, text, sketch } = layOut(sorted);
  bytes.set(offsets, offsetsAt);
  bytes.set(text, offsetsAt + offsetsSize);
  const bounds = size ? boundsAt(pad, type, sorted.spans, sorted.spans + SPAN * (size - 1)) : {};
  return {
    encoding: { kind: 'dictionary', ...coded, offsetsAt, bytesAt: offsetsAt + offsetsSize },
    bytes,
    sketch,
    distinctCount: size,
    ...bounds,
  };
}

function encodeEachRow(type: SqlType, rows: ColumnRows, values: Values): Encoded {
  const { pad, spans, count } = values;
  const bounds = pad.allocate(2 * SPAN);
  pad.call(loops.findBounds, spans + SPAN * (rows.nulls?.indexOf(0) ?? 0), spans + SPAN * count, bounds);
  const { offsets, text, sketch } = layOut(values);
  const bytesAt = align(offsets.length);
  const { bytes, nullsAt } = layOutMask(bytesAt + text.length, rows);
  bytes.set(offsets);
  bytes.set(text, bytesAt);
  return {
    encoding: { kind: 'text', offsetsAt: 0, bytesAt, nullsAt },
    bytes,
    sketch,
    ...boundsAt(pad, type, bounds, bounds + SPAN),
  };
}

/** Past a quarter of the values, sorting the distinct ones costs more than it gains, unless they are few. */
export function encodeBytes(
  pad: Scratchpad,
  type: SqlType,
  rows: ColumnRows,
  vectors: readonly BytesVector[],
): Encoded {
  const { rowCount } = rows;
  const values = load(pad, vectors, rowCount);
  return (
    encodeDictionary(type, rows, values, rowCount <= ZONE_ROWS ? rowCount : rowCount >> 2) ??
    encodeEachRow(type, rows, values)
  );
}
