import { afterAll, expect, test } from 'vitest';
import { toScene } from '../../../src/ui/charts/scene';
import { timeTicks, zoneOf } from '../../../src/ui/charts/time';
import { valuesCondition } from '../../../src/ui/curation/expressions';
import { Pages } from '../../../src/ui/grid/pages.svelte';
import { chartOf, chartOfColumn } from '../../../src/ui/results/charting';
import { commonest } from '../../../src/ui/results/distribution';
import { summarize } from '../../../src/ui/results/summary';
import { Whole } from '../../../src/ui/results/whole';
import { openEngine } from '../../harness/engine';

const db = await openEngine();
afterAll(() => db.close());

const { signal } = new AbortController();
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

async function wholeOf(sql) {
  const job = db.submit(sql);
  return new Whole(Promise.resolve(db), await Pages.open(job, await job.profile()), sql);
}

test.each([
  ['i::TINYINT', 20, 20],
  ['(i / 10)::FLOAT', 20, 20],
  ['(i / 10)::DECIMAL(4,1)', 20, 20],
  ['i::HUGEINT * 10000000000000000000000', 20, 20],
  ["CASE i WHEN 0 THEN 'nan' WHEN 1 THEN '-inf' ELSE i * 1e300 END", 20, 18],
  ["CASE WHEN i = 0 THEN 'infinity' ELSE DATE '1900-01-01' + (i * 3000)::INTEGER END", 20, 19],
  ["TIMESTAMP '2020-01-01 00:00:00.000001' + to_microseconds(i)", 20, 20],
  ["TIMESTAMPTZ '2020-01-01 00:00:00+00' + to_hours(i)", 20, 20],
  ["TIME '01:00:00' + to_minutes(i)", 20],
  ['to_days(i::INTEGER)', 20],
  ['i % 2 = 0', 2],
  ["'it''s ' || i % 3", 3],
  ["encode('é' || i % 3)", 3],
  ['[i % 2, NULL]', 2],
  ["{'a b': 'x,' || i % 2}", 2],
  ["MAP {'k': i % 2}", 2],
  ['NULL', 0],
])('a column of %s is summarized, charted and filtered', async (expression, distinct, binned = 0) => {
  const whole = await wholeOf(`SELECT CASE WHEN i < 20 THEN ${expression} END AS "the value" FROM range(25) t(i)`);
  const { row_count, value_count, distinct_count, bins } = await summarize(whole, 0, signal);
  expect([row_count, value_count, distinct_count]).toEqual([25, distinct && 20, distinct]);
  expect(sum(bins.map(({ count }) => count))).toBe(binned);
  for (const { from, to } of bins) expect(from >= 0 && from < to && to <= 1).toBe(true);

  const spec = await chartOf(whole, chartOfColumn(whole.fields, 0), signal);
  expect(sum(toScene(spec, 600).points.map(({ y2 }) => y2))).toBe(spec.kind === 'histogram' ? binned : 25);

  const [{ text, count }] = (await commonest(whole, 0, 30, signal)).slice(-1);
  for (const keep of [true, false]) {
    const condition = valuesCondition('#1', whole.fields[0].type, [text], keep);
    expect(await whole.rows(`SELECT count(*) AS n FROM sys.result WHERE ${condition}`, signal)).toEqual([
      { n: keep ? count : 25 - count },
    ]);
  }
});

test('the summary of a truncated result covers all rows, and is no job to list or to learn from', async () => {
  await db.sql('CREATE TABLE many AS SELECT i % 3 AS k FROM range(150000) t(i)');
  const job = db.submit('FROM many', { rowLimit: 10 });
  const whole = new Whole(Promise.resolve(db), await Pages.open(job, await job.profile()), 'FROM many', 'truncated');
  for (let i = 0; i < 2; i++) expect((await summarize(whole, 0, signal)).row_count).toBe(150_000);
  expect(await db.rows("SELECT query FROM sys.jobs WHERE contains(query, 'FROM many')")).toEqual([
    { query: 'FROM many' },
  ]);
  expect(await db.rows('OPTIMIZE REFLECTIONS')).toEqual([]);
});

test('a value on the edge of a bin is in the bin that it starts', async () => {
  const { bins } = await summarize(await wholeOf('SELECT i / 10 FROM range(30) t(i)'), 0, signal);
  expect(bins.map(({ count }) => count)).toEqual(Array(30).fill(1));
  expect(bins[3].label).toBe('0.3 to 0.4');
});

test('bars keep the order of a short result, and of many the greatest are drawn', async () => {
  const bars = async (sql) => chartOf(await wholeOf(sql), { kind: 'bar', x: 0, y: 1, aggregate: 'sum' }, signal);
  const short = await bars("VALUES ('Mon', 1), ('Tue', 3), (NULL, 2), ('Mon', 1)");
  expect(short.rows.map(({ x, y }) => [x, y])).toEqual([
    ['Mon', 2],
    ['Tue', 3],
    [null, 2],
  ]);
  const long = await bars("SELECT 'k' || i AS k, i FROM range(100) t(i)");
  expect([long.rows.length, long.rows[0].x, long.source]).toEqual([30, 'k99', 'The top 30 of k']);
});

test('series stack up from zero for gains and down for losses', () => {
  const rows = [2, -1, 3, null, -4].map((n, s) => ({ k: 'a', n, s }));
  const { points } = toScene({ kind: 'bar', rows, x: { field: 'k' }, y: { field: 'n' }, series: { field: 's' } }, 600);
  expect(points.map(({ y1, y2 }) => [y1, y2])).toEqual([
    [0, 2],
    [0, -1],
    [2, 5],
    [0, NaN],
    [-1, -5],
  ]);
});

test("a time axis has its ticks at the zone's midnights, across a change of its clocks", () => {
  const ticks = timeTicks(Date.UTC(2024, 2, 9), Date.UTC(2024, 2, 12), 4, zoneOf('America/New_York'));
  expect([...ticks].map(([at, text]) => [new Date(at).toISOString().slice(5, 13), text])).toEqual([
    ['03-09T05', 'Mar 9\n2024'],
    ['03-10T05', 'Mar 10'],
    ['03-11T04', 'Mar 11'],
  ]);
});

test('rows that are in the page can be paged too', async () => {
  const pages = await Pages.of(await db.sql('SELECT i % 2 = 1, [i::HUGEINT], nullif(i, 200) FROM range(300) t(i)'));
  await pages.request(200, 202, [0]);
  expect([200, 201].map((row) => [0, 1, 2].map((column) => pages.text(row, column)))).toEqual([
    ['false', '[200]', null],
    ['true', '[201]', '201'],
  ]);
});
