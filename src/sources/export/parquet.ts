/** Joins Parquet files, each with some columns of one row group, into one file. The numbers are the field ids of parquet.thrift. */
import { ConvertedTypes } from 'hyparquet/src/constants.js';
import { present } from '../../core/errors';
import { elementOf } from '../../core/nested';
import { isFloating, type Field, type SqlType } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { joinBytes } from '../bytes';
import { decodeThrift, encodeThrift, type ThriftStruct } from '../parquet/thrift';

const MARK = encodeText('PAR1');

function leavesOf(type: SqlType): SqlType[] {
  if (type.kind === 'struct') return type.fields.flatMap((field) => leavesOf(field.type));
  return type.kind === 'list' || type.kind === 'map' ? leavesOf(elementOf(type)) : [type];
}

function footerOf(file: Uint8Array): ThriftStruct {
  const end = file.length - 8;
  const length = new DataView(file.buffer, file.byteOffset).getUint32(end, true);
  return decodeThrift(file.subarray(end - length, end));
}

const structsIn = (struct: ThriftStruct, id: number): ThriftStruct[] => (struct[id] ?? []) as ThriftStruct[];

/** Names the types that the writer was not told of. */
function annotate(element: ThriftStruct, type: SqlType): ThriftStruct {
  if (type.kind === 'uuid') return { ...element, 10: { 14: {} } };
  if (type.kind === 'interval') return { ...element, 6: ConvertedTypes.indexOf('INTERVAL') };
  if (type.isJson) return { ...element, 6: ConvertedTypes.indexOf('JSON'), 10: { 12: {} } };
  // The converted type says all there is to say of an integer, and needs no Thrift byte.
  return (element[10] as ThriftStruct | undefined)?.[10] ? { ...element, 10: undefined } : element;
}

/** A column chunk's entry, for pages that lie `shift` bytes further on. */
function moveChunk(chunk: ThriftStruct, type: SqlType, shift: bigint): ThriftStruct {
  const data = chunk[3] as ThriftStruct;
  const [first, dictionary] = [9, 11].map((id) => (data[id] === undefined ? undefined : (data[id] as bigint) + shift));
  const statistics = data[12] as ThriftStruct | undefined;
  // Bounds of floats leave out NaN, so readers would skip rows by them. Intervals have no order in Parquet.
  const sound = isFloating(type) || type.kind === 'interval' ? { 3: statistics?.[3] } : statistics;
  const kept = Object.fromEntries(Object.entries(data).filter(([id]) => Number(id) <= 7));
  return { 2: 0n, 3: { ...kept, 9: first, 11: dictionary, 12: sound, 13: data[13] } };
}

/** `rowGroups` must give one at least, which may have no rows. Each is files that have its columns between them, in order. */
export async function* joinRowGroups(
  fields: readonly Field[],
  rowGroups: AsyncIterable<readonly Uint8Array[]> | Iterable<readonly Uint8Array[]>,
  metadata: Readonly<Record<string, string>>,
): AsyncGenerator<Uint8Array> {
  const leaves = fields.flatMap(({ type }) => leavesOf(type));
  const groups: ThriftStruct[] = [];
  let schema: ThriftStruct[] | undefined;
  let [written, rowCount] = [0n, 0n];
  for await (const files of rowGroups) {
    const footers = files.map(footerOf);
    if (!schema) yield MARK.slice();
    schema ??= [
      { ...structsIn(footers[0], 2)[0], 5: fields.length },
      ...footers.flatMap((footer) => structsIn(footer, 2).slice(1)),
    ];
    const parts = footers.flatMap((footer) => structsIn(footer, 4));
    if (parts.length === 0) continue;
    const moved: ThriftStruct[] = [];
    for (const [index, part] of parts.entries()) {
      const chunks = structsIn(part, 1);
      const size = chunks.reduce((sum, chunk) => sum + ((chunk[3] as ThriftStruct)[7] as bigint), 0n);
      for (const chunk of chunks) moved.push(moveChunk(chunk, leaves[moved.length], written));
      written += size;
      yield files[index].subarray(MARK.length, MARK.length + Number(size));
    }
    groups.push({ 1: moved, 2: parts.reduce((sum, part) => sum + (part[2] as bigint), 0n), 3: parts[0][3] });
    rowCount += parts[0][3] as bigint;
  }
  let leaf = 0;
  const pairs = Object.entries(metadata).map(([key, value]) => ({ 1: encodeText(key), 2: encodeText(value) }));
  const footer = encodeThrift({
    1: 1,
    2: present(schema, 'a file to join').map((element) =>
      element[1] === undefined ? element : annotate(element, leaves[leaf++]),
    ),
    3: rowCount,
    4: groups,
    5: pairs.length > 0 ? pairs : undefined,
    6: encodeText('Lochan'),
    7: leaves.map(() => ({ 1: {} })),
  });
  yield joinBytes([Uint8Array.from(footer), new Uint8Array(Uint32Array.of(footer.length).buffer), MARK]);
}
