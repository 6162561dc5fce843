import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { twoOrigins } from './guests';
import { lessonIn } from './lessons';
import { eventually, visit } from './workbench';

const EXAMPLE = /^````md\n(.*?)^````$/ms.exec(readFileSync('docs/lessons.md', 'utf8'))[1];
const ANSWER = 'SELECT name, city FROM pets LEFT JOIN owners ON id = owner ORDER BY 1';

test("the manual's example is dropped, answered, kept, handed in and reset", async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.drop('joins.md', EXAMPLE.replace('LEFT JOIN owners', 'LEFT JOIN owner').replace('sql run', 'sql rnu'));
  expect(await page.getByRole('alert').innerText()).toMatch(/1 mistake.*Line 20: "sql rnu".*```sql rnu title/s);
  await ui.drop('joins.md', EXAMPLE.replace('LEFT JOIN owners', 'LEFT JOIN owner'), page.getByRole('main'));
  await eventually(() => page.getByRole('alert').allInnerTexts()).toEqual([expect.stringMatching(/Line 31:.*owner/)]);
  await ui.drop('joins.md', `\uFEFF${EXAMPLE.replaceAll('\n', '\r\n')}`, page.getByRole('main'));
  await page.getByRole('alert').waitFor({ state: 'detached' });
  const lesson = lessonIn(page);
  await lesson.settled();

  const [cell, exercise] = [lesson.block('An inner join'), lesson.exercise(1)];
  expect(await lesson.answer(1, ANSWER.replace('LEFT ', '').replace('city', 'upper(city)'))).toBe(
    'Not yet. Your result lacks 3 rows and has 2 rows too many.',
  );
  expect(await lesson.rowsOf(exercise.getByRole('table', { name: 'Missing rows' }))).toContainEqual(['Nemo', 'NULL']);
  expect(await lesson.rowsOf(exercise.getByRole('table', { name: 'Extra rows' }))).toContainEqual(['Rex', 'OSLO']);
  expect(await lesson.answer(1, `${ANSWER} DESC`)).toMatch(/wrong order/);
  expect(await lesson.answer(1, 'FROM flights')).toMatch(/^Not yet.*flights/);
  expect(await lesson.answer(1, ANSWER)).toMatch(/^Correct/);
  await lesson.write(lesson.data('pets'), 'name,owner\nNemo,2');
  await eventually(() => lesson.rowsOf(cell)).toEqual([['Nemo', 'Lima']]);
  const heightOfTitle = async () => (await page.getByRole('heading', { name: 'Joins' }).boundingBox()).height;
  const small = await heightOfTitle();
  await ui.button('Large type').click();

  await page.reload();
  await lesson.settled();
  expect(await lesson.rowsOf(cell)).toEqual([['Nemo', 'Lima']]);
  expect(await exercise.innerText()).toMatch(/Solved.*ON id = owner/s);
  expect(await heightOfTitle()).toBeGreaterThan(1.4 * small);
  await page.getByLabel('Your name').fill('Åse');
  const downloading = page.waitForEvent('download');
  await ui.button('Export answers').click();
  const file = await downloading;
  expect(file.suggestedFilename()).toBe('joins-åse-answers.md');
  const handedIn = readFileSync(await file.path(), 'utf8');
  expect(handedIn).toMatch(/^# Joins\n\nÅse, .*\n\n## Exercise 1 \(all-pets\): Correct\n\nList \*\*every/);
  expect(handedIn).toContain(ANSWER);

  await ui.button('Reset').click();
  await ui.confirm('Reset');
  await eventually(() => lesson.rowsOf(cell)).toHaveLength(2);
  expect(await exercise.innerText()).not.toMatch(/Solved|ON id/);
  await page.getByRole('link', { name: 'Lessons' }).click();
  await ui.button('Remove joins.md').click();
  expect(await page.getByRole('link', { name: 'Joins', exact: true }).count()).toBe(0);
});

test('a lesson at a URL runs no script, and asks before each host', async ({ page }) => {
  const { app, other, write } = await twoOrigins();
  write('dot.svg', '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>');
  const cell = '~~~sql run\nSELECT sum(amount) FROM sales\n~~~';
  write('near.md', `# Near\n\n<img src="${other.origin}/a"> ![Far](${other.origin}/files/dot.svg)\n\n![Dot](dot.svg)`);
  write('far.md', `# Far\n\n~~~data sales url=sales.csv\n~~~\n\n${cell}`);
  const lesson = lessonIn(page);

  await page.goto(`${app.origin}/app/#/learn?url=/files/near.md`);
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('img', { name: /Far.*may not contact/ }).waitFor();
  await eventually(() => page.getByRole('img', { name: 'Dot' }).evaluate((dot) => dot.naturalWidth)).toBe(7);
  expect(await page.getByRole('article').innerText()).toContain('<img src=');
  expect(other.requests).toEqual([]);
  await lesson.settled();
  expect(await page.evaluate(() => indexedDB.databases()), "the learner's own workspace is not opened").toEqual([]);

  await page.getByRole('link', { name: 'Lessons' }).click();
  await page.getByLabel('URL of a lesson').fill(`${other.origin}/files/far.md`);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Allow' }).click();
  await eventually(() => lesson.rowsOf(lesson.block('Query 1'))).toEqual([['7']]);

  await page.goto(`${app.origin}/app/#/learn?url=/files/absent.md`);
  expect(await page.getByRole('alert').innerText()).toMatch(/cannot be opened.*404/);
  await page.getByRole('link', { name: 'Query', exact: true }).click();
  await page.getByRole('list', { name: 'Datasets' }).getByText('flights').first().waitFor();
});

test("lessons are embedded, a teacher's even in a sandbox", async ({ page }) => {
  const { app, other, write } = await twoOrigins();
  write('joins.md', EXAMPLE);
  write(
    'course.html',
    `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${app.origin}/app/lochan-embed.js"></script>
    <lochan-embed lesson="joins.md" sandbox></lochan-embed><div style="height: 3000px"></div>`,
  );
  await page.clock.install();
  await page.goto(`${other.origin}/files/course.html`);
  const [element, frame] = [page.locator('lochan-embed'), page.frameLocator('iframe')];
  const lesson = lessonIn(frame);
  await lesson.settled();
  await eventually(async () => (await element.boundingBox()).height).toBeGreaterThan(800);
  expect(await lesson.answer(1, ANSWER)).toMatch(/^Correct/);
  await frame.getByText('does not keep your answers').waitFor();
  expect(await element.evaluate((embed) => embed.rows('FROM pets').catch(({ code }) => code))).toBe('unsupported');

  await lesson.write(lesson.data('pets'), 'name,owner\nNemo,2');
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await eventually(() => page.clock.fastForward(5000).then(() => page.workers())).toEqual([]);
  await page.evaluate(() => scrollTo(0, 0));
  await lesson.write(lesson.data('owners'), 'id,city\n2,Accra');
  await eventually(() => lesson.rowsOf(lesson.block('An inner join'))).toEqual([['Nemo', 'Accra']]);

  await page.goto(`${app.origin}/app/embed.html?lesson=nested`);
  await lessonIn(page).figure('Stripes').getByText('en-gb').waitFor();
  await expectAccessible(page);
});
