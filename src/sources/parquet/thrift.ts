/** A number is written as an i32 and a bigint as an i64. A struct maps field ids, which must be below 16, to values. */
type ThriftValue = number | bigint | Uint8Array | readonly ThriftValue[] | ThriftStruct;
interface ThriftStruct {
  readonly [id: number]: ThriftValue | undefined;
}

const [STOP, I32, I64, BINARY, LIST, STRUCT] = [0, 5, 6, 8, 9, 12];

function typeOf(value: ThriftValue): number {
  if (typeof value !== 'object') return typeof value === 'number' ? I32 : I64;
  return value instanceof Uint8Array ? BINARY : Array.isArray(value) ? LIST : STRUCT;
}

const varint = (value: bigint): number[] =>
  value < 128n ? [Number(value)] : [Number(value & 127n) | 128, ...varint(value >> 7n)];

/** As much of Thrift's compact protocol as a small footer needs: no list is empty. */
export function encodeThrift(value: ThriftValue): number[] {
  if (typeof value !== 'object') return varint((BigInt(value) << 1n) ^ (BigInt(value) >> 63n));
  if (value instanceof Uint8Array) return [...varint(BigInt(value.length)), ...value];
  if (Array.isArray(value)) {
    const longLength = value.length < 15 ? [] : varint(BigInt(value.length));
    return [(Math.min(value.length, 15) << 4) | typeOf(value[0]), ...longLength, ...value.flatMap(encodeThrift)];
  }
  const bytes: number[] = [];
  let previous = 0;
  for (const [id, field] of Object.entries(value)) {
    if (field === undefined) continue;
    bytes.push(((Number(id) - previous) << 4) | typeOf(field), ...encodeThrift(field));
    previous = Number(id);
  }
  return [...bytes, STOP];
}
