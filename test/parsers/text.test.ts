/** Text stays text in the SQL that Lochan writes, and in its files. test/browser/text.test.ts has the page. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { VARCHAR } from '../../src/core/types';
import { derive, filter, group, join, rename, sort } from '../../src/ui/curation/edits';
import { valuesCondition } from '../../src/ui/curation/expressions';
import { readShape } from '../../src/ui/curation/read';
import { printShape } from '../../src/ui/curation/shape';
import { toCsv } from '../../src/ui/explore/views/csv';
import { openEngine } from '../harness/engine';
import { named, quoted, TRICKY } from '../harness/tricky-text';
import { explore } from '../unit/explore/workspace';
import { clientOf } from '../unit/protocols/client';

const isFormula = (text) => /^[=+]/.test(text);
const forSpreadsheets = (text) => (isFormula(text) ? `'${text}` : text);
const blobOf = ({ stream }) => new Response(stream).blob();

/** A Trino with one table of one column of text, which answers each query of it with `text`. */
const trino = { text: '', received: [] };
const server = createServer(async (request, response) => {
  const sql = await bodyOf(request);
  const columns = [{ name: trino.text, typeSignature: { rawType: 'varchar', arguments: [] } }];
  const isQuery = sql.startsWith('SELECT') && !sql.endsWith('LIMIT 0');
  if (isQuery) trino.received.push(sql);
  response.end(
    JSON.stringify({ id: 'q', columns, data: isQuery || /^SHOW (?!STATS)/.test(sql) ? [[trino.text]] : [] }),
  );
});
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => void server.close());

const workspace = explore('SET auto_reflections = false');

describe.each(TRICKY)('%s', (text) => {
  const [name, value] = [named(text), quoted(text)];
  const entries = async (sql) => (await workspace.db.rows(sql)).map((row) => Object.entries(row).flat());
  const pathOf = async () =>
    (await workspace.db.rows('SELECT path FROM sys.datasets WHERE name = ?', { params: [text] }))[0].path;

  test('names a table, a column, a field, a view and a reflection', async () => {
    const { db } = workspace;
    await db.append(text, [{ [text]: text }, { [text]: 'other' }]);
    await db.sql(`CREATE TABLE ${name}.before (${name} VARCHAR DEFAULT ${value} CHECK (${name} = ${value}));
      INSERT INTO ${name}.before DEFAULT VALUES;
      CREATE VIEW ${name}.${name} AS SELECT {${name}: ${name}} AS ${name} FROM ${name}.before WHERE ${name} = ${value};
      ALTER TABLE ${name}.before RENAME TO after;
      ALTER TABLE ${name} CREATE AGGREGATE REFLECTION ${name} USING DIMENSIONS (${name})`);
    expect(await entries(`SELECT (${name}).${name} AS ${name} FROM ${name}.${name}`)).toEqual([[text, text]]);
    expect(Object.entries((await entries(`FROM ${name}.${name}`))[0][1])).toEqual([[text, text]]);
    expect((await db.sql(`FROM ${name}`)).schema.fields.map((field) => field.name)).toEqual([text]);
    expect((await db.rows(`SUMMARIZE ${name}`))[0].column_name).toBe(text);
    expect(await entries(`SELECT * EXCLUDE (other) FROM (PIVOT ${name} ON ${name} USING count(*))`)).toEqual([
      [text, 1],
    ]);
  });

  test.each(['csv', 'tsv', 'json', 'parquet', 'arrow'])('comes back from %s', async (format) => {
    const file = await blobOf(await workspace.db.export(`FROM ${name}`, { format }));
    await workspace.db.addFile('back', file, {
      format,
      replace: true,
      fresh: true,
      header: /sv/.test(format) || undefined,
    });
    expect(await entries('FROM back')).toEqual(await entries(`FROM ${name}`));
  });

  test('is curated', async () => {
    let sql = `FROM ${name}`;
    for (const edit of [
      filter(0, (x) => valuesCondition(x, VARCHAR, [text], true)),
      join({ type: 'inner', path: await pathOf(), columns: [text], keys: [{ left: 0, right: text }] }),
      derive(0, (x) => [{ name: text, sql: `trim(${x})` }]),
      sort(0, true),
      group([0], [{ name: 'n', column: 0, write: (x) => `count(${x})` }]),
      rename(1, `${text} 2`),
    ])
      sql = printShape(edit(readShape(sql, Object.keys((await workspace.db.rows(sql))[0]))));
    expect(await entries(sql)).toEqual([[text, text, `${text} 2`, 1]]);
  });

  test('is explored, and saved for a spreadsheet as text', async () => {
    const filters = [
      { kind: 'values', dimension: text, values: [text, 'other'] },
      { kind: 'contains', dimension: text, text },
    ];
    const splits = [{ dimension: text, label: text }];
    const sheet = await workspace.show({ dataset: await pathOf(), filters, splits, measures: ['count'] });
    await workspace.db.addFile('back', await blobOf(await toCsv(sheet)), { replace: true, fresh: true });
    expect(await entries('FROM back')).toEqual([[forSpreadsheets(text), forSpreadsheets(text), 'Count', 1]]);
  });

  test("passes through Druid's and Dremio's APIs", async () => {
    const http = clientOf(workspace.db);
    const [{ event }] = await http.post('/druid/v2', {
      queryType: 'groupBy',
      dataSource: { type: 'inline', columnNames: [text], rows: [[text], ['other']] },
      intervals: '1900/2100',
      dimensions: [text],
      filter: { type: 'selector', dimension: text, value: text },
    });
    expect(Object.entries(event)).toEqual([[text, text]]);
    const view = { entityType: 'dataset', type: 'VIRTUAL_DATASET', path: [text, `${text} 2`], sql: `FROM ${name}` };
    expect(await http.post('/api/v3/catalog', view)).toMatchObject({ path: view.path, fields: [{ name: text }] });
  });

  test('is quoted in what is sent to Trino', async () => {
    Object.assign(trino, { text: text.toLowerCase(), received: [] });
    const db = await openEngine();
    onTestFinished(() => db.close());
    await db.addSource('t', `http://127.0.0.1:${server.address().port}`, { kind: 'trino' });
    const rows = await db.rows(`FROM t.${name}.${name}.${name} WHERE ${name} = ?`, { params: [text] });
    expect(rows.map((row) => Object.entries(row).flat())).toEqual([[trino.text, trino.text]]);
    const shape = trino.received[0].replaceAll(named(trino.text), 'N').replaceAll(value, 'V');
    expect(shape).toBe('SELECT N AS "o0" FROM N.N.N WHERE (N = V)');
  });
});
