import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';

/** A number is written as an i32 and a bigint as an i64. A struct maps field ids, which must be below 16, to values. */
type ThriftValue = number | bigint | Uint8Array | readonly ThriftValue[] | ThriftStruct;
export interface ThriftStruct {
  readonly [id: number]: ThriftValue | boolean | undefined;
}

const [STOP, TRUE, FALSE, I32, I64, BINARY, LIST, STRUCT] = [0, 1, 2, 5, 6, 8, 9, 12];

function typeOf(value: ThriftValue | boolean): number {
  if (typeof value === 'boolean') return value ? TRUE : FALSE;
  if (typeof value !== 'object') return typeof value === 'number' ? I32 : I64;
  return value instanceof Uint8Array ? BINARY : Array.isArray(value) ? LIST : STRUCT;
}

const varint = (value: bigint): number[] =>
  value < 128n ? [Number(value)] : [Number(value & 127n) | 128, ...varint(value >> 7n)];

/** As much of Thrift's compact protocol as a footer needs: an empty list is one of structs. */
export function encodeThrift(value: ThriftValue): number[] {
  if (typeof value !== 'object') return varint((BigInt(value) << 1n) ^ (BigInt(value) >> 63n));
  if (value instanceof Uint8Array) return [...varint(BigInt(value.length)), ...value];
  if (Array.isArray(value)) {
    const longLength = value.length < 15 ? [] : varint(BigInt(value.length));
    return [(Math.min(value.length, 15) << 4) | typeOf(value[0] ?? {}), ...longLength, ...value.flatMap(encodeThrift)];
  }
  const parts: number[][] = [];
  let previous = 0;
  for (const [id, field] of Object.entries(value)) {
    if (field === undefined) continue;
    parts.push([((Number(id) - previous) << 4) | typeOf(field)], typeof field === 'boolean' ? [] : encodeThrift(field));
    previous = Number(id);
  }
  return [...parts.flat(), STOP];
}

/** hyparquet names a field `field_3`. */
function byIds(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return value;
  if (Array.isArray(value)) return value.map(byIds);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name.split('_')[1], byIds(field)]));
}

/** What it gives has buffers of its own, so that it does not keep a whole file in memory. */
export const decodeThrift = (bytes: Uint8Array): ThriftStruct =>
  byIds(deserializeTCompactProtocol({ view: new DataView(bytes.slice().buffer), offset: 0 })) as ThriftStruct;
