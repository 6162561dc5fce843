import { LochanError } from '../core/errors';
import { faultOf } from '../store/faults';
import type { Engine } from './engine';
import { Outdated } from './ingest/outdated';
import type { Job } from './job';
import { LeavesLost, MOST_LOSSES } from './leaves';
import { recover } from './recovery';
import { Scope, type ScopeOptions } from './scope';

/** Each follows a change of columns, and a column can be widened only a few times. */
const MOST_RESTARTS = 50;

/**
 * Runs work on the latest snapshot. A failed statement changes nothing, so while `mayRepeat` holds it is run again: once
 * where a source changed under it, where a leaf died, where the store was mended, and whenever it failed for want of code
 * that has now been downloaded, or has learned of other columns.
 */
export async function* attempts<T>(
  engine: Engine,
  job: Job,
  work: (scope: Scope) => AsyncIterable<T>,
  { mayRepeat = () => true, ...options }: ScopeOptions & { mayRepeat?: () => boolean } = {},
): AsyncGenerator<T, void> {
  const outcomeCount = job.reflections.length;
  const mended = new Set<string>();
  for (let sourceChanged = false, restarts = 0, losses = 0; ; job.reflections.length = outcomeCount) {
    job.signal.throwIfAborted();
    const { snapshot, release } = await engine.catalog.pin();
    const scope = new Scope(engine, job, snapshot, options);
    try {
      return yield* work(scope);
    } catch (error) {
      job.signal.throwIfAborted();
      if (error instanceof Outdated && mayRepeat() && restarts++ < MOST_RESTARTS) continue;
      if (error instanceof LeavesLost && mayRepeat() && losses++ < MOST_LOSSES) continue;
      if (error instanceof LochanError && faultOf(error)) {
        // Its version must not hold on to what gives way.
        release();
        await recover(error, mended, scope);
        if (mayRepeat()) continue;
        throw new LochanError(error.code, `${error.message} That has been seen to; run the statement again.`);
      }
      if (error instanceof LochanError && error.code === 'network')
        void engine.sources.started?.suspect(job.datasets.keys());
      const changed = error instanceof LochanError && error.code === 'source_changed';
      if (changed) engine.sources.distrust();
      if (!mayRepeat() || (changed ? sourceChanged : scope.missing.size === 0)) throw error;
      sourceChanged ||= changed;
      await engine.folder.load(scope.missing);
    } finally {
      release();
    }
  }
}

/** As `attempts`, for work that gives one value. */
export async function attempt<T>(
  engine: Engine,
  job: Job,
  work: (scope: Scope) => Promise<T>,
  options?: ScopeOptions,
): Promise<T> {
  const values: T[] = [];
  async function* once(scope: Scope): AsyncGenerator<T> {
    yield await work(scope);
  }
  for await (const value of attempts(engine, job, once, options)) values.push(value);
  return values[0];
}
