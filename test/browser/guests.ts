import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inject, onTestFinished } from 'vitest';
import { serve } from './server.js';

const SALES = 'city,kind,amount\nOslo,tea,1\nOslo,jam,2\nLima,tea,4\n';

const chart = (name, dimension) => ({ name, dataset: 'sales', splits: [{ dimension }], look: 'table' });

export const SHOP = {
  title: 'The shop',
  sources: [{ name: 'sales', url: 'sales.csv' }],
  views: [{ name: 'tea', sql: `FROM sales WHERE kind = 'tea'` }],
  queries: [{ name: 'Tea', sql: 'SELECT sum(amount) AS total FROM tea' }],
  charts: [chart('Cities', 'city'), { ...chart('Kinds', 'kind'), look: 'bar' }],
  dashboards: [{ name: 'Board', tiles: [{ chart: 'Cities' }, { chart: 'Kinds' }] }],
};

/** Two static hosts that allow CORS. Both have the files under /files/, and `app` has the built site too. */
export async function twoOrigins() {
  const folder = mkdtempSync(join(tmpdir(), 'lochan-guest-'));
  const headers = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Expose-Headers': 'Content-Range' };
  const app = await serve({ '/app/': inject('dist'), '/files/': folder }, headers);
  const other = await serve({ '/files/': folder }, headers);
  function write(name, content) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content.constructor === Object ? JSON.stringify(content) : content);
  }
  write('sales.csv', SALES);
  write('shop.json', SHOP);
  onTestFinished(() => Promise.all([app.close(), other.close()]).then(() => rmSync(folder, { recursive: true })));
  return { app, other, write, folder };
}

export const cellsOf = (scope) => scope.getByRole('gridcell').allTextContents();
