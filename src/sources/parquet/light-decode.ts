/** Decodes the flat columns of small exported reflections, which spares their readers the 1.6 MB of parquet-wasm. */
import type { ColumnDecoder } from 'hyparquet/src/types.js';
import { readColumn } from 'hyparquet/src/column.js';
import { getSchemaPath } from 'hyparquet/src/schema.js';
import { present } from '../../core/errors';
import type { Value } from '../../core/values';
import { vectorOf } from '../../core/vector';
import type { ChunkDecoder } from './column-reader';
import { PHYSICAL_TYPES } from './columns';
import { toLogical } from './logical';

/** The column goes to hyparquet without its logical type, since that rounds decimals and times. */
export const decodeFlatChunk: ChunkDecoder = (pages, { codec }, { leaf }, { count }) => {
  const { name, type_length, repetition_type } = leaf.element;
  const type = present(leaf.element.type, 'a physical type');
  const element = { name, type, type_length, repetition_type };
  const schemaPath = getSchemaPath([{ name: '', num_children: 1 }, element], [name]);
  const decoder = { pathInSchema: [name], type, element, schemaPath, codec, utf8: false, parsers: {} } as ColumnDecoder;
  const reader = { view: new DataView(pages.buffer, pages.byteOffset, pages.length), offset: 0 };
  const { data } = readColumn(reader, { groupStart: 0, groupRows: count, selectStart: 0, selectEnd: count }, decoder);
  const values = data.flatMap((page) => Array.from<Value | undefined, Value>(page, (value) => value ?? null));
  if (values.length !== count) throw new Error('it has fewer rows than the footer says');
  return [toLogical(vectorOf(present(PHYSICAL_TYPES[type], 'a known type'), values), leaf)];
};
