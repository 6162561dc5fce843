/** JavaScript's values as SQL's. A number may be rounded to a DECIMAL or a FLOAT; nothing else may be lost. */
import { present } from '../../core/errors';
import { isRecord } from '../../core/events';
import { rangeOfType } from '../../core/facts';
import { fieldName } from '../../core/nested';
import { parserOf } from '../../core/parse';
import { typeName, TIMESTAMPTZ, type IntegerType, type MapType, type SqlType, type StructType } from '../../core/types';
import { fromInteger, MICROS_PER_DAY, type Value } from '../../core/values';

/** Why a value cannot be stored. It is no Error, since a stream may make one for every event, and stacks cost time. */
export class Misfit {
  constructor(readonly reason: string) {}
}

/** Gives `undefined` or a `Misfit` for a value that the type does not take. It is never given null. */
type Reading = (value: unknown) => Value | Misfit | undefined;
export type Converter = (value: unknown) => Value | Misfit;

const LONGEST_SHOWN = 60;
/** The years 1 to 9999. A number beyond them is a time in another unit. */
const [EARLIEST_MILLIS, LATEST_MILLIS] = [-62_135_596_800_000, 253_402_300_799_999];

/** As JSON, where a bigint is its digits. */
export const jsonOf = (value: unknown): string =>
  JSON.stringify(value, (_, part) =>
    typeof part === 'bigint' ? `\0${part}\0` : part instanceof Map ? Object.fromEntries(part) : part,
  ).replace(/"\\u0000(-?\d+)\\u0000"/g, '$1');

function shown(value: unknown): string {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'an invalid Date' : value.toISOString();
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > LONGEST_SHOWN ? `${value.slice(0, LONGEST_SHOWN)}…` : value);
}

/** The milliseconds since 1970 that a Date or a number stands for, or NaN. */
export function millisOf(value: unknown): number {
  if (value instanceof Date) return value.getTime();
  const millis = typeof value === 'number' || typeof value === 'bigint' ? Number(value) : NaN;
  return millis >= EARLIEST_MILLIS && millis <= LATEST_MILLIS ? millis : NaN;
}

function microsOf(value: unknown): bigint | undefined {
  const millis = millisOf(value);
  if (Number.isNaN(millis)) return undefined;
  return BigInt(Math.floor(millis)) * 1000n + BigInt(Math.round((millis - Math.floor(millis)) * 1000));
}

const isNumber = (value: unknown): value is number | bigint => typeof value === 'number' || typeof value === 'bigint';

function integerReading(type: IntegerType): Reading {
  const [min, max] = present(rangeOfType(type), 'the range of an integer');
  const parse = parserOf(type);
  return (value) => {
    if (typeof value === 'string') return Number(value) % 1 ? undefined : parse(value);
    if (!isNumber(value) || !Number.isInteger(Number(value)) || value < min || value > max) return undefined;
    return fromInteger(BigInt(value), type);
  };
}

