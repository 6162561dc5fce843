import 'fake-indexeddb/auto';
import { IDBFactory } from 'fake-indexeddb';
import { openDB } from 'idb';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Catalog } from '../../../src/catalog/catalog';
import { alterTable, appendSegments, compactSegments } from '../../../src/catalog/changes';
import { appendedSince } from '../../../src/catalog/dataset';
import { DOUBLE, INTEGER } from '../../../src/core/types';
import { vectorOf } from '../../../src/core/vector';
import { openStore } from '../../../src/store/open';
import { buildSegment, storeSegment, stripeReader } from '../../../src/store/segments';
import { lockManager } from './locks';

const columns = [{ field: 0, name: 'n', type: INTEGER }];
const rows = (...values) => [{ rowCount: values.length, vectors: [vectorOf(INTEGER, values)] }];
const signal = new AbortController().signal;
let catalogs;

async function openTab(storage = 'indexeddb', workspace = 'test', memoryBytes = Infinity) {
  const store = await openStore(workspace, storage, memoryBytes);
  const catalog = await Catalog.open(store);
  catalogs.push(catalog);
  const write = (values, change) =>
    catalog.writing(async () => {
      const segment = await storeSegment(store.chunks, columns, rows(...values));
      return catalog.commit((draft) => change(draft, [segment]));
    });
  return {
    store,
    catalog,
    write,
    create: (name, ...values) =>
      write(values, (draft, segments) => draft.createTable([name], { columns, segments }, true)),
    append: (table, ...values) => write(values, (draft, segments) => appendSegments(draft, table, segments)),
    drop: (table) => catalog.commit((draft) => draft.drop(table)),
    countSegments: async () => (await store.listSegments()).size,
  };
}

/** Long enough for a sweep that is due to have happened. */
const settle = () => new Promise((resolve) => setTimeout(resolve, 200));

beforeEach(() => {
  catalogs = [];
  vi.stubGlobal('indexedDB', new IDBFactory());
  vi.stubGlobal('navigator', { locks: lockManager() });
});

afterEach(async () => {
  vi.restoreAllMocks();
  for (const catalog of catalogs) await catalog.close();
  vi.unstubAllGlobals();
});

describe.each(['indexeddb', 'memory'])('in %s', (storage) => {
  test('names match without regard to case, and a bare one is at home', async () => {
    const { catalog, create } = await openTab(storage);
    const table = await create('Sales', 1);
    for (const name of [['sALES'], ['@home', 'sales'], ['main', 'sales']])
      expect(catalog.snapshot.find(name)).toBe(table);
    expect(catalog.snapshot.find(['work', 'sales'])).toBeUndefined();
    const again = catalog.commit((draft) => draft.createTable(['SALES'], { columns, segments: [] }));
    await expect(again).rejects.toMatchObject({ code: 'already_exists' });
  });

  test('dropped data is kept for a query that began before, and then freed', async () => {
    const tab = await openTab(storage);
    const table = await tab.create('t', 1, 2);
    const pin = await tab.catalog.pin();
    await tab.drop(table);
    await settle();
    expect(pin.snapshot.find(['t'])).toBe(table);
    expect(await tab.countSegments()).toBe(1);
    pin.release();
    await expect.poll(tab.countSegments).toBe(0);
  });

  test('a failed write is swept, and one that is under way is not', async () => {
    const tab = await openTab(storage);
    const slow = tab.catalog.writing(async () => {
      const segments = [await storeSegment(tab.store.chunks, columns, rows(1))];
      await settle();
      await tab.catalog.commit((draft) => draft.createTable(['slow'], { columns, segments }));
      return segments[0].id;
    });
    await expect(tab.write([2], () => expect.unreachable('failed'))).rejects.toThrow('failed');
    const kept = await slow;
    await expect.poll(() => tab.store.listSegments(), { timeout: 4000 }).toEqual(new Set([kept]));
  });

  test('appends are told from other changes, whatever compaction does', async () => {
    const tab = await openTab(storage);
    const first = await tab.create('t', 1);
    const second = await tab.append(first, 2);
    const third = await tab.append(second, 3);
    const now = () => tab.catalog.snapshot.find(['t']);
    expect(appendedSince(third, first.version)).toEqual(third.table.segments.slice(1));
    await tab.write([1, 2], (draft, after) => compactSegments(draft, third, { before: second.table.segments, after }));
    expect(now().version).toBe(third.version);
    expect(appendedSince(now(), second.version)).toEqual(third.table.segments.slice(2));
    expect(appendedSince(now(), first.version)).toBeUndefined();
    await tab.catalog.commit((draft) => alterTable(draft, third, { columns: [{ ...columns[0], name: 'm' }] }));
    expect(appendedSince(now(), third.version)).toBeUndefined();
    await expect(tab.append(third, 4)).rejects.toMatchObject({ code: 'conflict' });
  });

  test('only the chunks of the columns asked for are read, and a column may span chunks', async () => {
    const { store } = await openTab(storage);
    const vectors = [0, 1].map((n) => {
      const values = new Float64Array(1_100_000).map((_, i) => i + n);
      return { type: DOUBLE, layout: 'f64', length: values.length, values };
    });
    const fields = [0, 1].map((field) => ({ field, type: DOUBLE }));
    const read = vi.spyOn(store.chunks, 'read');
    const { stripes } = await catalogs[0].writing(async () => {
      const segment = await storeSegment(store.chunks, fields, [{ rowCount: 1_100_000, vectors }]);
      return stripeReader(store.chunks)(segment, [fields[1]], signal);
    });
    expect(read.mock.calls.flatMap(([, numbers]) => numbers)).toEqual([0, 3, 4]);
    expect(Buffer.from(vectors[1].values.buffer).equals(stripes[0].bytes)).toBe(true);
  });
});

