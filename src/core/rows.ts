/** Results as plain objects. No value loses a digit: where its usual form would, it is text. */
import { formatValue } from './format';
import { fieldName } from './nested';
import type { Field, SqlType } from './types';
import type { Interval, Value } from './values';
import { valueAt, type Batch } from './vector';

/** A hidden mark on the Dates that stand for a DATE or a TIMESTAMP and not for an instant, should they be parameters. */
export const ZONELESS = Symbol('zoneless');

/** A double keeps any decimal of 15 digits. */
const EXACT_DIGITS = 10n ** 15n;
/** The powers of ten that a double holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const MILLIS_PER_DAY = 86_400_000;

const fromBigInt = (value: bigint): number | string =>
  Number.isSafeInteger(Number(value)) ? Number(value) : String(value);

function fromDecimal(unscaled: bigint, type: SqlType & { kind: 'decimal' }): number | string {
  let digits = unscaled < 0n ? -unscaled : unscaled;
  if (digits < EXACT_DIGITS && type.scale < POWERS.length) return Number(unscaled) / POWERS[type.scale];
  while (digits >= EXACT_DIGITS && digits % 10n === 0n) digits /= 10n;
  const isExact = digits < EXACT_DIGITS && Math.abs(Number(unscaled)) / 10 ** type.scale <= Number.MAX_SAFE_INTEGER;
  return isExact ? Number(`${unscaled}e-${type.scale}`) : formatValue(unscaled, type);
}

function toDate(millis: number, type: SqlType): Date | undefined {
  const date = new Date(millis);
  if (Number.isNaN(date.getTime())) return undefined;
  return type.kind === 'timestamptz' ? date : Object.defineProperty(date, ZONELESS, { value: true });
}

const fromTimestamp = (micros: bigint, type: SqlType): Date | undefined =>
  micros % 1000n === 0n ? toDate(Number(micros / 1000n), type) : undefined;

export function toPlain(value: Value, type: SqlType): unknown {
  if (value === null) return null;
  switch (type.kind) {
    case 'integer':
      return typeof value === 'bigint' ? fromBigInt(value) : value;
    case 'decimal':
      return fromDecimal(value as bigint, type);
    case 'date':
      return toDate((value as number) * MILLIS_PER_DAY, type) ?? formatValue(value, type);
    case 'timestamp':
    case 'timestamptz':
      return fromTimestamp(value as bigint, type) ?? formatValue(value, type);
    case 'time':
    case 'uuid':
      return formatValue(value, type);
    case 'interval':
      return { ...(value as Interval), micros: fromBigInt((value as Interval).micros) };
    case 'list':
      return (value as readonly Value[]).map((item) => toPlain(item, type.element));
    case 'struct': {
      const fields = value as readonly Value[];
      return Object.fromEntries(type.fields.map((field, i) => [fieldName(field, i), toPlain(fields[i], field.type)]));
    }
    case 'map': {
      const entries = value as readonly (readonly Value[])[];
      return new Map(entries.map(([key, item]) => [toPlain(key, type.key), toPlain(item, type.value)]));
    }
    default:
      return value;
  }
}

export function toRows(fields: readonly Field[], batches: readonly Batch[]): Record<string, unknown>[] {
  // Its copies have every name as a property of their own, even `__proto__`.
  const blank: Record<string, unknown> = Object.fromEntries(fields.map(({ name }) => [name, null]));
  const rows: Record<string, unknown>[] = [];
  for (const { rowCount, vectors } of batches) {
    const first = rows.length;
    for (let index = 0; index < rowCount; index++) rows.push({ ...blank });
    fields.forEach(({ name, type }, column) => {
      const vector = vectors[column];
      for (let index = 0; index < rowCount; index++) rows[first + index][name] = toPlain(valueAt(vector, index), type);
    });
  }
  return rows;
}
