import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { EDITS, explorer, shown } from './explorer';
import { test } from './fixture';
import { eventually } from './workbench';

const between = ({ from, to }) => `__time >= epoch_ms(${from}) AND __time < epoch_ms(${to})`;

test("the talk's demonstration, by dragging", async ({ page, site }) => {
  const ui = await explorer(page, site);
  const countOf = async (where) => shown((await ui.sql(`SELECT count(*) FROM edits WHERE ${where}`))[0][0]);
  const expectTotal = async (where) => eventually(ui.totals).toEqual([await countOf(where)]);
  await page.goto(site.url);
  await page.getByRole('navigation').getByRole('link', { name: 'Explore' }).click();
  await page.getByRole('link', { name: /^edits/ }).click();
  await expectTotal('true');

  // Edits over time, in the latest week.
  await ui.field('Time').dragTo(page.getByRole('region', { name: 'Count' }));
  await ui.field('Time').dragTo(ui.bar('Filter'));
  await ui.button('Latest 7 days').click();
  await expectTotal(`__time >= '2026-03-09'`);
  expect(await ui.tooltip(2)).toBe(
    `Mar 9, 2026, 02:00 Count ${await countOf(`date_trunc('hour', __time) = '2026-03-09 02:00'`)}`,
  );

  // Only articles, with the characters that were added.
  await ui.field('Namespace').dragTo(ui.bar('Filter'));
  const articles = `namespace = 'article'`;
  await page
    .getByRole('checkbox', { name: `article ${await countOf(`${articles} AND __time >= '2026-03-09'`)}` })
    .check();
  await expectAccessible(page);
  await ui.button('Apply').click();
  await ui.field('Total added').dragTo(ui.bar('Measure'));
  const [sums] = await ui.sql(`SELECT count(*), sum(added) FROM edits WHERE ${articles} AND __time >= '2026-03-09'`);
  await eventually(ui.totals).toEqual(sums.map(shown));
  await ui.button('Remove Total added').click();

  await ui.brush(0.3, 0.7);
  const [range] = await ui.filters();
  expect([range.kind, range.from > Date.UTC(2026, 2, 10), range.to < Date.UTC(2026, 2, 15)]).toEqual([
    'fixed',
    true,
    true,
  ]);
  const where = `${articles} AND ${between(range)}`;
  await expectTotal(where);

  // The top pages, and the top users within them.
  const top = async (column, where, limit) =>
    (
      await ui.sql(`SELECT ${column}, count(*) FROM edits WHERE ${where} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${limit}`)
    ).map(([key, count]) => [key, shown(count)]);
  await ui.field('Page').dragTo(page.getByRole('region', { name: 'Count by time' }));
  const [total, pages] = [['Total', await countOf(where)], await top('page', where, 50)];
  await eventually(ui.cells).toEqual([total, ...pages]);
  await ui.field('User').dragTo(ui.bar('Split'));
  const nested = [total];
  for (const line of pages.slice(0, 10))
    nested.push(line, ...(await top('"user"', `${where} AND page = '${line[0]}'`, 5)));
  await eventually(ui.cells).toEqual(nested);
  await expectAccessible(page);

  // One page over time.
  const [[name]] = pages;
  await ui.button(name).click();
  await ui.button('Remove User').click();
  await ui.field('Time').dragTo(page.getByRole('region', { name: 'Count by page' }));
  const ofPage = `${where} AND page = '${name}'`;
  await expectTotal(ofPage);
  expect(await ui.tooltip(1)).toMatch(
    new RegExp(
      `Count ${await countOf(`${ofPage} AND ${between({ from: range.from + 36e5, to: range.from + 72e5 })}`)}$`,
    ),
  );

  // The lengths of its comments, and a range of those.
  await ui.field('Comment length').dragTo(page.getByRole('region', { name: 'Count by time' }));
  await page.getByRole('figure', { name: /^Histogram/ }).waitFor();
  expect(await ui.tooltip(1)).toBe(`5 to 9 Count ${await countOf(`${ofPage} AND comment_length BETWEEN 5 AND 9`)}`);
  await ui.brush(0.2, 0.6);
  const { from, to } = (await ui.filters()).at(-1);
  await expectTotal(`${ofPage} AND comment_length >= ${from} AND comment_length < ${to}`);

  await ui.button('Undo').click();
  await expectTotal(ofPage);
  await page.keyboard.press('ControlOrMeta+Shift+Z');
  await eventually(() => ui.chips('Filter')).toHaveLength(4);
  await page.goBack();
  await eventually(() => ui.chips('Filter')).toHaveLength(3);
});

