/** Results as plain objects. No value loses a digit: where its usual form would, it is text. */
import type { Vector } from 'apache-arrow';
import { formatValue, UUID_BIAS } from './format';
import type { Field, SqlType } from './types';
import { layoutOf, MICROS_PER_DAY, type Interval, type Value } from './values';
import { valueAt, type Batch } from './vector';

/** The Dates that stand for a DATE or a TIMESTAMP and not for an instant, should they be parameters. */
export const zonelessDates = new WeakSet<Date>();

/** A double keeps any decimal of 15 digits. */
const EXACT_DIGITS = 10n ** 15n;
const MAX_DATE_MICROS = 100_000_000n * MICROS_PER_DAY;

const fromBigInt = (value: bigint): number | string =>
  Number.isSafeInteger(Number(value)) ? Number(value) : String(value);

function fromDecimal(unscaled: bigint, type: SqlType & { kind: 'decimal' }): number | string {
  let digits = unscaled < 0n ? -unscaled : unscaled;
  while (digits >= EXACT_DIGITS && digits % 10n === 0n) digits /= 10n;
  const isExact = digits < EXACT_DIGITS && Math.abs(Number(unscaled)) / 10 ** type.scale <= Number.MAX_SAFE_INTEGER;
  return isExact ? Number(`${unscaled}e-${type.scale}`) : formatValue(unscaled, type);
}

function toDate(micros: bigint, type: SqlType): Date | undefined {
  if (micros % 1000n !== 0n || micros > MAX_DATE_MICROS || micros < -MAX_DATE_MICROS) return undefined;
  const date = new Date(Number(micros / 1000n));
  if (type.kind !== 'timestamptz') zonelessDates.add(date);
  return date;
}

function toPlain(value: Value, type: SqlType): unknown {
  if (value === null) return null;
  switch (type.kind) {
    case 'integer':
      return typeof value === 'bigint' ? fromBigInt(value) : value;
    case 'decimal':
      return fromDecimal(value as bigint, type);
    case 'date':
      return toDate(BigInt(value as number) * MICROS_PER_DAY, type) ?? formatValue(value, type);
    case 'timestamp':
    case 'timestamptz':
      return toDate(value as bigint, type) ?? formatValue(value, type);
    case 'time':
    case 'uuid':
      return formatValue(value, type);
    case 'interval':
      return { ...(value as Interval), micros: fromBigInt((value as Interval).micros) };
    default:
      return value;
  }
}

export function toRows(fields: readonly Field[], batches: readonly Batch[]): Record<string, unknown>[] {
  // Its copies have every name as a property of their own, even `__proto__`.
  const blank: Record<string, unknown> = Object.fromEntries(fields.map(({ name }) => [name, null]));
  const rows: Record<string, unknown>[] = [];
  for (const { rowCount, vectors } of batches) {
    for (let index = 0; index < rowCount; index++) {
      const row = { ...blank };
      fields.forEach(({ name, type }, column) => (row[name] = toPlain(valueAt(vectors[column], index), type)));
      rows.push(row);
    }
  }
  return rows;
}

/** The signed integer in some 32-bit words, the low one first. */
export const fromWords = (words: Iterable<number>, bits: number): bigint =>
  BigInt.asIntN(
    bits,
    [...words].reduceRight((high, word) => (high << 32n) | BigInt(word >>> 0), 0n),
  );

export const fromMonthDayNano = ([months, days, ...nanos]: Int32Array): Interval => ({
  months,
  days,
  micros: fromWords(nanos, 64) / 1000n,
});

/** A cell of a result's Arrow column, exactly. Arrow's own `get` rounds times and leaves decimals as words. */
export function valueIn(vector: Vector, row: number, type: SqlType): Value {
  let [chunk, index] = [0, row];
  while (index >= vector.data[chunk].length) index -= vector.data[chunk++].length;
  const data = vector.data[chunk];
  if (!data.getValid(index)) return null;
  if (['date', 'timestamp', 'timestamptz'].includes(type.kind)) return data.values[index];
  const cell = vector.get(row);
  if (type.kind === 'uuid') return BigInt(`0x${cell.replaceAll('-', '')}`) - UUID_BIAS;
  if (type.kind === 'interval') return fromMonthDayNano(cell);
  if (cell instanceof Uint32Array) return fromWords(cell, 128);
  return layoutOf(type) === 'i64' ? BigInt(cell) : cell;
}
