import 'fake-indexeddb/auto';
import { afterAll, describe, expect, test } from 'vitest';
import { openEngine } from '../../harness/engine';

const db = await openEngine({ workers: 2, segmentRows: 16 });
afterAll(() => db.close());

const lines = async (sql) => (await db.rows(sql)).map((row) => Object.values(row).map(String).join(' '));

describe('looking inside the records of the Dremel paper', async () => {
  const schema = `message Document {
    required int64 DocId;
    optional group Links { repeated int64 Backward; repeated int64 Forward; }
    repeated group Name { repeated group Language { required string Code; optional string Country; } optional string Url; }
  }`;
  const records = [
    {
      DocId: 10,
      Links: { Forward: [20, 40, 60] },
      Name: [
        { Language: [{ Code: 'en-us', Country: 'us' }, { Code: 'en' }], Url: 'http://A' },
        { Url: 'http://B' },
        { Language: [{ Code: 'en-gb', Country: 'gb' }] },
      ],
    },
    { DocId: 20, Links: { Backward: [10, 30], Forward: [80] }, Name: [{ Url: 'http://C' }] },
  ];
  await db.addFile('t', new File([records.map((record) => JSON.stringify(record)).join('\n')], 't.jsonl'), { schema });

  test('stripes gives Figure 3', async () => {
    const figure = {};
    for (const row of await db.rows('FROM stripes(t)')) {
      const column = `${row.field} ${row.max_repetition_level},${row.max_definition_level}`;
      figure[column] = `${figure[column] ?? ''}(${row.value},${row.repetition_level},${row.definition_level})`;
    }
    expect(Object.entries(figure)).toEqual([
      ['DocId 0,0', '(10,0,0)(20,0,0)'],
      ['Links.Backward 1,2', '(null,0,1)(10,0,2)(30,1,2)'],
      ['Links.Forward 1,2', '(20,0,2)(40,1,2)(60,1,2)(80,0,2)'],
      ['Name.Language.Code 2,2', '(en-us,0,2)(en,2,2)(null,1,1)(en-gb,1,2)(null,0,1)'],
      ['Name.Language.Country 2,3', '(us,0,3)(null,2,2)(null,1,1)(gb,1,3)(null,0,1)'],
      ['Name.Url 1,2', '(http://A,0,2)(http://B,1,2)(null,1,1)(http://C,0,2)'],
    ]);
    expect(await lines(`SELECT record, value FROM stripes('t', 'name.url')`)).toEqual([
      '1 http://A',
      '1 http://B',
      '1 null',
      '2 http://C',
    ]);
  });

  test('assembly_machine gives Figures 4 and 5', async () => {
    const edges = (fields) =>
      lines(
        `SELECT string_agg(coalesce(next_field, 'end'), ' ' ORDER BY repetition_level) FROM assembly_machine(t${fields}) GROUP BY field ORDER BY field`,
      );
    const [code, country] = ['Name.Language.Code', 'Name.Language.Country'];
    expect(await edges('')).toEqual([
      'Links.Backward',
      'Links.Forward Links.Backward',
      `${code} Links.Forward`,
      `${country} ${country} ${country}`,
      `Name.Url Name.Url ${code}`,
      `end ${code}`,
    ]);
    expect(await edges(`, ${country}, DocId`)).toEqual([country, `end ${country} ${country}`]);
  });

  test('a group stands for its leaves, and a common table serves too', async () => {
    expect(await lines('SELECT DISTINCT field FROM stripes(t, Links) ORDER BY 1')).toEqual([
      'Links.Backward',
      'Links.Forward',
    ]);
    const query = 'WITH v(l) AS (VALUES (NULL), ([]), ([NULL, 1])) SELECT definition_level FROM stripes(v)';
    expect(await lines(query)).toEqual(['0', '1', '2', '3']);
  });

  test('one field of a map has the levels of the whole', async () => {
    const query = `WITH v(m) AS (SELECT MAP {'a': {x: 1, y: 2}, 'b': NULL}) SELECT field, value, definition_level FROM stripes(v, m.value.y)`;
    expect(await lines(query)).toEqual(['m.value.y 2 4', 'm.value.y null 2']);
  });

  test('mistakes are named', async () => {
    await expect(db.sql('FROM stripes(t, Name.Uri)')).rejects.toThrow(/no field "Name.Uri".*Name.Url/);
    await expect(db.sql('FROM stripes()')).rejects.toThrow('Write stripes(table)');
    await expect(db.sql('FROM assembly_machine(nowhere)')).rejects.toThrow('no table or view named "nowhere"');
  });

  test('a required field that a join left NULL is stored as NULL', async () => {
    await db.sql('CREATE TABLE joined AS SELECT DocId, Name FROM (VALUES (1)) v(k) LEFT JOIN t ON k = DocId');
    expect(await db.rows('FROM joined')).toEqual([{ DocId: null, Name: null }]);
  });
});

