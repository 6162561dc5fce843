import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { mark } from '../../src/ui/learn/exercises/mark';
import { readStripes } from '../../src/ui/learn/figures/nested/columns';
import { arrowsOf, movesOf } from '../../src/ui/learn/figures/nested/machine';
import { FIGURES } from '../../src/ui/learn/figures/registry';
import { exercisesOf } from '../../src/ui/learn/format/lesson';
import { checkNames, loadLesson } from '../../src/ui/learn/format/load';
import { readLesson } from '../../src/ui/learn/format/read';
import { altersData } from '../../src/ui/statement-effects';
import { openEngine } from '../harness/engine';

const FOLDER = 'src/ui/learn/lessons';
const BASES = { app: 'https://app.example/', lesson: 'https://school.example/sql/one.md' };
const controls = { signal: new AbortController().signal, onProgress() {} };

const read = (text) => readLesson(text, BASES);
/** The block's first line is the lesson's third. */
const withBlock = (heading, ...lines) => read(['# T', '', `~~~${heading}`, ...lines, '~~~'].join('\n'));

let db;
beforeAll(async () => void (db = await openEngine({ workers: 1 })));
afterAll(() => db.close());

test.each(readdirSync(FOLDER))('%s loads, and only the answers of its exercises are right', async (name) => {
  const lesson = read(readFileSync(`${FOLDER}/${name}`, 'utf8'));
  expect(lesson.mistakes).toEqual([]);
  const own = await openEngine({ workers: lesson.workers });
  try {
    await loadLesson(own, lesson);
    expect(await checkNames(own, lesson)).toEqual([]);
    expect(exercisesOf(lesson).length).toBeGreaterThan(1);
    for (const exercise of exercisesOf(lesson)) {
      const right = await mark({ db: own }, exercise, exercise.reference.text, controls);
      expect([right.fault, right.answer.rows.length > 0], exercise.name).toEqual([undefined, true]);
      const start = await mark({ db: own }, exercise, exercise.start.text, controls).catch(() => ({
        fault: 'unfinished',
      }));
      expect(start.fault, exercise.name).toBeDefined();
    }
    for (const { kind, query } of lesson.blocks)
      if (kind === 'cell') for (const { text } of [query, ...query.alternatives]) await own.sql(text);
  } finally {
    await own.close();
  }
});

