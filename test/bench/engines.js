// Both engines behind one interface, in the page. Each holds its tables in memory and answers with an Arrow table.
import { AsyncDuckDB, DuckDBDataProtocol, VoidLogger } from '@duckdb/duckdb-wasm';

const absolute = (path) => new URL(path, location.href).href;
const fetchData = async (file) => new File([await (await fetch(`/data/${file}`)).blob()], file);

async function countRows(batches) {
  let count = 0;
  for await (const { numRows } of batches) count += numRows;
  return count;
}

export async function startLochan(tables) {
  const { open } = await import(/* @vite-ignore */ absolute('/lochan/lochan.js'));
  const db = await open({ storage: 'memory' });
  // Otherwise a case that is repeated would come to be answered from a reflection, and be timed beside its build.
  await db.sql('SET auto_reflections = false');
  for (const table of tables) await db.addFile(table, await fetchData(`${table}.parquet`));
  const files = new Map();
  return {
    sql: (text) => db.sql(text),
    objects: async (text) => (await db.rows(text)).length,
    batches: (text) => countRows(db.stream(text)),
    async fetch(path, init) {
      const response = await db.fetch(path, init);
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    download: async (file) => files.set(file, await fetchData(file)),
    importFile: (table, file) => db.addFile(table, files.get(file)),
    // A new address each time, so that nothing cached from the last round helps.
    addUrl: (table, file) => db.addUrl(table, absolute(`/data/${file}?${crypto.randomUUID()}`)),
    exportFile: async (sql, format) =>
      files.set('exported', await new Response((await db.export(sql, { format })).stream).blob()),
    bytesRead: async (text) => (await db.submit(text).profile()).bytesRead,
    /** The median of many runs, in ms. Each has its own LIMIT, since a repeated query would reuse its plan. */
    async planningTime(text) {
      const times = [];
      for (let i = 0; i < 101; i++)
        times.push((await db.submit(`${text} LIMIT ${1000 + i}`).profile()).timings.planning);
      return times.sort((a, b) => a - b)[50];
    },
    async accelerated(text) {
      const job = db.submit(text);
      const [result, { reflections }] = await Promise.all([job.result, job.profile()]);
      if (!reflections.some(({ outcome }) => outcome === 'used')) throw new Error('No reflection was used.');
      return result;
    },
  };
}

export async function startPeer() {
  const db = new AsyncDuckDB(new VoidLogger(), new Worker('/peer/duckdb-browser-eh.worker.js'));
  await db.instantiate(absolute('/peer/duckdb-eh.wasm'));
  const connection = await db.connect();
  const sql = (text) => connection.query(text);
  const download = async (file) =>
    db.registerFileHandle(file, await fetchData(file), DuckDBDataProtocol.BROWSER_FILEREADER, true);

  await sql('SET autoinstall_known_extensions = false');
  await sql('SET autoload_known_extensions = false');
  async function load(tables) {
    await download('tables.duckdb');
    await sql("ATTACH 'tables.duckdb' AS generated_tables (READ_ONLY)");
    for (const table of tables) await sql(`CREATE TABLE ${table} AS FROM generated_tables.${table}`);
    await sql('DETACH generated_tables');
  }
  return {
    sql,
    objects: async (text) => (await sql(text)).toArray().map((row) => row.toJSON()).length,
    batches: async (text) => countRows(await connection.send(text)),
    load,
    download,
    importFile: (table, file) => sql(`CREATE TABLE ${table} AS FROM read_csv('${file}')`),
    exportFile: (query) => sql(`COPY (${query}) TO 'exported' (FORMAT csv)`),
  };
}
