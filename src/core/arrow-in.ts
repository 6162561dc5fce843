/** Arrow columns of every type as vectors. */
import { Precision, Type, UnionMode } from 'apache-arrow';
import type {
  Data,
  DataType,
  Decimal,
  Dictionary,
  Field as ArrowField,
  Float,
  Int,
  Timestamp,
  Union,
  Vector as ArrowVector,
} from 'apache-arrow';
import { numbersOf } from './arrow-numbers';
import { arrowType, TYPE_KEY } from './arrow-out';
import { LochanError, present } from './errors';
import { formatHex, UUID_BIAS } from './format';
import { childrenOf, listType, mapType, structType } from './nested';
import * as types from './types';
import type { SqlType } from './types';
import { layoutOf, type Value } from './values';
import { valueAt, vectorOf, type BytesVector, type Vector } from './vector';

export const typeOfField = ({ type, metadata }: ArrowField): SqlType =>
  metadata.get('ARROW:extension:name') === 'arrow.uuid' && type.byteWidth === 16 ? types.UUID : typeFromArrow(type);

/** A result of ours says which SQL type a column had, where Arrow's does not tell. */
export function declaredType({ type, metadata }: ArrowField): SqlType | undefined {
  try {
    const declared = JSON.parse(metadata.get(TYPE_KEY) ?? '') as SqlType;
    return declared.kind !== 'null' && String(arrowType(declared)) === String(type) ? declared : undefined;
  } catch {
    return undefined;
  }
}

/** A union is a struct in which one field has the value. */
function typeFromArrow(type: DataType): SqlType {
  switch (type.typeId) {
    case Type.Null:
      return types.INTEGER;
    case Type.Bool:
      return types.BOOLEAN;
    case Type.Int:
      return types.integerType((type as Int).bitWidth, (type as Int).isSigned);
    case Type.Float:
      return (type as Float).precision === Precision.DOUBLE ? types.DOUBLE : types.FLOAT;
    case Type.Decimal: {
      const { scale } = type as Decimal;
      const precision = Math.max((type as Decimal).precision, scale);
      return precision > types.MAX_PRECISION || scale < 0 ? types.DOUBLE : types.decimalType(precision, scale);
    }
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return types.VARCHAR;
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return types.BLOB;
    case Type.Date:
      return types.DATE;
    case Type.Time:
      return types.TIME;
    case Type.Timestamp:
      return (type as Timestamp).timezone ? types.TIMESTAMPTZ : types.TIMESTAMP;
    case Type.Interval:
    case Type.Duration:
      return types.INTERVAL;
    case Type.List:
    case Type.LargeList:
    case Type.FixedSizeList:
      return listType(typeOfField(type.children[0]));
    case Type.Map: {
      const [key, value] = type.children[0].type.children.map(typeOfField);
      return mapType(key, value);
    }
    case Type.Struct:
    case Type.Union:
      return structType(type.children.map((field: ArrowField) => ({ name: field.name, type: typeOfField(field) })));
    case Type.Dictionary:
      return typeFromArrow((type as Dictionary).dictionary);
  }
  throw new LochanError('unsupported', `Arrow columns of the type ${type} are not supported.`);
}

function unpackBits<T extends Uint8Array | Int32Array>(bitmap: Uint8Array, offset: number, into: T, flip: 0 | 1): T {
  if (8 * bitmap.length < offset + into.length) throw new Error('a buffer is too short');
  for (let row = 0, bit = offset; row < into.length; row++, bit++) {
    into[row] = ((bitmap[bit >> 3] >> (bit & 7)) & 1) ^ flip;
  }
  return into;
}

function offsetsOf({ length, valueOffsets, stride, typeId }: Data): Int32Array {
  if (length === 0 || typeId === Type.FixedSizeBinary || typeId === Type.FixedSizeList)
    return new Int32Array(length + 1).map((_, row) => row * stride);
  const offsets = valueOffsets.subarray(0, length + 1);
  return offsets instanceof Int32Array ? offsets : Int32Array.from(offsets, Number);
}

const INLINE_BYTES = 12;

