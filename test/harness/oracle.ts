import { DuckDBInstance } from '@duckdb/node-api';
import type { Answer } from './sql-file';

/** The client quotes the name of every field, where DuckDB itself quotes only those that need it. */
const typeText = (type: unknown) => String(type).replace(/(?<=\(|, )"([a-z_]\w*)" /gi, '$1 ');

/** Native DuckDB, whose answers are the right ones. */
export async function openOracle() {
  const instance = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false', threads: '1' });
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'UTC'");
  return {
    run: (sql: string) => connection.run(sql),

    /** The cells are DuckDB's own text for them. */
    async answer(sql: string): Promise<Answer> {
      const result = await connection.runAndReadAll(sql);
      const [names, types] = [
        result.deduplicatedColumnNames().map((name) => name.replace(/:(\d+)$/, '_$1')),
        result.columnTypes(),
      ];
      const casts = await connection.prepare(`SELECT ${types.map((_, i) => `CAST($${i + 1} AS VARCHAR)`).join(', ')}`);
      const rows = [];
      for (const row of result.getRows()) {
        casts.bind(row, types);
        rows.push((await casts.runAndReadAll()).getRows()[0]);
      }
      return { names, types: types.map(typeText), rows };
    },

    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
