import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerOf, answerOfJob } from '../../harness/answer';
import { openEngine } from '../../harness/engine';

const SCENARIOS = Number(process.env.DATASOURCE_SCENARIOS ?? 2);
const SEED = Number(process.env.DATASOURCE_SEED ?? 1);
const [HOUR, DAY] = [60, 1440];
const SPAN = 4 * DAY;

/** The model is the list of events that should be there. Times are minutes since 1970. */
type Event = { t: number; k: string; v: number };
type Pick = (below: number) => number;

const floor = (minutes: number, length: number) => minutes - (minutes % length);
const at = (minutes: number) => `TIMESTAMP '${new Date(minutes * 60_000).toISOString().slice(0, 19)}'`;
const MINUTES = 'CAST(epoch(__time) / 60 AS INTEGER)';

function select(events: Event[]) {
  const rows = events.map(({ t, k, v }) => `(${at(t)}, '${k}', 1, ${v}, ${v})`);
  return `SELECT * FROM (VALUES ${rows.join(', ')}) v(__time, k, n, v, top)`;
}

function totals(events: Event[]) {
  const groups = new Map<string, number[]>();
  for (const { t, k, v } of events) {
    const [n, sum, top] = groups.get(`${t}|${k}`) ?? [0, 0, 0];
    groups.set(`${t}|${k}`, [n + 1, sum + v, Math.max(top, v)]);
  }
  return [...groups].map((group) => group.flat().join('|')).sort();
}

const REFLECTED = {
  by_k: 'k, count(*), sum(n), sum(v) FROM d GROUP BY k ORDER BY k',
  by_day: "date_trunc('day', __time), count(*), max(top) FROM d GROUP BY 1 ORDER BY 1",
  // Without ORDER BY, so that the order of the rows is compared too.
  copy: '__time, k, v FROM d',
};

