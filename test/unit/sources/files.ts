import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { openOracle } from '../../harness/oracle';

/** DuckDB, to write files with and to say what is in them. Both last as long as the test file. */
export async function openWriter() {
  const oracle = await openOracle();
  const folder = mkdtempSync(join(tmpdir(), 'lochan-files-'));
  afterAll(() => {
    oracle.close();
    rmSync(folder, { recursive: true });
  });
  return {
    answer: oracle.answer,
    async write(name: string, query: string, options = '') {
      const path = join(folder, name);
      await oracle.run(`COPY (${query}) TO '${path}' ${options && `(${options})`}`);
      const bytes = readFileSync(path);
      return { path, bytes, file: new File([bytes], name) };
    },
  };
}
