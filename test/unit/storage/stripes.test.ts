import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rangeOfType } from '../../../src/core/facts';
import * as types from '../../../src/core/types';
import { compareValues, fromInteger, layoutOf, toInteger } from '../../../src/core/values';
import { vectorOf } from '../../../src/core/vector';
import { checksum } from '../../../src/segments/checksum';
import { encodeStripe, nullStripe } from '../../../src/segments/encode';
import { summarize } from '../../../src/segments/statistics';
import { ZONE_ROWS } from '../../../src/segments/stripe';
import { memoryStore } from '../../../src/store/memory';
import { buildSegment, storeSegment, stripeReader } from '../../../src/store/segments';
import { codesOf, decode } from './decode';

const { BIGINT, BLOB, BOOLEAN, DATE, DOUBLE, HUGEINT, INTEGER, INTERVAL, TIMESTAMP, UBIGINT, UUID, VARCHAR } = types;
const signal = new AbortController().signal;
const range = (length, value) => Array.from({ length }, (_, i) => value(i));
const encode = (type, values) => encodeStripe(type, [vectorOf(type, values)]);

function expectSound(values, { stripe, statistics }) {
  const { encoding, type } = stripe;
  expect(decode(stripe)).toEqual(values);
  const known = values.filter((value) => value !== null);
  expect([stripe.nullCount, statistics.nullCount]).toEqual(range(2, () => values.length - known.length));
  expect(known.filter((value) => statistics.min !== undefined && compareValues(value, statistics.min) < 0)).toEqual([]);
  expect(known.filter((value) => statistics.max !== undefined && compareValues(value, statistics.max) > 0)).toEqual([]);
  for (const at of [stripe.bytes.length, encoding.offsetsAt, encoding.bytesAt, encoding.nullsAt])
    expect((at ?? 0) % 16).toBe(0);

  const coded = 'codeCount' in encoding;
  const keys = coded
    ? codesOf(stripe)
    : values.map((v) => (v === null || layoutOf(type) === 'f64' || !encoding.zones ? v : toInteger(v)));
  for (let zone = 0; encoding.zones && zone * ZONE_ROWS < keys.length; zone++) {
    const sorted = keys
      .slice(zone * ZONE_ROWS, (zone + 1) * ZONE_ROWS)
      .filter((key) => key !== null)
      .sort(compareValues);
    if (!sorted.length) continue;
    if (!Number.isNaN(sorted[0])) expect(compareValues(encoding.zones[2 * zone], sorted[0])).toBe(0);
    expect(compareValues(encoding.zones[2 * zone + 1], sorted.at(-1))).toBe(0);
  }
  if (encoding.kind === 'dictionary') {
    const entries = [...new Map(keys.map((code, row) => [code, values[row]]))].sort(([a], [b]) => a - b);
    expect(entries.map(([code]) => code)).toEqual(range(encoding.codeCount + Math.min(1, stripe.nullCount), (i) => i));
    expect(entries.filter(([, value], i) => i > 0 && compareValues(entries[i - 1][1], value) >= 0)).toEqual([]);
  }
}

function integersOf(type) {
  const [min, max] = rangeOfType(type);
  const spread = fc.constantFrom(
    1n,
    254n,
    255n,
    256n,
    65535n,
    65536n,
    2n ** 31n - 2n,
    2n ** 31n,
    2n ** 53n,
    2n ** 127n,
  );
  const base = fc.oneof(fc.bigInt({ min, max }), fc.constantFrom(min, 0n, -5n, 2n ** 32n - 3n, 2n ** 63n - 3n));
  return fc.tuple(base, fc.constantFrom(1n, 1n, 7n, 100n, 86_400_000_000n), spread).map(([base, step, spread]) =>
    fc
      .oneof(fc.bigInt({ min: 0n, max: spread }), fc.constantFrom(0n, spread))
      .map((n) => base + n * step)
      .map((n) => fromInteger(n < min ? min : n > max ? max : n, type)),
  );
}

const longText = fc.tuple(
  fc.constantFrom('', 'x'.repeat(61), '\u{10ffff}'.repeat(16), 'é'.repeat(30) + 'a\ud7ff'),
  fc.string({ unit: 'binary' }),
);
const longBlob = fc
  .tuple(fc.constantFrom(0, 62, 70), fc.uint8Array())
  .map(([n, tail]) => Uint8Array.from([...range(n, () => 255), ...tail]));
const kinds = [
  ...[BOOLEAN, INTEGER, DATE, BIGINT, TIMESTAMP, UBIGINT, HUGEINT, UUID, INTERVAL, types.decimalType(30, 2)].map(
    (type) => [type, integersOf(type)],
  ),
  [DOUBLE, fc.constant(fc.oneof(fc.double(), fc.constantFrom(NaN, -0, Infinity, -Infinity)))],
  [VARCHAR, fc.constant(longText.map((parts) => parts.join('')))],
  [BLOB, fc.constant(longBlob)],
];

/** A vector with codes into entries that are out of order, repeated and partly unused. */
function withCodes(type, values) {
  const { offsets, bytes } = vectorOf(type, [type === BLOB ? Uint8Array.of(9) : 'unused', ...values.toReversed()]);
  return { ...vectorOf(type, values), offsets, bytes, codes: Int32Array.from(values, (_, row) => values.length - row) };
}

