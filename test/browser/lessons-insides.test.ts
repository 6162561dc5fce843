import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { openLesson } from './lessons';

const PATIENT = { timeout: 20_000 };
const statusOf = (figure) => expect.poll(() => figure.getByRole('status').last().innerText(), PATIENT);
const textOf = (locator) => expect.poll(() => locator.innerText(), PATIENT);
const picturesOf = (figure) =>
  expect.poll(
    () => figure.getByRole('img', { name: /./ }).evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel)),
    PATIENT,
  );
const press = (within, name) => within.getByRole('button', { name }).first().click();

/** Each exercise starts from a query that is wrong, and takes a right one that is not the teacher's. */
async function solve(lesson, answers) {
  for (const [index, sql] of answers.entries()) {
    await press(lesson.exercise(index + 1), 'Check');
    await textOf(lesson.exercise(index + 1).locator('.verdict')).toMatch(/^Not yet/);
    expect(await lesson.answer(index + 1, sql)).toMatch(/^\s*Correct/);
  }
}

test('inside a segment', async ({ page, site }) => {
  const lesson = await openLesson(page, site, 'segments');
  const [rollup, dictionary, filter, handOff] = [
    'Rollup',
    'Dictionary and bitmaps',
    'A filter on bitmaps',
    'The hand-off',
  ].map(lesson.figure);

  await statusOf(rollup).toContain('16 events in 7 rows');
  await rollup.getByRole('slider').press('End');
  await statusOf(rollup).toContain('16 events in 3 rows');
  expect((await lesson.rowsOf(rollup))[0]).toEqual(['2026-03-01 00:00:00', 'en', '9', '778']);
  await rollup.getByRole('checkbox', { name: 'page' }).check();
  await statusOf(rollup).toContain('16 events in 7 rows');

  await picturesOf(dictionary).toContain('Rows: 3, 6, 10');
  await statusOf(filter).toContain('keeps 4 rows');
  await press(filter, 'A NOT');
  await picturesOf(filter).toContain('Rows: 1, 8, 10, 11');

  for (let sent = 2; sent <= 8; sent++) {
    await press(handOff, 'Send one batch');
    await expect.poll(async () => (await lesson.rowsOf(handOff)).at(-1)[2], PATIENT).toBe(String(16 * sent));
  }
  await picturesOf(handOff).toContain('Segments of 128 rows');
  expect((await lesson.rowsOf(handOff)).at(-1)).toEqual(['Hand-off', '128', '128']);
  await expectAccessible(page);

  await solve(lesson, [
    'SELECT language, avg(added) FROM edits GROUP BY 1',
    `SELECT page, added FROM recent WHERE country IS DISTINCT FROM 'Norway'`,
    `SELECT DISTINCT date_trunc('hour', __time) FROM edits WHERE added > 250`,
  ]);

  await lesson.write(
    lesson.data('edits'),
    `__time,page,language,country,added
2026-03-14 09:01:12,Otter,en,Canada,120
2026-03-14 09:01:47,Badger,en,Norway,35
2026-03-15 09:04:30,Otter,en,,410`,
  );
  await statusOf(rollup).toContain('3 events in 2 rows');
  await lesson.write(lesson.data('recent'), 'page,country\nOtter,Canada\nBadger,Norway\nOtter,');
  await picturesOf(dictionary).toEqual(['Codes: 1, 0, 1', 'Rows: 2', 'Rows: 1, 3']);
  await statusOf(filter).toContain('keeps 1 row.');
  await picturesOf(handOff).toEqual(['Segments of 3 rows']);
  await lesson.settled();
});