describe('in JavaScript', () => {
  const QUERY = `SELECT {id: 9007199254740993, at: TIMESTAMP '2020-01-02 03:04:05', "__proto__": [1.5, NULL], m: MAP {1: ['a'], 2: NULL}} AS v`;
  const textOf = async (value) => (await db.rows('SELECT ?::VARCHAR AS text', { params: [value] }))[0].text;

  test('rows are arrays, objects and Maps, and come back as parameters', async () => {
    const [{ v }] = await db.rows(QUERY);
    expect(Object.entries(v)).toEqual([
      ['id', '9007199254740993'],
      ['at', new Date('2020-01-02T03:04:05Z')],
      ['__proto__', [1.5, null]],
      [
        'm',
        new Map([
          [1, ['a']],
          [2, null],
        ]),
      ],
    ]);
    expect(await textOf(v)).toBe((await lines(`SELECT v::VARCHAR FROM (${QUERY})`))[0]);
  });

  test("Arrow's lists, structs and maps are parameters", async () => {
    const table = await db.sql(`SELECT [{n: 1.25, m: MAP {'k': [7]}}]`);
    expect(await textOf(table.getChildAt(0).get(0))).toBe("[{'n': 1.25, 'm': {k=[7]}}]");
  });

  test('the items of a parameter get one type', async () => {
    expect(await textOf([1, 2 ** 40, null])).toBe('[1, 1099511627776, NULL]');
    expect(await textOf([{ a: 1 }, { b: [], a: 0.5 }, { b: ['x'] }])).toBe(
      "[{'a': 1.0, 'b': NULL}, {'a': 0.5, 'b': []}, {'a': NULL, 'b': [x]}]",
    );
    await expect(textOf([1, [2]])).rejects.toThrow(/\$1 .* one type/);
    const loop = [];
    loop.push(loop, loop);
    await expect(textOf(loop)).rejects.toThrow('nested more than 64');
  });
});

test('a query reads only its leaves, from a table and from a raw reflection, after reopening too', async () => {
  const open = () => openEngine({ workers: 1, storage: 'indexeddb', workspace: 'nested' });
  const fields = Array.from({ length: 20 }, (_, f) => `f${f}: hash(i + ${f}) % 1000000`);
  const first = await open();
  await first.sql(`CREATE TABLE wide AS SELECT i % 4 AS k, [{n: i, ${fields}}] AS items FROM range(20000) r(i)`);
  await first.sql('CREATE VIEW some_rows AS FROM wide WHERE k = 1');
  await first.sql('ALTER VIEW some_rows CREATE RAW REFLECTION r USING DISPLAY (k, items)');
  await first.close();

  const again = await open();
  const run = async (sql) => {
    const job = again.submit(sql);
    return { first: (await job.result).getChildAt(0).get(0), ...(await job.profile()) };
  };
  const [one, all] = [await run('SELECT max(items.n) FROM wide'), await run('FROM wide')];
  expect(one.first).toBe(19_999n);
  expect(one.bytesRead).toBeGreaterThan(40_000);
  expect(one.bytesRead).toBeLessThan(all.bytesRead / 10);
  const reflected = await run('SELECT max(items[1].n) FROM some_rows');
  expect(reflected).toMatchObject({ first: 19_997n, reflections: [{ outcome: 'used' }] });
  await again.close();
});

test('small segments of nested rows are merged without loss', async () => {
  await db.sql('CREATE TABLE log (tags STRUCT(names VARCHAR[]))');
  const rows = Array.from({ length: 8 }, (_, i) => ({
    tags: [null, { names: null }, { names: [] }, { names: [null, `n${i}`] }][i % 4],
  }));
  for (const { tags } of rows) await db.sql('INSERT INTO log VALUES (?)', { params: [tags] });
  const job = db.submit('FROM log');
  expect((await job.profile()).segmentsScanned).toBe(1);
  expect(await db.rows('FROM log')).toEqual(rows);
});
