/**
 * Every function and cast beside native DuckDB, on constants and on columns.
 * FUNCTION_ROUNDS and FUNCTION_SEED run more and other samples than CI does.
 */
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { allFunctions } from '../../../src/functions/registry';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';
import { deliberateDifferences } from './exceptions';
import { pools, type Pool } from './samples';
import { aggregateTemplates, templates } from './templates';

const ROUNDS = Number(process.env.FUNCTION_ROUNDS ?? 1);
const SEED = Number(process.env.FUNCTION_SEED ?? 1);
const ZONES = ['UTC', 'America/New_York', 'Asia/Kathmandu'];

const draws = fc.sample(fc.noShrink(fc.noBias(fc.nat())), { seed: SEED, numRuns: 100_003 });
let drawn = 0;
const pick = <T>(choices: T[]) => choices[draws[drawn++ % draws.length] % choices.length];

/** Every expression that a template's choices make. */
function expand(template: string): string[] {
  const choice = /<((?:[^<>]|<<(?=\|)|>>(?=>))*\|(?:[^<>]|<<(?=\|)|>>(?=>))*)>/.exec(template);
  if (!choice) return [template];
  const options = choice[1].split(/(?<!\\)\|/).map((option) => option.replace('\\|', '|'));
  return options.flatMap((option) => expand(template.replace(choice[0], () => option)));
}

const quote = (text: string) => `'${text.replaceAll("'", "''")}'`;
const literalOf = ({ type, values }: Pool) =>
  `CAST(${pick([...Array(11).keys()]) ? quote(pick(values)) : 'NULL'} AS ${type})`;

/** An expression over the columns c0, c1, … and some rows for them. */
function instantiate(expression: string, rowCount: number) {
  const columns: Pool[] = [];
  const sql = expression.replace(/\{([a-zA-Z]+)(!?)\}/g, (_, name, isConstant) => {
    const pool = name === 'same' ? columns.at(-1) : pick(pools[name]);
    if (isConstant) return pool.type === 'VARCHAR' ? quote(pick(pool.values)) : pick(pool.values);
    return `c${columns.push(pool) - 1}`;
  });
  const rows = Array.from({ length: rowCount }, () => columns.map(literalOf));
  return { sql, rows, names: columns.map((_, i) => `c${i}`) };
}

const tableOf = (rows: string[][], names: string[]) =>
  `CREATE OR REPLACE TABLE t AS FROM (VALUES ${rows.map((row, id) => `(${id}, ${row})`)}) v(id, ${names})`;

interface Outcome {
  type?: string;
  text?: string | null;
  error?: string;
}

function agree(ours: Outcome, theirs: Outcome) {
  if (ours.error || theirs.error) return Boolean(ours.error && theirs.error) && !/internal/i.test(ours.error);
  if (ours.type !== theirs.type && theirs.type !== '"NULL"') return false;
  // A NaN has no sign in Lochan.
  if (ours.text === (theirs.text?.replace('-nan', 'nan') ?? null)) return true;
  const tolerance = { DOUBLE: 1e-12, FLOAT: 1e-6 }[ours.type];
  const [a, b] = [ours.text, theirs.text].map((text) => parseFloat(text));
  return Math.abs(a - b) <= tolerance * Math.max(Math.abs(b), 1e-2);
}

const describing = (sql: string) => `typeof(${sql}) AS type, CAST(${sql} AS VARCHAR) AS text`;

let db, oracle;
beforeAll(async () => {
  [db, oracle] = await Promise.all([openEngine({ workers: 2, segmentRows: 7 }), openOracle()]);
});
afterAll(async () => {
  oracle.close();
  await db.close();
});

const failure = (error): Outcome[] => [{ error: `${error.code ?? ''} ${error.name} ${error.message.split('\n')[0]}` }];
const askLochan = (sql: string): Promise<Outcome[]> =>
  db.rows(sql).catch((error) => (error.code && error.code !== 'internal' ? failure(error) : [{ type: error.stack }]));
