import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openEngine } from '../../harness/engine';
import { clientOf } from './client';

let db, http;
beforeAll(async () => {
  db = await openEngine({ workers: 2, segmentRows: 3 });
  http = clientOf(db);
  await db.sql(`
    SET auto_reflections = false;
    CREATE TABLE e (__time TIMESTAMP, id INTEGER, page VARCHAR, lang VARCHAR, n INTEGER, x DOUBLE, bot BOOLEAN, tags VARCHAR[],
      info STRUCT(size INTEGER, kind VARCHAR)) PARTITIONED BY DAY;
    INSERT INTO e VALUES
      ('2013-08-31 01:02:33', 1, 'AAA', 'en', 10, 1.5, true, ['t1', 't2', 't3'], {size: 1, kind: 'a'}),
      ('2013-09-01 01:02:33', 2, 'BBB', 'en', 9, 2.5, false, ['t3', 't4', 't5'], {size: 2, kind: 'b'}),
      ('2013-09-03 01:32:45', 3, 'file10', 'de', 100, NULL, false, ['t5', 't6', 't7'], NULL),
      ('2013-09-03 03:32:45', 4, 'file9', NULL, NULL, -4, NULL, [], {size: 4, kind: NULL}),
      ('2013-09-03 23:00:00', 5, 'it''s "x"; --', 'de', 1, 0, true, NULL, {size: 5, kind: 'a'});
    CREATE VIEW v AS FROM e;
    CREATE TABLE names AS FROM (VALUES ('en', 'English'), ('de', 'German')) AS t(code, name)`);
});
afterAll(() => db.close());

const base = { dataSource: 'e', intervals: ['2013/2014'] };
const rows = { type: 'count', name: 'rows' };
const sum = { type: 'longSum', name: 'sum', fieldName: 'n' };
const ask = (queryType, rest) => http.post('/druid/v2', { queryType, ...base, ...rest });
const scan = async (rest) =>
  (await ask('scan', { resultFormat: 'compactedList', ...rest })).flatMap(({ events }) => events);
const groups = async (rest) => (await ask('groupBy', rest)).map(({ event }) => Object.values(event));
const series = async (rest) =>
  (await ask('timeseries', { aggregations: [rows, sum], ...rest })).map(({ timestamp, result }) => [
    timestamp,
    ...Object.values(result),
  ]);
const selector = (dimension, value, extractionFn?) => ({ type: 'selector', dimension, value, extractionFn });
const not = (field) => ({ type: 'not', field });
const access = (fieldName) => ({ type: 'fieldAccess', fieldName });

