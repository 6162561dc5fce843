import { describe, expect, test } from 'vitest';
import { chartsOf } from '../../../src/ui/explore/views/charts';
import { explore, linesOf } from './workspace';

const workspace = explore();
const { show, plain } = workspace;

const at = (text) => Date.parse(text);
const fixed = (from, to, dimension = 'happened') => ({ kind: 'fixed', dimension, from: at(from), to: at(to) });
const countIn = async ([from, to]) =>
  (await plain(`SELECT count(*) FROM events WHERE epoch_ms(happened) >= ${from} AND epoch_ms(happened) < ${to}`))[0][0];

describe('buckets', () => {
  test.each([
    ['UTC', 'week'],
    ['UTC', 'quarter'],
    ['America/New_York', 'day'],
    ['America/New_York', 'month'],
    ['America/Santiago', 'day'],
    ['Asia/Kolkata', 'week'],
    ['Asia/Kathmandu', 'hour'],
    ['Australia/Lord_Howe', 'day'],
  ])("are those of the clocks in %s, by %s, whatever the session's zone", async (zone, grain) => {
    const end = grain === 'hour' ? '2024-01-09' : '2024-12-01';
    await workspace.db.sql(`SET TimeZone = '${zone}'`);
    const expected = await plain(
      `SELECT date_trunc('${grain}', instant), count(*) FROM events WHERE happened < '${end}' GROUP BY 1 ORDER BY 1`,
    );
    await workspace.db.sql(`SET TimeZone = 'Pacific/Chatham'`);
    for (const dimension of ['happened', 'instant']) {
      const filters = [fixed('2024-01-01', end, dimension)];
      expect(linesOf(await show({ zone, filters, splits: [{ dimension, grain }] }))).toEqual(expected);
    }
    await workspace.db.sql('RESET TimeZone');
  });

  test.each([
    ['America/New_York', '2024-03-10T05:00Z', 23],
    ['America/New_York', '2024-11-03T04:00Z', 25],
    ['America/Havana', '2024-11-03T04:00Z', 25],
    ['America/Havana', '2024-03-10T05:00Z', 23],
  ])('in %s, the day from %s has %i hours', async (zone, start, hours) => {
    const [from, now] = [at(start), at(start) + 9e6];
    const filters = [{ kind: 'relative', dimension: 'happened', count: 1, unit: 'day', anchor: 'now' }];
    const byHour = await show({ zone, now, filters, splits: [{ dimension: 'happened', grain: 'hour' }] });
    expect(linesOf(byHour).map(([key]) => key)).toEqual(Array.from({ length: hours }, (_, hour) => from + hour * 36e5));
    const byDay = await show({ zone, now, filters, splits: [{ dimension: 'happened', grain: 'day' }] });
    expect(linesOf(byDay)).toEqual([[from, await countIn([from, from + hours * 36e5])]]);
  });

  test('many years of changing clocks give the same buckets', async () => {
    const inParis = async (from) =>
      linesOf(
        await show({
          zone: 'Europe/Paris',
          filters: [fixed(from, '2025-01-01')],
          splits: [{ dimension: 'happened', grain: 'month' }],
        }),
      );
    expect(await inParis('2000-01-01')).toEqual(await inParis('2024-01-01'));
  });

  test('a date is the same day in every zone', async () => {
    const sheet = await show({ zone: 'America/Los_Angeles', splits: [{ dimension: 'day', grain: 'month' }] });
    expect(linesOf(sheet)).toEqual(
      await plain(`SELECT date_trunc('month', day), count(*) FROM events GROUP BY 1 ORDER BY 1`),
    );
  });

  test('the grain follows the range', async () => {
    const grainTo = async (end) =>
      (await show({ filters: [fixed('2024-01-01', end)], splits: ['happened'] })).answer.rows.levels[0].grouping.bins
        .size;
    expect(await Promise.all(['2024-01-01T02:00Z', '2024-01-08', '2024-06-01', '2028-01-01'].map(grainTo))).toEqual([
      'minute',
      'hour',
      'day',
      'week',
    ]);
  });

  test('times that are NULL, infinite or finer than a millisecond have their places', async () => {
    await workspace.db.sql(
      `CREATE TABLE odd AS SELECT unnest(['2024-05-05 10:00:00.000001', '2024-05-07 23:59:59.999999', 'infinity', NULL])::TIMESTAMP AS t`,
    );
    const sheet = await show({ dataset: 'odd', splits: [{ dimension: 't', grain: 'day' }] });
    expect(linesOf(sheet)).toEqual([
      [at('2024-05-05'), 1],
      [at('2024-05-07'), 1],
      ['infinity', 1],
      [null, 1],
    ]);
    expect(chartsOf(sheet, 'line')[0].rows.map(({ y }) => y)).toEqual([1, 0, 1]);
    expect(chartsOf(sheet, 'line')[0].source).toBe('Not drawn: count 1 where t is infinity, count 1 where t is NULL');
  });
});