const askDuckDb = (sql: string): Promise<Outcome[]> =>
  oracle
    .run(sql)
    .then((result) => result.getRowObjectsJS())
    .catch(failure);
const onBoth = (sql: string) => Promise.all([db.sql(sql), oracle.run(sql)]);

const report = (sql: string, ours: Outcome, theirs: Outcome) =>
  agree(ours, theirs) ? [] : [`${sql} gives ${Object.values(ours)}; DuckDB gives ${Object.values(theirs)}`];

async function scalarDifferences(expression: string) {
  const zone = pick(ZONES);
  await onBoth(`SET TimeZone = '${zone}'`);
  const { sql, rows, names } = instantiate(expression, 6);
  const differences = [];
  const valid = [];
  for (const row of rows) {
    const constant = sql.replace(/\bc(\d)\b/g, (_, index) => row[index]);
    const [[ours], [theirs]] = await Promise.all(
      [askLochan, askDuckDb].map((ask) => ask(`SELECT ${describing(constant)}`)),
    );
    differences.push(...report(`${constant} in ${zone}`, ours, theirs));
    if (!ours.error && agree(ours, theirs)) valid.push({ row, constant, theirs });
  }
  if (valid.length === 0) return differences;

  // Grouping relies on the range that a function claims for its results.
  await db.sql(
    tableOf(
      valid.map(({ row }) => row),
      names,
    ),
  );
  const answers = await askLochan(
    `SELECT ${describing('plain')}, plain IS NOT DISTINCT FROM grouped AS found
     FROM (SELECT id, ${sql} AS plain FROM t) JOIN (SELECT DISTINCT id, ${sql} AS grouped FROM t) USING (id)
     WHERE found ORDER BY id`,
  );
  return differences.concat(
    valid.flatMap(({ constant, theirs }, i) =>
      report(`on columns, ${constant} in ${zone}`, answers[i] ?? answers[0] ?? {}, theirs),
    ),
  );
}

async function aggregateDifferences(expression: string) {
  const { sql, rows, names } = instantiate(expression, 40);
  await onBoth(`SET TimeZone = 'UTC'; ${tableOf(rows, names)}`);
  const differences = [];
  for (const rest of ['GROUP BY floor(sqrt(id)) ORDER BY floor(sqrt(id))', '', 'WHERE id < 0']) {
    const query = `SELECT ${describing(sql)} FROM t ${rest}`;
    const [ours, theirs] = await Promise.all([askLochan(query), askDuckDb(query)]);
    differences.push(...theirs.flatMap((row, i) => report(`${expression} ${rest}, row ${i}`, ours[i] ?? ours[0], row)));
  }
  return differences;
}

function compare(template: string, differencesOf: (expression: string) => Promise<string[]>) {
  test(template.replaceAll('%', '%%'), { timeout: 60_000 * ROUNDS }, async () => {
    // Each template draws its own samples, so that one can be run alone.
    drawn = [...template].reduce((sum, character) => sum + character.charCodeAt(0), 0);
    const differences = [];
    for (const expression of expand(template))
      for (let round = 0; round < ROUNDS; round++) differences.push(...(await differencesOf(expression)));
    const faults = differences.filter(
      (line) => !Object.values(deliberateDifferences).some((known) => known.test(line)),
    );
    expect(faults.length, faults.join('\n')).toBe(0);
  });
}

describe.each(Object.entries(templates))('%s', (_, list) => list.forEach((each) => compare(each, scalarDifferences)));
describe('aggregates', () => aggregateTemplates.forEach((each) => compare(each, aggregateDifferences)));

test('no two functions share a name', () => {
  const names = allFunctions.flatMap((entry) => [entry.name, ...(entry.aliases ?? [])]);
  expect(names.filter((name, i) => names.indexOf(name) !== i)).toEqual([]);
});
