/** Arrow IPC files and streams, a record batch at a time. */
import { compressionRegistry, CompressionType, RecordBatchReader } from 'apache-arrow';
import { decompress as decodeZstd } from 'fzstd';
import { declaredType, typeOfField, vectorFromArrow } from '../../core/arrow-in';
import { LochanError } from '../../core/errors';
import { checkNesting, childrenOf, isNested, withChildren } from '../../core/nested';
import type { Field, SqlType } from '../../core/types';
import type { Batch } from '../../core/vector';
import { hasMark, readBlob } from '../bytes';
import { uniqueNames } from '../names';
import { checkVector } from './check';
import { decodeLz4 } from './lz4';

const FILE_MARK = 'ARROW1';

compressionRegistry.set(CompressionType.LZ4_FRAME, { decode: decodeLz4 });
// Bytes that were stored as they are come back as a view, which may be out of line for wide numbers.
const aligned = (bytes: Uint8Array): Uint8Array => (bytes.byteOffset % 8 ? bytes.slice() : bytes);
compressionRegistry.set(CompressionType.ZSTD, { decode: (bytes) => aligned(decodeZstd(bytes)) });

/** Given a stream, Arrow's reader holds a whole file in memory. Given what looks like a file handle, it reads by parts. */
const handleOf = (blob: Blob): object => ({
  fd: 0,
  stat: async () => ({ size: blob.size }),
  close: async () => undefined,
  async read(buffer: Uint8Array, offset: number, length: number, position: number) {
    const bytes = await readBlob(blob, position, position + length);
    if (bytes.length === 0 && length > 0) throw new Error('it ends too soon');
    buffer.set(bytes, offset);
    return { bytesRead: bytes.length, buffer };
  },
});

function withUniqueNames(type: SqlType): SqlType {
  if (!isNested(type)) return type;
  const names = uniqueNames(childrenOf(type).map(({ name }) => name));
  return withChildren(
    type,
    childrenOf(type).map((child, i) => ({ name: names[i], type: withUniqueNames(child.type) })),
  );
}

function faultOf(error: unknown, name: string): LochanError {
  const { message } = error as Error;
  if (error instanceof LochanError && error.code === 'overflow')
    return new LochanError('overflow', `${name} cannot be read: ${message}.`);
  if (error instanceof LochanError && error.code !== 'internal') return error;
  if (message.startsWith('Unrecognized type')) {
    const advice = 'Lochan reads every type but list views and run-end encoding. Write the file without them.';
    return new LochanError('unsupported', `${name} has a column that cannot be read. ${advice}`);
  }
  return new LochanError('bad_file', `${name} is a damaged or truncated Arrow file (${message}). Get it again.`);
}

export interface ArrowRows {
  readonly fields: readonly Field[];
  readonly batches: AsyncGenerator<Batch>;
}

export async function openArrow(blob: Blob, name: string): Promise<ArrowRows> {
  try {
    const isFile = hasMark(await readBlob(blob, 0, FILE_MARK.length), FILE_MARK);
    if (isFile && !hasMark(await readBlob(blob, blob.size - FILE_MARK.length, blob.size), FILE_MARK))
      throw new Error('its footer is missing');
    const reader = await (await RecordBatchReader.from(handleOf(blob) as ReadableStream<Uint8Array>)).open();
    if (!reader.schema?.fields.length) throw new Error('it has no columns');
    const names = uniqueNames(reader.schema.fields.map((field) => field.name));
    const fields = reader.schema.fields.map((field, i) => {
      // Arrow merges fields of one name.
      Object.assign(field, { name: names[i] });
      const type = declaredType(field) ?? withUniqueNames(typeOfField(field));
      checkNesting(type, `The column "${names[i]}" of ${name}`);
      return { name: names[i], type };
    });

    async function* batches(): AsyncGenerator<Batch> {
      try {
        for await (const { numRows: rowCount, data } of reader) {
          if (rowCount === 0) continue;
          const vectors = fields.map(({ type }, i) => vectorFromArrow(data.children[i], type));
          vectors.forEach(checkVector);
          yield { rowCount, vectors };
        }
      } catch (error) {
        throw faultOf(error, name);
      }
    }
    return { fields, batches: batches() };
  } catch (error) {
    throw faultOf(error, name);
  }
}