function jsonReading(value: unknown): string | undefined {
  if (typeof value === 'string' && isJson(value)) return value;
  try {
    return jsonOf(value);
  } catch {
    // It holds itself.
    return undefined;
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const orMisfit = (parts: (Value | Misfit)[]): Value | Misfit =>
  parts.find((part) => part instanceof Misfit) ?? (parts as Value[]);

function structReading({ fields }: StructType, path: string, timeZone: string): Reading {
  const names = fields.map(fieldName);
  const places = new Map(names.map((name, i) => [name.toLowerCase(), i]));
  const converters = fields.map(({ type }, i) => converterOf(type, `${path}.${names[i]}`, timeZone));
  return (value) => {
    if (!isRecord(value)) return undefined;
    const given: unknown[] = [];
    for (const [key, part] of Object.entries(value)) {
      if (part === null || part === undefined) continue;
      const place = places.get(key.toLowerCase());
      if (place === undefined) return new Misfit(`"${path}" has a field "${key}", which the column lacks`);
      if (given[place] !== undefined) return new Misfit(`"${path}" has the field "${names[place]}" twice`);
      given[place] = part;
    }
    return orMisfit(converters.map((convert, i) => convert(given[i])));
  };
}

function mapReading(type: MapType, path: string, timeZone: string): Reading {
  const toKey = converterOf({ ...type.key, required: true }, `${path}.key`, timeZone);
  const toValue = converterOf(type.value, `${path}.value`, timeZone);
  return (value) => {
    const entries = value instanceof Map ? [...value] : isRecord(value) ? Object.entries(value) : undefined;
    const pairs = entries && orMisfit(entries.map(([key, item]) => orMisfit([toKey(key), toValue(item)])));
    if (!Array.isArray(pairs) || new Set(pairs.map(([key]) => jsonOf(key))).size === pairs.length) return pairs;
    return new Misfit(`"${path}" has a key twice`);
  };
}

function readingOf(type: SqlType, path: string, timeZone: string): Reading {
  const parse = parserOf(type, timeZone);
  const fromText: Reading = (value) => (typeof value === 'string' ? parse(value) : undefined);
  switch (type.kind) {
    case 'boolean':
      return (value) => (typeof value === 'boolean' || value === 0 || value === 1 ? Boolean(value) : fromText(value));
    case 'integer':
      return integerReading(type);
    case 'double':
      return (value) => (isNumber(value) ? Number(value) : fromText(value));
    case 'decimal':
    case 'float':
      return (value) => fromText(isNumber(value) ? String(value) : value);
    case 'varchar':
      if (type.isJson) return jsonReading;
      return (value) =>
        value instanceof Date ? (value.toJSON() ?? undefined) : typeof value === 'object' ? undefined : String(value);
    case 'blob':
      return (value) =>
        value instanceof Uint8Array || value instanceof ArrayBuffer ? new Uint8Array(value) : fromText(value);
    case 'date':
      return (value) => {
        const micros = value instanceof Date ? microsOf(value) : undefined;
        if (micros === undefined) return fromText(value);
        return micros % MICROS_PER_DAY === 0n ? Number(micros / MICROS_PER_DAY) : undefined;
      };
    case 'timestamp':
    case 'timestamptz': {
      // A TIMESTAMP is in UTC, to which text with an offset is brought.
      const toInstant = parserOf(TIMESTAMPTZ, type.kind === 'timestamp' ? 'UTC' : timeZone);
      return (value) => (typeof value === 'string' ? toInstant(value) : microsOf(value));
    }
    case 'interval':
      return (value) =>
        fromText(isRecord(value) ? `${value.months} months ${value.days} days ${value.micros} microseconds` : value);
    case 'list': {
      const convert = converterOf(type.element, `${path}[]`, timeZone);
      return (value) => (Array.isArray(value) ? orMisfit(Array.from(value, convert)) : undefined);
    }
    case 'struct':
      return structReading(type, path, timeZone);
    case 'map':
      return mapReading(type, path, timeZone);
    default:
      return fromText;
  }
}

/** `path` names the field in messages. `timeZone` is for text that names none. */
export function converterOf(type: SqlType, path: string, timeZone: string): Converter {
  const read = readingOf(type, path, timeZone);
  // Dremel's repeated field is empty where it is missing.
  const absent = !type.required
    ? null
    : type.kind === 'list'
      ? []
      : new Misfit(`"${path}" has no value, and needs one`);
  const isTime = type.kind === 'timestamp' || type.kind === 'timestamptz';
  const wanted = isTime
    ? 'is not a timestamp: give ISO 8601 text, a Date or milliseconds since 1970'
    : `does not fit ${typeName(type)}`;
  return (value) =>
    value === null || value === undefined
      ? absent
      : (read(value) ?? new Misfit(`"${path}" is ${shown(value)}, which ${wanted}`));
}
