import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

const number = fc.nat(120);
const value = fc.option(number, { freq: 6 }).map(String);
const condition = fc.oneof(
  number.map((n) => `k = ${n}`),
  fc.tuple(number, fc.nat(30)).map(([n, width]) => `k BETWEEN ${n} AND ${n + width}`),
  fc.nat(6).map((n) => `n % 7 = ${n}`),
  fc.constantFrom('n IS NULL', "s LIKE '%3'", 'k IN (SELECT n FROM t)'),
);
const statement = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(value, value).map(([k, n]) => `INSERT INTO t VALUES (${k}, ${n}, 's' || ${n})`) },
  fc
    .tuple(fc.constantFrom('', 'OR IGNORE', 'OR REPLACE'), number, fc.nat(40))
    .map(
      ([mode, start, count]) =>
        `INSERT ${mode} INTO t (k, n) SELECT i, i * 3 FROM range(${start}, ${start + count}) AS r(i)`,
    ),
  fc.tuple(value, condition).map(([n, where]) => `UPDATE t SET n = ${n}, s = 'was ' || n WHERE ${where}`),
  fc.tuple(number, number).map(([from, to]) => `UPDATE t SET k = ${to} WHERE k = ${from}`),
  { weight: 2, arbitrary: condition.map((where) => `DELETE FROM t WHERE ${where}`) },
);

test.each([1, 2])(
  'a random history of writes leaves what it leaves in DuckDB (%i)',
  async (seed) => {
    const [db, oracle] = await Promise.all([openEngine({ workers: seed + 1, segmentRows: 8 * seed }), openOracle()]);
    const expectAlike = async (sql) => {
      const ours = await answerOf(db, sql).then(
        ({ rows }) => rows,
        ({ code }) => code,
      );
      const theirs = await oracle.answer(sql).then(
        ({ rows }) => rows,
        ({ message }) => message.split(' ')[0].toLowerCase(),
      );
      expect(ours, sql).toEqual(theirs);
    };
    try {
      await expectAlike("CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER, s VARCHAR DEFAULT 'none')");
      for (const sql of fc.sample(statement, { seed, numRuns: 80 })) {
        await expectAlike(sql);
        await expectAlike('FROM t ORDER BY k');
      }
    } finally {
      oracle.close();
      await db.close();
    }
  },
  60_000,
);
