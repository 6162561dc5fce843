import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject } from 'vitest';
import { test } from './fixture';
import { cellsOf, twoOrigins } from './guests';
import { eventually } from './workbench';

/** An article on one origin, with embeds from another. */
async function article(page, body) {
  const { app, other, write } = await twoOrigins();
  const head = `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${app.origin}/app/lochan-embed.js"></script>`;
  write('article.html', head + body.replaceAll('~', `${app.origin}/app`));
  await page.goto(`${other.origin}/files/article.html`);
  const element = page.locator('lochan-embed');
  const call = (method, ...args) =>
    element.evaluate(
      (embed, [method, args]) => embed[method](...args).catch(({ code, message }) => ({ code, message })),
      [method, args],
    );
  return { app, element, call, frame: page.frameLocator('iframe') };
}

test('a sandboxed cell runs SQL on what its embedder adds, without the workbench', async ({ page }) => {
  const { app, element, call, frame } = await article(
    page,
    '<lochan-embed sandbox theme="dark" sql="SELECT sum(n) FROM mine"></lochan-embed>',
  );
  await element.evaluate((embed) => embed.addFile('mine', new Blob(['n\n1\n2\n'])));
  await eventually(() => cellsOf(frame)).toEqual(['3']);
  expect(await frame.locator('html').evaluate((html) => [origin, html.dataset.theme])).toEqual(['null', 'dark']);
  await eventually(async () => (await element.boundingBox()).height).toBeLessThan(200);

  await call('addUrl', 'sales', 'sales.csv');
  await frame.getByRole('textbox', { name: 'SQL' }).fill('SELECT max(city) FROM sales');
  await frame.getByRole('button', { name: 'Run' }).click();
  await eventually(() => cellsOf(frame)).toEqual(['Oslo']);
  expect(await call('rows', 'SELECT n FROM mine WHERE n > ?', { params: [1] })).toEqual([{ n: 2 }]);
  expect(await call('rows', 'FROM nowhere')).toMatchObject({ code: 'not_found' });

  const scripts = app.requests.filter(({ path }) => path.endsWith('.js'));
  const texts = scripts.map(({ path }) => readFileSync(join(inject('dist'), path.slice('/app'.length)), 'utf8'));
  expect(texts.filter((text) => /Search and commands|sampleAdded/.test(text))).toHaveLength(0);
});

test('a dashboard takes filters and tells of selections, and answers only its embedder', async ({ page }) => {
  const { element, call, frame } = await article(page, '<lochan-embed workspace="shop.json"></lochan-embed>');
  const cities = frame.getByRole('region', { name: 'Cities' });
  await element.evaluate((embed) => embed.addEventListener('select', ({ detail }) => (window.selected = detail)));
  const steps = await page.evaluate(() => history.length);
  await cities.getByText('Oslo').click();
  const filters = [{ kind: 'values', dimension: 'city', values: ['Oslo'] }];
  await eventually(() => page.evaluate(() => window.selected)).toEqual({ filters });
  await call('setFilters', [{ ...filters[0], values: ['Lima'] }]);
  await cities.getByRole('button', { name: 'Lima' }).waitFor();
  await cities.getByRole('button', { name: 'Oslo' }).waitFor({ state: 'detached' });
  expect((await call('setFilters', [{ kind: 'values', dimension: 'city' }])).message).toMatch(/^filters\[0\]\.values/);

  // Had the frame taken this port from a window that is not its parent, the greeting would be answered before the query.
  await frame.locator('html').evaluate(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => (window.answered = true);
    postMessage('lochan-connect', '*', [port2]);
    port1.postMessage({ id: 0, method: 'greet', args: [] });
  });
  expect(await call('rows', 'SELECT count(*) AS n FROM tea')).toEqual([{ n: 2 }]);
  expect(await frame.locator('html').evaluate(() => window.answered)).toBeUndefined();

  await element.evaluate((embed) =>
    Object.entries({ mode: 'explorer', dimensions: 'kind' }).forEach((pair) => embed.setAttribute(...pair)),
  );
  await frame.getByRole('button', { name: 'Undo' }).waitFor();
  await frame.getByText('Lima').first().waitFor();
  expect(await page.evaluate(() => history.length)).toBe(steps);
});

test('an embed starts when it is seen, and releases its workers off screen without losing data', async ({ page }) => {
  const { app, call, frame } = await article(
    page,
    '<div style="height: 1200px"></div><lochan-embed workspace="shop.json" mode="result" sql="SELECT count(*) FROM more"></lochan-embed>',
  );
  const scrollTo = (top) => page.evaluate((top) => scrollTo(0, top), top);
  await frame.getByText('Loading…').waitFor();
  expect(app.requests.filter(({ path }) => /broker|leaf/.test(path))).toEqual([]);
  await scrollTo(2000);
  await eventually(() => page.workers().length).toBe(2);
  await call('addRows', 'more', [{ n: 1 }, { n: 2 }]);
  await eventually(() => cellsOf(frame)).toEqual(['2']);
  await scrollTo(0);
  await eventually(() => page.workers().length).toBe(0);
  await scrollTo(2000);
  await eventually(() => cellsOf(frame)).toEqual(['2']);
});

test('a plain iframe shows a chart where storage is denied, and a bad address names its fault', async ({ page }) => {
  await page.addInitScript(() => {
    const deny = () => {
      throw new DOMException('Denied', 'SecurityError');
    };
    for (const name of ['indexedDB', 'localStorage', 'sessionStorage'])
      Object.defineProperty(window, name, { get: deny });
  });
  const { app, frame } = await article(
    page,
    '<iframe width="600" height="400" src="~/embed.html?workspace=/files/shop.json&kind=bar&sql=SELECT city, sum(amount) FROM sales GROUP BY 1"></iframe>',
  );
  await frame.locator('svg').getByText('Lima').waitFor();
  await page.goto(`${app.origin}/app/embed.html?workspace=/files/shop.json&chart=Kinds`);
  await page.locator('svg').getByText('jam').waitFor();
  await page.goto(`${app.origin}/app/embed.html?workspace=/files/shop.json&chart=Gone`);
  await page.getByRole('alert').getByText('chart: The workspace has no chart "Gone"').waitFor();
});
