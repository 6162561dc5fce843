import { describe, expect, test } from 'vitest';
import { formatAmount } from '../../../src/ui/explore/model/formats';
import { readFormula } from '../../../src/ui/explore/model/formula';
import { withSplit, withValueToggled } from '../../../src/ui/explore/state/edits';
import { fitView, selfContained } from '../../../src/ui/explore/state/fit';
import { fromParams, toParams } from '../../../src/ui/explore/state/link';
import { lookOf } from '../../../src/ui/explore/state/looks';
import { blankView } from '../../../src/ui/explore/state/view';
import { explore, linesOf } from './workspace';

const workspace = explore(`
  CREATE TABLE events AS SELECT i AS order_id, DATE '2024-01-01' + i::INTEGER AS soldOn, 'shop ' || i % 3 AS shop, i % 5 AS stars,
    i * 1.5 AS price, i * 2 AS units, {city: 'Oban', at: {lat: 56.4}} AS place, [{sku: 'a'}, {sku: 'b' || i % 2}] AS items,
    'x'::BLOB AS photo, i % 2 AS "__proto__", i % 2 AS "a""b; --"
  FROM range(100) t(i)`);

const measure = (formula, name = 'mine') => ({ role: 'measure', name, label: 'Mine', formula });

describe('the model', () => {
  test('is inferred from names and types', async () => {
    const { dimensions, measures } = await workspace.model();
    expect(
      dimensions.slice(0, 9).map(({ label, kind, isContinuous, isList }) => [label, kind, isContinuous, isList]),
    ).toEqual([
      ['Sold on', 'time', true, false],
      ['Order id', 'number', false, false],
      ['Shop', 'text', false, false],
      ['Stars', 'number', false, false],
      ['Price', 'number', true, false],
      ['Units', 'number', true, false],
      ['Place city', 'text', false, false],
      ['Place at lat', 'number', true, false],
      ['Items sku', 'text', false, true],
    ]);
    expect(
      measures
        .filter(({ hidden }) => !hidden)
        .slice(0, 5)
        .map(({ label }) => label),
    ).toEqual(['Count', 'Distinct order id', 'Total stars', 'Average price', 'Total units']);
  });

  test('every inferred dimension can be split by', async () => {
    for (const { name } of (await workspace.model()).dimensions) {
      const total = linesOf(await workspace.show({ splits: [{ dimension: name, limit: 200 }] })).reduce(
        (sum, [, count]) => sum + count,
        0,
      );
      expect([name, total]).toEqual([name, name === 'items.sku' ? 200 : 100]);
    }
  });

  test("a definition that does not work is set aside with the engine's reason", async () => {
    const dimension = { role: 'dimension', name: 'sum', label: 'Sum', formula: 'sum(units)' };
    const { faults } = await workspace.model('events', [
      dimension,
      measure('sum(gone)', 'a'),
      measure('units', 'b'),
      measure('max(shop)', 'c'),
    ]);
    expect(faults.map(({ message }) => message)).toEqual(
      [/aggregate/i, /gone/, /units/, /must be a number/].map((words) => expect.stringMatching(words)),
    );
  });
});

describe('a formula', () => {
  test.each([
    '1; DROP TABLE events',
    'count(*);',
    'count(*) FROM events --',
    '1) FROM events WHERE (true',
    '(SELECT count(*) FROM other)',
    "(FROM 'other.parquet')",
    'count(*) FILTER (WHERE shop IN (SELECT 1))',
    'sum(CASE WHEN EXISTS (VALUES (1)) THEN 1 END)',
    'len(ARRAY(SELECT 1))',
    'list_transform([1], lambda x: (SELECT x))[1]',
    'sum($1)',
    'max(COLUMNS(*))',
    'sum(count(*)) OVER ()',
    'count(*) /* open',
    '',
  ])('cannot be %j', (text) =>
    expect(() => readFormula(text)).toThrow(expect.objectContaining({ name: 'LochanError' })),
  );

  test.each(['sum(units) -- all of them', 'sum(units) /* all */', "sum(units) + len('--') - 2", ' (sum(units)) '])(
    '%j keeps to itself',
    async (formula) =>
      expect(linesOf(await workspace.show({ measures: ['mine', 'count'], definitions: [measure(formula)] }))).toEqual([
        [9900, 100],
      ]),
  );
});

