import { expect, onTestFinished } from 'vitest';
import { openEngine, type HarnessOptions } from '../../harness/engine';

export async function workspace(options: HarnessOptions = {}) {
  const db = await openEngine(options);
  onTestFinished(() => db.close());
  const lists = async (sql: string) => (await db.rows(sql)).map(Object.values);
  return {
    db,
    lists,
    types: async (table: string) => (await lists(`DESCRIBE ${table}`)).map(([name, type]) => `${name} ${type}`),
    eventually: (sql: string) => expect.poll(() => lists(sql).catch(String), { timeout: 30_000, interval: 20 }),
  };
}