test('a workspace opens again as it was left, apart from other workspaces', async () => {
  const tab = await openTab();
  const table = await tab.create('t', 1, null);
  const { segment, chunks } = buildSegment(columns, rows(7));
  await tab.catalog.commit((draft) => {
    draft.enclosed.set(segment.id, chunks[0]);
    appendSegments(draft, table, [segment]);
    draft.createView(['space', 'folder', 'v'], { sql: 'FROM t', columnNames: [] });
  });
  await tab.catalog.close();
  const again = await openTab();
  expect(again.catalog.snapshot.datasets).toEqual(tab.catalog.snapshot.datasets);
  expect((await stripeReader(again.store.chunks)(segment, columns, signal)).stripes[0].encoding.base).toBe(7n);
  expect((await openTab('indexeddb', 'other')).catalog.snapshot.datasets.size).toBe(0);
});

test('a reflection keeps its segments until its dataset is dropped', async () => {
  const tab = await openTab();
  const dataset = await tab.create('t', 1);
  await tab.write([1], (draft, segments) => {
    const materialization = { table: { ...dataset.table, id: 'm', segments }, inputs: [] };
    draft.putReflection({ id: 'r', datasetId: dataset.id, layout: {}, materialization });
  });
  const other = await openTab();
  await settle();
  expect(other.catalog.snapshot.reflections).toEqual(tab.catalog.snapshot.reflections);
  expect(await tab.countSegments()).toBe(2);
  await tab.drop(dataset);
  expect((await other.catalog.latest()).reflections.size).toBe(0);
  await expect.poll(tab.countSegments, { timeout: 4000 }).toBe(0);
});

test('a commit writes nothing of other tables, or of the segments that were there', async () => {
  const tab = await openTab();
  await tab.create('other', 1);
  const table = await tab.create('t', 1);
  const commit = vi.spyOn(tab.store, 'commit');
  const { table: after } = await tab.append(table, 2);
  expect([...commit.mock.calls[0][1].keys()]).toEqual([`dataset/${table.id}`, `segment/${after.segments[1].id}`]);
});

test('tabs that append at once lose nothing', async () => {
  const tabs = [await openTab(), await openTab(), await openTab()];
  const table = await tabs[0].create('t', 0);
  await Promise.all(tabs.flatMap((tab) => [1, 2, 3, 4, 5].map((n) => tab.append(table, n))));
  for (const { catalog } of tabs) expect((await catalog.latest()).find(['t']).table.segments).toHaveLength(16);
});

test('a tab that is far behind reads everything again', async () => {
  const tab = await openTab();
  const [dropped, moved] = [await tab.create('dropped', 1), await tab.create('moved', 2)];
  const store = await openStore('test', 'indexeddb');
  const deaf = await Catalog.open({ ...store, tabs: undefined });
  catalogs.push(deaf);
  await tab.drop(dropped);
  for (let i = 0; i < 300; i++) await tab.catalog.commit((draft) => draft.put({ ...moved, path: ['@home', `t${i}`] }));
  expect((await deaf.latest()).datasets).toEqual(tab.catalog.snapshot.datasets);
  expect(deaf.snapshot.find(['moved'])).toBeUndefined();
});

