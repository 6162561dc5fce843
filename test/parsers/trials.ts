/**
 * `PARSERS_SEED=1000 PARSERS_SCALE=100 npx vitest run test/parsers` runs a hundred times as many inputs, and other ones.
 * With PARSERS_LOG, each input is written to that file before it is tried, which shows the one that a run hangs on.
 */
import { writeFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { LochanError } from '../../src/core/errors';
import { Choices } from '../fuzz/choices';
import { openEngine } from '../harness/engine';

const FIRST = Number(process.env.PARSERS_SEED ?? 0);
const SCALE = Number(process.env.PARSERS_SCALE ?? 1);

/** A mutated query may well ask for years of work. It must then be cancelled. */
export const patience = () => AbortSignal.timeout(500);

/** It may contact no host, whatever an input names. */
export async function closedWorkspace(sql = '', options = {}) {
  const db = await openEngine({ hosts: [], memoryLimit: 4e8, segmentRows: 8, ...options });
  onTestFinished(() => db.close());
  await db.sql(`SET auto_reflections = false; ${sql}`);
  return db;
}

/** A message may quote that of an error within. */
export const OUR_FAULT =
  /Internal error|call stack|Cannot read prop|is not (a function|iterable)|Invalid (string|array) length/;

interface Trial<Input> {
  make(choices: Choices): Input;
  run(input: Input): unknown;
}

/** Each input must give a result or a LochanError that is the input's fault, and some must give each. */
export function tries<Input>(name: string, count: number, begin: () => Promise<Trial<Input>>) {
  test(`mutated ${name} gives a result or a clear error`, { timeout: 60_000 * SCALE }, async () => {
    const { make, run } = await begin();
    const faults = new Map<string, string>();
    let refused = 0;
    for (let seed = FIRST; seed < FIRST + count * SCALE; seed++) {
      const input = make(new Choices(seed));
      const shown = () => `Seed ${seed}: ${inspect(input, { maxStringLength: 1500 })}`;
      if (process.env.PARSERS_LOG) writeFileSync(process.env.PARSERS_LOG, shown());
      try {
        await run(input);
      } catch (error) {
        if (error instanceof LochanError && error.code !== 'internal' && !OUR_FAULT.test(error.message)) refused++;
        else faults.set(error.stack.split('\n').slice(0, 5).join('\n').slice(0, 800), shown());
      }
    }
    expect([...faults].map((fault) => fault.join('\n')).join('\n\n')).toBe('');
    expect(refused).toBeGreaterThan(0);
    expect(refused).toBeLessThan(count * SCALE);
  });
}
