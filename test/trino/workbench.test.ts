import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import { startServer } from '../../src/cli/server';
import { offerTrino } from '../../src/cli/trino';
import { expectAccessible } from '../browser/accessibility';
import { test } from '../browser/fixture';
import { buildSite } from '../browser/site.js';
import { eventually, visit } from '../browser/workbench';

function builtSite() {
  if (process.env.LOCHAN_DIST) return process.env.LOCHAN_DIST;
  const folder = mkdtempSync(join(tmpdir(), 'lochan-site-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  buildSite(folder);
  return folder;
}

test('Trino is added, queried and reflected through the forwarder, and then stops', async ({ page }) => {
  const trino = inject('trino');
  const server = await startServer({ site: builtSite(), port: 0, offers: [offerTrino(trino.url)] });
  onTestFinished(() => void server.close());
  const ui = await visit(page, { url: `http://127.0.0.1:${server.address().port}/` });

  await ui.button('Add a source…').click();
  await ui.dialog.getByLabel('Trino', { exact: true }).check();
  await ui.dialog.getByLabel('Refresh').selectOption('Every hour');
  await ui.dialog.getByLabel('Expire').selectOption('After 3 hours');
  await expectAccessible(page);
  await ui.confirm('Add');

  const perRegion =
    'SELECT regionkey, count(*) FROM trino.tpch.tiny.nation WHERE regionkey < 2 GROUP BY ALL ORDER BY 1';
  const counts = [
    ['0', '5'],
    ['1', '5'],
  ];
  await ui.run(perRegion);
  expect(await ui.rows()).toEqual(counts);
  await ui.go('Jobs');
  await page.getByRole('link', { name: /SELECT regionkey/ }).click();
  expect(await page.getByRole('region', { name: 'Sent to Trino' }).innerText()).toMatch(
    /2 rows[^]*GROUP BY "regionkey"/,
  );
  await page.goBack();
  await page.goBack();

  await ui.run(`ALTER TABLE trino.tpch.tiny.nation CREATE AGGREGATE REFLECTION regions USING DIMENSIONS (regionkey) MEASURES (nationkey);
    CREATE TABLE here AS SELECT 42 AS answer`);
  process.kill(trino.pid, 'SIGKILL');

  await ui.run('FROM trino.tpch.tiny.nation');
  expect(await ui.result.innerText()).toContain('is down');
  await ui.run(`SELECT kind, status, answer FROM sys.sources, here WHERE name = 'trino'`);
  expect(await ui.rows()).toEqual([['trino', 'down', '42']]);
  await ui.run(perRegion);
  expect(await ui.rows()).toEqual(counts);
  await eventually(() => ui.result.getByRole('note').innerText()).toMatch(/reflection that was \d+ \w+ old/);
  await page.goto(new URL('#/explore/trino.tpch.tiny.nation', page.url()).href);
  await page.getByText(`Trino's data as of`).first().waitFor();
});
