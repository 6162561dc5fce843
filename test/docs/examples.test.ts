/**
 * Runs each page's examples in order, in one workspace. `example.org` becomes a server on loopback, and generated
 * tables are cut to 1,000 rows.
 */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { transformWithOxc } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serve } from '../browser/server.js';
import { answerOf } from '../harness/answer';
import { openEngine } from '../harness/engine';
import { pages } from './manual';

/** Their examples need a browser or another service. The tests named here run them, or make the same calls. */
const ELSEWHERE = {
  'docs/duckdb-wasm.md': 'test/browser/duckdb-wasm.test.ts',
  'docs/embedding.md': 'test/browser/embed.test.ts',
  'docs/hosts.md': 'test/browser/hosts.test.ts',
  'docs/trino.md': 'test/trino',
};

const AsyncFunction = (async () => {}).constructor;
const SALES = 'region,year,amount,zip\nEU,2024,5,01234\nUS,2023,7,94103\n';
const FLIGHTS = `CREATE TABLE flights AS SELECT ['ORD', 'ATL', 'SFO'][i % 3 + 1] AS origin, 'B' || i % 2 AS destination, i % 40 AS delay,
  TIMESTAMP '2001-02-27' + to_hours(i) AS "date" FROM range(200) t(i)`;
const TRIPS = `SELECT 'Oslo' AS city, i / 2 AS fare FROM range(9) t(i)`;
const DOCUMENTS = `{"DocId": 10, "Links": {"Forward": [20, 40, 60]}, "Name": [
    {"Language": [{"Code": "en-us", "Country": "us"}, {"Code": "en"}], "Url": "http://A"},
    {"Url": "http://B"}, {"Language": [{"Code": "en-gb", "Country": "gb"}]}]}
  {"DocId": 20, "Links": {"Backward": [10, 30], "Forward": [80]}, "Name": [{"Url": "http://C"}]}`;

const folder = mkdtempSync(join(tmpdir(), 'lochan-docs-'));
const save = async ({ name, stream }) => writeFileSync(join(folder, name), Buffer.concat(await all(stream)));
let host;

async function all(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

async function open() {
  const db = await openEngine({ hosts: [host.origin] });
  onTestFinished(() => db.close());
  return db;
}

const sales = (db) => db.addFile('sales', new Blob([SALES]));
const flights = (db) => db.sql(FLIGHTS);
const edits = (db) =>
  db.sql(`CREATE TABLE edits AS FROM edit_events(100, since := '2026-01-01', until := '2026-01-03')`);

async function stations(db) {
  const [, csv] = /```csv\n(.*?)```/s.exec(readFileSync('docs/getting-started.md', 'utf8'));
  await db.addFile('stations', new Blob([csv]), { nullWords: ['N/A'] });
  expect(await db.rows(`SELECT "Budget (EUR)" AS budget, "Cost centre" AS centre FROM stations LIMIT 2`)).toEqual([
    { budget: 1250000.5, centre: '0412' },
    { budget: null, centre: '0415' },
  ]);
}

/** What a page takes its reader to have. */
const GIVEN = {
  'docs/api.md': [sales, edits],
  'docs/backup.md': [sales],
  'docs/catalog.md': [sales, (db) => db.sql('CREATE TABLE orders AS FROM sales')],
  'docs/dispatcher.md': [flights],
  'docs/druid.md': [edits],
  'docs/export.md': [sales],
  'docs/getting-started.md': [flights, stations],
  'docs/nested.md': [(db) => db.sql(`CREATE TABLE events AS SELECT '{"user": {"name": "a"}, "tags": ["b"]}' AS body`)],
  'docs/reflections.md': [flights],
  'docs/rest.md': [sales],
  'docs/sql.md': [flights],
};

beforeAll(async () => {
  host = await serve({ '/': folder });
  const db = await openEngine();
  await db.sql(`COPY (${TRIPS}) TO 'trips.parquet'`, { onFile: save });
  await db.close();
  writeFileSync(join(folder, 'sales.txt'), SALES.replaceAll(',', ';'));
  writeFileSync(join(folder, 'flows.json.gz'), gzipSync('{"time": "2026-01-01T00:00:00Z", "ip": "a", "bytes": 1}'));
  return () => host.close();
});
afterAll(() => rmSync(folder, { recursive: true }));

async function runScript(code, db, path) {
  if (code.startsWith('export ')) return db.addFunctions(`data:text/javascript,${encodeURIComponent(code)}`);
  const names = {
    db,
    open,
    other: code.includes('other.') && (await open()),
    file: new Blob([path === 'docs/nested.md' ? DOCUMENTS : SALES]),
    parquet: await (await fetch(`${host.origin}/trips.parquet`)).blob(),
    sql: 'SELECT count(*) FROM range(10000000) t(i) WHERE hash(i) = 0',
  };
  // A stream can be written only once, so each mention is a new one.
  const body = code.replace(/^import .*/gm, '').replaceAll('(writable)', '(new WritableStream())');
  const script = await transformWithOxc(`{${body}}`, 'example.ts');
  await new AsyncFunction(...Object.keys(names), script.code.replace('export {};', ''))(...Object.values(names));
}

test.for(pages.filter(({ path, examples }) => examples.length > 0 && !ELSEWHERE[path]))(
  'the examples of $path run, and give the results shown',
  async ({ path, examples }) => {
    const db = await open();
    for (const give of GIVEN[path] ?? []) await give(db);
    // That page queries its table before it tells how to make it.
    const making = path === 'docs/nested.md' ? examples.filter(({ language }) => language === 'ts') : [];

    for (const { language, code, line, table } of new Set([...making, ...examples])) {
      const text = code
        .replaceAll('https://example.org', host.origin)
        .replace(/(?<=edit_events\(|range\()\d{5,}/g, '1000');
      try {
        if (language !== 'sql') await runScript(text, db, path);
        else if (!table) await db.sql(text, { onFile: save });
        else {
          const { names, rows } = await answerOf(db, text);
          const [shown, ...expected] = table;
          const found = rows.map((row) => shown.map((name) => row[names.indexOf(name)] ?? 'NULL'));
          expect(found.sort()).toEqual(expected.sort());
        }
      } catch (cause) {
        throw new Error(`The example at ${path}:${line} fails.`, { cause });
      }
    }
  },
);
