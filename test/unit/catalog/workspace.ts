import { onTestFinished } from 'vitest';
import { openEngine } from '../../harness/engine';

/** A workspace with the table `sales`. `lines` gives each row of an answer as one text, sorted. */
export async function openSales(options = {}) {
  const db = await openEngine({ workers: 1, ...options });
  onTestFinished(() => db.close());
  await db.sql(`CREATE TABLE IF NOT EXISTS sales AS
    FROM (VALUES (1, 'EU', 10), (2, 'US', 20), (3, 'EU', 30)) AS v(id, region, amount)`);
  const lines = async (sql) => (await db.rows(sql)).map((row) => Object.values(row).map(String).join(' ')).sort();
  return { db, lines };
}
