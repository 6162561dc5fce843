import { expect } from 'vitest';
import { test } from './fixture';
import { eventually, visit } from './workbench';

test('every type is shown exactly', async ({ page, site }) => {
  const ui = await visit(page, site);
  const texts = {
    BOOLEAN: 'true',
    BIGINT: '9007199254740993',
    UBIGINT: '18446744073709551615',
    HUGEINT: '-170141183460469231731687303715884105727',
    'DECIMAL(20,10)': '-1.6700000000',
    FLOAT: '0.1',
    DOUBLE: '1e+100',
    DATE: '2024-01-01',
    TIME: '23:59:59.000001',
    TIMESTAMP: '1969-12-31 23:59:59.999999',
    TIMESTAMPTZ: '2023-04-01 00:20:00+00',
    INTERVAL: '1 year 2 days 00:00:03',
    UUID: '00112233-4455-6677-8899-aabbccddeeff',
    BLOB: 'a\\x00\\xFF',
    VARCHAR: '  é😀',
  };
  // A few at a time, since only the columns in view are drawn.
  for (const entries = Object.entries(texts); entries.length > 0;) {
    const some = entries.splice(0, 3);
    const columns = (cast) => some.map(([type, text], i) => `CAST(${cast(text)} AS ${type}) AS c${i}`);
    await ui.run(`SELECT ${columns((text) => `'${text}'`)}, '' UNION ALL SELECT ${columns(() => 'NULL')}, ''`);
    await eventually(ui.rows).toEqual([
      [...some.map(([, text]) => text), ''],
      [...some.map(() => 'NULL'), ''],
    ]);
  }
  await ui.run("SET TimeZone = 'Asia/Kolkata'; SELECT TIMESTAMPTZ '2023-04-01 00:20:00+00'");
  await eventually(ui.rows).toEqual([['2023-04-01 05:50:00+05:30']]);
});

test('every one of ten million rows can be reached, and few are drawn', async ({ page, site }) => {
  const ui = await visit(page, site);
  const numbers = async () => (await ui.rows()).map(([text]) => Number(text));
  await ui.run('SELECT i + 1 AS n FROM range(10000000) t(i)');
  await ui.button('Fetch all').click();
  await eventually(() => ui.grid.getAttribute('aria-rowcount')).toBe('10000001');
  expect((await numbers()).length).toBeLessThan(50);

  await ui.grid.evaluate((grid) => (grid.scrollTop = grid.scrollHeight));
  await eventually(async () => (await numbers()).at(-1)).toBe(10_000_000);

  const [first] = await numbers();
  await ui.grid.hover();
  await page.mouse.wheel(0, -260);
  await eventually(async () => (await numbers())[0]).toBe(first - 10);

  const active = async () => page.locator(`#${await ui.grid.getAttribute('aria-activedescendant')}`).innerText();
  await ui.grid.press('ControlOrMeta+End');
  await ui.grid.press('ArrowUp');
  await eventually(active).toBe('9999999');
  await ui.grid.press('ControlOrMeta+Home');
  await eventually(active).toBe('1');
});

test('a wide result draws only the columns in view, a long cell opens whole, and no rows keep their columns', async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  const columns = Array.from({ length: 1000 }, (_, index) => `${index} AS c${index}`);
  await ui.run(`SELECT ${columns.join(', ')}, repeat('long ', 200) || chr(10) || 'end' AS last`);
  expect((await ui.headers()).length).toBeLessThan(50);
  await ui.grid.press('End');
  await eventually(ui.headers).toContain('last');
  expect(await page.getByRole('textbox', { name: 'The whole cell' }).inputValue()).toBe(`${'long '.repeat(200)}\nend`);

  await ui.write('(');
  await eventually(ui.text).toMatch(/^\(SELECT 0 AS c0/);
  await ui.run('SELECT origin, delay FROM flights WHERE false');
  await eventually(ui.headers).toEqual(['origin', 'delay']);
  expect(await ui.result.innerText()).toContain('No rows.');
});

test('a nested cell is short, and opens as a tree', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.run(`SELECT {id: 1, tags: ['<b>', NULL], deep: [{m: MAP {'k': 2}}]} AS doc, range(500) AS many`);
  const [[doc, many]] = await ui.rows();
  expect(doc).toBe("{id: 1, tags: ['<b>', NULL], deep: [{…}]}");
  expect(many).toMatch(/^\[0, 1, 2, .*, …\d+]$/);

  const tree = page.getByRole('region', { name: 'The whole cell' });
  const leaves = () => tree.locator('p').allInnerTexts();
  await ui.grid.getByRole('gridcell').first().click();
  await eventually(leaves).toEqual(['id 1', "1 '<b>'", '2 NULL', 'k 2']);
  await tree.getByText('tags').click();
  await eventually(leaves).toEqual(['id 1', 'k 2']);

  await ui.grid.press('ArrowRight');
  await eventually(async () => (await leaves()).length).toBe(100);
  await tree.getByRole('button', { name: 'Show more (400 left)' }).click();
  await eventually(async () => (await leaves()).at(-1)).toBe('500 499');
});
