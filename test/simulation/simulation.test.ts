/** docs/contributing.md tells how to run other seeds, and more. */
import { appendFileSync } from 'node:fs';
import { test } from 'vitest';
import { simulate } from './simulate';

const FIRST = Number(process.env.SIMULATION_SEED ?? 0);
const MILLIS = Number(process.env.SIMULATION_SECONDS ?? 0) * 1000;
const COUNT = Number(process.env.SIMULATION_COUNT ?? (MILLIS ? Infinity : 3));
const LINES_SHOWN = Number(process.env.SIMULATION_LINES ?? 20);

test('tabs that fail at random leave what the model says', { timeout: 0 }, async () => {
  const [end, failed] = [performance.now() + (MILLIS || Infinity), []];
  let seed = FIRST;
  for (; seed < FIRST + COUNT && performance.now() < end; seed++) {
    const lines: string[] = [];
    await simulate(seed, (line) => lines.push(line.replace(/\(VALUES .*?\) AS v/, '(…) AS v'))).catch((error) => {
      failed.push(seed);
      const { actual, expected } = error;
      const difference = actual ? [`found ${JSON.stringify(actual)}`, `model ${JSON.stringify(expected)}`] : [];
      console.error([`Seed ${seed} failed.`, ...lines.slice(-LINES_SHOWN), error.stack, ...difference].join('\n'));
    });
    if (process.env.SIMULATION_LOG) appendFileSync(process.env.SIMULATION_LOG, `Seed ${seed}\n${lines.join('\n')}\n`);
  }
  if (MILLIS) console.info(`Ran the seeds from ${FIRST} to ${seed - 1}.`);
  if (failed.length) throw new Error(`These seeds failed: ${failed.join(', ')}`);
});