test('a pivot with a measure of its own is compared, opened, exported and linked to', async ({
  page,
  site,
  browser,
}) => {
  const ui = await explorer(page, site);
  await ui.open({ splits: [{ dimension: 'namespace', limit: 2 }] });

  await ui.button('New measure').click();
  await ui.panel.getByLabel('Name').fill('Edits each');
  await ui.panel.getByLabel('Calculation').selectOption('Formula');
  await ui.panel.getByRole('textbox', { name: 'Formula' }).fill('count(*) / count(DISTINCT usr)');
  await ui.button('Save', ui.panel).click();
  await eventually(() => ui.panel.getByRole('alert').innerText()).toMatch(/usr/);
  await expectAccessible(page);
  await ui.panel.getByRole('textbox', { name: 'Formula' }).fill('count(*) / count(DISTINCT "user")');
  await ui.panel.getByLabel('Format').selectOption('Two decimals');
  await ui.button('Save', ui.panel).click();

  // By keyboard alone.
  await eventually(() => ui.chips('Measure')).toEqual(['Count', 'Edits each']);
  await ui.button('Add a split').press('Enter');
  await page.locator('[type=search]:focus').waitFor();
  await page.keyboard.type('robot\n');
  await ui.button('Pivot').press('Enter');
  const pair = (test) =>
    `format('{:,}', count(*) FILTER (${test})), printf('%.2f', count(*) FILTER (${test}) / count(DISTINCT "user") FILTER (${test}))`;
  const pivot = (where) =>
    ui.sql(
      `SELECT coalesce(namespace, 'Total'), ${['NOT is_robot', 'is_robot', 'true'].map(pair)} FROM edits WHERE ${where} GROUP BY ROLLUP (namespace) ORDER BY count(*) DESC LIMIT 3`,
    );
  await eventually(ui.cells).toEqual(await pivot('true'));
  await page.locator('tbody [tabindex="0"]').press('ArrowDown');
  for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await ui.panel.getByText(`${(await pivot('true'))[1][3]} rows`).waitFor();
  await ui.panel.getByRole('gridcell', { name: 'article' }).first().waitFor();
  await page.keyboard.press('Escape');

  await page.getByLabel('Compare with').selectOption('Previous period');
  await eventually(() => ui.chips('Filter')).toEqual(['Time Latest 24 hours']);
  await page.getByLabel('Percentages').selectOption('% of total');
  const [[now, before, all]] = await ui.sql(`
    SELECT count(*) FILTER (day(__time) = 15 AND NOT is_robot), count(*) FILTER (day(__time) = 14 AND NOT is_robot), count(*) FILTER (day(__time) = 15) FROM edits`);
  const percent = (share, signDisplay) =>
    share.toLocaleString('en', { style: 'percent', minimumFractionDigits: 1, signDisplay });
  await eventually(async () => (await ui.cells())[0].slice(1, 4)).toEqual([
    shown(now),
    percent(now / all),
    percent(now / before - 1, 'exceptZero'),
  ]);
  await expectAccessible(page);
  const csv = String(await ui.download('Download CSV')).split('\n');
  expect(csv[0]).toBe(
    '\ufeffNamespace,Is robot,Count,"Count, share","Count, before","Count, change",Edits each,"Edits each, before","Edits each, change"',
  );
  expect(csv).toHaveLength(6);

  // A workspace that has the rows but not the measure.
  const [address, cells] = [page.url(), await ui.cells()];
  const elsewhere = await browser.newContext();
  const other = await elsewhere.newPage();
  const theirs = await explorer(other, site);
  await other.goto(address);
  await eventually(theirs.cells).toEqual(cells);
  await elsewhere.close();

  await ui.choose(ui.button(/^Actions for/), 'Show the SQL');
  await ui.button('Open in the editor').click();
  await eventually(() => page.getByRole('gridcell').allInnerTexts()).toContain(cells[1][1]);
  await ui.open({});
  await ui.field('Edits each').waitFor();
});

