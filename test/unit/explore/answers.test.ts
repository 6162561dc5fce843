import { describe, expect, test } from 'vitest';
import { formatAmount } from '../../../src/ui/explore/model/formats';
import { filtersFor, rowsBehind } from '../../../src/ui/explore/queries/cells';
import { parameterized } from '../../../src/ui/explore/queries/statement';
import { commonValues } from '../../../src/ui/explore/queries/values';
import { zoomed } from '../../../src/ui/explore/state/edits';
import { lookOf, withLook } from '../../../src/ui/explore/state/looks';
import { keyText } from '../../../src/ui/explore/state/wording';
import { scopeText } from '../../../src/ui/explore/views/captions';
import { chartsOf } from '../../../src/ui/explore/views/charts';
import { toCsv } from '../../../src/ui/explore/views/csv';
import { explore, linesOf } from './workspace';

const workspace = explore();
const { show, plain } = workspace;

const PER_USER = { role: 'measure', name: 'per user', label: 'Per user', formula: 'count(*) / count(DISTINCT "user")' };

describe('splits', () => {
  test('the top users of each of the top pages', async () => {
    const sheet = await show({
      splits: [
        { dimension: 'page', limit: 3 },
        { dimension: 'user', limit: 2 },
        { dimension: 'country', limit: 2 },
      ],
    });
    const top = (column, where, limit) =>
      plain(`SELECT ${column}, count(*) FROM events WHERE ${where} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${limit}`);
    const [pages, users, countries] = [await top('page', 'true', 3), [], []];
    for (const [page] of pages)
      users.push(...(await top('"user"', `page = '${page}'`, 2)).map((row) => [page, ...row]));
    for (const [page, user] of users)
      countries.push(
        ...(await top('country', `page = '${page}' AND "user" = '${user}'`, 2)).map((row) => [page, user, ...row]),
      );
    expect([0, 1, 2, 3].map((depth) => linesOf(sheet, depth))).toEqual([[[22900]], pages, users, countries]);
    expect(sheet.answer.rows.root.isCut).toBe(true);
  });

  test('many parents keep each their own children', async () => {
    const sheet = await show({
      splits: [
        { dimension: 'day', grain: 'day', limit: 60 },
        { dimension: 'page', limit: 1 },
        { dimension: 'user', limit: 1 },
      ],
    });
    expect(linesOf(sheet)).toEqual(
      await plain(`
        WITH best AS (SELECT day, page FROM events WHERE day < '2024-03-01' GROUP BY ALL
          QUALIFY row_number() OVER (PARTITION BY day ORDER BY count(*) DESC, page) = 1)
        SELECT day, page, "user", count(*) FROM events JOIN best USING (day, page) GROUP BY ALL
        QUALIFY row_number() OVER (PARTITION BY day ORDER BY count(*) DESC, "user") = 1 ORDER BY day`),
    );
  });

  test('a split sorts by a measure that is not shown, or by its values', async () => {
    const by = async (sort) => linesOf(await show({ splits: [{ dimension: 'page', limit: 4, sort }] }));
    const top = (order) => plain(`SELECT page, count(*) FROM events GROUP BY 1 ORDER BY ${order} LIMIT 4`);
    expect(await by({ measure: 'avg(added)', descending: false })).toEqual(await top('avg(added)'));
    expect(await by({ descending: true })).toEqual(await top('page DESC'));
  });

  test("a pivot's subtotals of distinct counts, medians and ratios come from the rows, shown or not", async () => {
    const sheet = await show({
      look: 'pivot',
      splits: ['country', 'is_robot', { dimension: 'page', limit: 3, across: true }],
      measures: ['distinct(user)', 'median(added)', 'per user'],
      definitions: [PER_USER],
    });
    const cube = await plain(`
      SELECT grouping(country, is_robot, page), country, is_robot, page, count(DISTINCT "user"), median(added), ${PER_USER.formula}
      FROM events GROUP BY ROLLUP (country, is_robot), ROLLUP (page)`);
    const [rows, columns] = [sheet.answer.rows, sheet.answer.columns].map(({ tiers }) => tiers.flat());
    expect([rows.length, columns.length]).toEqual([13, 4]);
    for (const { path: row } of rows) {
      for (const { path: column } of columns) {
        const head = [[6, 2, 0][row.length] + 1 - column.length, row[0] ?? null, row[1] ?? null, column[0] ?? null];
        expect(cube).toContainEqual([...head, ...sheet.answer.cell(row, column)]);
      }
    }
  });

  test('bins start at multiples of their width, also below zero and for tenths', async () => {
    expect(linesOf(await show({ splits: [{ dimension: 'added', bin: 50 }], measures: ['sum(added)'] }))).toEqual(
      await plain('SELECT (added + 50) // 50 * 50 - 50, sum(added) FROM events GROUP BY 1 ORDER BY 1'),
    );
    expect(linesOf(await show({ splits: [{ dimension: 'score', bin: 0.1 }] }))).toEqual(
      await plain('SELECT score, count(*) FROM events GROUP BY 1 ORDER BY 1'),
    );
    expect((await show({ splits: ['added'] })).answer.rows.levels[0].grouping.bins.size).toBe('10');
  });

  test('a row counts once under each element of a list, and once in the total', async () => {
    const sheet = await show({ splits: [{ dimension: 'tags', sort: { descending: false } }] });
    const [counts] = await plain(`
      SELECT count(*) FILTER ('a' IN tags), count(*) FILTER ('b' IN tags), count(*) FILTER ('c' IN tags),
        count(*) FILTER (tags IS NULL OR len(tags) = 0) FROM events`);
    expect(linesOf(sheet)).toEqual(['a', 'b', 'c', null].map((tag, index) => [tag, counts[index]]));
    expect(linesOf(sheet, 0)).toEqual([[22900]]);
  });

  test('a column of NULLs is one group, and no rows are none', async () => {
    expect(linesOf(await show({ splits: ['nothing', 'is_robot'] }), 1)).toEqual([[null, 22900]]);
    const filters = [{ kind: 'contains', dimension: 'page', text: 'no such' }];
    const empty = await show({
      filters,
      look: 'pivot',
      splits: ['added', 'page', 'happened'],
      measures: ['avg(added)'],
    });
    expect([empty.answer.rowCount, linesOf(empty), linesOf(empty, 0)]).toEqual([0, [], [[null]]]);
  });

  test('shares are of the total or of the parent', async () => {
    const shares = async (percent) => linesOf(await show({ percent, splits: ['is_robot', 'country'] }), 2, 'share');
    const over = (window) =>
      plain(
        `SELECT is_robot, country, count(*) / sum(count(*)) OVER (${window}) FROM events GROUP BY 1, 2 ORDER BY 1, 3 DESC`,
      );
    expect(await shares('total')).toEqual(await over(''));
    expect(await shares('parent')).toEqual(await over('PARTITION BY is_robot'));
  });
});

