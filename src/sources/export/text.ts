/** Rows as CSV and as JSON. */
import { formatValue } from '../../core/format';
import { jsonWriter, quoteJson } from '../../core/json/write';
import { isNested } from '../../core/nested';
import type { Field, SqlType } from '../../core/types';
import { encodeText } from '../../core/utf8';
import type { Value } from '../../core/values';
import { valueAt, type Batch, type Vector } from '../../core/vector';
import type { WriteOptions } from './options';

type Writer = (value: Value) => string;

/** Spreadsheets pass over white space before a formula, and some take the full-width signs too. */
const FORMULA = /^\s*[-=+@＝＋－＠]|^[\t\r]/;

/** Besides what would break a row, whatever another reader may take for a delimiter, trim, or read as NULL. */
const NEEDS_QUOTES = /^$|[",;\t\r\n]|^[\s#]|\s$/;

function csvWriter(type: SqlType, options: WriteOptions, timeZone: string): Writer {
  const { delimiter = ',', nullWord = '', spreadsheet } = options;
  const isText = type.kind === 'varchar' || type.kind === 'blob' || type.kind === 'interval' || isNested(type);
  const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;
  return (value) => {
    if (value === null) return nullWord;
    const text = formatValue(value, type, timeZone);
    if (isText && spreadsheet && FORMULA.test(text)) return quoted(`'${text}`);
    return (isText && NEEDS_QUOTES.test(text)) || text.includes(delimiter) || text === nullWord ? quoted(text) : text;
  };
}

export function csvHeading(fields: readonly Field[], options: WriteOptions): string {
  const { delimiter = ',', header = true, spreadsheet } = options;
  const names = fields.map(({ name }) => name).map(csvWriter({ kind: 'varchar' }, options, 'UTC'));
  return (spreadsheet ? '\ufeff' : '') + (header ? `${names.join(delimiter)}\n` : '');
}

/** A dictionary's entries, dates and the like repeat, and each is written once. */
function cellsOf(vector: Vector, write: Writer): string[] {
  const keys = vector.layout === 'bytes' ? vector.codes : vector.layout === 'i32' ? vector.values : undefined;
  const known = new Map<number, string>();
  const cells = new Array<string>(vector.length);
  for (let row = 0; row < vector.length; row++) {
    const key = vector.nulls?.[row] ? undefined : keys?.[row];
    const cell = key === undefined ? undefined : known.get(key);
    cells[row] = cell ?? write(valueAt(vector, row));
    if (key !== undefined && cell === undefined) known.set(key, cells[row]);
  }
  return cells;
}

export interface TextTask {
  readonly fields: readonly Field[];
  readonly batches: readonly Batch[];
  readonly options: WriteOptions;
  readonly timeZone: string;
}

/** In an array, each row starts with a comma, which is the caller's to take off the first. */
export async function encodeLines({ fields, batches, options, timeZone }: TextTask): Promise<Uint8Array> {
  const isJson = options.format === 'json';
  const writers = fields.map(({ type }) => (isJson ? jsonWriter(type, timeZone) : csvWriter(type, options, timeZone)));
  const [first, end] = !isJson ? ['', '\n'] : options.array ? [',\n{', '}'] : ['{', '}\n'];
  const between = isJson ? ',' : (options.delimiter ?? ',');
  const leads = fields.map(({ name }, i) => (i ? between : first) + (isJson ? `${quoteJson(name)}:` : ''));
  let text = '';
  for (const { rowCount, vectors } of batches) {
    const columns = vectors.map((vector, i) => cellsOf(vector, writers[i]));
    for (let row = 0; row < rowCount; row++) {
      for (let i = 0; i < columns.length; i++) text += leads[i] + columns[i][row];
      text += end;
    }
  }
  return encodeText(text);
}