test.each([
  [selector('lang', 'en'), [1, 2]],
  [selector('lang', null), [4]],
  [not(selector('lang', 'en')), [3, 5]],
  [selector('page', `it's "x"; --`), [5]],
  [selector('n', '10'), [1]],
  [selector('n', '1 OR true'), []],
  [not(selector('n', 'ten')), [1, 2, 3, 5]],
  [selector('x', -4), [4]],
  [selector('bot', 'true'), [1, 5]],
  [selector('__time', Date.parse('2013-09-03T23:00Z')), [5]],
  [selector('absent" --', null), [1, 2, 3, 4, 5]],
  [not(selector('absent', 'a')), []],
  [selector('__time', 'Sunday', { type: 'timeFormat', format: 'EEEE' }), [2]],
  [{ type: 'in', dimension: 'lang', values: ['de', null] }, [3, 4, 5]],
  [{ type: 'in', dimension: 'lang', values: [] }, []],
  [{ type: 'equals', column: 'x', matchValueType: 'DOUBLE', matchValue: 2.5 }, [2]],
  [{ type: 'equals', column: 'tags', matchValueType: 'ARRAY<STRING>', matchValue: ['t3', 't4', 't5'] }, [2]],
  [{ type: 'inType', column: 'n', matchValueType: 'LONG', sortedValues: [1, 9] }, [2, 5]],
  [{ type: 'null', column: 'n' }, [4]],
  [{ type: 'bound', dimension: 'n', lower: '2' }, [2]],
  [{ type: 'bound', dimension: 'n', lower: '9', lowerStrict: true, ordering: 'numeric' }, [1, 3]],
  [{ type: 'bound', dimension: 'page', lower: 'file9', upper: 'file11', ordering: 'alphanumeric' }, [3, 4]],
  [{ type: 'bound', dimension: 'lang', lower: 'z', ordering: 'strlen' }, [1, 2, 3, 5]],
  [{ type: 'range', column: 'x', matchValueType: 'DOUBLE', lower: 0, upper: 2.5, upperOpen: true }, [1, 5]],
  [{ type: 'range', column: '__time', matchValueType: 'LONG', upper: Date.parse('2013-09-02') }, [1, 2]],
  [{ type: 'like', dimension: 'page', pattern: 'file_' }, [4]],
  [{ type: 'regex', dimension: 'n', pattern: '^10' }, [1, 3]],
  [{ type: 'search', dimension: 'page', query: { type: 'fragment', values: ['FI', '0'] } }, [3]],
  [{ type: 'interval', dimension: '__time', intervals: ['2013-08/P1M', '2013-09-03T03/PT1H'] }, [1, 4]],
  [{ type: 'columnComparison', dimensions: ['lang', 'absent'] }, [4]],
  [{ type: 'expression', expression: "n > 5 && lang == 'en'" }, [1, 2]],
  [{ type: 'or', fields: [{ type: 'false' }, selector('id', 3)] }, [3]],
  [{ type: 'and', fields: [selector('tags', 't1'), selector('tags', 't3')] }, [1]],
  [selector('tags', null), [4, 5]],
  [not(selector('tags', 't3')), [3]],
  [not(selector('tags', null)), [1, 2, 3]],
  [selector('tags', 'T7', { type: 'upper' }), [3]],
  [{ type: 'bound', dimension: 'tags', lower: 't5' }, [2, 3]],
  [{ type: 'expression', expression: "tags == 't4'" }, [2]],
  [{ type: 'arrayContainsElement', column: 'tags', elementMatchValueType: 'STRING', elementMatchValue: 't5' }, [2, 3]],
])('the filter %j', async (filter, ids) => {
  expect((await scan({ filter, columns: ['id'], order: 'ascending' })).flat()).toEqual(ids);
});

test.each([
  ['7 / 2 + n % 3', 4],
  ['7.0 / 2', 3.5],
  ['-2 ^ 2', 4],
  ['n * 2000000000', 20_000_000_000],
  ["page + '\\u0027' + lang", "AAA'en"],
  ['concat(page, absent)', null],
  ["concat(n, '-', n > 1)", '10-1'],
  ["'3' * 2", 6],
  ['!bot || 0', 0],
  ["if(x > 1, 'big', 0)", 'big'],
  ["case_simple(lang, 'de', 1, 'en', 2.5)", 2.5],
  ['case_searched(0, 1, 7)', 7],
  ['nvl(absent, n) + greatest(1, null, 3)', 13],
  ["cast('2.9', 'LONG')", 2],
  ["parse_long('ff', 16)", 255],
  ["format('%s:%03d', page, n)", 'AAA:010'],
  ["substring('hello', 1, -1) + right(page, 1) + lpad('x', 3, '.')", 'elloA..x'],
  ["strpos('abab', 'b', 2) + strlen(page)", 6],
  ["regexp_extract(page, 'z')", null],
  ["regexp_replace('a1b22', '([0-9]+)', '<$1>')", 'a<1>b<22>'],
  ["like(page, 'A%') + icontains_string(page, 'aa')", 2],
  ['sqrt(-1)', 'NaN'],
  ['log(0)', '-Infinity'],
  ['round(x) + div(7, 2) + max(1, 2) + abs(-1) + floor(x)', 9],
  ['safe_divide(n, 0)', null],
  ['bitwiseAnd(n, 3) + bitwiseComplement(0)', 1],
  ["timestamp_floor(__time, 'P1M')", Date.parse('2013-08-01')],
  ["timestamp_format(timestamp_shift(__time, 'P1D', 1), 'yyyy-MM-dd HH', 'Asia/Tokyo')", '2013-09-01 10'],
  ["timestamp_format(timestamp_ceil(__time, 'P1D', null, '-08:00'))", '2013-08-31T08:00:00.000Z'],
  ["timestamp_extract(__time + 3600000, 'HOUR')", 2],
  ["timestamp('2001-02-03') - timestamp_parse('02/02/2001', 'dd/MM/yyyy')", 86_400_000],
  ["concat(tags, '!', tags)", ['t1!t1', 't2!t2', 't3!t3']],
  ["array_length(tags) + array_offset_of(tags, 't2')", 4],
  ["array_to_string(array_append(array_slice(tags, 1, 2), 5), '|')", 't2|5'],
  ['map((x) -> x * n, filter(y -> y > 1, [1, 2, 3]))', [20, 30]],
  ['fold((x, acc) -> acc + x, <LONG>[1, 2], 0.5)', 3.5],
  ["any(t -> t == 't2', tags) + all(t -> t == 't2', tags) + array_overlap(tags, ['t3'])", 2],
  ["array_offset(string_to_array('a,b', ','), 1)", 'b'],
  ["json_value(info, '$.size') + json_value(parse_json('{\"a\": [1, 2]}'), '$.a[1]', 'LONG')", 3],
  ["json_query(json_object('k', n), '$')", { k: 10 }],
])('the expression %s', async (expression, value) => {
  const virtualColumns = [{ type: 'expression', name: 'v', expression }];
  expect(await scan({ virtualColumns, columns: ['v'], filter: selector('id', 1) })).toEqual([[value]]);
});

