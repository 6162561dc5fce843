import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openOracle } from '../../harness/oracle';

/** A query's rows as a Parquet file that DuckDB wrote. */
export async function parquetOf(sql: string): Promise<Uint8Array> {
  const [oracle, folder] = await Promise.all([openOracle(), mkdtemp(join(tmpdir(), 'lochan-'))]);
  try {
    await oracle.run(`COPY (${sql}) TO '${join(folder, 'rows.parquet')}' (ROW_GROUP_SIZE 20480)`);
    return await readFile(join(folder, 'rows.parquet'));
  } finally {
    oracle.close();
    await rm(folder, { recursive: true });
  }
}