describe('filters', () => {
  test.each([
    [{ kind: 'values', dimension: 'country', values: ['Chile', null] }, `country = 'Chile' OR country IS NULL`],
    [{ kind: 'values', dimension: 'country', values: [''] }, `country = ''`],
    [{ kind: 'values', dimension: 'is_robot', values: [true] }, 'is_robot'],
    [{ kind: 'values', dimension: 'page', values: ["'; DROP TABLE events; --", 'page 3'] }, `page = 'page 3'`],
    [{ kind: 'contains', dimension: 'country', text: 'EN' }, `country = 'Kenya'`],
    [{ kind: 'contains', dimension: 'added', text: '-3' }, 'added = -3 OR added BETWEEN -39 AND -30'],
    [{ kind: 'regexp', dimension: 'user', text: '^user [12]$' }, `"user" IN ('user 1', 'user 2')`],
    [{ kind: 'range', dimension: 'added', from: -5, to: 10 }, 'added BETWEEN -5 AND 9'],
    [{ kind: 'range', dimension: 'score', from: 0.7 }, 'score > 0.65'],
    [{ kind: 'values', dimension: 'tags', values: ['b', null] }, `'b' IN tags OR tags IS NULL OR tags = []`],
    [{ kind: 'regexp', dimension: 'tags', text: 'c' }, `tags[1] = 'c'`],
  ])('%j keeps some rows, and excluding keeps all others', async (filter, where) => {
    const [[count]] = await plain(`SELECT count(*) FROM events WHERE ${where}`);
    expect(count).toBeGreaterThan(0);
    expect((await show({ filters: [filter] })).answer.rowCount).toBe(count);
    expect((await show({ filters: [{ ...filter, exclude: true }] })).answer.rowCount).toBe(22900 - count);
  });

  test('a filter on a measure comes before the limit, and leaves totals alone', async () => {
    const filters = [{ kind: 'measure', dimension: 'user', measure: 'avg(added)', op: '<', value: 200 }];
    const sheet = await show({ filters, splits: ['is_robot', { dimension: 'user', limit: 2 }] });
    expect(linesOf(sheet)).toEqual(
      await plain(`
        SELECT is_robot, "user", count(*) FROM events GROUP BY ALL HAVING avg(added) < 200
        QUALIFY row_number() OVER (PARTITION BY is_robot ORDER BY count(*) DESC, "user") <= 2 ORDER BY 1, 3 DESC`),
    );
    expect(linesOf(sheet, 1)).toEqual(await plain('SELECT is_robot, count(*) FROM events GROUP BY 1 ORDER BY 1'));
  });

  test('values are searched, and counted under the other filters', async () => {
    const { answer, model } = await show({ filters: [{ kind: 'values', dimension: 'is_robot', values: [true] }] });
    const tags = model.dimensions.find(({ name }) => name === 'tags');
    const [[count]] = await plain(`SELECT count(*) FROM events WHERE is_robot AND 'b' IN tags`);
    expect(await commonValues(answer.inquiry, tags, 5, { kind: 'contains', text: 'B' })).toEqual([{ key: 'b', count }]);
  });
});