test('aggregators take every value of a multi-value dimension', async () => {
  const virtualColumns = [{ name: 'v', expression: 'substring(tags, 1, 1)' }];
  const aggregations = ['longSum', 'doubleMax', 'doubleMean'].map((type) => ({ type, name: type, fieldName: 'v' }));
  expect(await groups({ virtualColumns, aggregations })).toEqual([[36, 7, 4]]);
});

describe('timeseries', () => {
  const days = [
    ['2013-08-31T00:00:00.000Z', 1, 10],
    ['2013-09-01T00:00:00.000Z', 1, 9],
    ['2013-09-02T00:00:00.000Z', 0, null],
    ['2013-09-03T00:00:00.000Z', 3, 101],
  ];

  test.each(['e', 'v'])('fills the empty buckets within the data of %s', async (dataSource) => {
    expect(await series({ dataSource, granularity: 'day' })).toEqual(days);
    expect(await series({ dataSource, granularity: 'DAY', descending: 'true', limit: 2 })).toEqual([days[3], days[2]]);
    const context = { skipEmptyBuckets: true, grandTotal: true };
    expect(await series({ dataSource, granularity: 'day', context })).toEqual([
      ...days.toSpliced(2, 1),
      [null, 5, 120],
    ]);
  });

  test('fills what a filter empties, but not what lies between the intervals', async () => {
    const intervals = ['2013-09-03/2013-09-04', '2013-08-01/2013-09-01'];
    const postAggregations = [{ type: 'expression', name: 'more', expression: '"rows" + 1' }];
    expect(await series({ granularity: 'day', intervals, filter: selector('lang', 'de'), postAggregations })).toEqual([
      [days[0][0], 0, null, 1],
      [days[3][0], 2, 101, 3],
    ]);
  });

  test.each([
    ['all', ['2013-08-31T01:02:33.000Z']],
    ['week', ['2013-08-26T00:00:00.000Z', '2013-09-02T00:00:00.000Z']],
    [
      { type: 'duration', duration: '172800000', origin: '2013-08-31T00:30:00Z' },
      ['2013-08-31T00:30:00.000Z', '2013-09-02T00:30:00.000Z'],
    ],
    [
      { type: 'period', period: 'P1M', timeZone: 'America/Los_Angeles' },
      ['2013-08-01T00:00:00.000-07:00', '2013-09-01T00:00:00.000-07:00'],
    ],
    [
      { type: 'period', period: 'P3M', timeZone: 'America/Los_Angeles', origin: '2012-02-01T00:00:00-08:00' },
      ['2013-08-01T00:00:00.000-07:00'],
    ],
  ])('by %j', async (granularity, stamps) => {
    const buckets = await series({ granularity });
    expect(buckets.map(([stamp]) => stamp)).toEqual(stamps);
    expect(buckets.reduce((total, [, count]) => total + count, 0)).toBe(5);
  });

  test.each([
    ['P1D', 'Europe/London', 'TIMESTAMP'],
    ['P1M', 'America/Sao_Paulo', 'TIMESTAMPTZ'],
    ['P1W', 'Australia/Lord_Howe', 'TIMESTAMP'],
    ['PT12H', 'Asia/Kathmandu', 'TIMESTAMP'],
  ])('has the buckets of time_floor for %s in %s, through changes of the clocks', async (period, timeZone, type) => {
    const big = await openEngine();
    await big.sql(
      `CREATE TABLE e AS SELECT (TIMESTAMP '2013-02-01' + to_minutes(29 * i))::${type} AS __time FROM range(14000) AS t(i)`,
    );
    const query = {
      queryType: 'timeseries',
      ...base,
      granularity: { type: 'period', period, timeZone },
      aggregations: [rows],
    };
    const buckets = await clientOf(big).post('/druid/v2', query);
    expect(buckets.map(({ timestamp, result }) => ({ time: new Date(timestamp), n: result.rows }))).toEqual(
      await big.rows('SELECT time_floor(__time, ?, NULL, ?) AS time, count(*) AS n FROM e GROUP BY 1 ORDER BY 1', {
        params: [period, timeZone],
      }),
    );
    await big.close();
  });

  test('has one bucket for all, unless empty ones are skipped', async () => {
    expect(await series({ intervals: '2020/2021' })).toEqual([['2020-01-01T00:00:00.000Z', 0, null]]);
    expect(await series({ intervals: '2020/2021', context: { skipEmptyBuckets: true } })).toEqual([]);
    expect(await series({ intervals: '2020/2021', granularity: 'day' })).toEqual([]);
  });

  test('aggregators and post-aggregators', async () => {
    const of = (type, fieldName, more?) => ({ type, name: type, fieldName, ...more });
    const theta = (name, filter) => ({ type: 'filtered', name, filter, aggregator: of('thetaSketch', 'tags') });
    const [{ result }] = await ask('timeseries', {
      aggregations: [
        ...[of('longSum', 'x'), of('doubleSum', 'n'), of('floatMax', 'x'), of('longMin', 'n'), of('doubleMean', 'n')],
        ...[of('longMax', undefined, { expression: 'n * 2' }), of('stringFirst', 'page'), of('doubleLast', 'x')],
        ...[of('hyperUnique', 'lang', { round: true }), of('quantilesDoublesSketch', 'n'), of('doubleMin', 'absent')],
        { type: 'cardinality', name: 'pairs', fields: ['lang', 'bot'], byRow: true, round: true },
        { type: 'filtered', filter: selector('id', 2), aggregator: of('stringAny', 'page') },
        theta('one', selector('id', 1)),
        theta('two', selector('id', 2)),
      ],
      postAggregations: [
        { type: 'arithmetic', name: 'ratio', fn: '/', fields: [access('doubleSum'), access('longMax')] },
        { type: 'arithmetic', name: 'byZero', fn: '/', fields: [access('ratio'), access('doubleLast')] },
        {
          type: 'arithmetic',
          name: 'quotient',
          fn: 'quotient',
          fields: [{ type: 'constant', value: 1 }, access('doubleLast')],
        },
        { type: 'longGreatest', name: 'most', fields: [access('floatMax'), access('longMin')] },
        {
          type: 'thetaSketchEstimate',
          name: 'both',
          field: { type: 'thetaSketchSetOp', func: 'INTERSECT', fields: [access('one'), access('two')] },
        },
        {
          type: 'quantilesDoublesSketchToQuantiles',
          name: 'ends',
          field: access('quantilesDoublesSketch'),
          fractions: [0, 1],
        },
      ],
    });
    expect(result).toEqual({
      ...{ longSum: -1, doubleSum: 120, floatMax: 2.5, longMin: 1, doubleMean: 30, longMax: 200, stringFirst: 'AAA' },
      ...{
        doubleLast: 0,
        hyperUnique: 2,
        quantilesDoublesSketch: 4,
        doubleMin: null,
        pairs: 5,
        stringAny: 'BBB',
        one: 3,
        two: 3,
      },
      ...{ ratio: 0.6, byZero: 0, quotient: 'Infinity', most: 2, both: 1, ends: [1, 100] },
    });
  });
});

