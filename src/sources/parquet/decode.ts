import {
  Binary,
  Dictionary,
  Field,
  Int32,
  List,
  RecordBatchReader,
  Schema,
  Struct,
  Table,
  tableToIPC,
  Utf8,
} from 'apache-arrow';
import { CompressionCodecs, ConvertedTypes, FieldRepetitionTypes, ParquetTypes } from 'hyparquet/src/constants.js';
import * as parquet from 'parquet-wasm';
import { vectorFromArrow } from '../../core/arrow-in';
import { assert, LochanError } from '../../core/errors';
import { copyVector } from '../../core/slice';
import { INTEGER } from '../../core/types';
import { encodeText } from '../../core/utf8';
import type { Vector } from '../../core/vector';
import { isList } from '../../core/levels/shape';
import { joinBytes } from '../bytes';
import type { Branch, ChunkDecoder } from './column-reader';
import type { ParquetLeaf } from './columns';
import type { Chunk } from './footer';
import { toLogical } from './logical';
import { encodeThrift } from './thrift';

const MARK = encodeText('PAR1');
const NAME = 'c';
/** parquet-wasm has a 32-bit memory, and holds the stored bytes, the values and two copies of them. */
const LARGEST_DECODED_BYTES = 2 ** 30;

let started: Promise<unknown> | undefined;

/** Fetches and starts parquet-wasm, once. Its build for Node starts by itself. */
export async function startDecoder(): Promise<void> {
  try {
    await (started ??= typeof parquet.default === 'function' ? parquet.default() : Promise.resolve());
  } catch (error) {
    started = undefined;
    throw new LochanError(
      'network',
      `The Parquet decoder could not be loaded (${(error as Error).message}). Try again.`,
    );
  }
}

function dictionaryHint(values: Utf8 | Binary, lineage: Branch['lineage']): Uint8Array {
  const field = lineage.reduceRight<Field | undefined>((inner, node) => {
    const type = !inner ? new Dictionary(values, new Int32()) : isList(node) ? new List(inner) : new Struct([inner]);
    return new Field(NAME, type, true);
  }, undefined);
  return encodeText(btoa(String.fromCharCode(...tableToIPC(new Table(new Schema(field && [field]))))));
}

/**
 * DuckDB takes the differences of 32-bit integers in 64 bits, which parquet-wasm refuses. Read as 64-bit integers, their
 * low halves are right whichever way they were written.
 */
const isWidened = (chunk: Chunk, { element }: ParquetLeaf): boolean =>
  element.type === 'INT32' && chunk.isDelta === true;

function lowHalves(vector: Vector): Vector {
  assert(vector.layout === 'i64', '64-bit integers');
  const words = new Int32Array(vector.values.buffer, vector.values.byteOffset, 2 * vector.length);
  const values = new Int32Array(vector.length);
  for (let row = 0; row < values.length; row++) values[row] = words[2 * row];
  return { ...vector, type: INTEGER, layout: 'i32', values };
}

/**
 * Makes a Parquet file of one chunk. parquet-wasm reads a whole file synchronously and throws on damage, whereas its
 * reader of chosen columns hangs. Our own footer also asks for the dictionary to be kept, and for physical values,
 * so that nothing depends on the hints of the file's writer, and INT96 does not wrap. A nested leaf gets groups
 * of today's layout that give the same levels as the file's own.
 */
function fileOf(pages: Uint8Array, chunk: Chunk, { leaf: column, lineage }: Branch, rowCount: number): Uint8Array {
  const { type, element } = column;
  const isInt96 = element.type === 'INT96';
  const isVariable = element.type === 'BYTE_ARRAY';
  const isText = isVariable && type.kind === 'varchar';
  const physical = ParquetTypes.findIndex(
    (name) => name === (isInt96 ? 'FIXED_LEN_BYTE_ARRAY' : isWidened(chunk, column) ? 'INT64' : element.type),
  );
  const [name, rows, size, start] = [encodeText(NAME), BigInt(rowCount), BigInt(pages.length), BigInt(MARK.length)];
  const repetition = (isRequired?: boolean): number =>
    FieldRepetitionTypes.indexOf(isRequired ? 'REQUIRED' : 'OPTIONAL');
  // The numbers are the field ids of parquet.thrift.
  const groups = lineage.slice(0, -1).flatMap((node) => {
    const group = { 3: repetition(node.type.required), 4: name, 5: 1 };
    const repeated = { ...group, 3: FieldRepetitionTypes.indexOf('REPEATED') };
    return isList(node) ? [{ ...group, 6: ConvertedTypes.indexOf('LIST') }, repeated] : [group];
  });
  const schemaElement = {
    1: physical,
    2: isInt96 ? 12 : element.type_length,
    3: repetition((element.repetition_type ?? 'OPTIONAL') !== 'OPTIONAL'),
    4: name,
    6: isText ? ConvertedTypes.indexOf('UTF8') : undefined,
  };
  const codec = CompressionCodecs.indexOf(chunk.codec);
  const columnMetaData = { 1: physical, 2: [0], 3: [name], 4: codec, 5: rows, 6: size, 7: size, 9: start };
  const hint = isVariable && chunk.isDictionary && dictionaryHint(isText ? new Utf8() : new Binary(), lineage);
  const footer = encodeThrift({
    1: 1,
    2: [{ 4: name, 5: 1 }, ...groups, schemaElement],
    3: rows,
    4: [{ 1: [{ 2: start, 3: columnMetaData }], 2: size, 3: rows }],
    5: hint ? [{ 1: encodeText('ARROW:schema'), 2: hint }] : undefined,
  });
  const footerLength = new Uint8Array(Uint32Array.of(footer.length).buffer);
  return joinBytes([MARK, pages, Uint8Array.from(footer), footerLength, MARK]);
}

/** `startDecoder` must have finished. */
export const decodeChunk: ChunkDecoder = (pages, chunk, branch, span, subject) => {
  if (chunk.codec === 'LZO') {
    throw new LochanError('unsupported', `${subject} is compressed with LZO. Write the file with another codec.`);
  }
  if (pages.length + (chunk.decodedBytes * span.count) / span.groupRows > LARGEST_DECODED_BYTES) {
    throw new LochanError('out_of_memory', `${subject} has over 1 GiB in one row group. Write smaller row groups.`);
  }
  // parquet-wasm cannot skip within the large blocks of differences that DuckDB writes.
  const unskipped = chunk.isDelta ? span.offset : 0;
  const count = unskipped + span.count;
  const options = { batchSize: count, offset: span.offset - unskipped, limit: count };
  const stream = parquet.readParquet(fileOf(pages, chunk, branch, span.groupRows), options).intoIPCStream();
  const [batch] = RecordBatchReader.from(stream).readAll();
  if (batch?.numRows !== count) throw new Error('it has fewer rows than the footer says');
  const groups: Vector[] = [];
  let physical = vectorFromArrow(batch.data.children[0]);
  if (unskipped) physical = copyVector(physical, unskipped, count);
  while (physical.layout === 'list' || physical.layout === 'struct') {
    groups.push(physical);
    physical = physical.layout === 'list' ? physical.child : physical.children[0];
  }
  return [...groups, toLogical(isWidened(chunk, branch.leaf) ? lowHalves(physical) : physical, branch.leaf)];
};
