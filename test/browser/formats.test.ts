import { expect } from 'vitest';
import { workbook } from '../unit/sources/workbook';
import { test } from './fixture';
import { openLibrary } from './site.js';

test('every format is exported as a stream and read back', async ({ page, site }) => {
  await openLibrary(page, site.url, { workers: 2 });
  const counts = await page.evaluate(async () => {
    const found = {};
    for (const name of ['t.parquet', 't.arrow', 't.csv.gz', 't.jsonl']) {
      let blob;
      await db.sql(`COPY (SELECT range AS n, 'é' || n AS s FROM range(30000)) TO '${name}'`, {
        onFile: async ({ stream }) => (blob = await new Response(stream).blob()),
      });
      await db.addFile(name, blob);
      [{ n: found[name] }] = await db.rows(`SELECT count(*) AS n FROM "${name}" WHERE s = 'é' || rowid`);
    }
    return Object.values(found);
  });
  expect(counts).toEqual([30000, 30000, 30000, 30000]);
});

test('a large workbook is read under the content security policy', async ({ page, site }) => {
  const file = workbook({ S: [['n', 's'], ...Array.from({ length: 20000 }, (_, n) => [n, `text ${n}`])] });
  await openLibrary(page, site.url, { workers: 1 });
  const added = await page.evaluate(async (bytes) => db.addFile('t', bytes), new Uint8Array(await file.arrayBuffer()));
  expect(added).toEqual({ rowCount: 20000, notes: [] });
});