describe.each(kinds.map(([type, values]) => [types.typeName(type), type, values]))('%s', (_, type, arbitraries) => {
  const columns = arbitraries.chain((value) => fc.array(fc.option(value), { maxLength: 40 }));

  test('a stripe has its values, from vectors cut anywhere, also after it is stored', async () => {
    const property = fc.asyncProperty(columns, fc.nat(40), fc.boolean(), async (values, cut, coded) => {
      const make = coded && layoutOf(type) === 'bytes' ? withCodes : vectorOf;
      const vectors = [make(type, values.slice(0, cut)), make(type, values.slice(cut))];
      expectSound(values, encodeStripe(type, vectors));
      const { chunks } = memoryStore();
      const batches = vectors.map((vector) => ({ rowCount: vector.length, vectors: [vector] }));
      const segment = await storeSegment(chunks, [{ field: 3, type }], batches);
      const { stripes } = await stripeReader(chunks)(segment, [{ field: 3, type }], signal);
      expectSound(values, { stripe: stripes[0], statistics: segment.statistics[3] });
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test('a stripe of several zones has its values', () => {
    for (const [seed, arbitrary] of fc.sample(arbitraries, { seed: 2, numRuns: 2 }).entries()) {
      const pool = fc.sample(fc.option(arbitrary), { seed, numRuns: seed ? 20 : 5000 });
      const values = range(ZONE_ROWS + 300, (row) => pool[row % pool.length]);
      expectSound(
        values,
        encodeStripe(type, [(layoutOf(type) === 'bytes' && seed ? withCodes : vectorOf)(type, values)]),
      );
    }
  });

  test('an absent field is all NULL', () => {
    expect(decode(nullStripe(type, 9))).toEqual(range(9, () => null));
  });
});

test.each([
  ['256 codes', INTEGER, [1000, 1255, 1001], { kind: 'packed', width: 1, base: 1000n, step: 1n }],
  ['256 codes and NULL', INTEGER, [1000, 1255, 1001, null], { kind: 'packed', width: 2 }],
  ['a step that narrows', BIGINT, [100n, 5000n, 300n], { width: 1, step: 100n, codeCount: 50 }],
  ['a step that does not', BIGINT, [0n, 2n, 4000n], { width: 2, step: 1n }],
  ['whole days', TIMESTAMP, [0n, 86_400_000_000n, -86_400_000_000n * 9000n], { width: 2, step: 86_400_000_000n }],
  ['small wide decimals', types.decimalType(38, 2), [-1n, 5n], { kind: 'packed', width: 1 }],
  ['the whole of 32 bits', INTEGER, [-(2 ** 31), 0, 2 ** 31 - 1], { kind: 'plain', width: 8 }],
  ['more than 64 bits', UBIGINT, [2n ** 63n], { kind: 'plain', width: 16 }],
  ['a little distinct text', VARCHAR, range(100, String), { kind: 'dictionary', width: 1 }],
  ['much distinct text', VARCHAR, range(10_000, (i) => String(i % 2501)), { kind: 'text' }],
  ['much repeated text', VARCHAR, range(10_000, (i) => String(i % 2500)), { kind: 'dictionary', width: 2 }],
])('the encoding of %s', (_, type, values, encoding) => {
  const encoded = encode(type, values);
  expect(encoded.stripe.encoding).toMatchObject(encoding);
  expectSound(values, encoded);
});

test('bounds of long text are short', () => {
  const { min, max } = encode(VARCHAR, ['a'.repeat(1000), 'b'.repeat(1000)]).statistics;
  expect([min, max]).toEqual(['a'.repeat(64), 'b'.repeat(63) + 'c']);
});

test('the checksum is XXH32', () => {
  expect(checksum(Uint8Array.from(range(32, (i) => i)))).toBe(0x830741c1);
});

describe('summarize', () => {
  const segmentOf = (type, values) =>
    buildSegment([{ field: 0, type }], [{ rowCount: values.length, vectors: [vectorOf(type, values)] }]).segment;
  const rowGroup = (statistics) => ({ id: '', rowCount: 1000, statistics: { 0: { byteCount: 1, ...statistics } } });

  test.each([
    [BIGINT, (n) => BigInt(n) * 1_000_003n],
    [DOUBLE, (n) => n / 100],
    [VARCHAR, (n) => `Customer#${n}`],
  ])('estimates the distinct values of overlapping segments', (type, value) => {
    const segments = range(4, (s) =>
      segmentOf(
        type,
        range(10_000, (i) => value(i ? 5000 * s + i : 0)),
      ),
    );
    expect(Math.abs(summarize(segments, 0).distinctCount / 25_000 - 1)).toBeLessThan(0.2);
  });

  test('counts a clustered key exactly, and a missing field as NULLs', () => {
    const segments = [
      segmentOf(
        INTEGER,
        range(900, (i) => i),
      ),
      segmentOf(
        INTEGER,
        range(900, (i) => 1000 + i),
      ),
      { id: '', rowCount: 7, statistics: {} },
    ];
    expect(summarize(segments, 0)).toMatchObject({ min: 0, max: 1899, nullCount: 7, distinctCount: 1800 });
  });

  test('leaves unknown what one row group does not say', () => {
    const known = rowGroup({ min: 1, max: 12, nullCount: 0 });
    expect(summarize([known, known], 0)).toMatchObject({ min: 1, max: 12, nullCount: 0, distinctCount: 12 });
    expect(summarize([known, rowGroup({})], 0)).toEqual({ byteCount: 2, unique: false });
  });
});

test('a dictionary sorts entries that are prefixes of others, end in zeros or share a long start', () => {
  const tails = fc.sample(fc.uint8Array({ max: 1, maxLength: 9 }), { seed: 3, numRuns: 300 });
  const values = [0, 300].flatMap((length) =>
    tails.map((tail) => Uint8Array.from([...range(length, () => 0), ...tail])),
  );
  expectSound(values, encode(BLOB, values));
});
