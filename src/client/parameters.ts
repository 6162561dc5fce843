import { MapRow, StructRow, Vector } from 'apache-arrow';
import type { Request } from '../broker/protocol';
import { fromMonthDayNano, fromWords } from '../core/arrow-cells';
import { decimalBuffers } from '../core/arrow-out';
import { LochanError } from '../core/errors';
import { MAX_DEPTH, tooDeep } from '../core/nested';
import { ZONELESS } from '../core/rows';
import { signedRange, within } from '../core/facts';
import * as types from '../core/types';
import type { Interval } from '../core/values';
import type { Constant } from '../plan/bind/environment';
import { listOf, mapOf, structOf } from './nested-parameters';
import type { QueryOptions } from './types';

const fits = (integer: bigint, bits: number): boolean => within([integer, integer], signedRange(bits));

function fromNumber(value: number): Constant {
  if (!Number.isSafeInteger(value) || Object.is(value, -0)) return { value, type: types.DOUBLE };
  return (value | 0) === value ? { value, type: types.INTEGER } : { value: BigInt(value), type: types.BIGINT };
}

function fromNested(value: object, depth: number): Constant | undefined {
  if (depth >= MAX_DEPTH) throw tooDeep('A parameter');
  const all = (items: Iterable<unknown>): Constant[] | undefined => {
    const constants = Array.from(items, (item) => fromValue(item ?? null, depth + 1));
    return constants.every((constant) => constant !== undefined) ? constants : undefined;
  };
  if (Array.isArray(value) || value instanceof Vector) {
    const items = all(value);
    return items && listOf(items);
  }
  const isMap = value instanceof Map || value instanceof MapRow;
  const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(value));
  const entries: [unknown, unknown][] =
    isMap || value instanceof StructRow ? [...value] : isPlain ? Object.entries(value) : [];
  const [names, values] = [entries.map(([name]) => name), all(entries.map(([, item]) => item))];
  if (!isMap) return values?.length ? structOf(names.map(String), values) : undefined;
  const keys = all(names);
  return keys && values && mapOf(keys, values);
}

function fromObject(value: object, depth: number): Constant | undefined {
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) return undefined;
    return {
      value: BigInt(value.getTime()) * 1000n,
      type: ZONELESS in value ? types.TIMESTAMP : types.TIMESTAMPTZ,
    };
  }
  // A copy, since a view would take all of its buffer along to the broker.
  if (value instanceof Uint8Array) return { value: new Uint8Array(value), type: types.BLOB };
  if (value instanceof ArrayBuffer) return { value: new Uint8Array(value), type: types.BLOB };
  // What Arrow gives for an interval, and for a decimal.
  if (value instanceof Int32Array && value.length === 4)
    return { value: fromMonthDayNano(value), type: types.INTERVAL };
  if (value instanceof Uint32Array && value.length === 4) {
    const type = decimalBuffers.get(value.buffer);
    return type && { value: fromWords(value, 128), type };
  }
  const { months, days, micros } = value as Record<keyof Interval, number>;
  const isInterval = (months | 0) === months && (days | 0) === days && /^-?\d+$/.test(String(micros));
  return isInterval
    ? { value: { months, days, micros: BigInt(micros) }, type: types.INTERVAL }
    : fromNested(value, depth);
}

function fromValue(value: unknown, depth = 0): Constant | undefined {
  switch (typeof value) {
    case 'boolean':
      return { value, type: types.BOOLEAN };
    case 'number':
      return fromNumber(value);
    case 'bigint':
      return fits(value, 128) ? { value, type: fits(value, 64) ? types.BIGINT : types.HUGEINT } : undefined;
    case 'string':
      return { value: value.toWellFormed(), type: types.VARCHAR };
    case 'object':
      return value === null ? { value, type: types.NULL } : fromObject(value, depth);
    default:
      return undefined;
  }
}

function toConstant(value: unknown, name: string | number): Constant {
  const constant = fromValue(value);
  if (constant) return constant;
  throw new LochanError(
    'invalid_argument',
    `Parameter $${name} is ${value === undefined ? 'undefined' : 'not a value that SQL has'}. ` +
      'Pass null, a boolean, a number, a bigint of up to 128 bits, a string, a valid Date, bytes, ' +
      'or an array, object or Map of these whose items have one type.',
  );
}

export function toParameters(params: NonNullable<QueryOptions['params']>): Request['parameters'] {
  if (Array.isArray(params)) return Array.from(params, (value, index) => toConstant(value, index + 1));
  if (typeof params !== 'object') throw new LochanError('invalid_argument', 'params must be a list or an object.');
  return Object.fromEntries(Object.entries(params).map(([name, value]) => [name, toConstant(value, name)]));
}
