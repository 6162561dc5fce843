/** Hands results to the page as files. */
import { LochanError } from '../../core/errors';
import { BIGINT } from '../../core/types';
import type { Batch } from '../../core/vector';
import { checkRules, FLAG, oneOf, TEXT, TEXTS_BY_NAME, type Rule } from '../../sources/check-options';
import type { FilePiece, WriteOptions } from '../../sources/export/options';
import { uniqueNames } from '../../sources/names';
import type { Statement } from '../../sql/ast';
import type { Rows, StatementContext } from '../context';
import { rowsOf } from '../rows';
import { outputFormats } from './formats';

type Settled = WriteOptions & Required<Pick<WriteOptions, 'format'>>;

const rules: Record<keyof WriteOptions, Rule> = {
  format: oneOf(...Object.keys(outputFormats)),
  compression: oneOf('none', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4_raw'),
  delimiter: ['one character other than a quote', (value) => typeof value === 'string' && /^[^"\r\n]$/u.test(value)],
  header: FLAG,
  nullWord: ['text without quotes or line breaks', (value) => TEXT[1](value) && !/["\r\n]/.test(String(value))],
  spreadsheet: FLAG,
  array: FLAG,
  rowGroupSize: ['a whole number above 0', (value) => Number.isInteger(value) && Number(value) > 0],
  metadata: TEXTS_BY_NAME,
};

/** Fills in what the file's name tells, and refuses options that would have no effect. */
export function settle(name: string, given: WriteOptions): Settled {
  checkRules(given, rules);
  const [, extension, gz] = /\.(\w+?)(\.gz)?$/.exec(name.toLowerCase()) ?? [];
  const formats = Object.keys(outputFormats) as Settled['format'][];
  const format = given.format ?? formats.find((key) => outputFormats[key].extensions.includes(extension)) ?? 'csv';
  const refuse = (message: string): LochanError => new LochanError('invalid_argument', message);
  if (!given.format && /^xls/.test(extension)) throw refuse('Lochan writes no workbooks. Write CSV for a spreadsheet.');
  const options = { ...given, format, compression: given.compression ?? (gz ? 'gzip' : undefined) };
  for (const [option, value] of Object.entries(options)) {
    if (value === undefined || option === 'format' || outputFormats[format].options.some((own) => own === option))
      continue;
    throw refuse(`The option ${option} does not apply to the format '${format}'.`);
  }
  if (format !== 'parquet' && !['none', 'gzip'].includes(options.compression ?? 'none'))
    throw refuse(`Text can be compressed only with 'gzip'.`);
  if (options.nullWord?.includes(options.delimiter ?? (format === 'tsv' ? '\t' : ',')))
    throw refuse('The option nullWord must not have the delimiter in it.');
  return options;
}

/** Refuses a call of `export` before any of its statements has run. */
export function checkExport(statements: readonly Statement[], options: WriteOptions): void {
  settle('', options);
  if (statements.length === 0 || statements.some(({ kind }) => kind === 'copy'))
    throw new LochanError('invalid_query', 'export() takes a query. For COPY, call sql() with the option onFile.');
}

async function* gzipped(pieces: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  const source = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(value as BufferSource);
    },
  });
  const reader = source.pipeThrough(new CompressionStream('gzip')).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await pieces.return(undefined);
  }
}

/**
 * Writes rows as a file, as fast as the page takes it, and gives their count. The page hears of the file only once the
 * first rows are there, so a query that cannot start makes none. Without a name, it is `result` and an extension.
 */
export async function exportRows(
  rows: Rows,
  name: string | undefined,
  given: WriteOptions,
  context: StatementContext,
): Promise<Rows> {
  const options = settle(name ?? '', given);
  if (rows.fields.length === 0) throw new LochanError('invalid_query', 'The statement gives no rows to export.');
  const { mediaType, extensions, write } = outputFormats[options.format];
  const isGzip = options.compression === 'gzip' && options.format !== 'parquet';
  const heading = {
    name: name ?? `result.${options.array ? 'json' : extensions[0]}${isGzip ? '.gz' : ''}`,
    type: isGzip ? 'application/gzip' : mediaType,
  };
  const names = uniqueNames(rows.fields.map((field) => field.name));
  const fields = rows.fields.map(({ type }, i) => ({ name: names[i], type }));
  let count: number | undefined;
  async function* counted(): AsyncGenerator<Batch> {
    for await (const batch of rows.batches) {
      count = (count ?? 0) + batch.rowCount;
      yield batch;
    }
    count ??= 0;
  }

  const pieces = write({ fields, batches: counted() }, options, context);
  const waiting: FilePiece[] = [heading];
  for await (const bytes of isGzip ? gzipped(pieces) : pieces) {
    if (bytes.length > 0) waiting.push(bytes);
    if (count !== undefined) for (const piece of waiting.splice(0)) await context.send(piece);
  }
  await context.send(null);
  return rowsOf([{ name: 'Count', type: BIGINT }], [[BigInt(count ?? 0)]]);
}
