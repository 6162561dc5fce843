import 'fake-indexeddb/auto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from '../../src/sql/parser';
import { print } from '../../src/sql/printer';
import { answerOf } from '../harness/answer';
import { openEngine } from '../harness/engine';
import { readBlocks, showAnswer, withoutRounding, writeBlocks } from '../harness/sql-file';

/** None of these may change an answer. */
const MODES = {
  plain: {},
  unoptimized: { optimize: false },
  broadcast: { workers: 3, segmentRows: 5, tuning: { spread: 'broadcast' } },
  partition: { workers: 3, segmentRows: 5, tuning: { spread: 'partition' } },
  tiny: { segmentRows: 3, tuning: { batchRows: 2 } },
  indexed: { segmentRows: 7, tuning: { indexAlways: true, batchRows: 3 } },
  spilled: {
    workers: 2,
    segmentRows: 4,
    storage: 'indexeddb',
    tuning: { spread: 'partition', spillAlways: true, batchRows: 3 },
  },
  tree: { workers: 3, segmentRows: 2, tuning: { treeAlways: true } },
  collisions: { tuning: { constantHash: true } },
  reprinted: {
    rewrite: (sql) =>
      parse(sql)
        .map((statement) => print(statement))
        .join(';\n'),
  },
};

const { SQL_FILES = '', SQL_MODES, SQL_UPDATE } = process.env;
const files = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.sql') && new RegExp(SQL_FILES).test(file))
  .sort();
const blocksOf = (file) => readBlocks(readFileSync(join(import.meta.dirname, file), 'utf8'));
const placeOf = (file, { line, sql }) => `test/sql/${file}:${line}\n${sql}\n`;

async function update(file) {
  const oracle = await (await import('../harness/oracle')).openOracle();
  const blocks = blocksOf(file);
  for (const block of blocks.filter(({ own }) => !own)) {
    const sql = block.duckdb ?? block.sql;
    const step = async () => {
      if (block.kind === 'query') block.expected = showAnswer(await oracle.answer(sql), block);
      else await oracle.run(sql);
    };
    const refusal = await step().catch(String);
    if (block.kind === 'error') expect.soft(refusal, `DuckDB accepts ${placeOf(file, block)}`).toBeDefined();
    else expect.soft(refusal, `DuckDB refuses ${placeOf(file, block)}`).toBeUndefined();
  }
  oracle.close();
  writeFileSync(join(import.meta.dirname, file), writeBlocks(blocks));
}

async function check(db, block, place, rewrite) {
  let answer;
  try {
    answer = await answerOf(db, rewrite(block.sql));
  } catch (error) {
    const isExpected = block.kind === 'error' && error.code !== 'internal';
    if (isExpected) expect.soft(error.message, place).toMatch(new RegExp(block.pattern, 'is'));
    else expect.soft(error.code === 'internal' ? error.stack : String(error), place).toBeUndefined();
    return;
  }
  expect.soft(block.kind, `An error was expected at ${place}`).not.toBe('error');
  if (block.kind !== 'query') return;
  const { expected = ['(none: run with SQL_UPDATE=1)'] } = block;
  const actual = withoutRounding(showAnswer(answer, block), expected, answer.types);
  expect.soft(actual.join('\n'), place).toBe(expected.join('\n'));
}

if (SQL_UPDATE) {
  test.each(files)('DuckDB answers %s', update);
} else {
  describe.each(SQL_MODES?.split(',') ?? Object.keys(MODES))('%s', (mode) => {
    // Node has no Web Locks, which temporary tables need in a stored workspace.
    const fitting = MODES[mode].storage
      ? files.filter((file) => !blocksOf(file).some(({ sql }) => /CREATE TEMP/.test(sql)))
      : files;
    test.for(fitting)('%s', async (file, { onTestFinished }) => {
      const { rewrite = (sql) => sql, ...options } = MODES[mode];
      const db = await openEngine({ ...options, workspace: file, compactsWhenIdle: false });
      onTestFinished(() => db.close());
      for (const block of blocksOf(file)) await check(db, block, placeOf(file, block), rewrite);
    });
  });
}
