import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { valueIn } from '../../../src/core/arrow-cells';
import { toSchema, toTable } from '../../../src/core/arrow-out';
import { checkNesting, listType, MAX_DEPTH, MAX_LEAVES } from '../../../src/core/nested';
import { copyRows, viewOf } from '../../../src/core/slice';
import { BIGINT, DOUBLE, INTEGER, VARCHAR } from '../../../src/core/types';
import { valueAt, vectorOf } from '../../../src/core/vector';
import { encodeStripe } from '../../../src/segments/encode';
import { packLevels, unpackLevels } from '../../../src/segments/nested/runs';
import { machineOf } from '../../../src/core/levels/machine';
import { leavesOf, pathOf, shapeOf } from '../../../src/core/levels/shape';
import { dissect } from '../../../src/core/levels/striping';
import { leafKey } from '../../../src/segments/segment';
import { memoryStore } from '../../../src/store/memory';
import { buildSegment, stripeReader } from '../../../src/store/segments';
import { DOCUMENT, DOCUMENTS, nestedType, prune, prunedOf, recordsOf, struct, valueOf } from './records';

const range = (length, value) => Array.from({ length }, (_, i) => value(i));

async function stored(type, ...vectors) {
  const batches = vectors.map((vector) => ({ rowCount: vector.length, vectors: [vector] }));
  const { segment, chunks } = buildSegment([{ field: 0, type }], batches);
  const store = memoryStore().chunks;
  await store.write(segment.id, chunks);
  const read = async (pruned = type) => {
    const { stripes, bytesRead } = await stripeReader(store)(
      segment,
      [{ field: 0, type: pruned }],
      new AbortController().signal,
    );
    return { records: recordsOf(stripes[0]), root: stripes[0].encoding.root, bytesRead };
  };
  return {
    read,
    chunks,
    statistics: segment.statistics[0],
    size: chunks.reduce((size, chunk) => size + chunk.byteLength, 0),
  };
}

describe('the Dremel paper', () => {
  const leaves = leavesOf(shapeOf(DOCUMENT));
  const nameOf = (leaf) => pathOf(leaf).join('.');
  const edgesOf = (chosen) =>
    Object.fromEntries(
      machineOf(chosen).map((edges, state) => [
        pathOf(chosen[state]).at(-1),
        edges.map(({ target }) => (chosen[target] ? pathOf(chosen[target]).at(-1) : 'end')),
      ]),
    );

  test('Figure 3: values with their levels', () => {
    const columns = dissect(DOCUMENT, [vectorOf(DOCUMENT, DOCUMENTS)], 'declared').leaves.map((stripe, i) => {
      let next = 0;
      const entries = range(stripe.entryCount, (at) => {
        const [r, d] = [stripe.repetitions?.[at] ?? 0, stripe.definitions?.[at] ?? 0];
        return `(${d === leaves[i].definition ? valueAt(stripe.values[0], next++) : 'NULL'},${r},${d})`;
      });
      return [nameOf(leaves[i]), entries.join(' ')];
    });
    expect(Object.fromEntries(columns)).toEqual({
      DocId: '(10,0,0) (20,0,0)',
      'Links.Backward': '(NULL,0,1) (10,0,2) (30,1,2)',
      'Links.Forward': '(20,0,2) (40,1,2) (60,1,2) (80,0,2)',
      'Name.Language.Code': '(en-us,0,2) (en,2,2) (NULL,1,1) (en-gb,1,2) (NULL,0,1)',
      'Name.Language.Country': '(us,0,3) (NULL,2,2) (NULL,1,1) (gb,1,3) (NULL,0,1)',
      'Name.Url': '(http://A,0,2) (http://B,1,2) (NULL,1,1) (http://C,0,2)',
    });
  });

  test('Figure 4: the machine for whole records', async () => {
    expect(edgesOf(leaves)).toEqual({
      DocId: ['Backward'],
      Backward: ['Forward', 'Backward'],
      Forward: ['Code', 'Forward'],
      Code: ['Country', 'Country', 'Country'],
      Country: ['Url', 'Url', 'Code'],
      Url: ['end', 'Code'],
    });
    expect((await (await stored(DOCUMENT, vectorOf(DOCUMENT, DOCUMENTS))).read()).records).toEqual(DOCUMENTS);
  });

  test('Figure 5: the machine for two fields, and its records', async () => {
    expect(edgesOf([leaves[0], leaves[4]])).toEqual({ DocId: ['Country'], Country: ['end', 'Country', 'Country'] });
    const pruned = struct({
      DocId: BIGINT,
      Name: listType(struct({ Language: listType(struct({ Country: VARCHAR })) })),
    });
    const { records } = await (await stored(DOCUMENT, vectorOf(DOCUMENT, DOCUMENTS))).read(pruned);
    expect(records).toEqual([
      [10n, [[[['us'], [null]]], [[]], [[['gb']]]]],
      [20n, [[[]]]],
    ]);
  });
});

