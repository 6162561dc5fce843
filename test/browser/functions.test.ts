import { expect, inject, onTestFinished } from 'vitest';
import { test } from './fixture';
import { openLibrary, serveSite } from './site.js';

test("every worker imports an application's functions, under the site's policy", async ({ page }) => {
  const site = await serveSite(inject('dist'), { '/modules/': 'test/browser/modules' });
  onTestFinished(() => site.close());
  await openLibrary(page, site.url, { workers: 2, storage: 'memory' });
  const rows = await page.evaluate(async () => {
    await db.addFunctions('/modules/functions.js');
    return db.rows("SELECT census('n' || i % 9, half(CAST(2 * i + 4 AS INTEGER))) AS c FROM range(200000) r(i)");
  });
  expect(rows).toEqual([{ c: '9 2 200000' }]);
  expect(await page.evaluate(() => db.addFunctions('/modules/none.js').catch(({ message }) => message))).toContain(
    'Could not import',
  );
});
