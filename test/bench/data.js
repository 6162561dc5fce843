// The benchmark's data: a sales star schema and an event log. Every value is a hash of its row number.
import { createHash } from 'node:crypto';
import { existsSync, copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';

/** Rows in each of `sales` and `events`. */
export const SIZES = { tiny: 1000, small: 200_000, medium: 1_000_000, large: 10_000_000 };

const EVENT_FILES = ['events.csv', 'events.jsonl'];

const MACROS = `
  CREATE TEMP MACRO draw(i, salt, n) AS (hash(i::VARCHAR || salt) % n::UBIGINT)::INTEGER;
  CREATE TEMP MACRO skewed(i, salt, n) AS floor(pow(draw(i, salt, 1000000) / 1e6, 3) * n)::INTEGER;
  CREATE TEMP MACRO pick(i, salt, choices) AS choices[1 + skewed(i, salt, len(choices))];
  CREATE TEMP MACRO word(i, salt) AS ['amber', 'birch', 'cairn', 'delta', 'ember', 'fjord', 'glen', 'heather', 'islet',
    'juniper', 'kestrel', 'lichen', 'moraine', 'névé', 'osprey', 'peat'][1 + draw(i, salt, 16)];`;

function definitions(rows) {
  const [customers, products, stores] = [rows / 20, rows / 200, 120];
  return {
    regions: `SELECT i::INTEGER AS region_id, 'Region ' || chr(65 + i::INTEGER) AS region FROM range(8) t(i)`,
    stores: `
      SELECT i::INTEGER AS store_id, draw(i, 'region', 8) AS region_id, word(i, 'town') || ' ' || i AS town
      FROM range(${stores}) t(i)`,
    products: `
      SELECT i::INTEGER AS product_id, word(i, 'a') || ' ' || word(i, 'b') || ' ' || i AS product,
        word(i, 'category') AS category, 'Brand ' || draw(i, 'brand', 60) AS brand,
        (0.01 * (50 + draw(i, 'cost', 9000)))::DECIMAL(9, 2) AS cost
      FROM range(${products}) t(i)`,
    customers: `
      SELECT i::INTEGER AS customer_id, word(i, 'first') || '.' || word(i, 'last') || i || '@example.org' AS email,
        pick(i, 'tier', ['basic', 'plus', 'trade', 'staff']) AS tier, draw(i, 'region', 8) AS region_id,
        DATE '2015-01-01' + draw(i, 'joined', 2500) AS joined_on
      FROM range(${customers}) t(i)`,
    sales: `
      SELECT i AS sale_id, DATE '2021-01-01' + (i * 1400 // ${rows})::INTEGER + draw(i, 'day', 45) AS sold_on,
        skewed(i, 'customer', ${customers}) AS customer_id, skewed(i, 'product', ${products}) AS product_id,
        draw(i, 'store', ${stores}) AS store_id, 1 + draw(i, 'quantity', 20) AS quantity,
        (0.01 * (99 + draw(i, 'price', 30000)))::DECIMAL(12, 2) AS price,
        CASE WHEN draw(i, 'offer', 3) = 0 THEN (0.01 * draw(i, 'discount', 40))::DECIMAL(4, 2) END AS discount,
        pick(i, 'channel', ['shop', 'web', 'app', 'phone']) AS channel
      FROM range(${rows}) t(i)`,
    events: `
      SELECT TIMESTAMP '2024-03-01' + to_milliseconds(i * 5184000000 // ${rows} + draw(i, 'lag', 900)) AS happened_at,
        i AS event_id, 1000003 * skewed(i, 'user', ${rows / 5})::BIGINT AS user_id,
        pick(i, 'kind', ['view', 'scroll', 'click', 'search', 'basket', 'purchase', 'error']) AS kind,
        pick(i, 'country', ['US', 'GB', 'DE', 'FR', 'IN', 'BR', 'JP', 'ES', 'PL', 'KE', 'NZ', 'IS']) AS country,
        '/' || word(i, 'section') || '/' || word(i, 'page') || '/' || skewed(i, 'item', 200) AS path,
        CASE WHEN draw(i, 'timed', 20) > 0 THEN skewed(i, 'latency', 5000000) / 1000 END AS latency,
        word(i, 'w1') || ' ' || word(i, 'w2') || ' took ' || draw(i, 'w3', 100000) || ' near ' || word(i, 'w4') AS message
      FROM range(${rows}) t(i)`,
  };
}

/**
 * Writes each table as Parquet, the events also as CSV and JSON Lines, and all of them as `tables.duckdb`, unless an earlier run did.
 * Returns the folder and the tables' names.
 */
export async function generate(cache, size) {
  const tables = definitions(SIZES[size]);
  const stamp = createHash('sha256').update(MACROS + JSON.stringify(tables) + EVENT_FILES);
  const folder = join(cache, `${size}-${stamp.digest('hex').slice(0, 8)}`);
  if (!existsSync(folder)) {
    const draft = join(cache, 'draft');
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(draft, { recursive: true });
    const instance = await DuckDBInstance.create(join(draft, 'tables.duckdb'));
    const connection = await instance.connect();
    const copy = (table, file) => connection.run(`COPY ${table} TO '${join(draft, file).replaceAll("'", "''")}'`);
    await connection.run(MACROS);
    for (const [table, query] of Object.entries(tables)) {
      await connection.run(`CREATE TABLE ${table} AS ${query}`);
      await copy(table, `${table}.parquet`);
    }
    for (const file of EVENT_FILES) await copy('(FROM events LIMIT 1000000)', file);
    connection.closeSync();
    instance.closeSync();
    renameSync(draft, folder);
  }
  return { folder, tables: Object.keys(tables) };
}

const filesIn = (folder, ending) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(ending))
    .sort();

/** The same for a folder of Parquet files, such as TPC-DS's. Its queries are the files in `queries`. */
export async function adopt(cache, source) {
  const folder = join(cache, 'adopted');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const tables = filesIn(source, '.parquet').map((file) => basename(file, '.parquet'));
  const instance = await DuckDBInstance.create(join(folder, 'tables.duckdb'));
  const connection = await instance.connect();
  for (const table of tables) {
    const file = join(folder, `${table}.parquet`);
    copyFileSync(join(source, `${table}.parquet`), file);
    await connection.run(`CREATE TABLE ${table} AS FROM read_parquet($file)`, { file });
  }
  connection.closeSync();
  instance.closeSync();
  return { folder, tables };
}

export const queriesIn = (source) =>
  filesIn(join(source, 'queries'), '.sql').map((file) => ({
    name: `query-${basename(file, '.sql')}`,
    isQuery: true,
    sql: readFileSync(join(source, 'queries', file), 'utf8'),
  }));
