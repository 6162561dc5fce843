/** Values on their way out of an application's functions, and the states of its aggregates as text. */
import { LochanError } from '../../core/errors';
import { rangeOfType, within } from '../../core/facts';
import { parserOf } from '../../core/parse';
import { typeName, type SqlType } from '../../core/types';
import { fromInteger, type Value } from '../../core/values';

type Converter = (result: unknown) => Value | undefined;

function plainConverter(type: SqlType): Converter {
  if (type.kind === 'varchar')
    return (result) =>
      typeof result !== 'string' ? undefined : type.isJson ? JSON.stringify(JSON.parse(result)) : result;
  if (type.kind === 'blob') return (result) => (result instanceof Uint8Array ? result : undefined);
  if (type.kind === 'boolean') return (result) => (typeof result === 'boolean' ? result : undefined);
  const [parse, range] = [parserOf(type, 'UTC'), rangeOfType(type)];
  return (result) => {
    if (result instanceof Date) return parse(result.toISOString().replace(/^\+/, ''));
    if (typeof result === 'string') return parse(result);
    if (typeof result !== 'number' && typeof result !== 'bigint') return undefined;
    if (type.kind === 'double') return Number(result);
    if (type.kind !== 'integer') return parse(String(result));
    const whole = typeof result === 'bigint' || Number.isInteger(result) ? BigInt(result) : undefined;
    return whole !== undefined && range && within([whole, whole], range) ? fromInteger(whole, type) : undefined;
  };
}

const shown = (result: unknown): string =>
  typeof result === 'object'
    ? Object.prototype.toString.call(result)
    : `the ${typeof result} ${String(result as string).slice(0, 50)}`;

/** Takes what `db.rows` would give for the type. */
export function resultConverter(name: string, type: SqlType): (result: unknown) => Value {
  const element = type.kind === 'list' ? resultConverter(name, type.element) : undefined;
  const convert: Converter = element
    ? (result) => (Array.isArray(result) ? Array.from(result, element) : undefined)
    : plainConverter(type);
  return (result) => {
    const value = result === null || result === undefined ? null : convert(result);
    if (value !== undefined) return value;
    throw new LochanError('conversion', `The function ${name} gave ${shown(result)}, which is no ${typeName(type)}.`);
  };
}

const TYPED_ARRAYS = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};

const classOf = (object: object): string =>
  (Object.getPrototypeOf(object) as object | null)?.constructor.name ?? 'Object';

/** An array in the text is always a tag and a content, so no state can be mistaken for another. */
function tagged(state: unknown): unknown {
  if (state === null || typeof state === 'string' || typeof state === 'boolean') return state;
  if (typeof state === 'number') return Number.isFinite(state) ? state : ['number', String(state)];
  if (typeof state === 'bigint' || state === undefined) return [typeof state, String(state)];
  if (state instanceof Date) return ['Date', state.getTime()];
  const kind = typeof state === 'object' ? classOf(state) : typeof state;
  if (['Array', 'Set', 'Map'].includes(kind) || Object.hasOwn(TYPED_ARRAYS, kind))
    return [kind, Array.from(state as Iterable<unknown>, tagged)];
  if (kind === 'Object') return [kind, Object.entries(state).map(tagged)];
  throw new TypeError(`its state holds a ${kind}, which cannot be sent between workers. Keep to plain data`);
}

function untagged(saved: unknown): unknown {
  if (!Array.isArray(saved)) return saved;
  const [kind, content] = saved as [string, string | number | unknown[]];
  if (!Array.isArray(content))
    return kind === 'Date'
      ? new Date(content)
      : kind === 'bigint'
        ? BigInt(content)
        : kind === 'number'
          ? Number(content)
          : undefined;
  const items = content.map(untagged);
  if (kind === 'Array' || kind === 'Set') return kind === 'Set' ? new Set(items) : items;
  const entries = items as [string, unknown][];
  if (kind === 'Map' || kind === 'Object') return kind === 'Map' ? new Map(entries) : Object.fromEntries(entries);
  return new TYPED_ARRAYS[kind as keyof typeof TYPED_ARRAYS](items as number[]);
}

export const saveState = (state: unknown): string => JSON.stringify(tagged(state));
export const loadState = (text: string): unknown => untagged(JSON.parse(text));
