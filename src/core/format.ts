/** Values as text, exactly as DuckDB casts them to VARCHAR. */
import { civilOfDays, clockOf, INFINITE_DATE, INFINITE_TIMESTAMP, MICROS_PER_HOUR, splitTimestamp } from './calendar';
import { isNested } from './nested';
import type { DecimalType, NestedType, SqlType } from './types';
import type { Interval, Value } from './values';
import { requireZone, toLocal, type Zone } from './zones';

export const padded = (value: number | bigint, width = 2): string => String(value).padStart(width, '0');

function formatDecimal(value: bigint, { precision, scale }: DecimalType): string {
  if (scale === 0) return String(value);
  const digits = padded(value < 0n ? -value : value, scale + Number(precision > scale));
  return `${value < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (value === 0) return Object.is(value, 0) ? '0.0' : '-0.0';
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/(e[-+])(\d)$/, '$10$2');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** The double with the fewest digits that rounds to a FLOAT. */
function shortestFloat(value: number): number {
  for (let digits = 1; digits <= 9 && value !== 0; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

const infinity = (value: number | bigint): string => (value > 0 ? 'infinity' : '-infinity');

function formatDate(days: number): string {
  if (Math.abs(days) >= INFINITE_DATE) return infinity(days);
  const { year, month, day } = civilOfDays(days);
  return `${padded(year > 0 ? year : 1 - year, 4)}-${padded(month)}-${padded(day)}${year > 0 ? '' : ' (BC)'}`;
}

function formatTime(time: number, extraHours = 0): string {
  const { hour, minute, second, micro } = clockOf(time);
  const fraction = micro ? `.${padded(micro, 6).replace(/0+$/, '')}` : '';
  return `${padded(hour + extraHours)}:${padded(minute)}:${padded(second)}${fraction}`;
}

/** `+05:30`, or `-08` for whole hours. */
export function formatOffset(seconds: number): string {
  const { hour, minute } = clockOf(Math.abs(seconds) * 1e6);
  return `${seconds < 0 ? '-' : '+'}${padded(hour)}${minute ? `:${padded(minute)}` : ''}`;
}

function formatTimestamp(micros: bigint, zone?: Zone): string {
  if (micros >= INFINITE_TIMESTAMP || micros <= -INFINITE_TIMESTAMP) return infinity(micros);
  const [days, time] = splitTimestamp(zone ? toLocal(micros, zone) : micros);
  return `${formatDate(days)} ${formatTime(time)}${zone ? formatOffset(zone.offsetAt(micros)) : ''}`;
}

function formatInterval({ months, days, micros }: Interval): string {
  const counts = Object.entries({ year: Math.trunc(months / 12), month: months % 12, day: days });
  const words = counts.flatMap(([unit, count]) => (count ? `${count} ${unit}${Math.abs(count) === 1 ? '' : 's'}` : []));
  const size = micros < 0n ? -micros : micros;
  if (size || words.length === 0)
    words.push((micros < 0n ? '-' : '') + formatTime(Number(size % MICROS_PER_HOUR), Number(size / MICROS_PER_HOUR)));
  return words.join(' ');
}

const byteDigits = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** In lower case. */
export const formatHex = (bytes: Uint8Array): string => bytes.reduce((text, byte) => text + byteDigits[byte], '');

function formatBlob(bytes: Uint8Array): string {
  return bytes.reduce((text, byte) => {
    const character = String.fromCharCode(byte);
    const isPlain = byte >= 0x20 && byte < 0x7f && !`\\'"`.includes(character);
    return text + (isPlain ? character : `\\x${byteDigits[byte].toUpperCase()}`);
  }, '');
}

/** What a UUID's bits are lowered by, so that they order as a signed integer. */
export const UUID_BIAS = 1n << 127n;

export const uuidDigits = (value: bigint): string => (value + UUID_BIAS).toString(16).padStart(32, '0');

/** `timeZone` matters only to a TIMESTAMPTZ. */
export function formatValue(value: Value, type: SqlType, timeZone = 'UTC'): string {
  if (value === null) return 'NULL';
  switch (type.kind) {
    case 'null':
    case 'boolean':
    case 'integer':
    case 'varchar':
      return String(value);
    case 'decimal':
      return formatDecimal(value as bigint, type);
    case 'float':
      return formatDouble(shortestFloat(value as number));
    case 'double':
      return formatDouble(value as number);
    case 'blob':
      return formatBlob(value as Uint8Array);
    case 'uuid':
      return uuidDigits(value as bigint).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
    case 'date':
      return formatDate(value as number);
    case 'time':
      return formatTime(Number(value));
    case 'timestamp':
      return formatTimestamp(value as bigint);
    case 'timestamptz':
      return formatTimestamp(value as bigint, requireZone(timeZone));
    case 'interval':
      return formatInterval(value as Interval);
    case 'list':
    case 'struct':
    case 'map':
      return formatNested(value as readonly Value[], type, timeZone);
  }
}

const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

/** Text that would not be read back as itself from within a list, a struct or a map. */
const NEEDS_QUOTES = /^$|^null$|^[\t-\r ]|[\t-\r ]$|["'(),:=[\]{}]/i;

function formatNested(items: readonly Value[], type: NestedType, timeZone: string): string {
  const format = (item: Value, itemType: SqlType): string => {
    const text = formatValue(item, itemType, timeZone);
    const isBare = item === null || isNested(itemType) || (itemType.isJson && type.kind === 'list');
    return !isBare && NEEDS_QUOTES.test(text) ? quoted(text) : text;
  };
  if (type.kind === 'list') return `[${items.map((item) => format(item, type.element)).join(', ')}]`;
  if (type.kind === 'map') {
    const entries = items as readonly (readonly Value[])[];
    return `{${entries.map(([key, value]) => `${format(key, type.key)}=${format(value, type.value)}`).join(', ')}}`;
  }
  const texts = type.fields.map((field, i) => format(items[i], field.type));
  if (type.fields.length && type.fields.every(({ name }) => name === '')) return `(${texts.join(', ')})`;
  return `{${type.fields.map(({ name }, i) => `${quoted(name)}: ${texts[i]}`).join(', ')}}`;
}

const LONGEST_SHOWN = 100;

/** A value as an error message shows it. */
export function showValue(value: Value, type: SqlType): string {
  const text = formatValue(value, type);
  if (type.kind !== 'varchar' && type.kind !== 'blob') return text;
  return `'${text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text}'`;
}
