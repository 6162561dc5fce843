import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, inject } from 'vitest';
import { expectAccessible } from './accessibility';
import { test } from './fixture';
import { eventually, visit } from './workbench';

test('every screen has an address, a link and a shortcut, fits a phone, and Back returns', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.run('SELECT 42');
  const navigation = page.getByRole('navigation', { name: 'Screens' });
  const current = () => navigation.locator('[aria-current]').innerText();
  const names = await navigation.getByRole('link').allInnerTexts();
  expect(names).toEqual(expect.arrayContaining(['Query', 'Catalog', 'Jobs', 'Reflections']));

  await page.setViewportSize({ width: 400, height: 800 });
  for (const name of names.slice(1)) {
    await ui.go(name);
    await eventually(() => page.title()).toBe(`${name} · Lochan`);
    expect(page.url()).toContain(`${site.url}#/${name.toLowerCase()}`);
    await page.getByRole('main').getByRole('heading').first().waitFor();
    expect(await page.getByRole('main').evaluate((main) => main.scrollWidth)).toBe(400);
  }
  for (const name of names.slice(0, -1).reverse()) {
    await page.goBack();
    await eventually(current).toBe(name);
  }
  await eventually(ui.rows).toEqual([['42']]);
  await expectAccessible(page);

  await page.goForward();
  await page.getByRole('button', { name: 'Add data' }).click();
  await ui.dialog.waitFor();
  await page.goBack();
  await ui.dialog.waitFor({ state: 'detached' });

  await page.keyboard.press('Alt+2');
  await page.reload();
  await eventually(current).toBe('Catalog');
  await page.goto(`${site.url}#/nowhere/%`);
  await page.getByRole('link', { name: 'Go to the editor' }).click();
  await eventually(ui.text).toBe('SELECT 42');
});

test("the theme is the system's until it is switched, and the palette reaches everything", async ({ page, site }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  const ui = await visit(page, site);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe('rgb(20, 23, 26)');
  await ui.button('Switch to the light theme').click();
  await page.reload();
  await eventually(background).toBe('rgb(255, 255, 255)');

  await eventually(ui.datasetNames).toEqual(['flights']);
  await page.keyboard.press('ControlOrMeta+k');
  await ui.dialog.getByRole('combobox').waitFor();
  await expectAccessible(page);
  await page.keyboard.type('no such thing');
  await ui.dialog.getByText('Nothing matches').waitFor();
  await page.keyboard.press('Escape');
  await ui.command('dark');
  await eventually(background).toBe('rgb(20, 23, 26)');
  await ui.command('flights');
  await page.getByRole('heading', { name: 'flights' }).waitFor();
  await ui.command('query flights');
  await eventually(ui.headers).toContain('origin');
});

test('the page and its editor are under 250 kB gzipped, without the engine', async ({ page, site }) => {
  await page.addInitScript(() => {
    window.Worker = class extends EventTarget {
      postMessage() {}
    };
  });
  await page.goto(site.url);
  await page.getByRole('textbox', { name: 'SQL' }).waitFor();
  const files = new Set(site.requests.map(({ path }) => path.slice(new URL(site.url).pathname.length) || 'index.html'));
  const sizes = [...files].map((file) => gzipSync(readFileSync(join(inject('dist'), file))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);
});
