/** Results as Arrow. Buffers that already have Arrow's layout are shared, not copied. */
import * as arrow from 'apache-arrow';
import { formatValue } from './format';
import { childrenOf, elementOf, fieldName } from './nested';
import { copyEntries } from './slice';
import { MAX_PRECISION, type Field, type IntegerType, type SqlType } from './types';
import { encodeText } from './utf8';
import { MICROS_PER_DAY, type Interval } from './values';
import { valueAt, type Batch, type FlatVector, type Vector } from './vector';
import { resize, wordsOf } from './words';

/** Field metadata: the SQL type as JSON, which tells HUGEINT from DECIMAL and UUID from VARCHAR. */
export const TYPE_KEY = 'lochan.type';

/** Arrow hands out a decimal as bare words. The buffer that they lie in tells its type, should it be a parameter. */
export const decimalBuffers = new WeakMap<ArrayBufferLike, SqlType>();

const integerTypes = {
  8: [arrow.Uint8, arrow.Int8],
  16: [arrow.Uint16, arrow.Int16],
  32: [arrow.Uint32, arrow.Int32],
  64: [arrow.Uint64, arrow.Int64],
};

const arrowInteger = ({ bits, signed }: IntegerType): arrow.DataType =>
  bits === 128 ? new arrow.Decimal(0, MAX_PRECISION) : new integerTypes[bits][Number(signed)]();

/** Gives another Arrow type than the usual one to some SQL types. */
type Exceptions = (type: SqlType) => arrow.DataType | undefined;

export function arrowType(type: SqlType, exceptions?: Exceptions): arrow.DataType {
  const exception = exceptions?.(type);
  if (exception) return exception;
  switch (type.kind) {
    case 'null':
      return new arrow.Int32();
    case 'boolean':
      return new arrow.Bool();
    case 'integer':
      return arrowInteger(type);
    case 'decimal':
      return new arrow.Decimal(type.scale, type.precision);
    case 'float':
      return new arrow.Float32();
    case 'double':
      return new arrow.Float64();
    case 'varchar':
    case 'uuid':
      return new arrow.Utf8();
    case 'blob':
      return new arrow.Binary();
    case 'date':
      return new arrow.DateDay();
    case 'time':
      return new arrow.TimeMicrosecond();
    case 'timestamp':
      return new arrow.TimestampMicrosecond();
    case 'timestamptz':
      return new arrow.TimestampMicrosecond('UTC');
    case 'interval':
      return new arrow.IntervalMonthDayNano();
    case 'list':
      return new arrow.List(new arrow.Field('element', arrowType(type.element, exceptions), true));
    case 'struct':
      return new arrow.Struct(
        type.fields.map((field, i) => new arrow.Field(fieldName(field, i), arrowType(field.type, exceptions), true)),
      );
    case 'map': {
      const fields = childrenOf(elementOf(type)).map(
        ({ name, type }) => new arrow.Field(name, arrowType(type, exceptions), name !== 'key'),
      );
      return new arrow.Map_(
        new arrow.Field('entries', new arrow.Struct<{ key: arrow.DataType; value: arrow.DataType }>(fields), false),
      );
    }
  }
}

export function toSchema(
  fields: readonly Field[],
  metadata: Readonly<Record<string, string>>,
  exceptions?: Exceptions,
): arrow.Schema {
  const toField = ({ name, type }: Field): arrow.Field =>
    new arrow.Field(name, arrowType(type, exceptions), true, new Map([[TYPE_KEY, JSON.stringify(type)]]));
  return new arrow.Schema(fields.map(toField), new Map(Object.entries(metadata)));
}

/** A bit for each flag, set where the flag's truth is `when`. */
function toBitmap(flags: Uint8Array | Int32Array, length: number, when: boolean): Uint8Array {
  const bitmap = new Uint8Array(((length + 63) >> 6) << 3);
  for (let row = 0; row < length; row++) if ((flags[row] !== 0) === when) bitmap[row >> 3] |= 1 << (row & 7);
  return bitmap;
}

