// Cases that each have a Chromium of their own, with IndexedDB on disk, and give a line of figures.
/* global db */
import { existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { bytesHeldBy, inProfile, peakGrowth } from './memory.js';

const HUGE_ROWS = 200_000_000;
const HUGE_LIMIT = 512e6;
/** For the workers of a closed page to end. */
const SETTLING_MS = 3000;

/** 28 bytes a row as plain columns. */
const readings = (rows) => `
  SELECT i AS id, (i * 7919 % 1000003 % 5000)::INTEGER AS sensor, i * 104729 % 40000003 AS visit,
    (i * 31 % 10007 / 8)::DOUBLE AS reading FROM range(${rows}) r(i)`;

const megabytes = (bytes) => `${Math.round(bytes / 1e6).toLocaleString('en')} MB`;
const seconds = (millis) => `${(millis / 1000).toFixed(1)} s`;

const timed = (page, sql) =>
  page.evaluate(async (sql) => {
    const start = performance.now();
    const rows = await db.rows(sql);
    return { millis: performance.now() - start, answer: rows.map((row) => Object.values(row).join()).join(';') };
  }, sql);

async function hugeFile(cache, duckdb) {
  const file = join(cache, `readings-${HUGE_ROWS}.parquet`);
  if (existsSync(file)) return file;
  mkdirSync(cache, { recursive: true });
  await duckdb.run(`COPY (${readings(HUGE_ROWS)}) TO '${file.replaceAll("'", "''")}.draft' (FORMAT parquet)`);
  renameSync(`${file}.draft`, file);
  return file;
}

const HUGE_QUERIES = {
  scan: 'SELECT count(*), max(visit) FROM t WHERE reading > 1000',
  'few groups': 'SELECT count(*), max(total) FROM (SELECT sensor, sum(reading) AS total FROM t GROUP BY sensor)',
  '40 million groups': 'SELECT count(*), max(n) FROM (SELECT visit, count(*) AS n FROM t GROUP BY visit)',
  'sort of 50 million': 'SELECT id FROM t WHERE id < 50000000 ORDER BY visit, id LIMIT 3 OFFSET 49000000',
};

/** A table of over 4 GB, with a tenth of that for memory. Native DuckDB checks the answers. */
async function huge(libraryUrl, _, { cache, peerSql }) {
  const duckdb = await (await DuckDBInstance.create()).connect();
  const file = await hugeFile(cache, duckdb);
  await duckdb.run(`CREATE VIEW t AS FROM '${file.replaceAll("'", "''")}'`);
  const figures = await inProfile(libraryUrl, { memoryLimit: HUGE_LIMIT }, async (page, browser) => {
    const parts = [];
    const peak = await peakGrowth(browser, async () => {
      await page.evaluate(`document.body.innerHTML = '<input type="file">'`);
      await page.setInputFiles('input', file);
      const start = performance.now();
      await page.evaluate(`db.addFile('t', document.querySelector('input').files[0]).then(() => {})`);
      parts.push(`import of ${megabytes(statSync(file).size)} ${seconds(performance.now() - start)}`);
      for (const [name, sql] of Object.entries(HUGE_QUERIES)) {
        const { millis, answer } = await timed(page, sql);
        const expected = (await duckdb.runAndReadAll(sql)).getRows().map((row) => row.join());
        parts.push(`${name} ${answer === expected.join(';') ? seconds(millis) : 'WRONG'}`);
      }
    });
    return `${parts.join(', ')}; peak memory ${megabytes(peak)}`;
  });
  const theirs = await peerSql(`CREATE TABLE readings AS ${readings(HUGE_ROWS)}; DROP TABLE readings`).catch(String);
  return `${figures}; DuckDB-Wasm: ${theirs ? theirs.split('\n')[0].slice(0, 120) : 'holds the table'}`;
}

const tableOf = (rows) => `SET auto_reflections = false; CREATE TABLE t AS ${readings(rows)}`;
const SMALL = 'SELECT sensor % 3, sum(reading) FROM t WHERE id < 300000 GROUP BY 1';

/** On 10 million rows each of these runs for seconds, mostly in the operator that it is named for. */
const LONG = {
  aggregation: 'SELECT count(*) FROM (SELECT DISTINCT a.visit * 8 + b.i FROM t a, range(3) b(i))',
  join: 'SELECT sum(a.reading * b.reading) FROM t a JOIN t b USING (sensor)',
  'join table': 'SELECT count(*) FROM t a JOIN t b ON a.visit * 1000003 = b.id * 1000003',
  sort: "FROM t ORDER BY visit::VARCHAR || 'x' LIMIT 1 OFFSET 9000000",
  window: 'SELECT max(m) FROM (SELECT median(reading) OVER (ORDER BY visit ROWS 100 PRECEDING) AS m FROM t)',
  quantile: 'SELECT sensor % 2, quantile_cont(visit, 0.3), mode(id) FROM t GROUP BY 1',
  text: "SELECT max(regexp_replace(md5(visit::VARCHAR), '(.)(.)', '\\2\\1', 'g')) FROM t",
  'ordered text': 'SELECT max(s) FROM (SELECT string_agg(visit::VARCHAR ORDER BY reading) AS s FROM t GROUP BY sensor)',
  'cross join': 'SELECT max(md5((a.id + b.id)::VARCHAR)) FROM t a, t b',
  unnest: 'SELECT sum(n) FROM t, unnest(range(sensor)) r(n)',
  result: 'SELECT *, visit::VARCHAR FROM t',
  table: 'CREATE OR REPLACE TABLE copied AS SELECT *, visit::VARCHAR AS name FROM t',
  recursion: 'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r',
  reflection: 'ALTER TABLE t CREATE RAW REFLECTION r USING DISPLAY (id, sensor, visit) LOCALSORT BY (visit)',
};

/** The times of a small query while each long one runs, and how soon after a cancel the small one is done. */
const sharing = (libraryUrl, rows) =>
  inProfile(libraryUrl, {}, async (page) => {
    await timed(page, tableOf(rows));
    const figures = await page.evaluate(
      async ([small, long]) => {
        const time = async () => {
          const start = performance.now();
          await db.sql(small);
          return performance.now() - start;
        };
        const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
        const querying = (sql) => (signal) => {
          const job = db.submit(sql);
          signal.onabort = () => job.cancel();
          return job.profile().finally(() => job.release());
        };
        const works = Object.entries(long).map(([name, sql]) => [name, querying(sql)]);
        for (const format of ['csv', 'json', 'parquet']) {
          const exported = async (sql, signal) =>
            new Response((await db.export(sql, { format, signal })).stream).blob();
          const file = new File([await exported('FROM t LIMIT 2000000')], `t.${format}`);
          works.push([`${format} export`, (signal) => exported('FROM t', signal)]);
          works.push([`${format} import`, (signal) => db.addFile('added', file, { signal, replace: true })]);
        }
        const lines = [];
        for (const [name, work] of works) {
          const [waits, stops] = [[], []];
          for (const runFor of [150, 400, 900]) {
            await time();
            const controller = new AbortController();
            const ended = work(controller.signal).catch((error) => {
              if (!controller.signal.aborted) throw error;
            });
            for (const until = performance.now() + runFor; performance.now() < until; await sleep(20))
              waits.push(await time());
            const start = performance.now();
            controller.abort();
            await Promise.all([ended, time()]);
            stops.push(performance.now() - start);
            await db.sql('ALTER TABLE t DROP REFLECTION r').catch(() => undefined);
          }
          waits.sort((a, b) => a - b);
          lines.push(
            `${name} ${[waits[waits.length >> 1], waits.at(-1), Math.max(...stops)].map(Math.round).join('/')}`,
          );
        }
        return lines;
      },
      [SMALL, LONG],
    );
    return `ms for a small query, median/worst/after a cancel: ${figures.join(', ')}`;
  });

/** Memory after each quarter of some rounds. */
async function levels(page, browser, rounds, sqlOf) {
  const held = [];
  for (let round = 1; round <= rounds; round++) {
    await timed(page, sqlOf(round));
    if (round % (rounds / 4) === 0) held.push(megabytes(await bytesHeldBy(browser)));
  }
  return held.join(', ');
}

const levelling = (libraryUrl) =>
  inProfile(libraryUrl, {}, async (page, browser) => {
    await timed(page, tableOf(1_000_000));
    const query = (i) =>
      `SELECT sensor % ${i}, sum(reading${' + id'.repeat(i % 40)}) AS s FROM t WHERE visit > ${i} GROUP BY 1 ORDER BY s LIMIT 3`;
    const turnover = () =>
      `CREATE TABLE u AS ${readings(500_000)}; SELECT max(visit), sum(reading) FROM u; DROP TABLE u`;
    return `1,000 queries: ${await levels(page, browser, 1000, query)}; 100 tables made and dropped: ${await levels(page, browser, 100, turnover)}`;
  });

const afterReload = (libraryUrl, rows) =>
  inProfile(libraryUrl, {}, async (page, _, reopen) => {
    await timed(page, tableOf(rows));
    const start = performance.now();
    await reopen();
    const opened = performance.now() - start;
    const { millis } = await timed(page, 'SELECT sensor % 10, sum(reading) FROM t GROUP BY 1');
    return `opening ${Math.round(opened)} ms, the first aggregation ${Math.round(millis)} ms`;
  });

/** What each engine holds for the tables once it has read every column. Lochan's are also in IndexedDB, on disk. */
async function held(libraryUrl, _, { tables }) {
  const reading = tables.map((table) => `SELECT max(COLUMNS(*)) FROM ${table}`);
  const growth = async (browser, work) => {
    const before = await bytesHeldBy(browser);
    await work();
    return (await bytesHeldBy(browser)) - before;
  };
  const ours = await inProfile(libraryUrl, {}, async (page, browser, reopen) => {
    await page.evaluate(async (tables) => {
      for (const name of tables)
        await db.addFile(name, new File([await (await fetch(`/data/${name}.parquet`)).blob()], 'a.parquet'));
    }, tables);
    // Otherwise what the imports left free would be used again, and not be counted.
    await reopen();
    await timed(page, 'SELECT 1');
    await page.waitForTimeout(SETTLING_MS);
    return growth(browser, async () => {
      for (const sql of reading) await timed(page, sql);
    });
  });
  const theirs = await inProfile(libraryUrl, {}, async (page, browser) => {
    const peer = await page.evaluateHandle(`import('/page.js').then(({ startPeer }) => startPeer())`);
    await page.waitForTimeout(SETTLING_MS);
    return growth(browser, async () => {
      await peer.evaluate(({ load }, tables) => load(tables), tables);
      for (const text of reading) await peer.evaluate(({ sql }, text) => sql(text).then(() => {}), text);
    });
  });
  return `Lochan ${megabytes(ours)}, DuckDB-Wasm ${megabytes(theirs)}`;
}

export const tableMemory = { name: 'scale-tables', alone: held };

export const scaleCases = [
  tableMemory,
  { name: 'scale-reload', alone: afterReload },
  { name: 'scale-sharing', alone: sharing },
  { name: 'scale-memory', alone: levelling },
  { name: 'scale-200-million', alone: huge, onlyByName: true },
];