/** A view is four words: a length, and then either the bytes, or a prefix, a buffer and an offset. */
function fromViews(data: Data, nulls?: Uint8Array): Pick<BytesVector, 'offsets' | 'bytes'> {
  const { length, values, variadicBuffers } = data;
  const views = new DataView(values.buffer, values.byteOffset, values.byteLength);
  const offsets = new Int32Array(length + 1);
  for (let row = 0; row < length; row++)
    offsets[row + 1] = offsets[row] + (nulls?.[row] ? 0 : views.getInt32(16 * row, true));
  const bytes = new Uint8Array(offsets[length]);
  for (let row = 0; row < length; row++) {
    const isInline = offsets[row + 1] - offsets[row] <= INLINE_BYTES;
    const source: Uint8Array = isInline ? values : variadicBuffers[views.getInt32(16 * row + 8, true)];
    let at = isInline ? 16 * row + 4 : views.getInt32(16 * row + 12, true);
    for (let to = offsets[row]; to < offsets[row + 1];) bytes[to++] = source[at++];
    if (at > source.length) throw new Error('a view points outside its buffer');
  }
  return { offsets, bytes };
}

const valuesIn = (vector: Vector): Value[] => Array.from({ length: vector.length }, (_, row) => valueAt(vector, row));

/** A file's batches share their dictionary. */
const dictionaries = new WeakMap<ArrowVector, Vector>();

function fromDictionary(data: Data, type: SqlType, nulls?: Uint8Array): Vector {
  const { length } = data;
  const dictionary = present(data.dictionary, 'a dictionary');
  let known = dictionaries.get(dictionary);
  if (!known) {
    const chunks = dictionary.data.map((chunk) => vectorFromArrow(chunk, type));
    dictionaries.set(dictionary, (known = chunks.length === 1 ? chunks[0] : vectorOf(type, chunks.flatMap(valuesIn))));
  }
  const entries = known;
  // What lies under a NULL may be any number, and there may be no entry at all.
  const codes = new Int32Array(length);
  const merged = entries.nulls ? (nulls ?? new Uint8Array(length)) : nulls;
  for (let row = 0; row < length; row++) {
    if (nulls?.[row]) continue;
    const code = (codes[row] = Number(data.values[row]));
    if (!(code >= 0 && code < entries.length && row < data.values.length)) throw new Error('a code has no entry');
    if (merged && entries.nulls) merged[row] = entries.nulls[code];
  }
  if (entries.layout === 'bytes' && !entries.codes && entries.length > 0)
    return { ...entries, length, nulls: merged, codes };
  return vectorOf(
    type,
    Array.from(codes, (code, row) => (merged?.[row] ? null : valueAt(entries, code))),
  );
}

function fromUnion(data: Data<Union>, type: SqlType): Vector {
  const members = childrenOf(type).map((field, i) => vectorFromArrow(data.children[i], field.type));
  const rows = Array.from({ length: data.length }, (_, row) => {
    const member = data.type.typeIdToChildIndex[data.typeIds[row]];
    const value = valueAt(members[member], data.type.mode === UnionMode.Dense ? data.valueOffsets[row] : row);
    return value === null ? null : members.map((_, i) => (i === member ? value : null));
  });
  return vectorOf(type, rows);
}

function toUuid(value: Value): Value {
  if (value === null) return null;
  const digits = value instanceof Uint8Array ? formatHex(value) : String(value).replaceAll('-', '');
  return BigInt(`0x${digits}`) - UUID_BIAS;
}

/**
 * One chunk of an Arrow column. The vector shares its buffers where the layouts agree. `type` may also be any that
 * `toSchema` gives this Arrow type.
 */
export function vectorFromArrow(data: Data, type: SqlType = typeFromArrow(data.type)): Vector {
  const { length, typeId } = data;
  if (typeId === Type.Null) return vectorOf(type, new Array<null>(length).fill(null));
  if (typeId === Type.Union) return fromUnion(data as Data<Union>, type);
  const nulls = data.nullCount ? unpackBits(data.nullBitmap, data.offset, new Uint8Array(length), 1) : undefined;
  if (typeId === Type.Dictionary) return fromDictionary(data, type, nulls);
  const base = { type, length, nulls };
  const children = childrenOf(type).map((field, i) => vectorFromArrow(data.children[i], field.type));
  switch (type.kind) {
    case 'boolean':
      return { ...base, layout: 'i32', values: unpackBits(data.values, data.offset, new Int32Array(length), 0) };
    case 'uuid':
      return vectorOf(type, valuesIn(vectorFromArrow(data)).map(toUuid));
    case 'varchar':
    case 'blob':
      return typeId === Type.Utf8View || typeId === Type.BinaryView
        ? { ...base, layout: 'bytes', ...fromViews(data, nulls) }
        : { ...base, layout: 'bytes', offsets: offsetsOf(data), bytes: data.values };
    case 'struct':
      return { ...base, layout: 'struct', children };
    case 'list':
    case 'map':
      return { ...base, layout: 'list', offsets: offsetsOf(data), child: children[0] };
    default:
      return { ...base, layout: layoutOf(type), values: numbersOf(data, type, nulls) } as Vector;
  }
}
