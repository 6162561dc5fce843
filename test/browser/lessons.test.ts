import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { lessonIn, openLesson } from './lessons';
import { eventually, visit } from './workbench';

const replace = async (box, from, to) => box.fill((await box.inputValue()).replace(from, to));

test('the lesson on nested records follows its records and assembles them', async ({ page, site }) => {
  const ui = await visit(page, site);
  expect(site.requests.filter(({ path }) => /lesson|learn|shelf/i.test(path))).toEqual([]);
  await ui.go('Learn');
  await eventually(() => page.getByRole('list', { name: 'Lessons' }).getByRole('link').count()).toBe(6);
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Columns from nested records' }).click();
  const lesson = lessonIn(page);
  await lesson.settled();

  const stripes = lesson.figure('Stripes');
  const stripe = async (name) =>
    (await lesson.rowsOf(stripes.getByRole('table', { name }))).map((row) => row.join(' '));
  expect(await stripe('Country')).toEqual(['us 0 3', 'NULL 2 2', 'NULL 1 1', 'gb 1 3', 'NULL 0 1']);
  await stripes.getByRole('table', { name: 'Country' }).getByRole('button').nth(1).click();
  expect(await stripes.getByRole('status').innerText()).toMatch(
    /another Language.*Name\[1\]\.Language\[2\] is there, but has no Country/s,
  );

  const records = page.getByRole('textbox', { name: 'Records of documents' });
  await replace(records, '{"Url": "http://B"}', '{"Language": [{"Code": "fi", "Country": "fi"}]}');
  await eventually(() => stripe('Country')).toEqual(['us 0 3', 'NULL 2 2', 'fi 1 3', 'gb 1 3', 'NULL 0 1']);
  await replace(page.getByRole('textbox', { name: 'Schema of documents' }), 'required int64', 'optional int64');
  await eventually(() => stripe('DocId')).toEqual(['10 0 1', '20 0 1']);
  await replace(records, '"Code": "fi", ', '');
  expect(await lesson.data('documents').getByRole('alert').innerText()).toMatch(/Code/);
  expect(await stripe('Country')).toContain('fi 1 3');
  await lesson.data('documents').getByRole('button', { name: 'Restore' }).click();
  await eventually(() => stripe('Country')).toContain('NULL 1 1');

  const machine = lesson.figure('The assembly machine');
  const assembled = () => machine.getByRole('listitem').allTextContents();
  for (let step = 0; step < 2; step++) await machine.getByRole('button', { name: 'Step' }).click();
  expect(await assembled()).toEqual(['Record 1', 'DocId: 10', 'Name', 'Language', 'Country: us']);
  expect(await machine.getByRole('status').innerText()).toMatch(/Read us .* r = 2, so stay/);
  await machine.getByRole('checkbox', { name: 'Name.Url' }).check();
  await machine.getByText('0 of 11').waitFor();
  await machine.getByRole('slider').fill('11');
  expect((await assembled()).join()).toBe(
    'Record 1,DocId: 10,Name,Language,Country: us,Language,Url: http://A,Name,Url: http://B,Name,Language,Country: gb,' +
      'Record 2,DocId: 20,Name,Url: http://C',
  );

  expect(await lesson.answer(1, 'SELECT DocId, len(Links.Forward) FROM documents')).toMatch(/^Correct/);
  expect(await lesson.answer(2, 'SELECT record, count(value) FROM stripes(documents, Name.Url) GROUP BY 1')).toMatch(
    /^Not yet/,
  );
  await expectAccessible(page);
});

test('the lesson on reflections matches, proves and refreshes', async ({ page, site }) => {
  const lesson = await openLesson(page, site, 'reflections');
  const matching = lesson.figure('Which reflection answers?');
  const used = () => matching.locator('.used').evaluateAll((cards) => cards.map((card) => card.ariaLabel));
  expect(await used()).toEqual(['totals']);
  const tries = { 'By month': ['monthly'], 'One week': ['daily'], 'A median': [], 'An average': ['monthly'] };
  for (const [name, reflections] of Object.entries({ ...tries, 'The largest sale': [] })) {
    await matching.getByRole('button', { name }).click();
    await eventually(used).toEqual(reflections);
  }
  expect(await matching.getByRole('listitem', { name: 'daily' }).innerText()).toMatch(/lacks the measure max/);
  await lesson.block('A reflection of your own').getByRole('button', { name: 'Run' }).click();
  await eventually(used).toEqual(['extremes']);

  const february = 'SELECT store, sum(amount) FROM sales WHERE month(day) = 2';
  expect(await lesson.answer(1, `${february} AND amount > 0 GROUP BY 1`)).toMatch(/no reflection/);
  expect(await lesson.answer(1, `${february} GROUP BY 1`)).toMatch(/^Correct/);

  const star = () => lesson.figure('Proven joins').innerText();
  expect(await star()).toMatch(/Proven\s+stores.*Proven\s+products.*Used/s);
  const stores = page.getByRole('textbox', { name: 'Records of stores' });
  await replace(stores, '2,Lima\n', '');
  await eventually(star).toMatch(/Some rows have no match\s+stores.*Did not cover/s);
  await replace(stores, '3,', '2,Lima\n2,Lima\n3,');
  await eventually(star).toMatch(/A key repeats\s+stores.*Did not cover/s);

  await lesson.write(
    lesson.data('sales'),
    `SELECT DATE '2025-01-01' + (i % 50)::INTEGER AS day, 1 AS store, 1 AS product, 5 AS amount FROM range(700) r(i)`,
  );
  await eventually(() => lesson.figure('The last refresh').innerText()).toMatch(
    /daily\s+from\s+sales\s+Read\s+700 rows\s+Wrote\s+50 rows.*monthly\s+from\s+daily.*totals\s+from\s+monthly/s,
  );
  await lesson.settled();
  await expectAccessible(page);
});

test('the lesson on sketches sizes and merges them, on a phone', async ({ page, site }) => {
  await page.setViewportSize({ width: 400, height: 800 });
  const lesson = await openLesson(page, site, 'sketches');
  const sizes = lesson.figure('Size against error');
  expect(await sizes.innerText()).toMatch(/10,000 different.*36 bytes.*16\.4 kB/s);
  await lesson.write(lesson.data('clicks'), 'SELECT i % 100 AS visitor FROM range(5000) r(i)');
  await eventually(async () => (await lesson.rowsOf(sizes)).at(-1).slice(-2)).toEqual(['100', '0%']);

  const sums = lesson.figure('Adding and merging');
  const bars = () => sums.locator('.bar strong').allInnerTexts();
  expect(await bars()).toEqual(['10', '6', '6']);
  await replace(page.getByRole('textbox', { name: 'Records of visits' }), '3,Fay', '3,Fay\n4,Ada');
  await eventually(bars).toEqual(['11', '6', '6']);
  await eventually(() => lesson.rowsOf(lesson.block('A row for each day'))).toHaveLength(4);
  await sums.getByRole('checkbox', { name: 'day 2' }).uncheck();
  await eventually(bars).toEqual(['7', '5', '5']);

  expect(await lesson.answer(2, 'SELECT approx_count_distinct(hll) FROM daily WHERE day < 3')).toMatch(/^Correct/);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Large type' }).click();
  expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
});