describe('random schemas and records', () => {
  const cases = nestedType().chain((type) =>
    fc.tuple(fc.constant(type), fc.array(valueOf(type), { minLength: 1, maxLength: 12 }), prunedOf(type), fc.nat()),
  );

  test('come back from their stripes, whole and by any subset of fields', async () => {
    const property = fc.asyncProperty(cases, async ([type, records, pruned, seed]) => {
      const [whole, cut] = [vectorOf(type, records), seed % (records.length + 1)];
      const { read } = await stored(type, viewOf(whole, 0, cut), viewOf(whole, cut, records.length));
      expect((await read()).records).toEqual(records);
      expect((await read(pruned)).records).toEqual(records.map((record) => prune(record, type, pruned)));
    });
    await fc.assert(property, { seed: 4, numRuns: 600 });
  });

  test('come back from Arrow, in slices too', () => {
    const property = fc.property(cases, ([type, records, , seed]) => {
      const cut = seed % records.length;
      const batches = copyRows([{ rowCount: records.length, vectors: [vectorOf(type, records)] }], cut, Infinity);
      const column = toTable(toSchema([{ name: 'c', type }], {}), batches).getChildAt(0);
      expect(range(column.length, (row) => valueIn(column, row, type))).toEqual(records.slice(cut));
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
  });
});

test('levels come back from their runs', () => {
  const runs = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(3), fc.nat(200))), { maxLength: 40 });
  const property = fc.property(runs, fc.integer({ min: 1, max: 130 }), (drawn, greatest) => {
    const levels = Uint8Array.from(drawn.flatMap(([level, count]) => range(count, () => level % (greatest + 1))));
    expect(unpackLevels(packLevels(levels, greatest), levels.length, greatest)).toEqual(levels);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test('a missing group, an empty list and a list of NULL stay different', async () => {
  const type = struct({ a: listType(struct({ b: INTEGER })), none: struct({}) });
  const records = [null, [null, null], [[], []], [[null], null], [[[null]], []], [[[1]], []]];
  expect((await (await stored(type, vectorOf(type, records))).read()).records).toEqual(records);
});

test('a NULL where the schema requires a value is kept', async () => {
  const records = [null, [null, [null, [null]], [null]], ...DOCUMENTS];
  expect((await (await stored(DOCUMENT, vectorOf(DOCUMENT, records))).read()).records).toEqual(records);
});

test('a field that a segment lacks reads as NULL', async () => {
  const { read } = await stored(DOCUMENT, vectorOf(DOCUMENT, DOCUMENTS));
  const { records } = await read(struct({ Name: listType(struct({ Late: listType(INTEGER) })), Later: VARCHAR }));
  expect(records).toEqual([
    [[[null], [null], [null]], null],
    [[[null]], null],
  ]);
});

test('leaves of every encoding are spread over their slots, with zones and bounds', async () => {
  const type = struct({ code: INTEGER, word: VARCHAR, text: VARCHAR, real: DOUBLE, wide: BIGINT });
  const records = range(20_000, (i) => (i % 3 ? [i % 256, `w${i % 7}`, `t${i}`, i / 8, BigInt(i) ** 4n] : null));
  const { read, statistics } = await stored(type, vectorOf(type, records));
  const { records: found, root } = await read();
  expect(found).toEqual(records);
  const encodings = root.children.map(({ stripe }) => stripe.encoding);
  expect(encodings.map(({ kind }) => kind)).toEqual(['packed', 'dictionary', 'text', 'plain', 'plain']);
  expect([...encodings[3].zones.slice(0, 2)]).toEqual([1 / 8, 8191 / 8]);
  expect(statistics).toMatchObject({ nullCount: 6667, leaves: { [leafKey(['word'])]: { min: 'w0', max: 'w6' } } });
});

test('constant levels and sparse fields take next to no room', async () => {
  const sizeWith = async (fields, record) => {
    const type = struct({ id: INTEGER, ...fields });
    return (
      await stored(
        type,
        vectorOf(
          type,
          range(50_000, (i) => [i % 200, ...record(i)]),
        ),
      )
    ).size;
  };
  const dense = await sizeWith({}, () => []);
  expect(dense).toBeLessThan(50_000 + 600);
  expect((await sizeWith({ rare: VARCHAR }, (i) => [i % 10_000 ? null : 'x'])) - dense).toBeLessThan(700);
});

test('a sparse field in a repeated group shares the levels of its group', async () => {
  const sizeWith = async (fields, rest) => {
    const type = listType(struct({ id: INTEGER, ...fields }));
    const records = range(20_000, (i) => range(i % 4, (j) => (j === 1 ? null : [j, ...rest(i)])));
    return (await stored(type, vectorOf(type, records))).size;
  };
  const sparse = await sizeWith({ rare: struct({ word: VARCHAR }) }, (i) => [i % 5000 === 1 ? ['x'] : null]);
  expect(sparse - (await sizeWith({}, () => []))).toBeLessThan(900);
});

test('one leaf of a hundred reads under 3% of the stored bytes', async () => {
  const type = struct(Object.fromEntries(range(100, (i) => [`f${i}`, INTEGER])));
  const values = Int32Array.from({ length: 40_000 }, (_, i) => (i * 7919) % 60_000);
  const child = { type: INTEGER, layout: 'i32', length: values.length, values };
  const { read, size } = await stored(type, {
    type,
    layout: 'struct',
    length: values.length,
    children: range(100, () => child),
  });
  const { records, bytesRead } = await read(struct({ f42: INTEGER }));
  expect(records[1]).toEqual([7919]);
  expect(bytesRead / size).toBeLessThan(0.03);
});

test('damaged levels are noticed', async () => {
  const { read, chunks } = await stored(DOCUMENT, vectorOf(DOCUMENT, DOCUMENTS));
  const bytes = new Uint8Array(chunks[0]);
  bytes[16 + new Uint32Array(chunks[0])[2] + 36] ^= 1;
  await expect(read()).rejects.toThrow(/damaged/);
});

test('the limits of depth and fields hold exactly', () => {
  const deep = (depth, wrap, leaf) => (depth ? wrap(deep(depth - 1, wrap, leaf)) : leaf);
  const [type, records] = [deep(MAX_DEPTH, listType, INTEGER), [deep(MAX_DEPTH, (item) => [item, null], 7)]];
  expect(recordsOf(encodeStripe(type, [vectorOf(type, records)]).stripe)).toEqual(records);
  expect(() => checkNesting(listType(type), 'It')).toThrow('It is nested more than 64 levels deep');
  const wide = (count) => struct(Object.fromEntries(range(count, (i) => [`f${i}`, INTEGER])));
  checkNesting(wide(MAX_LEAVES), 'It');
  expect(() => checkNesting(wide(MAX_LEAVES + 1), 'It')).toThrow('It has more than 10,000 fields');
});
