import type { SqlType } from '../core/types';
import { fromInteger } from '../core/values';
import { codeWidth, layOutCodes, layOutMask, MAX_CODES, zoneCount, type ColumnRows, type Encoded } from './parts';
import { addHash, hashWords, newSketch } from './sketch';
import { ZONE_ROWS } from './stripe';

/** Numbers as 32-bit words, `stride` to a row and the lowest first. Loops over words need no BigInt. */
export interface Numbers extends ColumnRows {
  readonly words: Int32Array;
  readonly stride: number;
}

/** Up to this many codes, a table of those seen is quicker than hashing every row, and it counts exactly. */
const COUNTED_CODES = 1 << 21;

function integerAt({ words, stride }: Numbers, row: number): bigint {
  let integer = BigInt(words[(row + 1) * stride - 1]);
  for (let i = stride - 2; i >= 0; i--) integer = (integer << 32n) | BigInt(words[row * stride + i] >>> 0);
  return integer;
}

/** The rows that have the least and the greatest integer of a stretch, or -1 where all are NULL. */
function extremeRows({ words, stride, nulls }: Numbers, start: number, end: number): [number, number] {
  let first = start;
  while (first < end && nulls?.[first]) first++;
  if (first === end) return [-1, -1];
  let least = first;
  let greatest = first;
  // With one word to a row, it serves as both halves. With four, the upper two are left to `extremeWideRows`.
  const upper = stride === 1 ? 0 : 1;
  let minHigh = words[first * stride + upper];
  let minLow = words[first * stride] ^ -0x80000000;
  let maxHigh = minHigh;
  let maxLow = minLow;
  for (let row = first + 1; row < end; row++) {
    if (nulls !== undefined && nulls[row]) continue;
    const high = words[row * stride + upper];
    const low = words[row * stride] ^ -0x80000000;
    if (high < minHigh || (high === minHigh && low < minLow)) {
      least = row;
      minHigh = high;
      minLow = low;
    } else if (high > maxHigh || (high === maxHigh && low > maxLow)) {
      greatest = row;
      maxHigh = high;
      maxLow = low;
    }
  }
  return [least, greatest];
}

/** The same, for a whole column that needs all of its 128 bits. */
function extremeWideRows({ words, rowCount, nulls }: Numbers): [number, number] {
  const less = (a: number, b: number): boolean => {
    if (words[4 * a + 3] !== words[4 * b + 3]) return words[4 * a + 3] < words[4 * b + 3];
    let i = 2;
    while (i > 0 && words[4 * a + i] === words[4 * b + i]) i--;
    return words[4 * a + i] >>> 0 < words[4 * b + i] >>> 0;
  };
  let [least, greatest] = [-1, -1];
  for (let row = 0; row < rowCount; row++) {
    if (nulls?.[row]) continue;
    if (least < 0 || less(row, least)) least = row;
    if (greatest < 0 || less(greatest, row)) greatest = row;
  }
  return [least, greatest];
}

function fits64Bits({ words, stride, rowCount, nulls }: Numbers): boolean {
  if (stride < 4) return true;
  for (let row = 0; row < rowCount; row++) {
    const sign = words[4 * row + 1] >> 31;
    if ((words[4 * row + 2] !== sign || words[4 * row + 3] !== sign) && !nulls?.[row]) return false;
  }
  return true;
}

/** How far one row's integer is above another's. Exact below 2^53. */
function distance(words: Int32Array, stride: number, row: number, from: number): number {
  if (stride === 1) return words[row] - words[from];
  const high = words[row * stride + 1] - words[from * stride + 1];
  return high * 2 ** 32 + ((words[row * stride] >>> 0) - (words[from * stride] >>> 0));
}

/** The bytes a row that a span takes in steps of this size. */
function packedWidth(span: number, step: number, rows: ColumnRows): number {
  const codeCount = span / step + 1;
  return codeCount > MAX_CODES ? 8 : codeWidth(codeCount, rows);
}

/** The greatest common divisor of the distances from the least row, or 1 as soon as that could narrow nothing. */
function findStep(numbers: Numbers, least: number, span: number): number {
  const { words, stride, rowCount, nulls } = numbers;
  const width = packedWidth(span, 1, numbers);
  if (width === 1) return 1;
  let step = span;
  for (let row = 0; row < rowCount; row++) {
    if (nulls !== undefined && nulls[row]) continue;
    const offset = distance(words, stride, row, least);
    if (Math.floor(offset / step) * step === offset) continue;
    for (let rest = offset; rest;) [step, rest] = [rest, step % rest];
    if (packedWidth(span, step, numbers) === width) return 1;
  }
  return step;
}

function sketchRows({ words, stride, rowCount, nulls }: Numbers): Uint8Array {
  const sketch = newSketch();
  for (let row = 0; row < rowCount; row++) {
    if (nulls === undefined || !nulls[row]) addHash(sketch, hashWords(words, row * stride, stride));
  }
  return sketch;
}