describe('groupBy', () => {
  test('has a row for each bucket and group, with dimensions as text', async () => {
    const found = await ask('groupBy', {
      granularity: 'month',
      dimensions: ['n'],
      aggregations: [rows],
      limitSpec: { limit: 3 },
    });
    expect(found).toEqual([
      { version: 'v1', timestamp: '2013-08-01T00:00:00.000Z', event: { n: '10', rows: 1 } },
      { version: 'v1', timestamp: '2013-09-01T00:00:00.000Z', event: { n: null, rows: 1 } },
      { version: 'v1', timestamp: '2013-09-01T00:00:00.000Z', event: { n: '1', rows: 1 } },
    ]);
    const intervals = {
      type: 'intervals',
      intervals: ['-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z'],
    };
    expect(
      await ask('groupBy', { intervals, granularity: { type: 'all' }, aggregations: [rows], having: null }),
    ).toEqual([{ version: 'v1', timestamp: '-146136543-09-08T08:23:32.096Z', event: { rows: 5 } }]);
  });

  test('makes a group of every value of a matching row, unless the dimension is filtered', async () => {
    const by = async (dimension, filter?) =>
      Object.fromEntries(await groups({ dimensions: [dimension], filter, aggregations: [rows] }));
    expect(await by('tags')).toEqual({ null: 2, t1: 1, t2: 1, t3: 2, t4: 1, t5: 2, t6: 1, t7: 1 });
    expect(await by('tags', selector('tags', 't3'))).toEqual({ t1: 1, t2: 1, t3: 2, t4: 1, t5: 1 });
    expect(await by({ type: 'listFiltered', delegate: 'tags', values: ['t3'] }, selector('tags', 't3'))).toEqual({
      t3: 2,
    });
    expect(await by({ type: 'regexFiltered', delegate: 'tags', pattern: 't[12]' })).toEqual({ null: 4, t1: 1, t2: 1 });
    expect(await by({ type: 'prefixFiltered', delegate: 'page', prefix: 'A' })).toEqual({ null: 4, AAA: 1 });
    expect(await by({ dimension: 'tags', outputType: 'ARRAY<STRING>' }, selector('id', 1))).toEqual({ 't1,t2,t3': 1 });
  });

  const map = { type: 'map', map: { en: 'English' } };
  test.each([
    [
      'page',
      { type: 'regex', expr: '^(\\w)\\w\\w$', replaceMissingValue: true, replaceMissingValueWith: '?' },
      ['?', 'A', 'B'],
    ],
    ['page', { type: 'partial', expr: '9' }, [null, 'file9']],
    [
      'page',
      { type: 'cascade', extractionFns: [{ type: 'substring', index: 3, length: 1 }, { type: 'upper' }] },
      [null, 'E', 'S'],
    ],
    ['lang', { type: 'stringFormat', format: '[%s]' }, ['[de]', '[en]', '[null]']],
    ['lang', { type: 'lookup', lookup: map, retainMissingValue: true }, [null, 'English', 'de']],
    ['lang', { type: 'lookup', lookup: map, replaceMissingValueWith: 'other' }, ['English', 'other']],
    ['n', { type: 'bucket', size: 50 }, [null, '0', '100']],
    ['__time', { type: 'timeFormat', format: 'dd', timeZone: 'America/New_York' }, ['02', '03', '30', '31']],
    ['__time', { type: 'timeFormat', granularity: 'year' }, ['2013-01-01T00:00:00.000Z']],
  ])('extracts from %s by %j', async (dimension, extractionFn, values) => {
    expect((await groups({ dimensions: [{ type: 'extraction', dimension, extractionFn }] })).flat()).toEqual(values);
  });

  test('looks values up in a large map', async () => {
    const filler = Array.from({ length: 40 }, (_, i) => [`key${i}`, 'unused']);
    const lookup = { type: 'map', map: Object.fromEntries([['en', 'found'], ['t3', 'found'], ...filler]) };
    const isFound = selector('lang', 'found', { type: 'lookup', lookup });
    const aggregations = [rows, { type: 'filtered', name: 'found', filter: isFound, aggregator: rows }];
    const by = (dimension, filter?) =>
      groups({ dimensions: [{ type: 'lookup', dimension, lookup }], aggregations, filter });
    expect(await by('lang')).toEqual([
      [null, 3, 0],
      ['found', 2, 2],
    ]);
    expect(await by('tags', isFound)).toEqual([
      [null, 4, 4],
      ['found', 2, 2],
    ]);
  });

  test('having, order, offset and subtotals', async () => {
    const query = { dimensions: ['page'], aggregations: [sum] };
    const having = { type: 'not', havingSpec: { type: 'lessThan', aggregation: 'sum', value: 10 } };
    const columns = [{ dimension: 'page', direction: 'descending', dimensionOrder: { type: 'alphanumeric' } }];
    expect(await groups({ ...query, having, limitSpec: { type: 'default', columns } })).toEqual([
      ['file10', 100],
      ['file9', null],
      ['AAA', 10],
    ]);
    expect(await groups({ ...query, limitSpec: { columns: ['sum'], offset: 2, limit: 2 } })).toEqual([
      ['BBB', 9],
      ['AAA', 10],
    ]);
    const aggregations = [rows, { type: 'grouping', name: 'g', groupings: ['lang', 'bot'] }];
    const subtotals = { dimensions: ['lang', 'bot'], aggregations, subtotalsSpec: [['lang'], []] };
    expect(await groups({ ...subtotals, having: { type: 'filter', filter: not(selector('rows', 1)) } })).toEqual([
      ['de', null, 2, 1],
      ['en', null, 2, 1],
      [null, null, 5, 3],
    ]);
  });

  test('names that differ only in case, or are no SQL, stay apart', async () => {
    const aggregations = ['a', 'A', '") --', '__proto__'].map((name) => ({ ...rows, name }));
    const { text } = await http.send('POST', '/druid/v2', { queryType: 'groupBy', ...base, aggregations });
    expect(text).toContain('{"a":5,"A":5,"\\") --":5,"__proto__":5}');
  });
});

