import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerOf, answerOfJob } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { scenario } from './scenario';
import { comparable } from './workspace';

const SCENARIOS = Number(process.env.REFLECTION_SCENARIOS ?? 6);
const SEED = Number(process.env.REFLECTION_SEED ?? 1);

test('answers are the same with reflections on and off', { timeout: SCENARIOS * 30_000 }, async () => {
  let [queries, accelerated] = [0, 0];
  const holds = fc.asyncProperty(fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat()))), async (numbers) => {
    const db = await openEngine({ segmentRows: 256 });
    const history: string[] = [];
    try {
      await db.sql('SET auto_reflections = false');
      for (const sql of scenario((below) => numbers.next().value % below)) {
        history.push(sql);
        if (!sql.startsWith('SELECT')) {
          await db.sql(sql);
          continue;
        }
        const plain = comparable(
          await answerOf(db, sql.replace(/SELECT( \/\*.*?\*\/)?/, 'SELECT /*+ NO_REFLECTIONS */')),
        );
        const job = db.submit(sql);
        expect(comparable(await answerOfJob(job))).toEqual(plain);
        queries++;
        if ((await job.profile()).reflections.some(({ outcome }) => outcome === 'used')) accelerated++;
        history.pop();
      }
    } catch (cause) {
      throw new Error(history.join(';\n'), { cause });
    } finally {
      await db.close();
    }
  });
  await fc.assert(holds, { seed: SEED, numRuns: SCENARIOS });
  if (process.env.REFLECTION_SCENARIOS) console.log(`${accelerated} of ${queries} queries were accelerated.`);
  expect(accelerated / queries).toBeGreaterThan(1 / 3);
});
