/** Writes rows as several Parquet files, none above a size, each named by its content. */
import { LochanError } from '../../core/errors';
import { copyRows } from '../../core/slice';
import { BIGINT } from '../../core/types';
import { encodeText } from '../../core/utf8';
import type { Batch } from '../../core/vector';
import { SEGMENT_ROWS } from '../../segments/limits';
import { countRows } from '../../segments/statistics';
import type { WriteOptions } from '../../sources/export/options';
import { joinRowGroups } from '../../sources/export/parquet';
import { digestOf } from '../../sources/http/signature';
import { uniqueNames } from '../../sources/names';
import { contentHash, nameByContent } from '../../sources/parquet/provenance';
import type { Query } from '../../sql/ast';
import type { Rows, StatementContext } from '../context';
import type { LeafApi } from '../leaves';
import { rowsOf } from '../rows';
import { onLeaves, outputFormats } from './formats';

/** A part is held in memory until it is whole, since its name tells its content. */
const [SMALLEST_PART, LARGEST_PART] = [10_000, 500_000_000];
/** Under this key a footer tells its pages apart from any others that have the same sizes and bounds. */
const PAGES_KEY = 'lochan.pages';
/** Room for that pair, and for the writer's name. */
const SPARE_BYTES = 100;

/** The Parquet files of one row group. Their footers are larger than its share of a part's. */
interface Group {
  readonly files: readonly Uint8Array[];
  readonly size: number;
  readonly rowCount: number;
}

const sizeOf = (pieces: readonly Uint8Array[]): number => pieces.reduce((sum, { length }) => sum + length, 0);

export async function exportParts(
  query: Query,
  stem: string,
  partBytes: unknown,
  options: WriteOptions,
  context: StatementContext,
): Promise<Rows> {
  if (
    options.format !== 'parquet' ||
    typeof partBytes !== 'number' ||
    !(partBytes >= SMALLEST_PART && partBytes <= LARGEST_PART)
  )
    throw new LochanError(
      'invalid_argument',
      'FILE_SIZE_BYTES is for Parquet, and takes a number from 10000 to 500000000.',
    );
  const rows = await context.query(query);
  const names = uniqueNames(rows.fields.map((field) => field.name));
  const fields = rows.fields.map(({ type }, i) => ({ name: names[i], type }));
  const room = partBytes - SPARE_BYTES - 2 * encodeText(JSON.stringify(options.metadata ?? {})).length;

  async function encode(batches: Batch[], leaf: LeafApi): Promise<Group[]> {
    const [files, rowCount] = [await leaf.perform('encodeRowGroup', { fields, batches, options }), countRows(batches)];
    const size = sizeOf(files);
    if (size <= room) return [{ files, size, rowCount }];
    if (rowCount <= 1)
      throw new LochanError('limit_exceeded', 'One row is larger than a part may be. Allow larger parts.');
    const step = Math.ceil(rowCount / Math.ceil(size / room));
    const groups: Group[] = [];
    for (let start = 0; start < rowCount; start += step)
      groups.push(...(await encode(copyRows(batches, start, step), leaf)));
    return groups;
  }

  let [partCount, total] = [0, 0];
  async function send(groups: readonly Group[]): Promise<void> {
    const files = groups.map(({ files }) => files);
    const digest = files.flat().reduce((digest, file) => digestOf(file, digest), ++partCount);
    const pieces: Uint8Array[] = [];
    for await (const piece of joinRowGroups(fields, files, { ...options.metadata, [PAGES_KEY]: String(digest >>> 0) }))
      pieces.push(piece);
    const provenance = {
      size: sizeOf(pieces),
      footerHash: contentHash(pieces[pieces.length - 1]),
      rowCount: countRows(groups),
    };
    total += provenance.rowCount;
    const name = nameByContent(`${stem}-${String(partCount).padStart(4, '0')}`, provenance);
    for (const piece of [{ name, type: outputFormats.parquet.mediaType }, ...pieces, null]) await context.send(piece);
  }

  const waiting: Group[] = [];
  for await (const groups of onLeaves(rows.batches, options.rowGroupSize ?? SEGMENT_ROWS, context, encode)) {
    for (const group of groups) {
      if (waiting.reduce((sum, { size }) => sum + size, group.size) > room) await send(waiting.splice(0));
      waiting.push(group);
    }
  }
  await send(waiting);
  return rowsOf([{ name: 'Count', type: BIGINT }], [[BigInt(total)]]);
}
