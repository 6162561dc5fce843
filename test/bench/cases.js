// A case has a timed `run`, whose result is compared unless it has an `answer` to give instead. `setUp` and `tearDown`
// surround all rounds, and `reset` follows each. With `expected`, DuckDB-Wasm only answers that query, untimed.
// A `note` says something more of Lochan, after its rounds.
import { datasourceCases } from './datasources.js';
import { leafBytes } from './leaf-bytes.js';
import { protocolCases } from './protocols.js';
import { queries } from './queries.js';
import { sketchCases } from './sketches.js';
import { within } from './within.js';

const query = (sql) => ({ run: (engine) => engine.sql(sql), ordered: /ORDER BY [^()]*$/.test(sql) });

const joins = Array.from({ length: 59 }, (_, i) => `JOIN stores s${i + 1} ON s${i + 1}.store_id = s${i >> 1}.store_id`);
const wideJoin = `SELECT count(*), max(s59.town) FROM stores s0 ${joins.join(' ')} WHERE s7.region_id < 5`;

const eventSummary = (table) =>
  `SELECT kind, count(*), sum(user_id), sum(latency), max(happened_at), min(message) FROM ${table} GROUP BY kind`;
const salesSummary = (table) => `SELECT channel, sum(price) FROM ${table} WHERE quantity > 10 GROUP BY channel`;

const importing = (file) => ({
  setUp: (engine) => engine.download(file),
  run: (engine) => engine.importFile('imported', file),
  answer: (engine) => engine.sql(eventSummary('imported')),
  reset: (engine) => engine.sql('DROP TABLE imported'),
});

const EXPORTED = 'FROM events WHERE event_id < 1000000';
const importExport = (engine) => engine.importFile('imported', 'exported');

/** The file is checked by reading it back. DuckDB-Wasm's package writes only CSV. */
const exporting = (format) => ({
  name: `export-${format}`,
  run: (engine) => engine.exportFile(EXPORTED, format),
  answer: (engine) => importExport(engine).then(() => engine.sql(eventSummary('imported'))),
  reset: (engine) => engine.sql('DROP TABLE imported'),
  expected: format === 'csv' ? undefined : eventSummary(`(${EXPORTED})`),
});

const reflections = {
  aggregate: {
    layout: 'AGGREGATE REFLECTION r USING DIMENSIONS (store_id, channel, quantity) MEASURES (price (SUM, COUNT))',
    rows: 'SELECT store_id, channel, quantity, sum(price), count(price), count(*) FROM sales GROUP BY ALL',
    sql: 'SELECT channel, avg(price), count(*) FROM sales WHERE store_id < 40 GROUP BY channel',
  },
  raw: {
    layout: 'RAW REFLECTION r USING DISPLAY (customer_id, sold_on, price) LOCALSORT BY (customer_id)',
    rows: 'SELECT customer_id, sold_on, price FROM sales ORDER BY customer_id',
    sql: 'SELECT sold_on, price FROM sales WHERE customer_id = 4321',
  },
};

/** DuckDB-Wasm has no reflections: it builds a table of the same rows, and answers from the original. */
function reflectionCases([kind, { layout, rows, sql }]) {
  const create = (engine) =>
    engine.sql(engine.accelerated ? `ALTER TABLE sales CREATE ${layout}` : `CREATE TABLE r AS ${rows}`);
  const drop = (engine) => engine.sql(engine.accelerated ? 'ALTER TABLE sales DROP REFLECTION r' : 'DROP TABLE r');
  const ask = (engine) => (engine.accelerated ?? engine.sql)(sql);
  return [
    { name: `reflection-${kind}-build`, run: create, answer: ask, reset: drop },
    { name: `reflection-${kind}-query`, setUp: create, run: ask, tearDown: drop },
  ];
}

const STORE_COLUMNS = ['town', 'region_id', 'store_id'];
const planned = 'SELECT town, count(*) FROM stores WHERE region_id < 5 GROUP BY town';

/** Raw and aggregation reflections, on the queried table and on views of it, of which most cover the query. */
function manyReflections(i) {
  const columns = STORE_COLUMNS.filter((_, bit) => ((i % 7) + 1) & (1 << bit));
  const raw = `RAW REFLECTION r${i} USING DISPLAY (${columns}) LOCALSORT BY (${columns[i % columns.length]})`;
  const layout = i % 2 ? raw : `AGGREGATE REFLECTION r${i} USING DIMENSIONS (${columns})`;
  if (i % 4 < 2) return [`ALTER TABLE stores CREATE ${layout}`, `ALTER TABLE stores DROP REFLECTION r${i}`];
  const view = `CREATE VIEW v${i} AS FROM stores WHERE region_id < ${i % 9}`;
  return [`${view}; ALTER VIEW v${i} CREATE ${layout}`, `DROP VIEW v${i}`];
}

const forEachReflection = (step) => (engine) =>
  engine.planningTime && engine.sql(Array.from({ length: 200 }, (_, i) => manyReflections(i)[step]).join(';'));

const planningCase = {
  name: 'plan-200-reflections',
  ...query(planned),
  async setUp(engine) {
    planningCase.before = await engine.planningTime?.(planned);
    await forEachReflection(0)(engine);
  },
  note: async (engine) =>
    `planning takes ${((await engine.planningTime(planned)) - planningCase.before).toFixed(1)} ms more`,
  tearDown: forEachReflection(1),
};

const FETCHED = 'SELECT event_id, kind, latency, message FROM events WHERE event_id % 10 = 0';

/** Ways to a result other than one Arrow table. Each gives the number of its rows. */
function fetching(way) {
  let count;
  return {
    name: `result-${way}`,
    run: async (engine) => (count = await engine[way](FETCHED)),
    answer: (engine) => engine.sql(`SELECT ${count}`),
  };
}

export const cases = [
  ...Object.entries(queries).map(([name, sql]) => ({ name, isQuery: true, ...query(sql) })),
  ...['objects', 'batches'].map(fetching),
  { name: 'plan-60-tables', ...query(`EXPLAIN ${wideJoin}`), answer: (engine) => engine.sql(wideJoin) },
  { name: 'import-csv', ...importing('events.csv') },
  // DuckDB-Wasm's package has no Parquet or JSON reader, and the benchmark downloads no extension.
  { name: 'import-parquet', ...importing('events.parquet'), expected: eventSummary('events') },
  { name: 'import-json', ...importing('events.jsonl'), expected: eventSummary('(FROM events LIMIT 1000000)') },
  {
    name: 'import-arrow',
    ...importing('exported'),
    setUp: (engine) => engine.exportFile(EXPORTED, 'arrow'),
    expected: eventSummary(`(${EXPORTED})`),
  },
  ...['csv', 'json', 'parquet', 'arrow'].map(exporting),
  {
    name: 'remote-first-query',
    async run(engine) {
      await engine.addUrl('remote', 'sales.parquet');
      return engine.sql(salesSummary('remote'));
    },
    reset: (engine) => engine.sql('DROP TABLE remote'),
    expected: salesSummary('sales'),
  },
  ...sketchCases,
  leafBytes,
  within,
  ...Object.entries(reflections).flatMap(reflectionCases),
  planningCase,
  ...datasourceCases,
  ...protocolCases,
];
