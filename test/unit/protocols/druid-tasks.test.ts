import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openEngine } from '../../harness/engine';
import { startHost } from '../sources/host';
import { clientOf } from './client';

let db, http, host;
beforeAll(async () => {
  [db, host] = await Promise.all([openEngine({ workers: 2 }), startHost()]);
  http = clientOf(db);
});
afterAll(() => (host.close(), db.close()));

const TASK = '/druid/indexer/v1/task';
const lines = (events) => events.map((event) => JSON.stringify(event)).join('\n');
const inline = (events) => ({ type: 'inline', data: typeof events === 'string' ? events : lines(events) });

const taskOf = (dataSource, inputSource, schema = {}, io = {}, tuningConfig = {}) => ({
  type: 'index_parallel',
  spec: {
    dataSchema: { dataSource, timestampSpec: { column: 't' }, ...schema },
    ioConfig: { type: 'index_parallel', inputSource, inputFormat: { type: 'json' }, ...io },
    tuningConfig,
  },
});

async function run(task) {
  const path = `${TASK}/${encodeURIComponent((await http.post(TASK, task)).task)}`;
  const ended = async () => ((await http.get(`${path}/status`)).status.statusCode === 'RUNNING' ? undefined : true);
  await vi.waitUntil(ended, { timeout: 30_000, interval: 5 });
  const { status } = await http.get(`${path}/status`);
  if (status.statusCode === 'FAILED') throw new Error(status.errorMsg);
  return path;
}
const rows = (query) =>
  http.post('/druid/v2/sql', { query, resultFormat: 'array', context: { sqlStringifyArrays: false } });
const metric = (type, name, fieldName = name) => ({ type, name, fieldName });

test('rolls up, across appends and compaction', async () => {
  const schema = {
    dimensionsSpec: { dimensions: ['ip'] },
    metricsSpec: [
      { type: 'count', name: 'count' },
      metric('longSum', 'bytes'),
      metric('doubleMax', 'most', 'bytes'),
      metric('hyperUnique', 'users', 'user'),
      metric('stringLast', 'last', 'user'),
    ],
    granularitySpec: { queryGranularity: 'minute', intervals: ['2018-01-01T12/2018-01-02'] },
  };
  const event = (t, user, bytes) => ({ t, ip: 'a', user, bytes });
  const first = [
    event('2018-01-01T01:01:35Z', 'x', 1),
    event('2018-01-01T02:01:51+01:00', 'y', '2'),
    event('2018-01-05T00:00:00Z', 'z', 4),
  ];
  const path = await run(taskOf('net flows', inline(first), schema));
  expect((await http.get(`${path}/status`)).status).toMatchObject({
    type: 'index_parallel',
    dataSource: 'net flows',
    status: 'SUCCESS',
  });
  expect((await http.get(`${path}/reports`)).ingestionStatsAndErrors.payload.rowStats.buildSegments).toEqual({
    processed: 2,
    processedWithError: 0,
    thrownAway: 1,
    unparseable: 0,
  });
  await run(taskOf('net flows', inline([event('2018-01-01T01:01:40Z', 'x', 8)]), schema, { appendToExisting: true }));
  await run({
    type: 'compact',
    dataSource: 'net flows',
    ioConfig: { type: 'compact', inputSpec: { type: 'interval', interval: '2018/2019' } },
  });
  expect(await rows('SELECT __time, ip, "count", bytes, most FROM "net flows"')).toEqual([
    ['2018-01-01T01:01:00.000Z', 'a', 3, 11, 8],
  ]);

  const query = { dataSource: 'net flows', intervals: '2018/2019' };
  const aggregations = [{ ...metric('hyperUnique', 'users'), round: true }, metric('stringLast', 'last')];
  expect((await http.post('/druid/v2', { ...query, queryType: 'timeseries', aggregations }))[0].result).toEqual({
    users: 2,
    last: 'y',
  });
  const analysisTypes = ['aggregators', 'rollup', 'queryGranularity'];
  expect(await http.post('/druid/v2', { ...query, queryType: 'segmentMetadata', analysisTypes })).toMatchObject([
    {
      rollup: true,
      queryGranularity: 'MINUTE',
      aggregators: { count: { type: 'longSum' }, last: { type: 'stringLast' } },
    },
  ]);
});

