import { expect, test, vi } from 'vitest';
import { LochanError } from '../../src/core/errors';
import { clientOf } from '../unit/protocols/client';
import { mutatedJson, partsOf } from './mutations';
import { closedWorkspace, OUR_FAULT, patience, tries } from './trials';

const TABLE = `CREATE TABLE e AS SELECT TIMESTAMP '2013-09-01' + to_hours(i * 9) AS __time, 'p' || i % 3 AS page, i AS n,
  i / 2 AS x, ['a', 'b'] AS tags, {size: i} AS info FROM range(8) AS r(i)`;

const query = (queryType, rest) => ['/druid/v2', { queryType, dataSource: 'e', intervals: ['2013/P1Y'], ...rest }];
const sum = { type: 'longSum', name: 'sum', fieldName: 'n' };
const extracted = (extractionFn) => ({ type: 'extraction', dimension: 'page', outputName: 'out', extractionFn });
const expression = (name, expression) => ({ type: 'expression', name, expression });
const access = { type: 'fieldAccess', fieldName: 'sum' };

const REQUESTS = [
  query('timeseries', {
    granularity: { type: 'period', period: 'P1D', timeZone: 'Asia/Tokyo', origin: '2013-01-01T05:00:00Z' },
    aggregations: [sum, { type: 'filtered', filter: { type: 'true' }, aggregator: { type: 'count', name: 'c' } }],
    postAggregations: [{ type: 'arithmetic', name: 'p', fn: '/', fields: [access, { type: 'constant', value: 2 }] }],
    context: { grandTotal: true, skipEmptyBuckets: false, timeout: 9000 },
    limit: 50,
  }),
  query('topN', {
    granularity: { type: 'duration', duration: 7200000 },
    dimension: extracted({ type: 'regex', expr: '(p)(.)', index: 2 }),
    metric: { type: 'inverted', metric: 'sum' },
    threshold: 2,
    aggregations: [sum, { type: 'thetaSketch', name: 't', fieldName: 'page', size: 16 }],
  }),
  query('groupBy', {
    granularity: 'day',
    dimensions: [
      'tags',
      extracted({
        type: 'cascade',
        extractionFns: [
          { type: 'substring', index: 1, length: 1 },
          { type: 'bucket', size: 2, offset: 1 },
        ],
      }),
    ],
    aggregations: [sum, { type: 'stringLast', name: 'l', fieldName: 'page', maxStringBytes: 9 }],
    having: { type: 'not', havingSpec: { type: 'greaterThan', aggregation: 'sum', value: 99 } },
    limitSpec: {
      type: 'default',
      limit: 5,
      offset: 1,
      columns: [{ dimension: 'out', dimensionOrder: 'alphanumeric' }],
    },
    subtotalsSpec: [['tags'], []],
  }),
  query('groupBy', {
    dataSource: {
      type: 'join',
      left: 'e',
      right: { type: 'inline', columnNames: ['k'], rows: [['p1']] },
      rightPrefix: 'r.',
      condition: 'page == "r.k"',
      joinType: 'LEFT',
    },
    dimensions: [
      { ...extracted({ type: 'timeFormat', format: 'yyyy-MM EEE', granularity: 'hour' }), dimension: '__time' },
      { type: 'lookup', dimension: 'tags', outputName: 'm', lookup: { type: 'map', map: { a: 'A' } } },
    ],
    aggregations: [{ type: 'quantilesDoublesSketch', name: 'q', fieldName: 'x', k: 128 }],
    postAggregations: [
      {
        type: 'quantilesDoublesSketchToHistogram',
        name: 'h',
        field: { ...access, fieldName: 'q' },
        splitPoints: [1, 2],
      },
    ],
  }),
  query('scan', {
    virtualColumns: [
      expression('v', "if(n > 2 && !isnull(x), concat(page, '\\u0041'), substring(page, 0, 1))"),
      expression('w', 'fold((a, b) -> a + b, map((y) -> y * -n % 3, [1, 2]), 0) ^ 2'),
      expression('z', "timestamp_format(timestamp_shift(__time, 'P1M', 2), 'yyyy')"),
      { type: 'nested-field', outputName: 'f', columnName: 'info', path: '$.size' },
    ],
    columns: ['v', 'w', 'z', 'f'],
    resultFormat: 'compactedList',
    batchSize: 3,
    order: 'descending',
  }),
  query('search', {
    query: { type: 'fragment', values: ['p'] },
    filter: {
      type: 'or',
      fields: [
        { type: 'bound', dimension: 'n', lower: '1', upper: '5', ordering: 'numeric' },
        { type: 'not', field: { type: 'like', dimension: 'page', pattern: 'p!%', escape: '!' } },
        { type: 'in', dimension: 'tags', values: ['a', null] },
        { type: 'range', column: 'x', matchValueType: 'DOUBLE', lower: 1.5 },
        { type: 'interval', dimension: '__time', intervals: ['2013-09-01/2013-09-02'] },
      ],
    },
  }),
  query('timeBoundary', { bound: 'maxTime' }),
  query('segmentMetadata', { merge: true, analysisTypes: ['minmax'], toInclude: { type: 'list', columns: ['n'] } }),
  [
    '/druid/v2/sql',
    {
      query: 'SELECT * FROM e WHERE n > ?',
      parameters: [{ type: 'BIGINT', value: 1 }],
      resultFormat: 'csv',
      header: true,
      context: { sqlOuterLimit: 5 },
    },
  ],
  [
    '/druid/indexer/v1/task',
    {
      type: 'index_parallel',
      spec: {
        dataSchema: {
          dataSource: 'made',
          timestampSpec: { column: 't', format: 'auto' },
          dimensionsSpec: { dimensions: ['ip', { type: 'long', name: 'deep' }] },
          metricsSpec: [sum],
          granularitySpec: { queryGranularity: 'minute', segmentGranularity: 'day', intervals: ['2018/2019'] },
          transformSpec: { transforms: [expression('ip', 'upper(ip)')] },
        },
        ioConfig: {
          inputSource: { type: 'inline', data: '{"t": "2018-01-01", "ip": "a", "n": 1, "o": {"p": 2}}' },
          inputFormat: { type: 'json', flattenSpec: { fields: [{ type: 'path', name: 'deep', expr: '$.o.p' }] } },
        },
      },
    },
  ],
  ['/api/v3/catalog', { entityType: 'dataset', type: 'VIRTUAL_DATASET', path: ['s', 'v'], sql: 'FROM e' }],
];

