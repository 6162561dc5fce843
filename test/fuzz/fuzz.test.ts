/**
 * Random queries on random tables, beside DuckDB. `FUZZ_COUNT=50000 FUZZ_SEED=1000 npx vitest run test/fuzz` runs more of
 * them. A failure shows the query cut down, and the number that FUZZ_SEED takes to begin with that same one.
 */
import { afterAll, expect, test } from 'vitest';
import { answerOf } from '../harness/answer';
import { openEngine } from '../harness/engine';
import { openOracle } from '../harness/oracle';
import { showAnswer, withoutRounding, type Answer, type Block } from '../harness/sql-file';
import { Choices, shrink } from './choices';
import { generateQuery } from './queries';
import { generateSchema } from './schema';

const FIRST = Number(process.env.FUZZ_SEED ?? 0);
const COUNT = Number(process.env.FUZZ_COUNT ?? 300);
const QUERIES_FOR_EACH_SCHEMA = 50;
const SHRINKING_TRIES = Number(process.env.FUZZ_SHRINK ?? 300);

const MODES = [
  {},
  { workers: 3, segmentRows: 4, tuning: { spread: 'partition' } },
  { optimize: false },
  { workers: 2, segmentRows: 3, tuning: { spread: 'broadcast' } },
  { segmentRows: 5, tuning: { batchRows: 2, constantHash: true } },
];

const oracle = await openOracle();
afterAll(() => oracle.close());

/** Zero and minus zero are equal, so either may stand for their group. */
const linesOf = (answer: Answer) =>
  showAnswer(
    { ...answer, rows: answer.rows.map((row) => row.map((cell) => (cell === '-0.0' ? '0.0' : cell))) },
    {} as Block,
  );

function agree(ours: Answer, theirs: Answer) {
  // DuckDB forgets the type of an expression that it folds to NULL.
  const types = theirs.types.map((type, i) => (theirs.rows.every((row) => row[i] === null) ? ours.types[i] : type));
  const expected = linesOf({ ...theirs, types });
  return withoutRounding(linesOf(ours), expected, theirs.types).join('\n') === expected.join('\n');
}

/** Gives nothing where DuckDB refuses. One cast of all cells is much quicker than the oracle's cast of each row. */
async function expectedAnswer(sql: string): Promise<Answer | undefined> {
  try {
    const types = (await (await oracle.run(`DESCRIBE ${sql}`)).getRows()).map(([, type]) => String(type));
    const rows = await (await oracle.run(`SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (${sql})`)).getRows();
    return { names: [], types, rows };
  } catch {
    return undefined;
  }
}

/** DuckDB's optimizer has faults of its own, which show when it disagrees with itself. */
async function unoptimizedAnswer(sql: string) {
  await oracle.run('PRAGMA disable_optimizer');
  const answer = await expectedAnswer(sql);
  await oracle.run('PRAGMA enable_optimizer');
  return answer;
}

/**
 * Engines need not compute the same values on the way to an answer, so only one of them may meet an overflow. Such a
 * query is `undecided`, as is one that DuckDB refuses.
 */
async function judge(
  db,
  sql: string,
): Promise<{ verdict: 'same' | 'empty' | 'undecided' | 'differs' | 'fails'; detail?: string }> {
  const theirs = await expectedAnswer(sql);
  let ours: Answer;
  try {
    ours = await answerOf(db, sql);
  } catch (error) {
    const isExcused = theirs ? ['overflow', 'conversion'].includes(error.code) : error.code !== 'internal';
    return isExcused ? { verdict: 'undecided' } : { verdict: 'fails', detail: error.message };
  }
  if (!theirs) return { verdict: 'undecided' };
  if (agree(ours, theirs)) return { verdict: ours.rows.length ? 'same' : 'empty' };
  const second = await unoptimizedAnswer(sql);
  if (second && agree(ours, second)) return { verdict: 'undecided' };
  const show = (answer: Answer) => linesOf(answer).slice(0, 12).join(' ; ');
  return {
    verdict: 'differs',
    detail: `Lochan (${ours.rows.length}): ${show(ours)}\nDuckDB (${theirs.rows.length}): ${show(theirs)}`,
  };
}

const seeds = Array.from({ length: COUNT }, (_, i) => FIRST + i);
const schemaOf = (seed: number) => Math.floor(seed / QUERIES_FOR_EACH_SCHEMA);
const tally = { same: 0, empty: 0, undecided: 0, differs: 0, fails: 0 };

test.for([...new Set(seeds.map(schemaOf))])('schema %i', { timeout: 600_000 }, async (number) => {
  const { tables, statements } = generateSchema(new Choices(-1 - number));
  const mode = MODES[number % MODES.length];
  const db = await openEngine(mode);
  for (const statement of statements) await Promise.all([db.sql(statement), oracle.run(statement)]);

  const faults = [];
  for (const seed of seeds.filter((seed) => schemaOf(seed) === number)) {
    const choices = new Choices(seed);
    const { verdict, detail } = await judge(db, generateQuery(choices, tables));
    tally[verdict]++;
    if (verdict !== 'differs' && verdict !== 'fails') continue;
    const failsAlike = async (sql: string) => (await judge(db, sql)).verdict === verdict;
    const sql = await shrink(choices, (replayed) => generateQuery(replayed, tables), failsAlike, SHRINKING_TRIES);
    faults.push(`Seed ${seed}: ${sql}\n${(await judge(db, sql)).detail ?? detail}`);
  }
  await db.close();
  if (faults.length)
    expect.fail([...faults, `With ${JSON.stringify(mode)} after ${statements.join(';\n')}`].join('\n\n'));
});

test.runIf(COUNT >= 100)('most queries give rows to compare', async ({ annotate }) => {
  await annotate(JSON.stringify(tally));
  expect(tally.same).toBeGreaterThan(COUNT / 2);
});