test('overwrites the intervals that get rows, or with dropExisting all that are named', async () => {
  const day = (number, k) => ({ t: `2020-01-0${number}`, k });
  const keys = async () => (await rows('SELECT k FROM days ORDER BY __time, k')).flat();
  await run(taskOf('days', inline([day(1, 'a'), day(2, 'b'), day(3, 'c')])));
  const granularitySpec = { intervals: ['2020-01-01/2020-01-03'] };
  await run(taskOf('days', inline([day(2, 'd')]), { granularitySpec }));
  expect(await keys()).toEqual(['a', 'd', 'c']);
  await run(taskOf('days', inline([day(2, 'e')]), { granularitySpec }, { dropExisting: true }));
  expect(await keys()).toEqual(['e', 'c']);

  const own = {
    type: 'druid',
    dataSource: 'days',
    interval: '2020/2021',
    filter: { type: 'selector', dimension: 'k', value: 'c' },
  };
  const uris = [
    host.publish('/more.json.gz', gzipSync(lines([day(3, 'f')]))),
    host.publish('/last', lines([{ ...day(3, 7), j: 1 }])),
  ];
  await run(taskOf('days', { type: 'combining', delegates: [own, { type: 'http', uris }] }));
  expect(await keys()).toEqual(['e', '7', 'c', 'f']);
  await expect(run(taskOf('days', { type: 'http', uris: [`${host.origin}/gone`] }))).rejects.toThrow(/404/);

  await run({
    type: 'compact',
    dataSource: 'days',
    interval: '2020-01-03/P1D',
    granularitySpec: { queryGranularity: 'day' },
  });
  await run({
    type: 'compact',
    dataSource: 'days',
    interval: '2020/2021',
    granularitySpec: { segmentGranularity: 'month' },
  });
  expect(await rows(`SELECT "start", num_rows FROM sys.segments WHERE datasource = 'days'`)).toEqual([
    ['2020-01-01T00:00:00.000Z', 4],
  ]);
});

test('a task that replaces every row also replaces the columns and the rollup', async () => {
  const events = inline([
    { t: 0, a: 'x', b: ['y', 'z'] },
    { t: 0, a: 'x', b: ['y', 'z'] },
  ]);
  const plain = { dimensionsSpec: { dimensions: ['b'] }, granularitySpec: { rollup: false } };
  await run(taskOf('redone', inline([{ t: 0, a: 'x', b: 'y' }]), { granularitySpec: { queryGranularity: 'hour' } }));
  await expect(run(taskOf('redone', events, plain, { appendToExisting: true }))).rejects.toThrow(/is rolled up/);
  await expect(run(taskOf('redone', events, {}, { appendToExisting: true }))).rejects.toThrow(/"b" has several values/);
  await run(taskOf('redone', events, plain));
  expect(await rows('FROM druid.redone')).toEqual(Array(2).fill(['1970-01-01T00:00:00.000Z', ['y', 'z']]));
});

test.each([
  ['auto', ['2020-01-01T01:00+01:00', 1_577_836_800_000, '2020-01-01 00:00:00 UTC']],
  ['millis', ['1577836800000']],
  ['ruby', [1_577_836_800.0004]],
  ['nano', ['1577836800000000001']],
])('reads timestamps in the format %s', async (format, times) => {
  await run(taskOf(format, inline(times.map((t) => ({ t }))), { timestampSpec: { column: 't', format } }));
  expect(await rows(`FROM "${format}"`)).toEqual([['2020-01-01T00:00:00.000Z']]);
});

test('flattens, transforms and filters', async () => {
  const events = [
    {
      t: 1,
      who: { name: 'ann', born: '2000-01-02T03:04:05+01:00' },
      items: [{ sku: 'b' }, { sku: 'a' }],
      tags: 'x',
      n: 1.5,
    },
    { t: 2, who: { name: 'bob' }, items: [], tags: ['z', 'y', 'z'], n: 2 },
    { t: 3, who: { name: 'eve' } },
  ];
  const fields = [
    { type: 'path', name: 'name', expr: '$.who.name' },
    { type: 'jq', name: 'born', expr: '.who.born' },
    { type: 'path', name: 'skus', expr: '$.items[*].sku' },
  ];
  const schema = {
    timestampSpec: { column: 't', format: 'posix' },
    dimensionsSpec: {
      dimensions: [
        'name',
        'born',
        'skus',
        { name: 'tags', multiValueHandling: 'SORTED_SET' },
        'n',
        { name: 'who', type: 'json' },
      ],
    },
    transformSpec: {
      transforms: [
        { type: 'expression', name: 'name', expression: 'upper(name)' },
        { type: 'expression', name: '__time', expression: '__time + 1' },
      ],
      filter: { type: 'not', field: { type: 'selector', dimension: 'name', value: 'EVE' } },
    },
    granularitySpec: { rollup: false },
  };
  await run(taskOf('flat', inline(events), schema, { inputFormat: { type: 'json', flattenSpec: { fields } } }));
  expect(await rows(`SELECT * REPLACE (who->>'name' AS who) FROM flat ORDER BY 1`)).toEqual([
    ['1970-01-01T00:00:01.001Z', 'ANN', '2000-01-02T03:04:05+01:00', ['a', 'b'], ['x'], '1.5', 'ann'],
    ['1970-01-01T00:00:02.001Z', 'BOB', null, null, ['y', 'z'], '2', 'bob'],
  ]);
});