async function sender(signal: () => AbortSignal | undefined) {
  const db = await closedWorkspace(`${TABLE}; CREATE SCHEMA s`);
  return async ([path, body]) => {
    const response = await db.fetch(path, { method: 'POST', body, signal: signal() }).catch((error) => {
      throw error.name === 'TimeoutError' ? new LochanError('cancelled', '') : error;
    });
    const text = await response.text();
    if (response.status === 500 || OUR_FAULT.test(text)) throw new Error(text);
    if (!response.ok) throw new LochanError('invalid_argument', text);
    if (!path.endsWith('task')) return;
    const status = () => clientOf(db).get(`${path}/${encodeURIComponent(JSON.parse(text).task)}/status`);
    await vi.waitUntil(async () => (await status()).status.statusCode !== 'RUNNING', { timeout: 30_000, interval: 5 });
    expect((await status()).status.errorMsg ?? '').not.toMatch(OUR_FAULT);
  };
}

test('the requests that are mutated are valid', async () => {
  const send = await sender(() => undefined);
  for (const [path, body] of REQUESTS) await send([path, JSON.stringify(body)]);
});

tries('JSON for Druid', 400, async () => {
  const donors = partsOf(REQUESTS.map(([, body]) => body));
  return {
    make(choices) {
      const [path, body] = choices.pick(REQUESTS);
      return [path, mutatedJson(choices, body, donors)];
    },
    run: await sender(patience),
  };
});
