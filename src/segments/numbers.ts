import type { Routine } from '../codegen/routine';
import type { Scratchpad } from '../codegen/scratchpad';
import { spanOf } from '../core/facts';
import type { SqlType } from '../core/types';
import { compareValues, fromInteger } from '../core/values';
import * as loops from './number-loops';
import { codeWidth, layOutCodesAt, layOutMask, MAX_CODES, zoneCount, type ColumnRows, type Encoded } from './parts';
import { newSketch } from './sketch';
import { sketched, sketchNumbers } from './sketching';
import { ZONE_ROWS } from './stripe';

/** A column of numbers in a scratchpad. Under each NULL lies some value of the column. */
interface Numbers extends ColumnRows {
  readonly pad: Scratchpad;
  readonly from: number;
  readonly to: number;
  readonly width: 8 | 16;
}

/** Up to this many codes, a table of those seen counts the distinct ones exactly. */
const COUNTED_CODES = 1 << 21;

/** Loads values of 4, 8 or 16 bytes, as 8 bytes each if `mayNarrow` and they fit. */
function load(
  pad: Scratchpad,
  rows: ColumnRows,
  arrays: readonly ArrayBufferView[],
  size: number,
  mayNarrow: boolean,
): Numbers {
  const { rowCount, nulls } = rows;
  const at = (from: number, width: 8 | 16): Numbers => ({ ...rows, pad, from, to: from + rowCount * width, width });
  const source = pad.load(...arrays);
  const longs = at(size === 8 ? source : pad.allocate(8 * rowCount), 8);
  if (size === 4) pad.call(loops.widen, source, source + 4 * rowCount, longs.from);
  const numbers = size === 16 ? at(source, 16) : longs;
  const { from, to, width } = numbers;
  if (nulls) pad.call(loops.coverNulls, from, to, width, pad.load(nulls), from + width * Math.max(0, nulls.indexOf(0)));
  return size === 16 && mayNarrow && pad.call(loops.narrow, from, to, longs.from) ? longs : numbers;
}

const sketchOf = ({ pad, from, to, width }: Numbers): Uint8Array =>
  sketched(pad, (sketch) => pad.call(sketchNumbers, sketch, from, to, width));

/** The least and the greatest value of each zone, in turn. */
function zonesOf({ pad, from, to, rowCount }: Numbers, bounds: Routine): ArrayBuffer {
  const size = 16 * zoneCount(rowCount);
  const zones = pad.allocate(size);
  for (let at = from, zone = zones; at < to; at += 8 * ZONE_ROWS, zone += 16)
    pad.call(bounds, at, Math.min(to, at + 8 * ZONE_ROWS), zone);
  return pad.memory.bytes.slice(zones, zones + size).buffer;
}

function wideBounds({ pad, from, rowCount }: Numbers): [bigint, bigint] {
  const words = pad.view(Int32Array, from, 4 * rowCount);
  const less = (a: number, b: number): boolean => {
    if (words[4 * a + 3] !== words[4 * b + 3]) return words[4 * a + 3] < words[4 * b + 3];
    let i = 2;
    while (i > 0 && words[4 * a + i] === words[4 * b + i]) i--;
    return words[4 * a + i] >>> 0 < words[4 * b + i] >>> 0;
  };
  let [least, greatest] = [0, 0];
  for (let row = 1; row < rowCount; row++) {
    if (less(row, least)) least = row;
    if (less(greatest, row)) greatest = row;
  }
  const { view } = pad.memory;
  const integerAt = (row: number): bigint =>
    (view.getBigInt64(from + 16 * row + 8, true) << 64n) | view.getBigUint64(from + 16 * row, true);
  return [integerAt(least), integerAt(greatest)];
}

/** The bytes a row that a span takes in steps of this size. */
function packedWidth(span: number, step: number, rows: ColumnRows): number {
  const codeCount = span / step + 1;
  return codeCount > MAX_CODES ? 8 : codeWidth(codeCount, rows);
}

