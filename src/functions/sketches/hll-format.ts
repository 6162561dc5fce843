/**
 * HyperLogLog sketches (Flajolet and others, 2007) with 2^p registers, whose standard error is 1.04 / √2^p. The size in
 * the header is p. The body has one of two forms, and depends only on the set of values, never on how it was merged:
 *
 * - Up to 2^p / 16 values, one 32-bit entry for each: the top 26 bits of its hash, then 6 bits for the rank of the rest,
 *   which is the position of their first set bit. Their number is the count, which is nearly always exact. While it is
 *   being made this is a hash table, in which 0 is a free place; a finished one is sorted.
 * - Beyond that, one byte for each register: the greatest rank after the top p bits, which choose the register.
 *
 * A body alone, with 16 for p, is a sketch too. No entry or register starts with the first byte of a header.
 */
import {
  BODY_AT,
  damagedSketch,
  foreignSketch,
  hasHeader,
  readSketch,
  viewOf,
  writeSketch,
  zeros,
  type Sketch,
} from '../../core/sketch';

export const PRECISION = { name: 'lgK', least: 4, most: 21, usual: 16 };
export const ENTRY_BITS = 26;

/** Ertl's estimator (2017), which needs no table of corrections for sketches with empty registers. */
function estimateRegisters(registers: Uint8Array): number {
  const { length } = registers;
  const counts = new Uint32Array(256);
  for (let i = 0; i < length; i++) counts[registers[i]]++;
  let power = counts[0] / length;
  let sum = counts[0];
  for (let weight = length; (power *= power) > 0 && weight < 2 ** 64; weight *= 2) sum += power * weight;
  for (let rank = 1; rank <= 64; rank++) sum += counts[rank] / 2 ** rank;
  // Few registers overestimate.
  const bias = length < 4096 ? 1 + 1.079 / length : 1;
  return Math.min((length * length) / (2 * Math.LN2 * sum * bias), 2 ** 62);
}

/** A body in the executor's memory or in a blob. */
type Place = Pick<Sketch, 'view' | 'start' | 'end'>;

const bytesAt = ({ view, start, end }: Place): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset + start, end - start);

function entriesOf({ view, start, end }: Place): Uint32Array {
  const entries = zeros(Uint32Array, (end - start) / 4);
  let count = 0;
  for (let at = start; at < end; at += 4) {
    entries[count] = view.getUint32(at, true);
    count += Number(entries[count] !== 0);
  }
  return entries.subarray(0, count);
}

export const estimate = (body: Place, precision: number): number =>
  body.end - body.start === 1 << precision ? estimateRegisters(bytesAt(body)) : entriesOf(body).length;

export function finished(body: Place, size: number): Uint8Array {
  if (body.end - body.start === 1 << size)
    return writeSketch('hll', { count: estimate(body, size), size }, 1 << size, (_, blob) =>
      blob.set(bytesAt(body), BODY_AT),
    );
  const entries = entriesOf(body).sort();
  return writeSketch('hll', { count: entries.length, size }, 4 * entries.length, (view) => {
    for (let i = 0; i < entries.length; i++) view.setUint32(BODY_AT + 4 * i, entries[i], true);
  });
}

const fits = (length: number, precision: number): boolean =>
  length === 1 << precision || (length % 4 === 0 && length <= 1 << (precision - 2));

/** Whether bytes without a header could be a body: registers of possible ranks, or entries in order. */
function isBareBody(view: DataView, start: number, end: number): boolean {
  if (!fits(end - start, PRECISION.usual)) return false;
  if (end - start === 2 ** PRECISION.usual) return bytesAt({ view, start, end }).every((rank) => rank <= 49);
  for (let at = start, last = 0; at < end; at += 4) {
    const entry = view.getUint32(at, true);
    if (entry <= last || (entry & 63) < 1 || (entry & 63) > 65 - ENTRY_BITS) return false;
    last = entry;
  }
  return true;
}

/** The count of a body alone is not known, and is NaN. */
export function check(view: DataView, start: number, end: number): Sketch {
  if (!hasHeader(view, start, end)) {
    if (isBareBody(view, start, end)) return { count: NaN, size: PRECISION.usual, view, start, end };
    throw foreignSketch('hll');
  }
  const sketch = readSketch('hll', view, start, end);
  const [length, { size }] = [end - sketch.start, sketch];
  if (length > 0 && (size < PRECISION.least || size > PRECISION.most || !fits(length, size)))
    throw damagedSketch('hll');
  return sketch;
}

export function read(blob: Uint8Array): Sketch {
  const sketch = check(viewOf(blob), 0, blob.length);
  return Number.isNaN(sketch.count) ? { ...sketch, count: estimate(sketch, sketch.size) } : sketch;
}

/** The share of its count by which a sketch is off, as a standard deviation. */
export const hllError = ({ size, start, end }: Sketch): number =>
  end - start === 2 ** size ? 1.04 / 2 ** (size / 2) : 0;
