import { afterAll, expect, inject } from 'vitest';
import { FIRST_CONTACT } from '../../../src/sources/http/request';
import { pagesOf } from '../../../src/sources/trino/client';
import { answerOfJob } from '../../harness/answer';
import { openEngine } from '../../harness/engine';

const { url } = inject('trino');

/** Runs a statement in Trino itself, and gives its rows. */
export async function inTrino(sql: string) {
  const rows = [];
  const connection = { url, host: {}, patience: FIRST_CONTACT, signal: new AbortController().signal };
  for await (const { data = [] } of pagesOf(connection, sql)) rows.push(...data);
  return rows;
}

/** An engine with the source `cluster`. */
export async function openCluster() {
  const db = await openEngine({ workers: 2 });
  afterAll(() => db.close());
  await db.addSource('cluster', url, { kind: 'trino', user: 'tester', checkSeconds: 3600 });

  async function run(sql: string) {
    const job = db.submit(sql);
    const { rows, types } = await answerOfJob(job);
    const { sent = [], ...profile } = await job.profile();
    return { rows, types, sent, profile, job, sql: sent.map(({ sql }) => sql).join('\n') };
  }

  /** Expects one answer with push-down and without. Sums of doubles may differ in their last digits. */
  async function bothWays(sql: string) {
    await db.sql('SET trino_pushdown = false');
    const here = await run(sql).finally(() => db.sql('RESET trino_pushdown'));
    const there = await run(sql);
    expect(here.sql).not.toMatch(/WHERE|GROUP BY|JOIN|LIMIT/);
    expect(there.types).toEqual(here.types);
    const isClose = (cell, other, i) =>
      there.types[i] === 'DOUBLE' && cell && other && Math.abs(cell - other) <= 1e-11 * Math.abs(other);
    const settled = there.rows.map((row, r) =>
      row.map((cell, i) => (isClose(cell, here.rows[r]?.[i], i) ? here.rows[r][i] : cell)),
    );
    expect(settled).toEqual(here.rows);
    return there;
  }
  return { db, run, bothWays };
}
