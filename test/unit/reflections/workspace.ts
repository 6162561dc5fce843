import { expect, onTestFinished } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine, type HarnessOptions } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';
import type { Answer } from '../../harness/sql-file';

/** Moves values such as 0.12345678905 off the very edge between two roundings. */
const NUDGE = 1 + 3.1e-13;

/** Sums of doubles depend on the order of their terms, so the last digits are left out. */
export function comparable({ types, rows }: Answer, ordered = false) {
  const cell = (text, i) => (text !== null && types[i] === 'DOUBLE' && +text ? (+text * NUDGE).toPrecision(10) : text);
  const lines = rows.map((row) => JSON.stringify(row.map(cell)));
  return { types, rows: ordered ? lines : lines.sort() };
}

export const outcomesOf = async (db, sql: string) => (await db.submit(sql).profile()).reflections;

export const usedBy = async (db, sql: string): Promise<string[]> =>
  (await outcomesOf(db, sql)).flatMap(({ name, outcome }) => (outcome === 'used' ? [name] : [])).sort();

/** 6,000 sales over 70 days that cross a year's end, in few enough groups that aggregating them pays. */
const TABLES = `
  CREATE TABLE sales AS SELECT
    CAST(i AS INTEGER) AS id,
    CASE WHEN i % 7 > 0 THEN CASE i % 3 WHEN 0 THEN 'north' WHEN 1 THEN 'south' ELSE 'east' END END AS region,
    CASE WHEN i % 11 > 0 THEN CAST(i % 4 AS INTEGER) END AS shop,
    CASE WHEN i % 5 > 0 THEN CAST(i * 37 % 101 - 20 AS INTEGER) END AS amount,
    CAST(i % 13 * 1.25 AS DECIMAL(9, 2)) AS price,
    TIMESTAMP '2023-12-01' + to_minutes(i // 5 * 84) AS sold
  FROM range(6000) r(i);
  CREATE TABLE shops AS SELECT * FROM (VALUES
    (0, 'Oslo', 10), (1, 'Oslo', 20), (1, 'Rome', 30), (2, NULL, NULL), (9, 'Bern', 50), (NULL, 'Lima', 60)
  ) v(shop, city, staff)`;

/** Lochan and DuckDB with the same tables, until the test ends. */
export async function openWorkspace(options: HarnessOptions = {}) {
  const [db, oracle] = await Promise.all([openEngine(options), openOracle()]);
  onTestFinished(async () => {
    oracle.close();
    await db.close();
  });
  const both = (sql: string) => Promise.all([db.sql(sql), oracle.run(sql)]);
  await both(TABLES);

  /** Casts in the query, which is much quicker for many rows than the oracle's cast of each. */
  async function expected(sql: string) {
    const { types } = await oracle.answer(`FROM (${sql}) LIMIT 0`);
    return {
      types,
      rows: await (await oracle.run(`SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (${sql})`)).getRows(),
    } as Answer;
  }

  /** Asserts DuckDB's answer, from just these reflections. */
  async function answers(sql: string, ...reflections: string[]) {
    const ordered = /ORDER BY [^)]*$/.test(sql);
    expect(comparable(await answerOf(db, sql), ordered), sql).toEqual(comparable(await expected(sql), ordered));
    expect(await usedBy(db, sql), `${sql}\n${JSON.stringify(await outcomesOf(db, sql))}`).toEqual(reflections);
  }

  /** Defines a view on both sides, with a raw reflection of the same name on all of its columns. */
  async function materialize(name: string, query: string) {
    await both(`CREATE VIEW ${name} AS ${query}`);
    const { names } = await answerOf(db, `SELECT * FROM ${name} LIMIT 0`);
    await db.sql(`ALTER VIEW ${name} CREATE RAW REFLECTION ${name} USING DISPLAY (${names.join(', ')})`);
  }

  /** Defines the aggregation reflection `r` on the sales. */
  const aggregate = (definition: string) =>
    db.sql(`ALTER TABLE sales CREATE AGGREGATE REFLECTION r USING ${definition}`);

  return { db, both, answers, materialize, aggregate };
}
