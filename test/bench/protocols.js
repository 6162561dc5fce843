// Druid's JSON and Dremio's REST, from the request to parsed JSON, beside DuckDB-Wasm running the same question as SQL.
const post = (engine, path, body) => engine.fetch(path, { method: 'POST', body: JSON.stringify(body) });

const literal = (value) =>
  typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : Number.isInteger(value) ? value : `${value}::DOUBLE`;

/** `ask` gives rows of plain values, which become a table once the clock has stopped. */
function asking(name, ask, sql, more) {
  let rows;
  return {
    name,
    run: async (engine) => (engine.fetch ? (rows = await ask(engine)) : engine.sql(sql)),
    answer: (engine) =>
      engine.sql(engine.fetch ? `VALUES ${rows.map((row) => `(${Object.values(row).map(literal)})`)}` : sql),
    ...more,
  };
}

const renaming = (from, to) => (engine) => engine.fetch && engine.sql(`ALTER TABLE events RENAME ${from} TO ${to}`);
const withTime = { setUp: renaming('happened_at', '__time'), tearDown: renaming('__time', 'happened_at') };

function native(name, query, rowsOf, sql) {
  const body = { dataSource: 'events', intervals: '2024/2025', ...query };
  return asking(`druid-${name}`, async (engine) => rowsOf(await post(engine, '/druid/v2', body)), sql, withTime);
}

const count = { type: 'count', name: 'n' };
const slowest = { type: 'doubleMax', name: 'slowest', fieldName: 'latency' };
const selector = (dimension, value) => ({ type: 'selector', dimension, value });

async function ingest(engine) {
  const dataSchema = {
    dataSource: 'rolled',
    timestampSpec: { column: 'happened_at' },
    dimensionsSpec: { dimensions: ['kind', 'country'] },
    metricsSpec: [count, slowest],
    granularitySpec: { queryGranularity: 'hour' },
  };
  const inputSource = { type: 'http', uris: [new URL('/data/events.jsonl', location.href)] };
  const spec = { dataSchema, ioConfig: { inputSource, inputFormat: { type: 'json' } } };
  const { task } = await post(engine, '/druid/indexer/v1/task', { type: 'index_parallel', spec });
  for (;;) {
    const { status } = await engine.fetch(`/druid/indexer/v1/task/${task}/status`);
    if (status.statusCode === 'FAILED') throw new Error(status.errorMsg);
    if (status.statusCode === 'SUCCESS') return;
    await new Promise((resume) => setTimeout(resume, 10));
  }
}

/** Gives the address of the results. */
async function runJob(engine, sql) {
  const { id } = await post(engine, '/api/v3/sql', { sql });
  while (!(await engine.fetch(`/api/v3/job/${id}`)).endedAt) await new Promise((resume) => setTimeout(resume));
  return `/api/v3/job/${id}/results?limit=500`;
}

const throughRest = async (engine, sql) => (await engine.fetch(await runJob(engine, sql))).rows;

/** Gives the number of rows. */
async function everyPage(engine, sql) {
  const results = await runJob(engine, sql);
  for (let count = 0; ;) {
    const { rows, rowCount } = await engine.fetch(`${results}&offset=${count}`);
    if ((count += rows.length) >= rowCount) return count;
  }
}

function paging(sql) {
  let count;
  return {
    name: 'rest-pages',
    run: async (engine) => (count = await (engine.fetch ? everyPage(engine, sql) : engine.objects(sql))),
    answer: (engine) => engine.sql(`SELECT ${count}`),
  };
}

const TINY = 'SELECT region FROM regions WHERE region_id = 3';
const BY_STORE = 'SELECT store_id, channel, count(*) FROM sales GROUP BY ALL';

export const protocolCases = [
  native(
    'timeseries',
    { queryType: 'timeseries', granularity: 'day', filter: selector('kind', 'view'), aggregations: [count, slowest] },
    (buckets) => buckets.map(({ timestamp, result }) => [timestamp.slice(0, 10), result.n, result.slowest + 0.25]),
    `SELECT happened_at::DATE::VARCHAR, count(*), max(latency) + 0.25 FROM events WHERE kind = 'view' GROUP BY happened_at::DATE`,
  ),
  native(
    'timeseries-zone',
    {
      queryType: 'timeseries',
      granularity: { type: 'period', period: 'P1D', timeZone: 'Asia/Tokyo' },
      aggregations: [count],
    },
    (buckets) => buckets.map(({ timestamp, result }) => [timestamp.slice(0, 10), result.n]),
    `SELECT day::VARCHAR, count(*) FROM (SELECT (happened_at + INTERVAL 9 HOUR)::DATE AS day FROM events) GROUP BY day`,
  ),
  native(
    'top-n',
    {
      queryType: 'topN',
      intervals: '2024-03-10/P1M',
      dimension: 'path',
      metric: 'n',
      threshold: 10,
      aggregations: [count],
    },
    ([{ result }]) => result,
    `SELECT path, count(*) AS n FROM events WHERE happened_at >= '2024-03-10' AND happened_at < '2024-04-10'
     GROUP BY path ORDER BY n DESC, path LIMIT 10`,
  ),
  native(
    'group-by',
    { queryType: 'groupBy', granularity: 'day', dimensions: ['country', 'kind'], aggregations: [count] },
    (groups) => groups.map(({ timestamp, event }) => ({ day: timestamp.slice(0, 10), ...event })),
    `SELECT happened_at::DATE::VARCHAR, country, kind, count(*) FROM events GROUP BY happened_at::DATE, country, kind`,
  ),
  native(
    'search',
    { queryType: 'search', searchDimensions: ['path'], query: { type: 'insensitive_contains', value: 'GLEN/19' } },
    ([{ result }]) => result.map(({ value, count }) => [value, count]),
    `SELECT path, count(*) FROM events WHERE path ILIKE '%glen/19%' GROUP BY path`,
  ),
  native(
    'scan',
    { queryType: 'scan', columns: ['event_id', 'kind', 'message'], order: 'descending', limit: 20_000 },
    (batches) => [[batches.flatMap(({ events }) => events).length]],
    `SELECT count(*) FROM (SELECT event_id, kind, message FROM events ORDER BY happened_at DESC LIMIT 20000)`,
  ),
  asking('druid-sql-tiny', (engine) => post(engine, '/druid/v2/sql', { query: TINY }), TINY),
  {
    name: 'druid-task',
    run: ingest,
    answer: (engine) => engine.sql('SELECT kind, sum(n), max(slowest) FROM rolled GROUP BY kind'),
    reset: (engine) => engine.sql('DROP TABLE rolled'),
    expected: 'SELECT kind, count(*), max(latency) FROM (FROM events LIMIT 1000000) GROUP BY kind',
  },
  asking('rest-tiny', (engine) => throughRest(engine, TINY), TINY),
  asking('rest-group', (engine) => throughRest(engine, BY_STORE), BY_STORE),
  paging('SELECT event_id, kind, message FROM events WHERE event_id % 100 = 0'),
];