test('topN', async () => {
  const top = async (rest) =>
    (await ask('topN', { dimension: 'page', threshold: 2, aggregations: [sum], ...rest })).map(({ result }) =>
      result.map((row) => Object.values(row)[0]),
    );
  expect(await ask('topN', { dimension: 'lang', metric: 'sum', threshold: 1, aggregations: [sum] })).toEqual([
    { timestamp: '2013-08-31T01:02:33.000Z', result: [{ lang: 'de', sum: 101 }] },
  ]);
  expect(await top({ metric: 'sum', granularity: 'month' })).toEqual([['AAA'], ['file10', 'BBB']]);
  expect(await top({ metric: { type: 'inverted', metric: 'sum' } })).toEqual([['file9', `it's "x"; --`]]);
  expect(await top({ metric: { type: 'dimension', ordering: 'alphanumeric', previousStop: 'BBB' } })).toEqual([
    ['file9', 'file10'],
  ]);
  expect(await top({ metric: 'sum', dimension: 'tags' })).toEqual([['t5', 't6']]);
  expect(await top({ metric: 'sum', intervals: '2020/2021' })).toEqual([]);
});

test('scan', async () => {
  const batches = await ask('scan', {
    columns: ['__time', 'tags', 'info'],
    order: 'descending',
    offset: 2,
    batchSize: 2,
  });
  expect(batches.map(({ events }) => events.length)).toEqual([2, 1]);
  expect(batches[1]).toMatchObject({
    columns: ['__time', 'tags', 'info'],
    events: [{ __time: Date.parse('2013-08-31T01:02:33Z'), tags: ['t1', 't2', 't3'], info: { size: 1, kind: 'a' } }],
    rowSignature: [{ name: '__time', type: 'LONG' }, { type: 'STRING' }, { type: 'COMPLEX<json>' }],
  });
  const virtualColumns = [
    { type: 'nested-field', columnName: 'info', outputName: 'size', path: '$.size', expectedType: 'LONG' },
  ];
  expect(
    await scan({ virtualColumns, columns: ['size'], orderBy: [{ columnName: 'x', order: 'descending' }], limit: 2 }),
  ).toEqual([[2], [1]]);
});