test("a sweep spares what another tab's query reads", async () => {
  const [writer, reader] = [await openTab(), await openTab()];
  const table = await writer.create('t', 1);
  const pin = await reader.catalog.pin();
  await writer.drop(table);
  await settle();
  expect(await writer.countSegments()).toBe(1);
  pin.release();
  await expect.poll(writer.countSegments, { timeout: 4000 }).toBe(0);
});

test('what a killed tab left is swept by the next, unless there are no Web Locks', async () => {
  const killed = await openStore('test', 'indexeddb');
  await storeSegment(killed.chunks, columns, rows(1));
  killed.close();
  vi.stubGlobal('navigator', {});
  const unlocked = await openTab();
  await settle();
  expect(await unlocked.countSegments()).toBe(1);
  vi.stubGlobal('navigator', { locks: lockManager() });
  await expect.poll((await openTab()).countSegments).toBe(0);
});

test('no changed byte of a segment is read as data', async () => {
  const { segment, chunks } = buildSegment(columns, rows(1, 2, 3));
  const readFrom = (chunk) => stripeReader({ read: async () => [chunk] })(segment, columns, signal);
  const damaged = Array.from(
    new Uint8Array(chunks[0]),
    (byte, at) => new Uint8Array(chunks[0]).with(at, byte ^ 16).buffer,
  );
  for (const chunk of [...damaged, undefined, chunks[0].slice(0, -5), chunks[0].slice(0, 32), new ArrayBuffer(3)]) {
    await expect(readFrom(chunk)).rejects.toThrow('Stored data is damaged');
  }
});

test('a newer format is refused untouched', async () => {
  (await openDB('lochan/test', 2, { upgrade: (database) => void database.createObjectStore('future') })).close();
  await expect(openStore('test', 'auto')).rejects.toThrow('newer version of Lochan');
  expect([...(await openDB('lochan/test')).objectStoreNames]).toEqual(['future']);
});

test('where storage is denied, the store is in memory unless IndexedDB was asked for', async () => {
  vi.spyOn(indexedDB, 'open').mockImplementation(() => {
    throw new DOMException('Denied', 'SecurityError');
  });
  expect((await openStore('test', 'auto')).kind).toBe('memory');
  await expect(openStore('test', 'indexeddb')).rejects.toMatchObject({ code: 'storage' });
});

test('a commit that storage has no room for changes nothing', async () => {
  const tab = await openTab();
  const table = await tab.create('t', 1);
  navigator.storage = { estimate: async () => ({ usage: 99e6, quota: 100e6 }) };
  vi.spyOn(IDBObjectStore.prototype, 'add').mockImplementationOnce(() => {
    throw new DOMException('', 'QuotaExceededError');
  });
  await expect(tab.append(table, 2)).rejects.toThrow('is full (99 MB used of 100 MB)');
  expect((await openTab()).catalog.snapshot.find(['t'])).toEqual(table);
});

test('a store in memory keeps to its limit, and has the room of a dropped table at once', async () => {
  const tab = await openTab('memory', 'test', 1500);
  const values = Array.from({ length: 500 }, (_, i) => i);
  const table = await tab.create('t', ...values);
  await expect(tab.create('u', ...values)).rejects.toMatchObject({ code: 'out_of_memory' });
  await tab.drop(table);
  expect((await tab.create('u', ...values)).table.segments).toHaveLength(1);
});

test.each(['indexeddb', 'memory'])(
  'in %s, segments that are kept without a commit hold up no sweep',
  async (storage) => {
    const tab = await openTab(storage);
    const { id, release } = await tab.catalog.writing(async () => {
      const segment = await storeSegment(tab.store.chunks, columns, rows(1));
      return { id: segment.id, release: await tab.catalog.keep([segment]) };
    });
    await expect(tab.write([2], () => expect.unreachable('failed'))).rejects.toThrow('failed');
    await expect.poll(() => tab.store.listSegments(), { timeout: 4000 }).toEqual(new Set([id]));
    release();
    await expect.poll(tab.countSegments).toBe(0);
  },
);