test('the manual lists every figure', () => {
  const manual = readFileSync('docs/lessons.md', 'utf8');
  expect(Object.keys(FIGURES).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test.each(['"a b"', '“a b”', "'a b'", '‘a b’'])('an option may be written %s', (value) => {
  expect(withBlock(`SQL run title=${value}`, 'SELECT 1').blocks).toMatchObject([{ title: 'a b' }]);
});

describe('a mistake has its line', () => {
  test.each([
    [['sql rnu'], 3, /"sql rnu" names no kind of block/],
    [['sql run titel=x', 'SELECT 1'], 3, /"titel" means nothing.*title= or manual/],
    [['sql run title="two', 'SELECT 1'], 3, /cannot be read/],
    [['sql run', 'SELECT 1', '--- try', 'SELECT 2'], 5, /words for its button/],
    [['csv data'], 3, /needs a name for the table/],
    [['data t', 'a'], 3, /csv, tsv, json or sql/],
    [['data t url=a.csv', 'a'], 4, /takes nothing below/],
    [['sql setup', 'SELECT 1;', 'SELEC 2'], 5, /SELEC/],
    [['figure constructor'], 3, /no figure "constructor"/],
    [['figure stripes'], 3, /needs table=/],
    [['figure rollup table=t by=week'], 3, /by must be second, minute/],
    [['figure stripes table=a table=b'], 3, /table= twice/],
    [['sql figure early-return percent=98%', 'SELECT 1'], 3, /from 50 to 100/],
    [['sql figure straggler slow=0', 'SELECT 1'], 3, /from 1 to 8/],
    [['sql figure straggler', 'SELECT 1'], 3, /settings workers=2/],
    [['sql figure matching'], 3, /needs SQL/],
    [['settings workers=99'], 3, /from 1 to 8/],
    [['exercise a', 'Do it.'], 3, /--- answer/],
    [['exercise a', 'Do it.', '--- anwser', 'SELECT 1'], 5, /"anwser" is no section/],
    [['exercise a', 'Do it.', '--- answer', 'SELECT 1', '--- answer'], 7, /twice/],
    [['exercise a', 'Do it.', '--- answer', 'DROP TABLE t'], 6, /one query/],
    [['exercise a', 'Do it.', '--- answer', 'SELECT 1', 'FROM t WHERE )'], 7, /\)/],
    [['exercise a ordered', 'Do it.', '--- answer', 'SELECT 1'], 6, /ORDER BY/],
    [['sql run', 'SELECT 1', '', 'Words.', '', '~~~sql run', 'SELECT 2'], 3, /not closed/],
  ])('%j', (block, line, message) => {
    expect(withBlock(...block).mistakes).toEqual([{ line, message: expect.stringMatching(message) }]);
  });

  test('and all are told at once, whatever ends the lines', () => {
    const lines = [
      'Words',
      '```csv data t',
      'a',
      '```',
      '```csv data T',
      'a',
      '```',
      '- ```sql run',
      '  ```',
      '```setup',
    ];
    for (const end of ['\n', '\r\n'])
      expect(read(lines.join(end)).mistakes.map(({ line }) => line)).toEqual([1, 5, 8, 10]);
  });

  test.each([
    [['sql data t', 'SELECT 1 AS a,', '  nothing'], 5, /nothing/],
    [['sql data t', 'SELECT 1; SELECT 2'], 4, /one query/],
    [['sql setup', 'CREATE VIEW v AS SELECT 1;', 'FROM absent'], 5, /absent/],
    [['json data t', '{"a": 1}', '{"a": 2}', '{"a": }'], 6, /./],
    [['json data t', '{"a": 1}', '--- schema', 'message M {', '  required whole a;', '}'], 7, /whole/],
  ])('when %j is loaded', async (block, line, message) => {
    await expect(loadLesson(db, withBlock(...block))).rejects.toMatchObject({
      line,
      message: expect.stringMatching(message),
    });
  });

  test.each(['assembly fields=a,s.absent', 'rollup without="a, absent"', 'dictionary column=absent'])(
    'in the columns of %s',
    async (figure) => {
      await db.sql('CREATE OR REPLACE TABLE drawn AS SELECT 1 AS a, {b: 2} AS s');
      expect(await checkNames(db, withBlock(`figure ${figure} table=drawn`))).toMatchObject([
        { line: 3, message: expect.stringMatching(/absent/) },
      ]);
    },
  );

  test('in a reference query', async () => {
    const lesson = withBlock('exercise a', 'Do it.', '--- answer', 'SELECT 1', 'FROM absent');
    expect(await checkNames(db, lesson)).toMatchObject([{ line: 7, message: expect.stringMatching(/absent/) }]);
  });
});

test('prose keeps HTML as text, and names no address that a browser would fetch', () => {
  const [{ html }] = read(`# T
<script>alert(1)</script> <b onclick="x">b</b> [a](javascript:alert(1)) [b](two.md) [c](notes.pdf) [d](file:///etc)
![e "f"](https://other.example/e.png)

\`\`\`sql
SELECT '<i>'
\`\`\``).blocks;
  expect(html.match(/<\w[^>]*>/g)).toEqual([
    '<p>',
    '<a href="https://app.example/#/learn?url=https%3A%2F%2Fschool.example%2Fsql%2Ftwo.md" target="_blank" rel="noopener noreferrer">',
    '<a href="https://school.example/sql/notes.pdf" target="_blank" rel="noopener noreferrer">',
    '<img data-source="https://other.example/e.png" alt="e &quot;f&quot;">',
    '<pre>',
    '<code class="language-sql">',
  ]);
});

describe('an answer', () => {
  const marked = (answer, reference, flags = '') =>
    mark({ db }, withBlock(`exercise a ${flags}`, 'Do it.', '--- answer', reference).blocks[0], answer, controls);
  const TIES = `FROM (VALUES ('a', 1), ('b', 2), ('c', 2)) t(name, n)`;

  test.each([
    ['VALUES (2), (1)', 'VALUES (1), (2)'],
    ['SELECT 2 AS a, 1.50, 100', 'SELECT 2.0::DOUBLE AS b, 1.5, 100.00'],
    ['SELECT 0.1::DOUBLE + 0.2, [0.1::FLOAT], -0.0::DOUBLE', 'SELECT 0.3, [0.1], 0'],
    ['SELECT 1234567890.25::DOUBLE - 1e-6', 'SELECT 1234567890.25::DOUBLE'],
    [`SELECT DATE '2024-01-01', {a: 1}, NULL::INTEGER`, `SELECT TIMESTAMP '2024-01-01', {b: 1.0}, NULL::VARCHAR`],
    [`${TIES} ORDER BY n, name DESC`, `${TIES} ORDER BY n`, 'ordered'],
    [`${TIES} ORDER BY n, name DESC`, `SELECT name, t.n ${TIES} ORDER BY t.n`, 'ordered'],
    [`${TIES} ORDER BY n, name DESC`, `${TIES} ORDER BY 2`, 'ordered'],
  ])('%s is right for %s', async (answer, reference, flags) => {
    expect((await marked(answer, reference, flags)).fault).toBeUndefined();
  });

  test.each([
    ['SELECT 9007199254740993', 'SELECT 9007199254740992', /lacks 1 row and has 1 row too many/],
    [`SELECT n, name ${TIES}`, TIES, /columns are in the wrong order/],
    ['VALUES (3, 2), (4, 1)', 'VALUES (1, 3), (2, 4)', /lacks 2 rows/],
    ['SELECT 10', 'SELECT 100', /lacks 1 row/],
    [`SELECT 'NULL'`, 'SELECT NULL::VARCHAR', /lacks 1 row/],
    [`SELECT '1'`, 'SELECT 1', /Column 1 should not be text/],
    ['SELECT 1 WHERE false', 'SELECT 1, 2 WHERE false', /2 columns/],
    ['FROM range(1000000)', 'FROM range(3)', /far more/],
    [`${TIES} ORDER BY n DESC`, `${TIES} ORDER BY n`, /wrong order, from row 1/, 'ordered'],
    [`${TIES} ORDER BY n, name DESC`, `${TIES} ORDER BY n, name`, /from row 2/, 'ordered'],
    [`SELECT name ${TIES} ORDER BY name`, `SELECT name ${TIES} ORDER BY -n, name`, /from row 1/, 'ordered'],
    ['SELECT 1', 'SELECT 1', /no reflection/, 'accelerated'],
  ])('%s is wrong for %s', async (answer, reference, fault, flags) => {
    expect((await marked(answer, reference, flags)).fault).toMatch(fault);
  });

  test('counts each row as often as it occurs', async () => {
    const marking = await marked('VALUES (1), (1), (1), (3)', 'VALUES (1), (2), (2), (3)');
    expect(marking).toMatchObject({ missing: [[2], [2]], extra: [[1], [1]] });
  });

  test("does not blame the teacher for the learner's data", async () => {
    const [exercise] = withBlock('exercise a', 'Do it.', '--- answer', 'FROM dropped').blocks;
    await expect(mark({ db, isAltered: true }, exercise, 'SELECT 1', controls)).rejects.toThrow(/you have changed/);
    await expect(mark({ db }, exercise, 'SELECT 1', controls)).rejects.toThrow(/^Line 6 of the lesson/);
  });

  test('changes nothing', async () => {
    await expect(marked('CREATE TABLE mine AS SELECT 1; SELECT 1', 'SELECT 1')).rejects.toThrow(/one query/);
    await expect(db.sql('FROM mine')).rejects.toThrow(/mine/);
  });
});

test.each([
  ['ALTER TABLE t CREATE RAW REFLECTION r USING DISPLAY (a); SET threads = 1', false],
  ['CREATE VIEW mine AS FROM t', false],
  ['CREATE OR REPLACE VIEW t AS SELECT 1', true],
  ['SELECT 1; DELETE FROM t', true],
  ['ALTER TABLE t DROP COLUMN a', true],
])("%s alters the teacher's data: %s", (sql, alters) => expect(altersData(sql)).toBe(alters));

test('the assembly figure rebuilds lists of lists, maps and missing groups', async () => {
  await db.sql(`CREATE TABLE odd AS FROM (VALUES
    ([[1, NULL], [], [2]], MAP {'k': {x: 1}, 'l': NULL}), (NULL, MAP {})) t("a b", m)`);
  const stripes = await readStripes(db, 'odd', controls.signal);
  const moves = movesOf(stripes, arrowsOf(stripes, await db.rows('FROM assembly_machine(odd)')));
  expect(moves).toHaveLength((await db.rows('FROM stripes(odd)')).length);
  expect(moves.flatMap(({ lines }) => lines.map(({ depth, text }) => ' '.repeat(depth) + text))).toEqual([
    ...['a b: 1', 'a b', 'a b', 'a b: 2'],
    ...['m', ' key: k', ' value', '  x: 1', 'm', ' key: l'],
  ]);
});