test('leaderboards filter one another, a chart is saved as a picture, and new rows come in', async ({ page, site }) => {
  const ui = await explorer(page, site);
  const linesOf = async (name) =>
    (await ui.board(name).getByRole('listitem').allInnerTexts()).map((text) => text.trim().split('\n'));
  const top = (column, where) =>
    ui.sql(
      `SELECT ${column}, format('{:,}', count(*)) FROM edits WHERE ${where} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 6`,
    );
  await ui.open({ splits: [{ dimension: '__time' }], title: 'Edits <b>by day</b>', source: 'The generator' });
  await ui.field('Language').dragTo(ui.bar('Leaderboards'));
  await ui.choose(ui.field('Namespace'), 'Pin as a leaderboard');
  for (const language of ['de', 'fr']) await ui.button(new RegExp(`^${language} `), ui.board('Language')).click();
  await eventually(() => linesOf('Namespace')).toEqual(await top('namespace', `language IN ('de', 'fr')`));
  expect(await linesOf('Language')).toEqual(await top('language', 'true'));
  await expectAccessible(page);

  await ui.settled();
  expect(String(await ui.download('Download SVG'))).toMatch(
    /Edits &lt;b&gt;by day.*Language: de, fr.*Source: The generator/s,
  );
  expect(String((await ui.download('Download PNG')).subarray(1, 4))).toBe('PNG');

  const [[count]] = await ui.sql(`SELECT count(*) FROM edits WHERE language IN ('de', 'fr')`);
  const append = () =>
    ui.library.evaluate(() => db.append('edits', [{ __time: Date.UTC(2026, 2, 16), language: 'de' }]));
  await append();
  await eventually(ui.totals).toEqual([shown(count + 1)]);
  await ui.button('Live').click();
  await append();
  await ui.button('Paused').click();
  await eventually(ui.totals).toEqual([shown(count + 2)]);

  await ui.choose(ui.field('Count'), 'Filter…');
  await ui.panel.getByLabel('Keep each').selectOption('Namespace');
  await ui.panel.getByLabel('Amount').fill('1000');
  await page.keyboard.press('Enter');
  await eventually(() => linesOf('Namespace')).toEqual(
    (await top('namespace', `language IN ('de', 'fr')`)).slice(0, 1),
  );
});