test('search', async () => {
  const query = { type: 'regex', pattern: '5|^de|file' };
  expect(await ask('search', { query, sort: { type: 'alphanumeric' } })).toEqual([
    {
      timestamp: '2013-08-31T00:00:00.000Z',
      result: [
        { dimension: 'lang', value: 'de', count: 2 },
        { dimension: 'page', value: 'file9', count: 1 },
        { dimension: 'page', value: 'file10', count: 1 },
        { dimension: 'tags', value: 't5', count: 2 },
      ],
    },
  ]);
  const byMonth = await ask('search', {
    query: { type: 'contains', value: 'T' },
    searchDimensions: ['tags'],
    granularity: 'month',
    limit: 1,
  });
  expect(byMonth.map(({ result }) => result.map(({ value }) => value))).toEqual([['t1'], ['t3']]);
});

test('timeBoundary and segmentMetadata', async () => {
  const maxTime = '2013-09-01T01:02:33.000Z';
  expect(await ask('timeBoundary', { intervals: null, bound: 'maxTime', filter: selector('lang', 'en') })).toEqual([
    { timestamp: maxTime, result: { maxTime } },
  ]);
  expect(await ask('timeBoundary', { filter: { type: 'false' } })).toEqual([]);
  const segments = await ask('segmentMetadata', { intervals: '2013-09-01T12/2014' });
  expect(segments.map(({ numRows }) => numRows)).toEqual([1, 3]);
  expect(segments[0].id).toMatch(/^e_2013-09-01T00:00:00.000Z_2013-09-02T00:00:00.000Z_/);
  expect(
    await ask('segmentMetadata', { merge: true, toInclude: { type: 'list', columns: ['lang', 'tags', 'x'] } }),
  ).toMatchObject([
    {
      numRows: 5,
      intervals: [
        '2013-08-31T00:00:00.000Z/2013-09-02T00:00:00.000Z',
        '2013-09-03T00:00:00.000Z/2013-09-04T00:00:00.000Z',
      ],
      columns: {
        lang: { type: 'STRING', hasNulls: true, cardinality: 2, minValue: 'de', maxValue: 'en' },
        tags: { hasMultipleValues: true },
        x: { type: 'DOUBLE', cardinality: null },
      },
    },
  ]);
});