const packingOf = (pad: Scratchpad, base: bigint, step: number): number =>
  pad.load(BigInt64Array.of(base, BigInt(step)));

/** The greatest common divisor of the distances from the least value, or 1 as soon as that could narrow nothing. */
function findStep(numbers: Numbers, base: bigint, span: number): number {
  const { pad, from, to } = numbers;
  const width = packedWidth(span, 1, numbers);
  for (let step = span, at = from; width > 1 && packedWidth(span, step, numbers) < width;) {
    at = pad.call(loops.findOffStep, at, to, packingOf(pad, base, step));
    if (at === to) return step;
    for (let rest = Number(pad.memory.view.getBigInt64(at, true) - base); rest;) [step, rest] = [rest, step % rest];
  }
  return 1;
}

function pack(numbers: Numbers, base: bigint, step: number, codeCount: number): Encoded {
  const { pad, from, to, rowCount } = numbers;
  const codes = pad.allocate(4 * rowCount);
  pad.call(loops.toCodes, from, to, packingOf(pad, base, step), codes);
  const isCounted = codeCount <= Math.min(COUNTED_CODES, 64 * rowCount);
  const distinctCount = isCounted
    ? pad.call(loops.countCodes, codes, codes + 4 * rowCount, pad.zeroed(codeCount))
    : undefined;
  const { coded, bytes } = layOutCodesAt(pad, codes, codeCount, numbers);
  return {
    encoding: { kind: 'packed', ...coded, base, step: BigInt(step) },
    bytes,
    sketch: sketchOf(numbers),
    distinctCount,
  };
}

function layOutPlain(numbers: Numbers, zones?: Float64Array | BigInt64Array): Encoded {
  const { pad, from, to, width } = numbers;
  const { bytes, nullsAt } = layOutMask(to - from, numbers);
  bytes.set(pad.memory.bytes.subarray(from, to));
  return { encoding: { kind: 'plain', width, nullsAt, zones }, bytes, sketch: sketchOf(numbers) };
}

/** `arrays` hold integers of `size` bytes. */
export function encodeIntegers(
  pad: Scratchpad,
  type: SqlType,
  rows: ColumnRows,
  arrays: readonly ArrayBufferView[],
  size: number,
): Encoded {
  if (rows.nullCount === rows.rowCount) {
    const { coded, bytes } = layOutCodesAt(pad, pad.allocate(4 * rows.rowCount), 0, rows);
    return { encoding: { kind: 'packed', ...coded, base: 0n, step: 1n }, bytes, sketch: newSketch(), distinctCount: 0 };
  }
  // The order of intervals is not that of their bits, so they get no codes, zones or bounds.
  const numbers = load(pad, rows, arrays, size, type.kind !== 'interval');
  if (type.kind === 'interval') return layOutPlain(numbers);
  const zones = numbers.width === 8 ? new BigInt64Array(zonesOf(numbers, loops.integerBounds)) : undefined;
  const [min, max] = zones ? spanOf([...zones]) : wideBounds(numbers);
  const bounds = { min: fromInteger(min, type), max: fromInteger(max, type) };
  const span = Number(max - min);
  const step = zones && Number.isSafeInteger(span) ? findStep(numbers, min, span) : 1;
  const isPlain = !zones || packedWidth(span, step, rows) === 8;
  return { ...(isPlain ? layOutPlain(numbers, zones) : pack(numbers, min, step, span / step + 1)), ...bounds };
}

export function encodeDoubles(pad: Scratchpad, rows: ColumnRows, arrays: readonly ArrayBufferView[]): Encoded {
  const isEmpty = rows.nullCount === rows.rowCount;
  const numbers = load(pad, rows, isEmpty ? [new Float64Array(rows.rowCount)] : arrays, 8, false);
  const zones = new Float64Array(zonesOf(numbers, loops.doubleBounds));
  if (isEmpty) return { ...layOutPlain(numbers, zones), sketch: newSketch() };
  const ends = [...zones].sort(compareValues);
  return { ...layOutPlain(numbers, zones), min: ends[0], max: ends[ends.length - 1] };
}
