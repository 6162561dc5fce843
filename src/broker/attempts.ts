import { LochanError } from '../core/errors';
import type { Engine } from './engine';
import type { Job } from './job';
import { Scope, type ScopeOptions } from './scope';

/**
 * Runs work on the latest snapshot. A failed statement changes nothing, so while `mayRepeat` holds it is run again: once
 * where a source changed under it, and whenever it failed for want of code that has now been downloaded.
 */
export async function* attempts<T>(
  engine: Engine,
  job: Job,
  work: (scope: Scope) => AsyncIterable<T>,
  { mayRepeat = () => true, ...options }: ScopeOptions & { mayRepeat?: () => boolean } = {},
): AsyncGenerator<T, void> {
  const outcomeCount = job.reflections.length;
  for (let sourceChanged = false; ; job.reflections.length = outcomeCount) {
    job.signal.throwIfAborted();
    const { snapshot, release } = await engine.catalog.pin();
    const scope = new Scope(engine, job, snapshot, options);
    try {
      return yield* work(scope);
    } catch (error) {
      job.signal.throwIfAborted();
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
