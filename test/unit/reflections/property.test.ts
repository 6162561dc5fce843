import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerOf } from '../../harness/answer';
import { openEngine } from '../../harness/engine';
import { scenario } from './scenario';
import { comparable, usedBy } from './workspace';

const SCENARIOS = Number(process.env.REFLECTION_SCENARIOS ?? 12);
const SEED = Number(process.env.REFLECTION_SEED ?? 1);

test('answers are the same with reflections on and off', { timeout: SCENARIOS * 10_000 }, async () => {
  let [queries, accelerated] = [0, 0];
  const holds = fc.asyncProperty(fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat()))), async (numbers) => {
    const db = await openEngine({ segmentRows: 256 });
    const history: string[] = [];
    try {
      for (const sql of scenario((below) => numbers.next().value % below)) {
        history.push(sql);
        if (!sql.startsWith('SELECT')) {
          await db.sql(sql);
          continue;
        }
        const plain = comparable(await answerOf(db, sql.replace('SELECT', 'SELECT /*+ NO_REFLECTIONS */')));
        expect(comparable(await answerOf(db, sql))).toEqual(plain);
        queries++;
        if ((await usedBy(db, `EXPLAIN ${sql}`)).length) accelerated++;
        history.pop();
      }
    } catch (cause) {
      throw new Error(history.join(';\n'), { cause });
    } finally {
      await db.close();
    }
  });
  await fc.assert(holds, { seed: SEED, numRuns: SCENARIOS });
  expect(accelerated / queries).toBeGreaterThan(1 / 3);
});