describe('from a cell', () => {
  test.each([
    ['tags', 'added'],
    ['happened', 'country'],
    ['score', 'day'],
  ])('the rows behind it and its filters agree with its count, by %s and %s', async (...splits) => {
    const filters = [
      { kind: 'fixed', dimension: 'happened', from: Date.UTC(2024, 2, 3, 5), to: Date.UTC(2024, 8, 9) },
      { kind: 'range', dimension: 'added', from: -33 },
    ];
    const { view, model, answer } = await show({ filters, splits, look: 'table', zone: 'Asia/Tokyo' });
    const groups = answer.rows.tiers[2];
    for (const { path: row } of [groups[0], groups.at(-1)]) {
      const place = { row, column: [] };
      const { text, params } = parameterized(rowsBehind(answer, place));
      const filtered = await show({ filters: zoomed(view, filtersFor(answer, place), model).filters });
      const [count] = answer.cell(row);
      expect([(await workspace.db.sql(text, { params })).numRows, filtered.answer.rowCount]).toEqual([count, count]);
    }
  });

  test('the SQL that is shown runs, and gives the same', async () => {
    const filters = [
      { kind: 'contains', dimension: 'page', text: "'", exclude: true },
      { kind: 'range', dimension: 'added', from: -5 },
    ];
    const sheet = await show({ filters, splits: [{ dimension: 'country', limit: 9 }] });
    expect(await plain(sheet.answer.inquiry.script)).toEqual(linesOf(sheet));
  });
});

