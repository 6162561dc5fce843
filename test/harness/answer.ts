import type { Lochan } from '../../src/client';
import { formatValue } from '../../src/core/format';
import { valueIn } from '../../src/core/arrow-cells';
import { typeName } from '../../src/core/types';
import type { Answer } from './sql-file';

/** Lochan's answer, with each cell as a cast to VARCHAR would give it. */
export const answerOf = (db: Lochan, sql: string): Promise<Answer> => answerOfJob(db.submit(sql));

export async function answerOfJob(job: ReturnType<Lochan['submit']>): Promise<Answer> {
  const [table, { fields }] = await Promise.all([job.result, job.profile()]);
  const zone = table.schema.metadata.get('lochan.timeZone');
  const columns = fields.map((_, index) => table.getChildAt(index));
  const rows = Array.from({ length: table.numRows }, (_, row) =>
    fields.map(({ type }, index) => {
      const value = valueIn(columns[index], row, type);
      return value === null ? null : formatValue(value, type, zone);
    }),
  );
  // DuckDB's client names these two types by those that hold their values.
  const types = fields.map(({ type }) =>
    type.kind === 'null' ? 'INTEGER' : typeName(type).replace(/\bJSON\b/g, 'VARCHAR'),
  );
  return { names: fields.map(({ name }) => name), types, rows };
}
