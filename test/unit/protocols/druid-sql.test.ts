import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openEngine } from '../../harness/engine';
import { clientOf } from './client';

let db, http;
beforeAll(async () => (http = clientOf((db = await openEngine()))));
afterAll(() => db.close());

const SQL = '/druid/v2/sql';
const ENDLESS = 'SELECT sum(hash(a.i + b.i) % 2) FROM range(10000000) AS a(i), range(1000000) AS b(i)';

test.each([
  [
    'object',
    '[{"s":{"type":"STRING","sqlType":"VARCHAR"},"EXPR$1":{"type":"LONG","sqlType":"BIGINT"}},{"s":"a,\\"b","EXPR$1":null}]',
  ],
  ['array', '[["s","EXPR$1"],["STRING","LONG"],["VARCHAR","BIGINT"],["a,\\"b",null]]'],
  ['arrayLines', '["s","EXPR$1"]\n["STRING","LONG"]\n["VARCHAR","BIGINT"]\n["a,\\"b",null]\n\n'],
  ['csv', 's,EXPR$1\nSTRING,LONG\nVARCHAR,BIGINT\n"a,""b",\n\n'],
])('the result format %s', async (resultFormat, expected) => {
  const body = {
    query: `SELECT 'a,"b' AS s, NULL::BIGINT`,
    resultFormat,
    header: true,
    typesHeader: true,
    sqlTypesHeader: true,
  };
  expect((await http.send('POST', SQL, body)).text).toBe(expected);
});

test('values keep their digits, and times are ISO 8601', async () => {
  const query = `SELECT 9007199254740993, 0.12345678901234567890, 1.1::FLOAT, 'nan'::DOUBLE, DATE '2024-01-02',
    TIMESTAMPTZ '2024-01-02 03:04:05.000006+01', [1, 2], 'hi'::BLOB`;
  const { text } = await http.send('POST', SQL, { query, resultFormat: 'array' });
  expect(text).toBe(
    '[[9007199254740993,0.12345678901234567890,1.1,"NaN","2024-01-02T00:00:00.000Z","2024-01-02T02:04:05.000006Z","[1,2]","aGk="]]',
  );
  const context = { sqlStringifyArrays: false, sqlOuterLimit: 1 };
  expect(await http.post(SQL, { query: 'SELECT [i] AS l FROM range(9) AS t(i)', context })).toEqual([{ l: [0] }]);
});

test('any text comes back as it is', async () => {
  const texts = ['plain', 'é€😀', '', null, 'a"b', 'back\\slash', 'line\n', '\ufeffmark', 'last'];
  const parameters = [{ type: 'ARRAY', value: texts }];
  expect((await http.post(SQL, { query: 'SELECT unnest(?)', parameters, resultFormat: 'array' })).flat()).toEqual(
    texts,
  );
});

test('parameters are typed, and never text of the query', async () => {
  const parameters = [
    { type: 'VARCHAR', value: "'; --" },
    { type: 'BIGINT', value: '41' },
    { type: 'TIMESTAMP', value: 86_400_000 },
    { type: 'DATE', value: '2024-02-29' },
    { type: 'ARRAY', value: [1.5, null] },
    { type: 'BOOLEAN', value: null },
  ];
  expect(await http.post(SQL, { query: 'SELECT ?, ? + 1, ?, ?, ?, ?', parameters, resultFormat: 'array' })).toEqual([
    ["'; --", 42, '1970-01-02T00:00:00.000Z', '2024-02-29T00:00:00.000Z', '[1.5,null]', null],
  ]);
});

test('takes what fetch takes', async () => {
  const request = new Request(`https://druid.example.org${SQL}/?pretty`, { method: 'POST', body: 'SELECT 1 + 1 AS a' });
  expect(await (await db.fetch(request)).json()).toEqual([{ a: 2 }]);
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const { fetch } = db;
  expect(await (await fetch(SQL, { method: 'post', headers, body: new Blob(['SELECT%203+a']) })).json()).toEqual([
    { a: 3 },
  ]);
});

test.each([
  ['POST', SQL, { query: 'SELECT nope' }, 400, /nope/],
  ['POST', SQL, { query: 'CREATE TABLE t (k INTEGER)' }, 400, /changes anything/],
  ['POST', SQL, { query: 'SELECT 1', context: { sqlTimeZone: 'Europe/Paris' } }, 400, /"context.sqlTimeZone"/],
  ['POST', SQL, { query: 'SELECT ?', parameters: [{ type: 'BIGINT', value: 'x' }] }, 400, /"parameters\[0]"/],
  ['POST', SQL, { query: ENDLESS, context: { timeout: 20 } }, 504, /timeout of 20 ms/],
  ['POST', '/druid/v2', '{"queryType": ', 400, /not JSON/],
  ['POST', '/druid/v2', '[]', 400, /body must be an object/],
  ['POST', '/druid/v2', '['.repeat(300) + ']'.repeat(300), 400, /200 levels/],
  ['GET', '/druid/v2', undefined, 405, /only POST/],
  ['GET', '/druid/v3', undefined, 404, /nothing at/],
  ['GET', '/other', undefined, 404, /nothing at/],
])('%s %s fails clearly: %#', async (method, path, body, status, message) => {
  expect(await http.send(method, path, body)).toMatchObject({
    status,
    json: { errorMessage: expect.stringMatching(message) },
  });
});

test('a query is cancelled by its id or by a signal', async () => {
  const byId = http.send('POST', SQL, { query: ENDLESS, context: { sqlQueryId: 'mine é' } });
  await vi.waitFor(async () => expect((await http.send('DELETE', `${SQL}/mine é`)).status).toBe(202), 10_000);
  expect((await byId).json.error).toBe('Query cancelled');

  const controller = new AbortController();
  const aborted = db.fetch(SQL, { method: 'POST', body: ENDLESS, signal: controller.signal });
  controller.abort();
  await expect(aborted).rejects.toMatchObject({ name: 'AbortError' });
  await vi.waitFor(async () => expect(await db.rows('FROM sys.jobs WHERE final_state_ts IS NULL')).toEqual([]), 10_000);
});