test('discovers dimensions, as text or with their types', async () => {
  const events = inline([
    { t: 0, a: 1, b: true, c: { d: 1 }, skip: 1, m: 2 },
    { t: 0, a: 1, b: true, m: 3 },
  ]);
  const columns = async (name) =>
    (await rows(`DESCRIBE ${name}`)).map(([column, type]) => `${column} ${type}`).join(', ');
  const schema = (more) => ({
    dimensionsSpec: { dimensionExclusions: ['skip'], ...more },
    metricsSpec: [metric('floatSum', 'total', 'm')],
    granularitySpec: { rollup: false },
  });
  await run(taskOf('texts', events, schema({})));
  await run(taskOf('typed', events, schema({ useSchemaDiscovery: true })));
  expect(await columns('texts')).toBe('__time TIMESTAMP, a VARCHAR, b VARCHAR, total FLOAT');
  expect(await columns('typed')).toBe('__time TIMESTAMP, a BIGINT, b BIGINT, c JSON, total FLOAT');
  expect(await rows('SELECT b, total FROM texts ORDER BY 2')).toEqual([
    ['true', 2],
    ['true', 3],
  ]);
});

test('reads CSV and TSV', async () => {
  const schema = {
    timestampSpec: { column: 't', format: 'dd/MM/yyyy', missingValue: '2000' },
    dimensionsSpec: { dimensions: ['zip', 'tags', { name: 'n', type: 'long' }] },
  };
  const csv = { type: 'csv', findColumnsFromHeader: true, listDelimiter: '|' };
  await run(
    taskOf('cells', inline('\ufefft,zip,tags,n\r\n02/01/2020,007,b|a,1\r\n,"1,2",,\r\n'), schema, { inputFormat: csv }),
  );
  const tsv = { type: 'tsv', columns: ['t', 'zip', 'tags', 'n'], skipHeaderRows: 1 };
  await run(taskOf('cells', inline('title\n03/01/2020\t8\tc\t2.9\n'), schema, { inputFormat: tsv }));
  expect(await rows('FROM cells ORDER BY 1')).toEqual([
    ['2000-01-01T00:00:00.000Z', '1,2', null, null],
    ['2020-01-02T00:00:00.000Z', '007', ['a', 'b'], 1],
    ['2020-01-03T00:00:00.000Z', '8', ['c'], 2],
  ]);
});

test('a bad row fails the task with its position, unless some are allowed', async () => {
  const schema = { metricsSpec: [metric('longSum', 'n')] };
  const events = [{ t: '2020-01-01', n: 1 }, { t: '2020-01-01', n: 'many' }, { t: 'soon', n: 1 }, { n: 1 }];
  await expect(run(taskOf('bad', inline(events), schema))).rejects.toThrow(
    /Row 2 .* "n" "many", which is not a number. In all, 3 rows/,
  );
  await expect(run(taskOf('bad', inline(events.slice(2)), schema))).rejects.toThrow(/Row 1 .* timestamp "soon"/);
  await expect(run(taskOf('bad', inline('{"t": 1}\n{"t": '), schema))).rejects.toThrow(/line 2/i);
  await expect(rows('FROM bad')).rejects.toThrow(/bad/);
  await run(taskOf('bad', inline(events), schema, {}, { maxParseExceptions: 3 }));
  expect(await rows('SELECT n FROM bad')).toEqual([[1]]);
});

test.each([
  [{ type: 'kill' }, /"type" cannot be "kill"/],
  [taskOf('t', { type: 'local', baseDir: '.' }), /"spec.ioConfig.inputSource.type" cannot be "local"/],
  [taskOf('t', { type: 'http', uris: ['file:///a'] }), /uris\[0]" must be an http or https URL/],
  [taskOf('t', inline(''), { dimensionsSpec: { spatialDimensions: [{}] } }), /spatialDimensions" is not supported/],
  [
    taskOf('t', inline(''), { metricsSpec: [metric('doubleMean', 'm')] }),
    /metricsSpec\[0]" is not valid.*cannot be merged/,
  ],
  [
    taskOf('t', inline(''), { granularitySpec: { segmentGranularity: { type: 'period', period: 'P2D' } } }),
    /segmentGranularity/,
  ],
])('refuses a task by name: %#', async (task, message) => {
  expect(await http.send('POST', TASK, task)).toMatchObject({
    status: 400,
    json: { errorMessage: expect.stringMatching(message) },
  });
});

test('an id names one task', async () => {
  const task = { ...taskOf('once', inline([{ t: 0 }])), id: 'a/b' };
  await run(task);
  expect((await http.send('POST', TASK, task)).status).toBe(409);
  expect((await http.send('GET', `${TASK}/other/status`)).status).toBe(404);
});