function countCodes({ words, stride, rowCount }: Numbers, codes: Int32Array, codeCount: number) {
  const sketch = newSketch();
  const seen = new Uint8Array(codeCount + 1);
  seen[codeCount] = 1;
  let distinctCount = 0;
  for (let row = 0; row < rowCount; row++) {
    if (seen[codes[row]]) continue;
    seen[codes[row]] = 1;
    distinctCount++;
    addHash(sketch, hashWords(words, row * stride, stride));
  }
  return { sketch, distinctCount };
}

function pack(numbers: Numbers, least: number, step: number, codeCount: number): Encoded {
  const { words, stride, rowCount } = numbers;
  const codes = new Int32Array(rowCount);
  if (step === 1) {
    // Codes are below 2^31, so the lowest words alone give them.
    const base = words[least * stride] | 0;
    for (let row = 0; row < rowCount; row++) codes[row] = words[row * stride] - base;
  } else {
    for (let row = 0; row < rowCount; row++) codes[row] = distance(words, stride, row, least) / step;
  }
  const { coded, bytes } = layOutCodes(codes, codeCount, numbers);
  const base = codeCount ? integerAt(numbers, least) : 0n;
  const counted = codeCount <= Math.min(COUNTED_CODES, 64 * rowCount);
  return {
    encoding: { kind: 'packed', ...coded, base, step: BigInt(step) },
    bytes,
    ...(counted ? countCodes(numbers, codes, codeCount) : { sketch: sketchRows(numbers) }),
  };
}

/** Zeros go under the NULLs, so that equal columns have equal bytes and compiled code meets no wild value. */
function layOutPlain(numbers: Numbers, width: 8 | 16, zones?: Float64Array | BigInt64Array): Encoded {
  const { words, stride, rowCount, nulls } = numbers;
  const { bytes, nullsAt } = layOutMask(rowCount * width, numbers);
  const size = width / 4;
  const target = new Int32Array(bytes.buffer, 0, rowCount * size);
  if (stride === size) target.set(words);
  else {
    for (let row = 0; row < rowCount; row++) {
      target[2 * row] = words[row * stride];
      target[2 * row + 1] = stride === 1 ? words[row] >> 31 : words[row * stride + 1];
    }
  }
  if (nulls)
    for (let row = 0; row < rowCount; row++) if (nulls[row]) for (let i = 0; i < size; i++) target[row * size + i] = 0;
  return { encoding: { kind: 'plain', width, nullsAt, zones }, bytes, sketch: sketchRows(numbers) };
}

/** A zone of NULLs gets a least value above its greatest, which no range meets. */
function integerZones(numbers: Numbers): BigInt64Array {
  const zones = new BigInt64Array(2 * zoneCount(numbers.rowCount));
  for (let zone = 0, start = 0; start < numbers.rowCount; zone += 2, start += ZONE_ROWS) {
    const rows = extremeRows(numbers, start, Math.min(start + ZONE_ROWS, numbers.rowCount));
    zones.set(rows[0] < 0 ? [2n ** 63n - 1n, -(2n ** 63n)] : rows.map((row) => integerAt(numbers, row)), zone);
  }
  return zones;
}

export function encodeIntegers(type: SqlType, numbers: Numbers): Encoded {
  if (numbers.nullCount === numbers.rowCount) return pack(numbers, 0, 1, 0);
  // The order of intervals is not that of their bits, so they get no codes, zones or bounds.
  if (type.kind === 'interval') return layOutPlain(numbers, 16);
  const narrow = fits64Bits(numbers);
  const [least, greatest] = narrow ? extremeRows(numbers, 0, numbers.rowCount) : extremeWideRows(numbers);
  const [min, max] = [integerAt(numbers, least), integerAt(numbers, greatest)];
  const bounds = { min: fromInteger(min, type), max: fromInteger(max, type) };
  if (!narrow) return { ...layOutPlain(numbers, 16), ...bounds };
  const span = Number(max - min);
  const step = Number.isSafeInteger(span) ? findStep(numbers, least, span) : 1;
  if (packedWidth(span, step, numbers) === 8) return { ...layOutPlain(numbers, 8, integerZones(numbers)), ...bounds };
  return { ...pack(numbers, least, step, span / step + 1), ...bounds };
}

export function encodeDoubles(numbers: Numbers): Encoded {
  const { words, rowCount, nullCount, nulls } = numbers;
  const values = new Float64Array(words.buffer, words.byteOffset, rowCount);
  const zones = new Float64Array(2 * zoneCount(rowCount));
  let nanCount = 0;
  for (let zone = 0, row = 0; row < rowCount; zone += 2) {
    const nansBefore = nanCount;
    let least = Infinity;
    let greatest = -Infinity;
    for (const end = Math.min(row + ZONE_ROWS, rowCount); row < end; row++) {
      if (nulls !== undefined && nulls[row]) continue;
      const value = values[row];
      if (value < least) least = value;
      if (value > greatest) greatest = value;
      if (value !== value) nanCount++;
    }
    zones[zone] = least;
    zones[zone + 1] = nanCount > nansBefore ? NaN : greatest;
  }
  const encoded = layOutPlain(numbers, 8, zones);
  if (nullCount === rowCount) return encoded;
  const min = nanCount + nullCount === rowCount ? NaN : Math.min(...zones.filter((_, i) => i % 2 === 0));
  return { ...encoded, min, max: Math.max(...zones.filter((_, i) => i % 2 === 1)) };
}
