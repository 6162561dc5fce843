import { DuckDBInstance } from '@duckdb/node-api';
import { expect } from 'vitest';
import { SAMPLE_QUERY } from '../../src/ui/data/samples';
import { test } from './fixture';
import { eventually, visit } from './workbench';

async function askDuckDB(sql) {
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run("CREATE VIEW flights AS FROM 'node_modules/vega-datasets/data/flights-3m.parquet'");
  return (await connection.runAndReadAll(`SELECT COLUMNS(*)::VARCHAR FROM (${sql}) LIMIT 10`)).getRows();
}

const ONE_HOUR = `SELECT count(*), sum(delay) FROM flights WHERE date >= '2001-02-01 09:00' AND date < '2001-02-01 10:00'`;

test(
  'the sample is queried by ranges, accelerated, and still there after a reload',
  { timeout: 180_000 },
  async ({ page, site }) => {
    const busiest = await askDuckDB(SAMPLE_QUERY);
    const ui = await visit(page, site);
    const expectBusiest = async () => expect((await ui.rows()).slice(0, 10)).toEqual(busiest);
    await page.getByRole('link', { name: 'Bureau of Transportation Statistics' }).waitFor();

    await ui.run();
    expect(await ui.headers()).toEqual(['origin', 'departures', 'average_delay', 'worst_delay', 'miles']);
    await expectBusiest();
    expect(await ui.result.innerText()).toMatch(/229 rows in [\d.]+ m?s/);
    expect(await ui.result.innerText()).not.toContain('Accelerated');
    const ofSample = site.requests.filter(({ path }) => path.endsWith('.parquet'));
    expect(ofSample.length).toBeGreaterThan(1);
    expect(ofSample.filter(({ range }) => !range)).toEqual([]);

    await ui.switchOn('flights_raw');
    await ui.switchOn('flights_aggregation');
    await ui.run();
    expect(await ui.result.innerText()).toContain('Accelerated by flights_aggregation');
    await expectBusiest();
    await ui.result.getByText('1 reflection not used').click();
    expect(await ui.result.getByRole('listitem').last().innerText()).toMatch(/flights_raw\s+Too expensive/);

    await ui.run(ONE_HOUR);
    expect(await ui.result.innerText()).toContain('Accelerated by flights_raw');
    expect(await ui.rows()).toEqual(await askDuckDB(ONE_HOUR));

    await ui.choose('Hubs 2001.csv', 'code,city\nORD,Chicago\nATL,Atlanta\n');
    await eventually(ui.datasetNames).toEqual(['flights', 'hubs_2001']);
    const view = 'SELECT city, count(*) AS n FROM flights JOIN hubs_2001 ON code = origin GROUP BY city';
    await ui.run(`CREATE VIEW by_city AS ${view}`);
    await eventually(ui.datasetNames).toEqual(['by_city', 'flights', 'hubs_2001']);
    await ui.write('SELECT * FROM by_city ORDER BY city');

    await page.reload();
    await eventually(ui.datasetNames).toEqual(['by_city', 'flights', 'hubs_2001']);
    await ui.editor.press('ControlOrMeta+Enter');
    await ui.grid.waitFor();
    const departures = (code) => busiest.find(([origin]) => origin === code)[1];
    expect(await ui.rows()).toEqual([
      ['Atlanta', departures('ATL')],
      ['Chicago', departures('ORD')],
    ]);
    await ui.run(SAMPLE_QUERY);
    expect(await ui.result.innerText()).toContain('Accelerated by flights_aggregation');
    await expectBusiest();
  },
);