async function play(db, pick: Pick, rollsUp: boolean, counts, history: string[]) {
  let [events, grain, length] = [[] as Event[], rollsUp ? 30 : 1, DAY];
  const run = (sql: string) => (history.push(sql), db.sql(sql));
  const rows = async (sql: string) => (await answerOf(db, sql)).rows.map((row) => row.join('|'));
  const some = (from: number, to: number): Event[] =>
    Array.from({ length: 1 + pick(12) }, () => ({ t: from + pick(to - from), k: 'abc'[pick(3)], v: pick(100) }));
  const add = (added: Event[]) => events.push(...added.map((event) => ({ ...event, t: floor(event.t, grain) })));
  const keep = (test: (event: Event) => boolean) => (events = events.filter(test));
  const partitioning = () => `PARTITIONED BY ${{ [DAY]: 'DAY', [6 * HOUR]: 'SIX_HOUR' }[length]}`;
  const appendTo = (from: number, to: number) => async () => {
    const added = some(from, to);
    await run(`INSERT INTO d ${select(added)}`);
    add(added);
  };
  const [late, recent] = [appendTo(0, SPAN), appendTo(SPAN - HOUR, SPAN)];
  const refresh = () => run('ALTER TABLE d REFRESH REFLECTIONS');

  const steps = [
    ...[late, late, recent, recent, refresh, refresh],
    async function burst() {
      for (let i = 0; i < 9; i++) await recent();
    },
    async function append() {
      const added = some(0, SPAN);
      history.push(`append ${JSON.stringify(added)}`);
      await db.append(
        'd',
        added.map(({ t, k, v }) => ({ __time: t * 60_000, k, n: 1, v, top: v })),
      );
      add(added);
    },
    async function overwrite() {
      const from = floor(pick(SPAN), pick(2) ? length : 2 * HOUR);
      const to = from + 2 * HOUR * (1 + pick(20));
      const added = some(from, to);
      await run(`REPLACE INTO d OVERWRITE WHERE __time >= ${at(from)} AND __time < ${at(to)} ${select(added)}`);
      keep(({ t }) => t < from || t >= to);
      add(added);
    },
    async function overwriteTouched() {
      const added = some(0, SPAN).slice(0, 2);
      await run(`REPLACE INTO d OVERWRITE TOUCHED ${select(added)} ${partitioning()}`);
      keep(({ t }) => added.every((event) => floor(event.t, length) !== floor(t, length)));
      add(added);
    },
    async function retain() {
      const from = pick(SPAN / 2);
      await run(`ALTER TABLE d SET RETENTION (KEEP FROM ${at(from)} TO ${at(9 * SPAN)}, DROP ALL)`);
      await run('ALTER TABLE d SET RETENTION NONE');
      keep(({ t }) => t >= floor(from, length));
    },
    async function compact() {
      await run('ALTER TABLE d COMPACT');
      expect(await rows('SELECT count(*) FROM d')).toEqual([String((rollsUp ? totals(events) : events).length)]);
    },
    async function reshape() {
      length = pick(2) ? DAY : 6 * HOUR;
      if (rollsUp && pick(2)) grain = HOUR;
      const rollup = grain === HOUR ? 'ROLLUP BY HOUR' : '';
      await run(`ALTER TABLE d SET ${partitioning()} ${pick(2) ? 'CLUSTERED BY k' : ''} ${rollup}`);
      add(events.splice(0));
    },
    async function move() {
      const [k, shift] = ['abc'[pick(3)], pick(DAY)];
      await run(`UPDATE d SET __time = __time + INTERVAL ${shift} MINUTE WHERE k = '${k}' AND __time < ${at(DAY)}`);
      add(events.splice(0).map((event) => (event.k === k && event.t < DAY ? { ...event, t: event.t + shift } : event)));
    },
    async function remove() {
      const [k, from] = ['abc'[pick(3)], pick(SPAN)];
      await run(`DELETE FROM d WHERE k = '${k}' AND __time >= ${at(from)}`);
      keep((event) => event.k !== k || event.t < from);
    },
  ];

  const rollup = rollsUp ? 'ROLLUP BY THIRTY_MINUTE (sum(n), sum(v), max(top))' : '';
  await run(`SET auto_reflections = false;
    CREATE TABLE d (__time TIMESTAMP, k VARCHAR, n BIGINT, v BIGINT, top INTEGER) ${partitioning()} ${rollup}`);
  await late();
  await run(`ALTER TABLE d SET REFRESH NEVER;
    ALTER TABLE d SET REFRESH METHOD ${pick(2) ? 'AUTO' : 'INCREMENTAL BY __time'};
    ALTER TABLE d CREATE AGGREGATE REFLECTION by_k USING DIMENSIONS (k) MEASURES (n (SUM), v (SUM));
    ALTER TABLE d CREATE AGGREGATE REFLECTION by_day USING DIMENSIONS (__time BY DAY) MEASURES (top (MAX));
    ALTER TABLE d CREATE RAW REFLECTION copy USING DISPLAY (__time, k, v)`);

  for (let step = 0; step < 25; step++) {
    await steps[pick(steps.length)]();
    const stored = await rows(
      `SELECT /*+ NO_REFLECTIONS */ ${MINUTES}, k, sum(n), sum(v), max(top) FROM d GROUP BY __time, k`,
    );
    expect(stored.sort()).toEqual(totals(events));
    const misplaced = `FROM sys.segments WHERE min_time < start_time OR max_time >= end_time
      OR end_time <> start_time + INTERVAL ${length} MINUTE`;
    expect(await rows(misplaced)).toEqual([]);
    for (const [name, sql] of Object.entries(REFLECTED)) {
      const plain = () => answerOf(db, `SELECT /*+ NO_REFLECTIONS */ ${sql}`);
      let before, job, answer;
      let after = await plain();
      // Compaction runs behind an append, and may change the table between the queries.
      do {
        before = after;
        job = db.submit(`SELECT /*+ CHOOSE_REFLECTIONS('${name}') */ ${sql}`);
        answer = await answerOfJob(job);
        if (!isDeepStrictEqual(answer, before)) after = await plain();
      } while (!isDeepStrictEqual(after, before));
      expect(answer, sql).toEqual(before);
      counts.queries++;
      if ((await job.profile()).reflections.some(({ outcome }) => outcome === 'used')) counts.accelerated++;
    }
  }
}

test.for([false, true])(
  'a datasource holds what a list of events would, with reflections too (rollup: %s)',
  { timeout: SCENARIOS * 30_000 },
  async (rollsUp) => {
    const counts = { queries: 0, accelerated: 0 };
    const holds = fc.asyncProperty(fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat()))), async (numbers) => {
      const pick = (below) => numbers.next().value % below;
      const db = await openEngine({ segmentRows: [4, 64][pick(2)], workers: 1 + pick(2), compactsWhenIdle: false });
      const history: string[] = [];
      try {
        await play(db, pick, rollsUp, counts, history);
      } catch (cause) {
        throw new Error(history.join(';\n'), { cause });
      } finally {
        await db.close();
      }
    });
    await fc.assert(holds, { seed: SEED, numRuns: SCENARIOS });
    expect(counts.accelerated / counts.queries).toBeGreaterThan(1 / 5);
  },
);
