/** A field of events as a vector. The commonest cases have loops of their own, which make no bigint for a row. */
import { present } from '../../core/errors';
import { rangeOfType } from '../../core/facts';
import { textVector } from '../../core/text-vector';
import { sameType, TIMESTAMP, type SqlType } from '../../core/types';
import { encodeTextInto } from '../../core/utf8';
import { layoutOf, type Value } from '../../core/values';
import { vectorOf, type Vector } from '../../core/vector';
import { Slots } from '../../sources/csv/slots';
import { readings } from '../../sources/json/readings';
import { converterOf, millisOf, Misfit, type Converter } from './values';

const parseTimestamp = present(
  readings.find(({ type }) => sameType(type, TIMESTAMP)),
  'a reading of timestamps',
).parse;
const DATE_LENGTH = '2024-01-31'.length;
const scratch = new Uint8Array(128);

/** Stores a value in its row and gives true, or leaves it to the converter. */
type Shortcut = (value: unknown, slots: Slots, row: number) => boolean;

function shortcutFor(type: SqlType, timeZone: string): Shortcut | undefined {
  const layout = layoutOf(type);
  if (type.kind === 'boolean')
    return (value, { words }, row) => typeof value === 'boolean' && ((words[row] = Number(value)), true);
  if (type.kind === 'double')
    return (value, { doubles }, row) => typeof value === 'number' && ((doubles[row] = value), true);
  if (type.kind === 'integer' && layout !== 'i128') {
    const [min, max] = present(rangeOfType(type), 'the range of an integer').map(Number);
    return (value, slots, row) =>
      typeof value === 'number' &&
      Number.isSafeInteger(value) &&
      value >= min &&
      value <= max &&
      (layout === 'i64' ? slots.setLong(row, value) : (slots.words[row] = value), true);
  }
  if (type.kind !== 'timestamp' && type.kind !== 'timestamptz') return undefined;
  const isUtc = type.kind === 'timestamp' || timeZone === 'UTC';
  return (value, slots, row) => {
    if (typeof value === 'string')
      return (
        isUtc &&
        value.length >= DATE_LENGTH &&
        3 * value.length <= scratch.length &&
        parseTimestamp(scratch, 0, encodeTextInto(value, scratch), slots, row)
      );
    const millis = millisOf(value);
    return Number.isInteger(millis) && Number.isSafeInteger(millis * 1000) && (slots.setLong(row, millis * 1000), true);
  };
}

function numberVector(
  type: SqlType,
  values: readonly unknown[],
  shortcut: Shortcut,
  convert: (row: number) => Value,
): Vector {
  const { length } = values;
  const [layout, slots] = [layoutOf(type), new Slots(length)];
  let nulls: Uint8Array | undefined;
  for (let row = 0; row < length; row++) {
    if (shortcut(values[row], slots, row)) continue;
    const value = convert(row);
    if (value === null) (nulls ??= new Uint8Array(length))[row] = 1;
    else if (typeof value === 'bigint') slots.longs[row] = value;
    else (layout === 'f64' ? slots.doubles : slots.words)[row] = Number(value);
  }
  const base = { type, length, nulls };
  if (layout === 'i32') return { ...base, layout, values: slots.words.subarray(0, length) };
  return layout === 'f64'
    ? { ...base, layout, values: slots.doubles }
    : { ...base, layout: 'i64', values: slots.longs };
}

/** A value that does not fit is told to `reject`, and is NULL in the vector. */
export function vectorFor(
  { name, type }: { readonly name: string; readonly type: SqlType },
  values: readonly unknown[],
  timeZone: string,
  reject: (row: number, reason: string) => void,
): Vector {
  let converter: Converter | undefined;
  function convert(row: number): Value {
    const value = (converter ??= converterOf(type, name, timeZone))(values[row]);
    if (!(value instanceof Misfit)) return value;
    reject(row, value.reason);
    return null;
  }
  if (type.kind === 'varchar' && !type.isJson) return textVector(type, values, (row) => convert(row) as string | null);
  const shortcut = shortcutFor(type, timeZone);
  return shortcut
    ? numberVector(type, values, shortcut, convert)
    : vectorOf(
        type,
        values.map((_, row) => convert(row)),
      );
}