test("a reflection's fields can be edited, and it can be switched off", async ({ page, site }) => {
  const ui = await visit(page, site);
  const lines = Array.from({ length: 5000 }, (_, i) => `${'ab'[i % 2]},${'xyz'[i % 3]},${i}`);
  await ui.drop('sales.csv', ['"order, kind",group,"the ""sum"""', ...lines].join('\n'));
  await ui.switchOn('sales_aggregation');
  const byGroup = 'SELECT "group", sum("the ""sum""") FROM sales GROUP BY 1';
  await ui.run(byGroup);
  expect(await ui.result.innerText()).toContain('Accelerated by sales_aggregation');

  await ui.button('Edit sales_aggregation').click();
  expect(await page.getByRole('checkbox', { name: 'Dimension order, kind' }).isChecked()).toBe(true);
  await page.getByRole('checkbox', { name: 'Dimension group' }).uncheck();
  await ui.button('Save and build').click();
  await page.getByText('Ready · 2 rows').waitFor();
  await ui.run(byGroup);
  expect(await ui.result.innerText()).toContain('Not accelerated');

  await ui.run('SELECT count(*) FROM sales GROUP BY "order, kind"');
  expect(await ui.result.innerText()).toContain('Accelerated by sales_aggregation');
  await page.getByRole('switch', { name: 'sales_aggregation' }).click();
  await page.getByText('Off', { exact: true }).waitFor();
  await ui.run();
  expect(await ui.result.innerText()).not.toContain('Accelerated by');
  expect(await ui.rows()).toEqual([['2500'], ['2500']]);
});

test('a URL is added, a second file of one name gets another, and a dropped dataset stays away', async ({
  page,
  site,
}) => {
  const ui = await visit(page, site);
  await ui.addUrl(`${site.url}samples/airports.csv`);
  await eventually(ui.datasetNames).toEqual(['airports', 'flights']);
  await ui.drop('Airports.csv', 'iata\nINV\n');
  await eventually(ui.datasetNames).toEqual(['airports', 'airports_2', 'flights']);
  await eventually(ui.rows).toEqual([['INV']]);
  await ui.run("SELECT city FROM airports WHERE iata = 'SEA'");
  expect(await ui.rows()).toEqual([['Seattle']]);

  for (const name of ['airports', 'airports_2', 'flights']) {
    await ui.act(name, 'Drop…');
    await ui.confirm('Drop');
    await eventually(ui.datasetNames).not.toContain(name);
  }
  await page.reload();
  await ui.run('SELECT 1');
  expect(await ui.datasetNames()).toEqual([]);
});

test('the editor completes datasets and columns, quoted as they need', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.drop('prices.csv', 'unit price\n4\n');
  await eventually(ui.datasetNames).toContain('prices');
  await ui.write('FROM ');
  for (const [typed, option] of [
    ['pri', 'prices'],
    [' SELECT unit', 'unit price'],
  ]) {
    await page.keyboard.type(typed);
    await page.getByRole('option', { name: option }).click();
  }
  expect(await ui.editor.innerText()).toBe('FROM prices SELECT "unit price"');

  await ui.write('FROM prices ');
  for (const [typed, key] of [
    ['u', 'Enter'],
    ['WHERE u.', 'Tab'],
  ]) {
    await page.keyboard.type(typed);
    await page.getByRole('option', { name: 'unit price' }).waitFor();
    // The editor ignores keys in the moment after its list opens.
    await page.waitForTimeout(150);
    await page.keyboard.press(key);
  }
  expect(await ui.editor.innerText()).toBe('FROM prices u\nWHERE u."unit price"');
});

test('a long query is cancelled, and the next one runs', async ({ page, site }) => {
  const ui = await visit(page, site);
  await ui.write('SELECT max(a.delay * b.distance + a.distance) FROM flights a, flights b');
  await ui.button('Run').click();
  await ui.result.getByText(/Running… .*rows/).waitFor();
  await ui.button('Cancel').click();
  await ui.result.getByText('Cancelled.').waitFor();
  await ui.run('SELECT count(*) FROM flights');
  expect(await ui.rows()).toEqual([['3000000']]);
});

test('where storage is denied, the page says so and works', async ({ page, site }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Access is denied.', 'SecurityError');
      },
    });
  });
  await page.route('**/broker-*.js', async (route) => {
    const response = await route.fetch();
    const deny = "indexedDB.open = () => { throw new DOMException('Access is denied.', 'SecurityError'); };";
    await route.fulfill({ response, body: deny + (await response.text()) });
  });
  const ui = await visit(page, site);
  await page.getByText('in memory only').waitFor();
  await ui.run('SELECT count(*) FROM flights');
  expect(await ui.rows()).toEqual([['3000000']]);
});