test('on a phone, everything is a tap away', async ({ browser, site }) => {
  const context = await browser.newContext({ viewport: { width: 400, height: 800 }, hasTouch: true, isMobile: true });
  const page = await context.newPage();
  const ui = await explorer(page, site);
  const tap = (name, within) => ui.button(name, within).tap();
  await ui.open({});
  await tap('Add a split');
  await tap('Language', ui.panel);
  await tap('Add a filter');
  await tap('Time', ui.panel);
  await ui.panel.getByRole('radio', { name: 'Fixed' }).tap();
  await ui.panel.getByLabel('Time zone').selectOption('America/New York');
  await ui.panel.getByLabel('From').fill('2026-03-08T00:00');
  await ui.panel.getByLabel('Until').fill('2026-03-09T00:00');
  await expectAccessible(page);
  await tap('Apply');
  await tap('Bar');
  await ui.settled();
  await ui.chart.locator('svg').waitFor();
  await ui.chart.tap();
  const language = await ui.bar('Chosen value').locator('strong').innerText();
  const [picture, choices] = [await ui.chart.boundingBox(), await ui.bar('Chosen value').boundingBox()];
  expect(choices.y).toBeGreaterThanOrEqual(picture.y + picture.height);
  await tap('Exclude');
  const [[count]] = await ui.sql(
    `SELECT count(*) FROM edits WHERE language <> '${language}' AND __time >= '2026-03-08 05:00' AND __time < '2026-03-09 04:00'`,
  );
  await eventually(ui.totals).toEqual([shown(count)]);
  expect(await page.locator('main').evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(400);

  // Every bar keeps its name.
  await ui.open({ splits: [{ dimension: 'page' }], look: 'bar' });
  const pages = (await ui.sql('SELECT page FROM edits GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 25')).flat();
  await eventually(async () => {
    const texts = await ui.chart.locator('text').allTextContents();
    return pages.filter((name) => !texts.some((text) => text.length > 4 && name.startsWith(text.replace('…', ''))));
  }).toEqual([]);
  await context.close();
});

test('bad links, a million values, NULLs and no rows', async ({ page, site }) => {
  const ui = await explorer(
    page,
    site,
    `${EDITS}; CREATE VIEW many AS SELECT i AS id, NULL::DOUBLE AS nothing FROM range(1000000) t(i)`,
  );
  const notice = () =>
    page
      .locator('main')
      .getByRole('alert')
      .allInnerTexts()
      .then((texts) => texts.join(' '));
  const view = { splits: [{ dimension: 'gone' }, { dimension: 'is_robot' }], filters: '[{"kind":' };
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));

  const file = `'${site.origin}/secret.parquet'`;
  await ui.open(view, file);
  await eventually(notice).toMatch(/There is no dataset/);
  await expectAccessible(page);
  await page.getByRole('link', { name: /^edits/ }).click();
  await eventually(notice).toMatch(/could not be read: a filter.*edits has no dimension “gone”/);
  await eventually(ui.cells).toHaveLength(3);

  const definitions = [`(SELECT count(*) FROM ${file})`, 'count(*); DROP TABLE edits'].map((formula, index) => ({
    role: 'measure',
    name: `m${index}`,
    label: `Sly ${index}`,
    formula,
  }));
  await ui.open({ definitions, measures: definitions.map(({ name }) => ({ name })) });
  await eventually(notice).toMatch(/“Sly 0” was left out. A formula cannot contain a query. “Sly 1” was left out/);
  await eventually(ui.totals).toEqual(['20,000']);
  expect(requests.filter((url) => /parquet$/.test(url.split('#')[0]))).toEqual([]);

  await ui.open({ splits: [{ dimension: 'page' }], filters: [{ kind: 'regexp', dimension: 'page', text: '(' }] });
  await eventually(notice).toMatch(/regular expression/i);
  await ui.button(/^Page matching/).click();
  await ui.panel.getByRole('searchbox').fill('^nothing$');
  await ui.panel.getByText('No values match.').waitFor();
  await ui.button('Apply').click();
  await page.getByText('No rows pass these filters').waitFor();

  await ui.open(
    { splits: [{ dimension: 'id' }], measures: [{ name: 'count' }, { name: 'avg(nothing)' }], pins: ['nothing'] },
    'many',
  );
  await eventually(async () => (await ui.cells()).slice(0, 2)).toEqual([
    ['Total', '1,000,000', '–'],
    ['0', '1', '–'],
  ]);
  await page.getByText('Id: top 50').waitFor();
  await ui.button('NULL 1,000,000', ui.board('Nothing')).waitFor();
  await ui.choose(ui.field('Id'), 'Filter…');
  await ui.panel.getByRole('searchbox').fill('987654');
  await ui.panel.getByRole('checkbox', { name: '987654 1' }).check();
  await ui.button('Apply').click();
  await eventually(ui.cells).toEqual([
    ['Total', '1', '–'],
    ['987654', '1', '–'],
  ]);

  // While a slow view is under way the old picture stays, and the next change cancels it.
  const formula = `sum(levenshtein(repeat(id::VARCHAR, 30), repeat('7', 200)))`;
  await ui.open({ definitions: [{ role: 'measure', name: 'slow', label: 'Slow', formula }] }, 'many');
  await eventually(ui.totals).toEqual(['1,000,000']);
  await ui.open({ measures: [{ name: 'slow' }] }, 'many');
  await page.getByRole('progressbar').waitFor();
  expect(await ui.totals()).toEqual(['1,000,000']);
  await ui.button('Undo').click();
  const ends = () => ui.sql(`SELECT status FROM sys.jobs WHERE query LIKE 'SELECT sum(leven%Slow%'`);
  await eventually(ends).toEqual([['CANCELED']]);
});
