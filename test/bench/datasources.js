// DuckDB-Wasm has no datasources, so it keeps the same rows in a plain table.
const EVENTS = 'SELECT happened_at AS __time, user_id, kind, country, latency FROM events';
const LATE = `SELECT __time - to_days((user_id % 60)::INTEGER) AS __time, * EXCLUDE (__time) FROM (${EVENTS})`;
const HOURLY = `SELECT date_trunc('hour', happened_at) AS __time, kind, country, count(*) AS n, max(latency) AS latency
  FROM events GROUP BY ALL`;
const SPARSE = `SELECT TIMESTAMP '2024-01-01' + to_hours(i * 7919 % 8760) AS __time, 'kind ' || i % 7 AS kind, i AS latency
  FROM range(40000) t(i)`;
const DAY = "__time >= TIMESTAMP '2024-03-10' AND __time < TIMESTAMP '2024-03-11'";

const create = (rows, layout) => (engine) =>
  engine.sql(`CREATE TABLE d AS ${rows} ${engine.accelerated ? `PARTITIONED BY ${layout}` : ''}`);
const drop = (engine) => engine.sql('DROP TABLE d');
const summary = (where) => (engine) =>
  engine.sql(`SELECT kind, count(*), min(__time), max(latency) FROM d WHERE ${where} GROUP BY kind`);

const loading = (name, rows, layout) => ({ name, run: create(rows, layout), answer: summary('true'), reset: drop });
const within = (name, rows, layout, run) => ({ name, setUp: create(rows, layout), run, tearDown: drop });

function overwrite(engine) {
  const rows = `FROM (${EVENTS}) WHERE ${DAY} AND kind <> 'error'`;
  return engine.sql(
    engine.accelerated
      ? `REPLACE INTO d OVERWRITE WHERE ${DAY} ${rows}`
      : `DELETE FROM d WHERE ${DAY}; INSERT INTO d ${rows}`,
  );
}

export const datasourceCases = [
  loading('datasource-load', EVENTS, 'DAY'),
  loading('datasource-load-shuffled', LATE, 'DAY'),
  loading('datasource-load-sparse', SPARSE, 'HOUR'),
  loading('datasource-rollup', HOURLY, 'MONTH'),
  within('datasource-one-day', LATE, 'DAY', summary(DAY)),
  within('datasource-sparse-scan', SPARSE, 'HOUR', summary('true')),
  { ...within('datasource-overwrite', EVENTS, 'DAY', overwrite), answer: summary('true') },
];
