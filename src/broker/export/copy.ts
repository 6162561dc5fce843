import { LochanError } from '../../core/errors';
import { describeUrl } from '../../sources/http/url';
import type { WriteOptions } from '../../sources/export/options';
import type { StatementOf } from '../../sql/ast';
import { lowerCase, renamed, translateOptions, type Translation } from '../../sql/named-options';
import type { Rows, StatementContext } from '../context';
import { exportRows, settle } from '.';

const SYNONYMS: Record<string, string> = { ndjson: 'json', jsonl: 'json', uncompressed: 'none', lz4: 'lz4_raw' };
const word = (value: unknown): unknown => SYNONYMS[String(lowerCase(value))] ?? lowerCase(value);
const compression: Translation = (value) => ({ compression: word(value) === 'auto' ? undefined : word(value) });
const delimiter: Translation = (value) => ({ delimiter: value === '\\t' ? '\t' : value });

/** DuckDB's options, and SPREADSHEET. */
const translations: Record<string, Translation> = {
  format: (value) => ({ format: word(value) }),
  compression,
  codec: compression,
  delimiter,
  delim: delimiter,
  sep: delimiter,
  header: (value) => ({ header: value === 0 || value === 1 ? Boolean(value) : value }),
  null: renamed('nullWord'),
  nullstr: renamed('nullWord'),
  spreadsheet: renamed('spreadsheet'),
  array: renamed('array'),
  row_group_size: renamed('rowGroupSize'),
  file_size_bytes: renamed('partBytes'),
  kv_metadata: renamed('metadata'),
};

/** A browser has no paths, so only the target's last part counts: it names the file that the page gets. */
export async function copyTo(statement: StatementOf<'copy'>, context: StatementContext): Promise<Rows> {
  const { text, span } = statement.target;
  const name = text.split(/[/\\]/).at(-1);
  if (!name || /^[a-z]\w+:\/\//i.test(text)) {
    const target = /^https?:/i.test(text) ? describeUrl(text) : name === '' ? 'a folder' : 'a host';
    throw new LochanError('unsupported', `COPY cannot write to ${target}. Give a file's name, as in 'a.csv'.`, span);
  }
  const { partBytes, ...given } = translateOptions(statement.options, translations, 'COPY') as Record<string, unknown>;
  const options = settle(name, given as WriteOptions);
  if (partBytes === undefined) return exportRows(await context.query(statement.query), name, options, context);
  const { exportParts } = await import('./parts');
  return exportParts(statement.query, name.replace(/\.parquet$/i, ''), partBytes, options, context);
}