const MAX_NANOS = 2n ** 63n - 1n;

function toMonthDayNano(vector: Vector): Int32Array {
  const words = new Int32Array(4 * vector.length);
  const nanos = new BigInt64Array(words.buffer);
  for (let row = 0; row < vector.length; row++) {
    const interval = valueAt(vector, row) as Interval | null;
    if (!interval) continue;
    const { months, days, micros } = interval;
    // Nanoseconds reach only 292 years, so a longer time gives its whole days to the days.
    const spareDays = micros > MAX_NANOS / 1000n || micros < -MAX_NANOS / 1000n ? micros / MICROS_PER_DAY : 0n;
    words[4 * row] = months;
    words[4 * row + 1] = days + Number(spareDays);
    nanos[2 * row + 1] = (micros - spareDays * MICROS_PER_DAY) * 1000n;
  }
  return words;
}

const UUID_LENGTH = 36;

function toUuidText(vector: Vector): Buffers {
  const texts = Array.from({ length: vector.length }, (_, row) => formatValue(valueAt(vector, row) ?? 0n, vector.type));
  return [Int32Array.from({ length: vector.length + 1 }, (_, row) => row * UUID_LENGTH), encodeText(texts.join(''))];
}

type Buffers = [offsets: Int32Array | undefined, values: ArrayBufferView];

const layoutWords = { i64: 2, i128: 4 };

function toBuffers(vector: FlatVector, target: arrow.DataType): Buffers {
  const { type, length } = vector;
  if (vector.layout === 'bytes') {
    const { offsets, bytes } = vector.codes ? copyEntries(vector, 0, length) : vector;
    return [offsets, bytes];
  }
  if (type.kind === 'uuid') return toUuidText(vector);
  if (type.kind === 'interval') return [undefined, toMonthDayNano(vector)];
  if (vector.layout === 'i32' && type.kind === 'boolean') return [undefined, toBitmap(vector.values, length, true)];
  const { ArrayType } = target;
  if (vector.values instanceof ArrayType && vector.layout !== 'i128') return [undefined, vector.values];
  if (vector.layout === 'i32' || vector.layout === 'f64') return [undefined, new ArrayType(vector.values)];

  const { bitWidth } = target as arrow.Int | arrow.Decimal;
  const buffer = resize(wordsOf(vector.values), layoutWords[vector.layout], bitWidth / 32, length);
  if (bitWidth === 128) decimalBuffers.set(buffer, type);
  return [undefined, new ArrayType(buffer)];
}

function toData(vector: Vector, type: arrow.DataType): arrow.Data {
  const { length, nulls } = vector;
  const validity = nulls && toBitmap(nulls, length, false);
  const isFlat = vector.layout !== 'list' && vector.layout !== 'struct';
  const [offsets, values] = isFlat ? toBuffers(vector, type) : [vector.layout === 'list' ? vector.offsets : undefined];
  const parts = isFlat ? [] : vector.layout === 'list' ? [vector.child] : vector.children;
  const children = parts.map((part, i) => toData(part, type.children[i].type));
  const buffers = [offsets, values, validity] as Partial<arrow.Data['buffers']>;
  // Arrow counts the NULLs itself, when asked, where it is given a count of -1.
  return new arrow.Data(type, 0, length, nulls ? -1 : 0, buffers, children);
}

export function toRecordBatch(schema: arrow.Schema, { rowCount, vectors }: Batch): arrow.RecordBatch {
  const children = vectors.map((vector, index) => toData(vector, schema.fields[index].type));
  const type = new arrow.Struct(schema.fields);
  return new arrow.RecordBatch(schema, arrow.makeData({ type, length: rowCount, nullCount: 0, children }));
}

export const toTable = (schema: arrow.Schema, batches: readonly Batch[]): arrow.Table =>
  new arrow.Table(
    schema,
    batches.map((batch) => toRecordBatch(schema, batch)),
  );
