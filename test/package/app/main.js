import { open } from 'lochan';

/** Uses both workers, code that loads on first use, and the Parquet Wasm. */
async function ask() {
  const assetsUrl = new URLSearchParams(location.search).get('assets') ?? undefined;
  const db = await open({ workers: 2, assetsUrl });
  const { stream } = await db.export('SELECT range AS n FROM range(1000)', { format: 'parquet' });
  await db.addFile('numbers', await new Response(stream).blob(), { replace: true });
  const [{ total }] = await db.rows('SELECT sum(n) AS total FROM numbers');
  await db.close();
  return total;
}

ask()
  .catch(String)
  .then((answer) => document.body.append(Object.assign(document.createElement('output'), { textContent: answer })));
