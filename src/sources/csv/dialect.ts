import { LochanError } from '../../core/errors';
import { decodeText } from '../../core/utf8';
import type { CsvOptions } from '../options';
import type { Dialect } from './rows';
import { isFilled, sampleRows, usualWidth } from './sample';

/** Commas are common inside cells, so where another character fits as well, that is the delimiter. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 200;

function byteOf(character: string, option: string): number {
  const byte = character.charCodeAt(0);
  if (character.length === 1 && byte < 128 && !'\r\n'.includes(character)) return byte;
  throw new LochanError('invalid_argument', `The option ${option} must be one ASCII character, such as ';' or a tab.`);
}

/** The share of rows that a delimiter splits alike. One that splits the header too leaves fewer rows above it. */
function fitOf(head: Uint8Array, dialect: Dialect): number {
  const rows = sampleRows(head, dialect, SAMPLE_ROWS).filter((row) => row.cells.length === 0 || isFilled(row));
  const table = rows.slice(
    Math.max(
      0,
      rows.findIndex(({ cells }) => cells.length > 1),
    ),
  );
  const { width, share } = usualWidth(table);
  if (width < 2) return 0;
  return share * table.length > 1 || rows.length === 1 ? (share * table.length) / rows.length : 0;
}

/** `, ` as people type it: in the first rows, every delimiter has a space after it, or else a quote. */
function isSpaced(head: Uint8Array, dialect: Dialect): boolean {
  const rows = sampleRows(head, dialect, 20).filter(({ cells }) => cells.length > 1);
  const delimiter = String.fromCharCode(dialect.delimiter);
  const tails = rows.flatMap(({ start, end }) =>
    decodeText(head.subarray(start, end))
      .replace(/("[^"]*")+/g, '"')
      .split(delimiter)
      .slice(1),
  );
  return (
    2 * tails.filter((tail) => tail.startsWith(' ')).length > tails.length &&
    tails.every((tail) => /^([ "]|\s*$)/.test(tail))
  );
}

/** `preferred` is taken where nothing splits the rows. */
export function findDialect(head: Uint8Array, options: CsvOptions, preferred = ','): Dialect {
  const quote = options.quote === '' ? -1 : byteOf(options.quote ?? '"', 'quote');
  const dialectOf = (delimiter: string): Dialect => ({
    delimiter: byteOf(delimiter, 'delimiter'),
    quote,
    spaced: false,
  });
  const candidates = options.delimiter === undefined ? DELIMITERS : [options.delimiter];
  let dialect = dialectOf(options.delimiter ?? preferred);
  let best = 0;
  for (const candidate of candidates.map(dialectOf)) {
    const fit = Math.max(fitOf(head, candidate), fitOf(head, { ...candidate, spaced: true }));
    if (fit > best) [dialect, best] = [candidate, fit];
  }
  if (dialect.delimiter === quote) {
    throw new LochanError('invalid_argument', 'The options delimiter and quote must differ.');
  }
  const spaced = { ...dialect, spaced: true };
  return dialect.delimiter !== 32 && isSpaced(head, spaced) ? spaced : dialect;
}
