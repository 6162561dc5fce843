/** Rows as CSV and as JSON. */
import { formatValue } from '../../core/format';
import { jsonWriter, quoteJson } from '../../core/json/write';
import { isNested } from '../../core/nested';
import { FORMULA } from '../../core/spreadsheet';
import type { Field, SqlType } from '../../core/types';
import { encodeText } from '../../core/utf8';
import type { Value } from '../../core/values';
import { valueAt, type Batch, type Vector } from '../../core/vector';
import { inSlices, inSteps, STEP_ROWS, type Work } from '../../core/work';
import type { WriteOptions } from './options';

type Writer = (value: Value) => string;

/** Besides what would break a row, whatever another reader may take for a delimiter, trim, or read as NULL. */
const NEEDS_QUOTES = /^$|[",;\t\r\n]|^[\s#]|\s$/;

/** The bytes that may start a cell without quotes, whatever follows. */
const PLAIN_FIRST = Array.from({ length: 256 }, (_, byte) => /[\w/(.]/.test(String.fromCharCode(byte)));

const [SPACE, QUOTE] = [32, 34];
const encoder = new TextEncoder();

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

class Output {
  bytes = new Uint8Array(1 << 16);
  length = 0;

  #reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.bytes);
    this.bytes = larger;
  }

  addText(text: string): void {
    this.#reserve(3 * text.length);
    const { bytes } = this;
    let at = this.length;
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      if (unit > 127) return void (this.length += encoder.encodeInto(text, bytes.subarray(this.length)).written);
      bytes[at++] = unit;
    }
    this.length = at;
  }

  /** Adds nothing, and says so, if any of the bytes is `special`. With `quoted`, they get quotes. */
  addPlain(source: Uint8Array, start: number, end: number, special: Uint8Array, quoted: boolean): boolean {
    this.#reserve(end - start + 2);
    const { bytes } = this;
    let at = this.length;
    if (quoted) bytes[at++] = QUOTE;
    while (start < end) if (special[(bytes[at++] = source[start++])]) return false;
    if (quoted) bytes[at++] = QUOTE;
    this.length = at;
    return true;
  }
}

/** Text that plainly needs no quotes or escapes is copied as bytes. Any other value goes through `write`. */
function cellWriter(vector: Vector, write: Writer, options: WriteOptions, output: Output): (row: number) => void {
  const slowly = (row: number): void => output.addText(write(valueAt(vector, row)));
  if (vector.layout !== 'bytes' || vector.type.kind !== 'varchar' || vector.type.isJson) return slowly;
  const { bytes, offsets, codes, nulls } = vector;
  const isJson = options.format === 'json';
  const special = new Uint8Array(256).fill(1, 0, SPACE);
  for (const byte of encodeText(isJson ? '"\\' : `",;${options.delimiter}`)) special[byte] = 1;
  const nullLength = encodeText(options.nullWord ?? '').length;
  const isBare = (start: number, end: number): boolean =>
    end > start &&
    end - start !== nullLength &&
    PLAIN_FIRST[bytes[start]] &&
    bytes[end - 1] > SPACE &&
    bytes[end - 1] < 128;
  return (row) => {
    const entry = codes ? codes[row] : row;
    const [start, end] = [offsets[entry], offsets[entry + 1]];
    if (nulls?.[row] || !(isJson || isBare(start, end)) || !output.addPlain(bytes, start, end, special, isJson))
      slowly(row);
  };
}

export interface TextTask {
  readonly fields: readonly Field[];
  readonly batches: readonly Batch[];
  readonly options: WriteOptions;
  readonly timeZone: string;
}

/** In an array, each row starts with a comma, which is the caller's to take off the first. */
export const encodeLines = (task: TextTask): Promise<Uint8Array> => inSlices(encoding(task));

function* encoding({ fields, batches, options, timeZone }: TextTask): Work<Uint8Array> {
  const isJson = options.format === 'json';
  const writers = fields.map(({ type }) => (isJson ? jsonWriter(type, timeZone) : csvWriter(type, options, timeZone)));
  const [first, end] = !isJson ? ['', '\n'] : options.array ? [',\n{', '}'] : ['{', '}\n'];
  const between = isJson ? ',' : (options.delimiter ?? ',');
  const leads = fields.map(({ name }, i) => (i ? between : first) + (isJson ? `${quoteJson(name)}:` : ''));
  const output = new Output();
  for (const { rowCount, vectors } of batches) {
    const cells = vectors.map((vector, i) => cellWriter(vector, writers[i], options, output));
    const write = (from: number, to: number): void => {
      for (let row = from; row < to; row++) {
        for (let i = 0; i < cells.length; i++) {
          output.addText(leads[i]);
          cells[i](row);
        }
        output.addText(end);
      }
    };
    yield* inSteps(rowCount, write, Math.ceil(STEP_ROWS / cells.length));
  }
  return output.bytes.slice(0, output.length);
}
