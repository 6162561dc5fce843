// The half of the benchmark that runs in Chromium.
import { cases } from './cases.js';
import { difference } from './compare.js';
import { startLochan, startPeer } from './engines.js';

export { startPeer };

let lochan, peer;

export async function start(tables) {
  peer = await startPeer();
  await peer.load(tables);
  lochan = await startLochan(tables);
}

export const runOnPeer = async (sql) => void (await peer.sql(sql));

async function time(engine, { setUp, run, answer, reset, note, tearDown }, rounds) {
  const times = [];
  let result, remark;
  await setUp?.(engine);
  try {
    while (times.length < rounds) {
      const begun = performance.now();
      result = await run(engine);
      times.push(performance.now() - begun);
      try {
        if (answer) result = await answer(engine);
      } finally {
        await reset?.(engine);
      }
    }
    if (engine === lochan) remark = await note?.(engine);
  } finally {
    await tearDown?.(engine);
  }
  return { result, remark, times: { first: times[0], best: Math.min(...times) } };
}

/** A query from a folder comes with its `sql`. */
export async function measure(name, rounds, sql) {
  const benchmark = sql ? { run: (engine) => engine.sql(sql) } : cases.find((candidate) => candidate.name === name);
  try {
    const theirs = benchmark.expected
      ? { result: await peer.sql(benchmark.expected) }
      : await time(peer, benchmark, rounds);
    const ours = await time(lochan, benchmark, rounds);
    return {
      ours: ours.times,
      remark: ours.remark,
      theirs: theirs.times,
      fault: difference(ours.result, theirs.result, benchmark.ordered),
    };
  } catch (error) {
    return { fault: `${error.name}: ${error.message.split('\n')[0]}` };
  }
}