test('data sources', async () => {
  const all = { intervals: '0000/3000' };
  const inline = {
    type: 'inline',
    columnNames: ['lang', 'n'],
    rows: [
      ['fr', 2],
      [null, 3],
    ],
  };
  const totals = (dataSource, dimension = 'lang') =>
    groups({ ...all, dataSource, dimensions: [dimension], aggregations: [sum] });
  expect(await totals(inline)).toEqual([
    [null, 3],
    ['fr', 2],
  ]);
  expect(await totals({ type: 'union', dataSources: ['e', 'v'] })).toEqual([
    [null, null],
    ['de', 202],
    ['en', 38],
  ]);
  const join = {
    type: 'join',
    left: 'e',
    right: 'names',
    rightPrefix: 'r.',
    condition: 'lang == "r.code"',
    joinType: 'INNER',
  };
  expect(await totals(join, 'r.name')).toEqual([
    ['English', 19],
    ['German', 101],
  ]);
  const unnest = {
    type: 'unnest',
    base: 'e',
    virtualColumn: { type: 'expression', name: 'tag', expression: '"tags"' },
    unnestFilter: selector('tag', 't3'),
  };
  expect(await totals(unnest, 'tag')).toEqual([['t3', 19]]);
  const query = { queryType: 'groupBy', ...base, dimensions: ['lang'], aggregations: [{ ...rows, name: 'n' }] };
  expect(await totals({ type: 'query', query }, 'n')).toEqual([
    ['1', 1],
    ['2', 4],
  ]);
});

test('large integers keep their digits, both ways', async () => {
  await db.sql(`CREATE TABLE big AS FROM (VALUES (9007199254740992), (9007199254740993)) AS t(n)`);
  const filter = '{"type": "equals", "column": "n", "matchValueType": "LONG", "matchValue": 9007199254740993}';
  const { text } = await http.send(
    'POST',
    '/druid/v2',
    `{"queryType": "scan", "dataSource": "big", "intervals": "0000/3000", "filter": ${filter}}`,
  );
  expect(text).toContain('"events":[{"n":9007199254740993}]');
});

test('a query is a job, which a reflection accelerates', async () => {
  await db.sql(`
    CREATE TABLE many AS SELECT TIMESTAMP '2013-01-01' + to_minutes(i) AS __time, 'p' || i % 3 AS page, 1 AS n FROM range(60) AS t(i);
    ALTER TABLE many CREATE AGGREGATE REFLECTION by_page USING DIMENSIONS (page) MEASURES (n (SUM));
    ALTER TABLE many CREATE AGGREGATE REFLECTION by_day USING DIMENSIONS (__time BY DAY) MEASURES (n (SUM))`);
  for (const query of [
    { queryType: 'topN', dimension: 'page', metric: 'sum', threshold: 2 },
    { queryType: 'timeseries', granularity: 'month' },
  ]) {
    const { headers } = await http.send('POST', '/druid/v2', {
      ...base,
      dataSource: 'many',
      aggregations: [rows, sum],
      ...query,
    });
    const params = [headers.get('X-Druid-Query-Id')];
    expect(await db.rows('SELECT label, accelerated FROM sys.jobs WHERE job_id = ?', { params })).toEqual([
      { label: 'Druid', accelerated: true },
    ]);
  }
});

