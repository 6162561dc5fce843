import { onTestFinished, vi } from 'vitest';
import { openEngine, type HarnessOptions } from '../../harness/engine';
import { startHost } from '../sources/host';

export const MINUTE = 60_000;
const realTimeout = setTimeout;

/** An engine on a clock that a test can move on. Time also passes by itself, so that queries run. */
export async function openOnClock(options: HarnessOptions = {}) {
  if (!vi.isFakeTimers()) {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
  }
  const db = await openEngine(options);
  onTestFinished(() => db.close());
  return db;
}

/** Moves the clock on, and waits until no work is left that this made due. */
export async function pass(db, millis: number) {
  await db.sql('FROM sys.jobs LIMIT 0');
  await vi.advanceTimersByTimeAsync(millis);
  const busy = `SELECT 1 FROM sys.jobs WHERE final_state_ts IS NULL
    UNION ALL SELECT 1 FROM sys.reflections WHERE refresh_status IN ('RUNNING', 'PENDING')`;
  for (let calm = 0; calm < 3; calm = (await db.rows(busy)).length ? 0 : calm + 1) {
    await new Promise((resolve) => realTimeout(resolve, 5));
    await vi.advanceTimersByTimeAsync(100);
  }
}

export const column = async (db, sql: string) => (await db.rows(sql)).map((row) => Object.values(row)[0]);

/** A host with these files, until the test ends. */
export async function serveFiles(files: Record<string, Uint8Array | string>) {
  const host = await startHost();
  onTestFinished(() => host.close());
  for (const [name, content] of Object.entries(files)) host.publish(`/${name}`, content);
  return Object.assign(host, { url: `${host.origin}/` });
}
