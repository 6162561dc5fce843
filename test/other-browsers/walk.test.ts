import { DuckDBInstance } from '@duckdb/node-api';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { SAMPLE_QUERY } from '../../src/ui/data/samples';
import { serve } from '../browser/server.js';
import { serveSite } from '../browser/site.js';
import { firefox, webkit } from './drivers.js';
import { user } from './user.js';

const duckdb = await (await DuckDBInstance.create()).connect();
await duckdb.run("CREATE VIEW flights AS FROM 'public/samples/flights-3m.parquet'");
const askDuckDB = async (sql) =>
  (await duckdb.runAndReadAll(`SELECT COLUMNS(*)::VARCHAR FROM (${sql}) LIMIT 10`)).getRows();

async function start(driver, onFinished) {
  const { goto, evaluate } = await driver(onFinished);
  const act = async (step, ...args) =>
    JSON.parse(
      await evaluate(`Promise.all([(${user})().${step}(...${JSON.stringify(args)})]).then(JSON.stringify)`),
    )[0];
  return { goto, act };
}

describe.each([
  ['Firefox', firefox],
  ['WebKit', webkit],
])('in %s', (_, driver) => {
  let goto, act, stop;
  beforeAll(async () => {
    ({ goto, act } = await start(driver, (end) => (stop = end)));
  });
  afterAll(() => stop?.());

  test('the sample is queried, accelerated, joined with a file, and still there after a reload', async () => {
    const site = await serveSite(inject('dist'));
    onTestFinished(site.close);
    const rows = await askDuckDB(SAMPLE_QUERY);
    await goto(site.url);
    await act('dataset', 'flights');
    expect(await act('run', SAMPLE_QUERY)).toEqual({ rows });

    await act('switchOn', 'flights_raw');
    await act('switchOn', 'flights_aggregation');
    expect(await act('run', SAMPLE_QUERY)).toEqual({ rows, acceleratedBy: 'flights_aggregation' });
    const hour =
      "SELECT count(*), sum(delay) FROM flights WHERE date >= '2001-02-01 09:00' AND date < '2001-02-01 10:00'";
    expect(await act('run', hour)).toEqual({ rows: await askDuckDB(hour), acceleratedBy: 'flights_raw' });

    await act('choose', 'hubs.csv', 'code,city\nORD,Chicago\n');
    await act('dataset', 'hubs');
    await act(
      'run',
      'CREATE VIEW by_city AS SELECT city, count(*) FROM flights JOIN hubs ON code = origin GROUP BY city',
    );
    await act('dataset', 'by_city');

    await goto(`${site.url}blank.html`);
    await goto(site.url);
    await act('dataset', 'by_city');
    expect((await act('run', 'FROM by_city')).rows).toEqual([['Chicago', rows.find(([code]) => code === 'ORD')[1]]]);
    expect(await act('run', SAMPLE_QUERY)).toEqual({ rows, acceleratedBy: 'flights_aggregation' });
  });

  test('an embed on another origin answers, also in a sandbox', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lochan-article-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const app = await serve({ '/': inject('dist') }, { 'Access-Control-Allow-Origin': '*' });
    const article = await serve({ '/': folder });
    for (const { close } of [app, article]) onTestFinished(close);
    for (const attribute of ['', 'sandbox']) {
      const script = `<script type="module" src="${app.origin}/lochan-embed.js"></script>`;
      writeFileSync(join(folder, `${attribute}page.html`), `${script}<lochan-embed ${attribute}></lochan-embed>`);
      await goto(`${article.origin.replace('127.0.0.1', 'localhost')}/${attribute}page.html`);
      expect(await act('askEmbed', 'n\n1\n2\n', 'SELECT sum(n) AS total FROM mine')).toEqual([{ total: 3 }]);
    }
  });

  test('a redirect is followed among the allowed hosts, and reaches no other', async () => {
    const headers = { 'Access-Control-Allow-Origin': '*' };
    const hosts = await Promise.all([0, 1, 2].map(() => serve({ '/': inject('dist') }, headers)));
    for (const { close } of hosts) onTestFinished(close);
    const [app, listed, unlisted] = hosts;
    const via = ({ origin }) => `${app.origin}/a.csv?redirect=${origin}/samples/airports.csv`;
    await goto(`${app.origin}/blank.html`);
    const library = `${app.origin}/lochan.js`;
    const answers = await act('count', library, [app.origin, listed.origin], [via(unlisted), via(listed)]);
    expect(answers).toEqual([expect.stringContaining('redirects to a host'), 3376]);
    expect(unlisted.requests).toEqual([]);
  });
});
