/** Results as JSON text. No number passes through a double, so each keeps its digits. */
import type { Rows } from '../broker/context';
import { formatValue } from '../core/format';
import { jsonWriter, type JsonWriter } from '../core/json/write';
import type { SqlType } from '../core/types';
import type { Value } from '../core/values';
import { valueAt, type Batch, type Vector } from '../core/vector';

/** The JSON text of each value in a row. */
export type Cells = readonly string[];

/** How an API spells a date or a timestamp, given ISO 8601 text in UTC without its Z. */
export type TimeStyle = (iso: string, type: SqlType) => string;

const isoMillis: TimeStyle = (iso) => `${iso}Z`;

function isoOf(value: Value, type: SqlType): string | undefined {
  const [, day, clock = '00:00:00', fraction = ''] =
    /^(\d+-\d\d-\d\d)(?: ([\d:]+)\.?(\d*)(?:\+00)?)?$/.exec(formatValue(value, type)) ?? [];
  return day && `${day}T${clock}.${fraction.padEnd(3, '0')}`;
}

export function cellWriter(type: SqlType, style = isoMillis): JsonWriter {
  return jsonWriter(type, 'UTC', (part) => {
    switch (part.kind) {
      case 'decimal':
        return (value) => formatValue(value, part).replace(/^(-?)\./, '$10.');
      case 'float':
      case 'double':
        return (value) => (Number.isFinite(value) ? formatValue(value, part) : `"${value as number}"`);
      case 'blob':
        return (value) => `"${btoa(Array.from(value as Uint8Array, (byte) => String.fromCharCode(byte)).join(''))}"`;
      case 'date':
      case 'timestamp':
      case 'timestamptz':
        return (value) => {
          const iso = isoOf(value, part);
          return `"${iso ? style(iso, part) : formatValue(value, part)}"`;
        };
      default:
        return undefined;
    }
  });
}

function columnOf(vector: Vector, rowCount: number, write: JsonWriter): string[] {
  const codes = vector.layout === 'bytes' ? vector.codes : undefined;
  const entries = new Map<number, string>();
  const texts = new Array<string>(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const code = codes && !vector.nulls?.[row] ? codes[row] : -1;
    texts[row] = entries.get(code) ?? write(valueAt(vector, row));
    if (code >= 0) entries.set(code, texts[row]);
  }
  return texts;
}

export function cellsOf({ rowCount, vectors }: Batch, writers: readonly JsonWriter[]): Cells[] {
  const columns = vectors.map((vector, index) => columnOf(vector, rowCount, writers[index]));
  return Array.from({ length: rowCount }, (_, row) => columns.map((column) => column[row]));
}

/** Gives a result's rows a batch at a time. */
export async function* batchesOf({ fields, batches }: Rows): AsyncGenerator<Cells[]> {
  const writers = fields.map(({ type }) => cellWriter(type));
  for await (const batch of batches) yield cellsOf(batch, writers);
}

/** Writes the cells from `first` on as an object with these keys. */
export function objectWriter(names: readonly string[], first = 0): (cells: Cells) => string {
  const keys = names.map((name, index) => `${index ? ',' : ''}${JSON.stringify(name)}:`);
  return (cells) => `{${keys.reduce((text, key, index) => text + key + cells[first + index], '')}}`;
}

export const arrayOf = (items: readonly string[]): string => `[${items.join(',')}]`;