test('a line has zero for a count and a gap for an average where there are no rows', async () => {
  const filters = [
    { kind: 'fixed', dimension: 'happened', from: Date.UTC(2024, 0, 1, 0, 15), to: Date.UTC(2024, 0, 1, 1) },
  ];
  const sheet = await show({
    filters,
    splits: [{ dimension: 'happened', grain: '15 minutes' }],
    measures: ['count', 'avg(score)'],
  });
  expect(chartsOf(sheet, 'line').map(({ rows }) => rows.map(({ y }) => y))).toEqual([
    [1, 0, 1],
    [0.1, null, 0.2],
  ]);
});

test('CSV has every digit, and text that a spreadsheet will not run', async () => {
  await workspace.db.sql(
    `CREATE TABLE odd AS FROM (VALUES ('=1+1', -9007199254740993, 0.5), ('a,b', 4, 1.25), (NULL, NULL, 2)) t(name, size, weight)`,
  );
  const { stream } = await toCsv(
    await show({ dataset: 'odd', splits: ['name'], measures: ['sum(size)', 'sum(weight)'] }),
  );
  expect(await new Response(stream).text()).toBe(
    `Name,Total size,Total weight\n"a,b",4,1.25\n"'=1+1",-9007199254740993,0.5\n,,2.0\n`,
  );
});

describe('what is shown', () => {
  test('a count over time is its own total, unless some times are left out or a row has several', async () => {
    await workspace.db.sql(`CREATE TABLE times AS SELECT t, [t, t + INTERVAL 40 DAY] AS twice
      FROM (SELECT happened FROM events UNION ALL VALUES (NULL), ('infinity'::TIMESTAMP)) u(t)`);
    const totalBy = async (split, filters = []) => {
      const sheet = await show({ dataset: 'times', splits: [split], filters });
      return [linesOf(sheet, 0)[0][0], sheet.answer.inquiry.script.includes('-- Totals')];
    };
    expect(await totalBy('t')).toEqual([22902, false]);
    expect(await totalBy('t', [{ kind: 'fixed', dimension: 't', from: 0, to: 1 }])).toEqual([0, false]);
    expect(await totalBy({ dimension: 't', limit: 3 })).toEqual([22902, true]);
    expect(await totalBy('twice')).toEqual([22902, true]);
    const busy = { kind: 'measure', dimension: 't', measure: 'count', op: '>', value: 62 };
    expect(await totalBy('t', [busy])).toEqual([22902, true]);
  });

  test('years can be drawn as a line, each by itself', async () => {
    await workspace.db.sql('CREATE TABLE years AS SELECT 1900 + i AS year, i AS sales FROM range(120) t(i)');
    const { view, model } = await show({ dataset: 'years', splits: ['year'] });
    const line = withLook(view, 'line', model);
    const [{ kind, rows, heading }] = chartsOf(await show({ ...line, measures: ['sum(sales)'] }), lookOf(line, model));
    expect([kind, rows.length, heading(rows[7]), rows[7].y]).toEqual(['line', 120, '1907', 7]);
  });

  test('a time that is always NULL is one bar, with no grain', async () => {
    await workspace.db.sql('CREATE TABLE timeless AS SELECT NULL::TIMESTAMP AS t FROM range(3)');
    const sheet = await show({ dataset: 'timeless', splits: ['t'] });
    expect(chartsOf(sheet, 'line')).toMatchObject([{ kind: 'bar', rows: [{ x: null, y: 3 }] }]);
    expect(scopeText(sheet, true)).toBe('');
  });

  test('amounts line up, small ones keep their digits, and spaces can be seen', async () => {
    await workspace.db.sql(`CREATE TABLE few AS FROM (VALUES (' ', 41, 0.004), ('', 2.5, 3)) t(k, a, b)`);
    const sheet = await show({ dataset: 'few', splits: ['k'], measures: ['sum(a)', 'sum(b)'] });
    const texts = linesOf(sheet).map(([key, ...amounts]) => [
      keyText(key),
      ...amounts.map((amount, index) => formatAmount(amount, sheet.figures[index].format)),
    ]);
    expect(texts).toEqual([
      ['(blank)', '41.00', '0.004'],
      ['(empty)', '2.50', '3'],
    ]);
  });
});