// Of the engine, this expects only what the lesson's words claim.
test("a query's life", async ({ page, site }) => {
  const lesson = await openLesson(page, site, 'query');
  const [syntax, rewrites, fragments, wasm] = ['Syntax tree', 'Rewrites', 'Fragments', 'Generated Wasm'].map(
    lesson.figure,
  );
  const [rules, parts] = [rewrites.getByRole('list'), fragments.getByRole('list')];
  const code = wasm.getByRole('group', { name: 'WebAssembly text' });

  await press(syntax, '* binary');
  await textOf(syntax.locator('mark')).toBe('10 * 10');
  await press(rules, 'simplify-expressions');
  await textOf(rewrites.locator('ins')).toMatch(/Filter.* 100\b/);
  await textOf(parts).toMatch(/on 2 leaves[^]*Gather/);
  await statusOf(wasm).toMatch(/ [1-9]\d* SIMD/);
  await textOf(code).toContain('$frame');
  await expectAccessible(page);

  await press(rewrites, 'A subquery');
  await textOf(rules).toContain('decorrelate');
  await textOf(syntax.getByRole('list', { name: 'Nodes' })).toContain('exists');
  await press(fragments, 'Many groups');
  await textOf(parts).toContain('Hash to');
  await press(wasm, 'With a filter');
  await lesson.settled();
  const filtered = await code.innerText();
  await press(wasm, 'Another constant');
  await statusOf(wasm).toContain('The same code as before');
  expect(await code.innerText()).toBe(filtered);

  await solve(lesson, [
    'SELECT name, (SELECT count(*) FROM edits WHERE language = code AND added > 5000) FROM languages',
    'SELECT family, sum(n) FROM (SELECT language, count(*) AS n FROM edits GROUP BY 1) JOIN languages ON language = code GROUP BY 1',
    'SELECT name, count(added) FROM languages LEFT JOIN edits ON language = code GROUP BY 1',
  ]);

  await lesson.write(lesson.data('edits'), `SELECT 'en' AS language, range / 4 AS added FROM range(1000)`);
  await textOf(parts).toMatch(/^(?![^]*Fragment 2)[^]*on one leaf/);
  await textOf(code).not.toBe(filtered);
  await lesson.settled();
});

test('the serving tree', async ({ page, site }) => {
  const lesson = await openLesson(page, site, 'tree');
  const [tree, straggler, early] = ['Serving tree', 'A straggler', 'An early answer'].map(lesson.figure);
  const countsAt = async (name) => {
    await press(tree, name);
    await statusOf(tree).toMatch(name);
    await lesson.settled();
    return (await lesson.rowsOf(tree)).map(([, count]) => Number(count));
  };

  const scans = [];
  for (const number of [1, 2, 3, 4]) scans.push(await countsAt(new RegExp(`^Scan of segment ${number},`)));
  expect(await countsAt(/^Merge of segments 1–4,/)).toEqual(
    [0, 1, 2].map((row) => scans.reduce((sum, scan) => sum + scan[row], 0)),
  );

  await straggler.getByLabel('Slow down').selectOption('leaf 3');
  await straggler.getByRole('slider').press('End');
  await lesson.settled();
  const scanned = (await lesson.rowsOf(straggler)).map((row) => Number(row[2]));
  expect([scanned[2], scanned.reduce((a, b) => a + b)]).toEqual([0, 12]);
  expect(await straggler.getByRole('button', { name: /overtook leaf 3/ }).count()).toBeGreaterThan(0);

  await statusOf(early).toMatch(/49 of 50 segments.*Partial/);
  expect((await lesson.rowsOf(early))[0][3]).toMatch(/^-[1-3]\.\d%$/);
  await expectAccessible(page);
  await solve(lesson, [
    'SELECT language, count(*), avg(added) FROM edits GROUP BY 1',
    `SELECT language, round(count(*) / 0.98) FROM season WHERE dayofyear(__time) <> 6 GROUP BY 1`,
    'SELECT DISTINCT language, max(count(*)) OVER (PARTITION BY language) FROM season GROUP BY language, __time::DATE',
  ]);

  const days = (count) =>
    `SELECT TIMESTAMP '2026-01-01' + to_days(range::INT) AS __time, 'en' AS language, 7 AS added FROM range(${count}) PARTITIONED BY DAY`;
  await lesson.write(lesson.data('edits'), days(3));
  await expect.poll(() => lesson.rowsOf(tree), PATIENT).toEqual([['en', '3', '7']]);
  await expect.poll(() => straggler.getByRole('button', { name: /^Scan/ }).count(), PATIENT).toBe(3);
  await lesson.write(lesson.data('season'), days(10));
  await early.getByRole('slider').fill('80');
  await expect.poll(() => lesson.rowsOf(early), PATIENT).toEqual([['en', '10', '8', '-20.0%', '']]);
  await lesson.settled();
});
