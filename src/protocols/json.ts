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

/** Text that JSON takes as it is, and in which a character is a byte. */
const PLAIN = /^[ !#-[\]-~]*$/;

const latin1 = new TextDecoder('latin1');

/** Writes the value in a row. Decoding a column's text at once costs far less than decoding each value. */
function rowWriter(vector: Vector, write: JsonWriter): (row: number) => string {
  const general = (row: number): string => write(valueAt(vector, row));
  if (vector.layout !== 'bytes' || vector.type.kind !== 'varchar' || vector.type.isJson) return general;
  const { bytes, offsets, codes, nulls } = vector;
  if (codes) {
    const entries = new Map<number, string>();
    return (row) => {
      if (nulls?.[row]) return 'null';
      const text = entries.get(codes[row]) ?? general(row);
      entries.set(codes[row], text);
      return text;
    };
  }
  const start = offsets[0];
  const all = latin1.decode(bytes.subarray(start, offsets[vector.length]));
  return (row) => {
    const text = nulls?.[row] ? undefined : all.slice(offsets[row] - start, offsets[row + 1] - start);
    return text !== undefined && PLAIN.test(text) ? `"${text}"` : general(row);
  };
}

export function cellsOf({ rowCount, vectors }: Batch, writers: readonly JsonWriter[]): Cells[] {
  const columns = vectors.map((vector, index) => rowWriter(vector, writers[index]));
  const rows: Cells[] = [];
  for (let row = 0; row < rowCount; row++) rows.push(columns.map((write) => write(row)));
  return rows;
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