describe('a link', () => {
  const view = {
    dataset: 'events',
    filters: [
      { kind: 'values', dimension: 'shop', values: ['a&b=c#%', '', null], exclude: true },
      { kind: 'relative', dimension: 'soldOn', count: 7, unit: 'day', anchor: 'newest' },
      { kind: 'measure', dimension: 'shop', measure: 'mine', op: '>', value: 1.5 },
    ],
    splits: [
      { dimension: 'price', bin: 0.5, label: 'Prix €' },
      { dimension: 'shop', sort: { measure: 'count', descending: false } },
    ],
    measures: [{ name: 'mine', format: 'percent' }],
    pins: ['stars'],
    look: 'heatmap',
    zone: 'Asia/Tokyo',
    compare: 'year',
    percent: 'parent',
    title: '["not a list"]',
    source: 'Ours',
    definitions: [measure('sum(units) / 2')],
  };

  test('carries the whole view', () => {
    const params = Object.fromEntries(new URLSearchParams(String(new URLSearchParams(toParams(view)))));
    expect(fromParams('events', params)).toEqual({ value: view, notices: [] });
    expect(toParams(blankView('events'))).toEqual({});
  });

  test('carries only the definitions that it uses', async () => {
    const model = await workspace.model('events', [measure('max(units)', 'unused'), ...view.definitions]);
    expect(selfContained({ ...view, definitions: undefined }, model)).toEqual(view);
  });

  test('loses only what is damaged', () => {
    const filters = JSON.stringify([
      ...view.filters,
      { kind: 'measure', dimension: 'shop', measure: 'count', op: '> 0 OR 1 >', value: 1 },
    ]);
    const { value, notices } = fromParams('events', {
      ...toParams(view),
      filters,
      pins: '["sta',
      zone: 'Mars/Olympus',
    });
    expect(value).toEqual({ ...view, pins: [], zone: undefined });
    expect(notices).toEqual(['Left out because it could not be read: a filter, a leaderboard, and the time zone.']);
  });

  test('loses only the fields that the dataset lacks, and the filters that do not suit theirs', async () => {
    const given = {
      ...blankView('events'),
      filters: [{ kind: 'range', dimension: 'shop', from: 1 }, view.filters[0]],
      splits: [{ dimension: 'gone' }, { dimension: 'shop' }, { dimension: 'shop' }],
      measures: [{ name: 'sum(gone)' }],
      pins: ['gone', 'stars'],
    };
    const { value, notices } = fitView(given, await workspace.model());
    expect(value).toEqual({
      ...given,
      filters: [view.filters[0]],
      splits: [{ dimension: 'shop' }],
      measures: [{ name: 'count' }],
      pins: ['stars'],
    });
    expect(notices).toEqual(
      [/no measure “sum\(gone\)”/, /“Shop” does not suit/, /no dimension “gone”/].map((words) =>
        expect.stringMatching(words),
      ),
    );
  });
});

test('the look suits the splits', async () => {
  const model = await workspace.model();
  const lookFor = (names, look) =>
    lookOf({ ...blankView('events'), look, splits: names.map((dimension) => ({ dimension })) }, model);
  expect(
    [[], ['shop'], ['soldOn'], ['price'], ['shop', 'soldOn'], ['shop', 'stars', 'soldOn']].map((names) =>
      lookFor(names),
    ),
  ).toEqual(['totals', 'table', 'line', 'bar', 'line', 'table']);
  expect([lookFor(['shop'], 'pivot'), lookFor(['shop', 'stars'], 'pivot')]).toEqual(['table', 'pivot']);
});

test('splits move with their settings, and a value toggles', () => {
  const view = { ...blankView('events'), splits: [{ dimension: 'a', limit: 3 }, { dimension: 'b' }] };
  expect(withSplit(view, 'a', 2).splits).toEqual(view.splits.toReversed());
  const chosen = withValueToggled(view, 'a', null);
  expect(chosen.filters).toEqual([{ kind: 'values', dimension: 'a', values: [null] }]);
  expect(withValueToggled(chosen, 'a', null)).toEqual(view);
});

test('numbers keep their digits', () => {
  expect([
    formatAmount('9007199254740993'),
    formatAmount(0.000123456),
    formatAmount(-0.0001, 'decimals'),
    formatAmount(null),
  ]).toEqual(['9,007,199,254,740,993', '0.000123', '0.00', '–']);
});
