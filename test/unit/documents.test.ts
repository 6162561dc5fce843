import 'fake-indexeddb/auto';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../harness/engine';

async function open(options = {}) {
  const db = await openEngine({ workers: 1, ...options });
  onTestFinished(() => db.close());
  return db;
}
const names = (documents) => documents.map(({ name }) => name);

test('documents are put, listed by name, renamed and deleted', async () => {
  const { documents } = await open();
  const value = { sql: 'SELECT 1', nested: [null, 1.5, '<b>'] };
  await documents.put({ kind: 'query', name: 'Report 10', value });
  await documents.put({ kind: 'query', name: 'report 9', value: null });
  await documents.put({ kind: 'other', name: 'Report 10', value: 0 });
  expect(names(await documents.list('query'))).toEqual(['report 9', 'Report 10']);
  const stored = await documents.get({ kind: 'query', name: 'REPORT 10' });
  expect(stored).toMatchObject({ name: 'Report 10', value, updatedAt: expect.any(Date) });

  await expect(documents.rename(stored, 'Report 9')).rejects.toMatchObject({ code: 'already_exists' });
  const renamed = await documents.rename(await documents.rename(stored, 'all'), 'All');
  expect(await documents.list('query')).toMatchObject([{ name: 'All', value }, { value: null }]);
  expect([await documents.delete(renamed), await documents.delete({ kind: 'query', name: 'All' })]).toEqual([
    true,
    false,
  ]);
  expect(await documents.get(renamed)).toBeUndefined();
});

test("a dataset's documents follow it, and go with it", async () => {
  const db = await open();
  await db.sql('CREATE TABLE a (k INTEGER); CREATE TABLE b (k INTEGER)');
  for (const dataset of ['a', ['@home', 'b'], undefined])
    await db.documents.put({ kind: 'model', name: 'main', value: String(dataset), dataset });
  await db.sql('ALTER TABLE a RENAME TO sales.c; CREATE OR REPLACE TABLE sales.c (j INTEGER); DROP TABLE b');
  expect(await db.documents.list('model', ['sales', 'c'])).toMatchObject([
    { value: 'a', dataset: { path: ['sales', 'c'] } },
  ]);
  expect((await db.documents.list('model')).map(({ value }) => value).sort()).toEqual(['a', 'undefined']);
  await expect(db.documents.list('model', 'b')).rejects.toMatchObject({ code: 'not_found' });
});

test("one tab does not overwrite another's change unawares, and documents outlast both", async () => {
  const options = { storage: 'indexeddb', workspace: 'documents' };
  const [one, other] = [await open(options), await open(options)];
  const key = { kind: 'query', name: 'q' };
  const first = await one.documents.put({ ...key, value: 1, revision: 0 });
  await expect(other.documents.put({ ...key, value: 2, revision: 0 })).rejects.toMatchObject({
    code: 'already_exists',
  });
  const outcomes = await Promise.allSettled([one, other].map((db, value) => db.documents.put({ ...first, value })));
  expect(outcomes.map(({ reason }) => reason?.code).sort()).toEqual(['conflict', undefined]);
  await expect(other.documents.delete(first)).rejects.toMatchObject({ code: 'conflict' });
  await Promise.all([one.close(), other.close()]);
  expect((await (await open(options)).documents.get(key)).value).toBe(outcomes.findIndex(({ value }) => value));
});

test('what is no document is refused by name', async () => {
  const { documents } = await open();
  for (const [document, message] of [
    [{ name: 'a', value: 1 }, /kind must be text/],
    [{ kind: 'k', name: ' ', value: 1 }, /name must be text/],
    [{ kind: 'k', name: 'a' }, /must be JSON: this is undefined/],
    [{ kind: 'k', name: 'a', value: 1n }, /must be JSON.*BigInt/],
    [{ kind: 'k', name: 'a', value: 1, dataset: 7 }, /dataset is a name/],
    [{ kind: 'k', name: 'a', value: 'x'.repeat(4e6) }, /4 million/],
  ])
    await expect(documents.put(document)).rejects.toThrow(message);
  expect(await documents.list('k')).toEqual([]);
});
