import type { Field, SqlType } from '../core/types';
import type { Value } from '../core/values';
import { valueAt, vectorOf, type Batch, type Vector } from '../core/vector';
import type { Rows } from './context';

export const fieldsOf = (types: Readonly<Record<string, SqlType>>): Field[] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));

export function rowsOf(fields: readonly Field[], rows: readonly (readonly Value[])[]): Rows {
  const column = ({ type }: Field, index: number): Vector =>
    vectorOf(
      type,
      rows.map((row) => row[index]),
    );
  return { fields, batches: rows.length ? [{ rowCount: rows.length, vectors: fields.map(column) }] : [] };
}

/** Only for results that are known to be small. */
export async function collectValues(batches: Rows['batches']): Promise<Value[][]> {
  const rows: Value[][] = [];
  for await (const { rowCount, vectors } of batches as AsyncIterable<Batch>) {
    for (let row = 0; row < rowCount; row++) rows.push(vectors.map((vector) => valueAt(vector, row)));
  }
  return rows;
}
