import { newId } from '../../core/ids';
import { attempt } from '../attempts';
import type { StatementContext } from '../context';
import type { Engine } from '../engine';
import { Job } from '../job';

/** Runs work as a statement would, but outside the job history, which a stream would soon fill. */
export type Work = <T>(work: (context: StatementContext) => Promise<T>, timeZone?: string) => Promise<T>;

export const workOn =
  (engine: Engine, signal: AbortSignal): Work =>
  async (work, timeZone) => {
    signal.throwIfAborted();
    const job = new Job(newId(), { type: 'IMPORT', text: 'Append events' });
    const cancel = (): void => job.cancel(signal.reason as Error);
    signal.addEventListener('abort', cancel);
    return attempt(engine, job, work, { timeZone }).finally(() => signal.removeEventListener('abort', cancel));
  };