test('fields that cut a text or size a sketch do so', async () => {
  const text = { type: 'expression', name: 'text', expression: "concat('é😀', page)" };
  const cut = (type, maxStringBytes) => ({ type, name: type, fieldName: 'text', maxStringBytes });
  const aggregations = [cut('stringFirst', 7), cut('stringAny', 5), cut('stringLast', 1024)];
  expect(await groups({ virtualColumns: [text], aggregations })).toEqual([['é😀A', 'é', `é😀it's "x"; --`]]);

  await db.sql(`CREATE TABLE sketched AS
    SELECT TIMESTAMP '2013-01-01' AS __time, ds_theta(i) AS t, ds_hll(i) AS h FROM range(1000) r(i)`);
  const [expected] = await db.rows(`SELECT theta_sketch_estimate(theta_merge(t, 16)) AS small,
    hll_estimate(hll_merge(h, 4)) AS coarse FROM sketched`);
  const [[small, , , united, coarse]] = await groups({
    dataSource: 'sketched',
    aggregations: [
      { type: 'thetaSketch', name: 'small', fieldName: 't', size: 16, isInputThetaSketch: true },
      { type: 'thetaSketch', name: 't', fieldName: 't' },
      { type: 'HLLSketchMerge', name: 'h', fieldName: 'h' },
    ],
    postAggregations: [
      { type: 'thetaSketchSetOp', name: 'united', func: 'UNION', size: 16, fields: [access('t'), access('t')] },
      {
        type: 'HLLSketchEstimate',
        name: 'coarse',
        round: true,
        field: { type: 'HLLSketchUnion', lgK: 4, fields: [access('h'), access('h')] },
      },
    ],
  });
  expect([small, united, coarse]).toEqual([expected.small, expected.small, expected.coarse]);
  expect(await scan({ columns: ['id', 'page'], columnTypes: ['LONG', 'STRING'], limit: 1 })).toEqual([[1, 'AAA']]);
});

const doubling = Array.from({ length: 40 }, (_, i) => ({ name: `v${i + 1}`, expression: `v${i} + v${i}` }));
test.each([
  [{ queryType: 'select' }, /"queryType" cannot be "select"/],
  [{ intervals: undefined }, /"intervals" is required/],
  [{ intervals: ['2013/soon'] }, /"intervals\[0]" is not valid.*no interval/],
  [{ aggregatons: [] }, /"aggregatons" is not supported. Did you mean "aggregations"/],
  [{ context: { bySegment: true } }, /"context.bySegment" is not supported/],
  [{ filter: { type: 'and', fields: [{ type: 'javascript' }] } }, /"filter.fields\[0].type" cannot be "javascript"/],
  [{ filter: { type: 'constructor' } }, /"filter.type" cannot be/],
  [{ limit: '1; DROP TABLE e' }, /"limit" must be a whole number from 1/],
  [{ granularity: { type: 'period', period: 'P1D', timeZone: 'Mars' } }, /"granularity" is not valid.*Mars/],
  [{ granularity: 'none' }, /over 1,000,000 buckets/],
  [{ dataSource: 'ee' }, /no dataSource named "ee". Did you mean "e"/],
  [{ dataSource: 'names' }, /no column __time/],
  [{ aggregations: [{ type: 'thetaSketch', name: 't', fieldName: 'page', isInputThetaSketch: true }] }, /isInputTheta/],
  [{ queryType: 'scan', columns: ['id'], columnTypes: ['STRING'] }, /"columnTypes\[0]" is not/],
  [{ queryType: 'groupBy', limitSpec: { type: 'NoopLimitSpec', limit: 1 } }, /"limitSpec.limit" is not supported/],
  [{ aggregations: [rows, rows] }, /named "rows"/],
  [{ postAggregations: [{ name: 'p', ...access('rose') }] }, /is named "rose"/],
  [{ filter: { type: 'expression', expression: 'n +* 1' } }, /"filter.expression" is not valid.*syntax error at: \* 1/],
  [{ filter: { type: 'expression', expression: 'lookup(n)' } }, /function lookup is not supported/],
  [{ filter: { type: 'expression', expression: '('.repeat(5000) } }, /100 levels/],
  [{ virtualColumns: [{ name: 'n', expression: 'n + 1' }], aggregations: [sum] }, /depends on itself/],
  [{ virtualColumns: doubling, filter: selector('v40', 1) }, /too large/],
])('refuses by name: %#', async (fault, message) => {
  const { status, json } = await http.send('POST', '/druid/v2', { queryType: 'timeseries', ...base, ...fault });
  expect([status, json.errorMessage]).toEqual([400, expect.stringMatching(message)]);
});