test.each([
  [{ count: 7, unit: 'day', anchor: 'now' }, 'Europe/Berlin', '2024-03-26T23:00Z', '2024-04-02T22:00Z'],
  [
    { count: 1, unit: 'month', anchor: 'now', complete: true },
    'Europe/Berlin',
    '2024-02-29T23:00Z',
    '2024-03-31T22:00Z',
  ],
  [{ count: 1, unit: 'week', anchor: 'now' }, 'UTC', '2024-04-01', '2024-04-08'],
  [{ count: 24, unit: 'hour', anchor: 'newest' }, 'UTC', '2024-12-30T18:00Z', '2024-12-31T18:00Z'],
  [{ count: 1, unit: 'day', anchor: 'newest' }, 'Asia/Tokyo', '2024-12-31T15:00Z', '2025-01-01T15:00Z'],
])('%j in %s is from %s to %s', async (filter, zone, from, to) => {
  const filters = [{ kind: 'relative', dimension: 'instant', ...filter }];
  const { answer } = await show({ zone, filters, now: at('2024-04-02T10:30Z') });
  expect(answer.inquiry.scope.ranges.get('instant')).toEqual([at(from), at(to)]);
  expect(answer.rowCount).toBe(await countIn([at(from), at(to)]));
});

describe('comparing', () => {
  test.each([
    ['period', 'UTC', ['2024-03-01', '2024-04-01'], ['2024-02-01', '2024-03-01']],
    [
      'period',
      'America/New_York',
      ['2024-03-11T04:00Z', '2024-03-13T04:00Z'],
      ['2024-03-09T05:00Z', '2024-03-11T04:00Z'],
    ],
    ['period', 'UTC', ['2024-03-01T03:00Z', '2024-03-01T08:00Z'], ['2024-02-29T22:00Z', '2024-03-01T03:00Z']],
    ['month', 'UTC', ['2024-03-20', '2024-03-31'], ['2024-02-20', '2024-03-01']],
  ])('a %s before, in %s, %j has %j', async (compare, zone, now, before) => {
    const sheet = await show({ compare, zone, filters: [fixed(...now)] });
    const [count, earlier] = [await countIn(now.map(at)), await countIn(before.map(at))];
    expect(sheet.answer.inquiry.scope.comparison.period).toEqual(before.map(at));
    expect([linesOf(sheet, 0, 'earlier'), linesOf(sheet, 0, 'change')]).toEqual([
      [[earlier]],
      [[(count - earlier) / earlier]],
    ]);
  });

  test("this period's top groups are compared, whatever their rank was", async () => {
    const filters = [fixed('2024-05-06', '2024-05-13')];
    const sheet = await show({
      compare: 'period',
      filters,
      splits: ['country', { dimension: 'user', limit: 3 }],
      measures: ['count', 'distinct(page)'],
    });
    const before = await plain(
      `SELECT country, "user", count(*), count(DISTINCT page) FROM events WHERE day BETWEEN '2024-04-29' AND '2024-05-05' GROUP BY ALL`,
    );
    expect(linesOf(sheet, 2, 'earlier')).toEqual(
      linesOf(sheet).map(
        ([country, user]) => before.find((row) => row[0] === country && row[1] === user) ?? [country, user, 0, 0],
      ),
    );
  });

  test('days are matched with days, and one that the earlier month lacks with none', async () => {
    const sheet = await show({
      compare: 'period',
      filters: [fixed('2024-03-01', '2024-04-01')],
      splits: [{ dimension: 'happened', grain: 'day' }],
      measures: ['sum(added)'],
    });
    const february = await plain(`SELECT sum(added) FROM events WHERE month(day) = 2 GROUP BY day ORDER BY day`);
    expect(linesOf(sheet, 1, 'earlier').map(([, sum]) => sum)).toEqual([...february.flat(), null, null]);
  });

  test('weeks are matched with the same days of the earlier period, though those start on another weekday', async () => {
    const sheet = await show({
      compare: 'period',
      filters: [fixed('2024-06-05', '2024-06-22')],
      splits: [{ dimension: 'happened', grain: 'week' }],
      measures: ['sum(added)'],
    });
    expect(linesOf(sheet, 1, 'earlier')).toEqual(
      await plain(
        `SELECT date_trunc('week', day + 17), sum(added) FROM events WHERE day + 17 BETWEEN '2024-06-05' AND '2024-06-21' GROUP BY 1 ORDER BY 1`,
      ),
    );
  });

  test('the earlier line goes on where this one has no rows yet', async () => {
    const sheet = await show({
      compare: 'week',
      filters: [fixed('2024-12-30', '2025-01-03')],
      splits: [{ dimension: 'happened', grain: 'day' }],
    });
    const before = await plain(
      `SELECT count(*) FROM events WHERE day BETWEEN '2024-12-23' AND '2024-12-26' GROUP BY day ORDER BY day`,
    );
    expect(chartsOf(sheet, 'line')[0].rows.map(({ earlier }) => earlier)).toEqual(before.flat());
    expect(chartsOf(sheet, 'line')[0].rows.map(({ y }) => y !== null)).toEqual([true, true, false, false]);
  });
});
