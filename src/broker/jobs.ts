import type { LochanError } from '../core/errors';
import { newId } from '../core/ids';
import type { History } from './history';
import type { JobPurpose } from './history/record';
import { Job } from './job';
import { cancelled } from './link';
import type { JobProgress } from './profile';

interface Running {
  readonly job: Job;
  readonly background: boolean;
  readonly ended: Promise<void>;
}

const ending = <T>(result: Promise<T>, end: (failure?: unknown) => void): Promise<T> =>
  result.then(
    (value) => (end(), value),
    (error: unknown) => (end(error), Promise.reject(error)),
  );

/** The jobs that are under way, by id. */
export class Jobs {
  readonly #running = new Map<string, Running>();
  readonly #workListeners = new Set<() => void>();
  #closedBy?: LochanError;

  constructor(
    private readonly history: History,
    private readonly onProgress: (job: string, progress: JobProgress) => void,
  ) {}

  begin(id: string, purpose: JobPurpose, background = false): { job: Job; end: (failure?: unknown) => void } {
    if (this.#closedBy) throw this.#closedBy;
    const job = background
      ? new Job(id, purpose)
      : new Job(id, purpose, (progress) => this.onProgress(id, progress), this.#announceWork);
    this.history.begin(job);
    let settle: () => void;
    this.#running.set(id, { job, background, ended: new Promise((resolve) => (settle = resolve)) });
    return {
      job,
      end: (failure) => {
        this.history.end(job, failure);
        this.#running.delete(id);
        settle();
      },
    };
  }

  async run<T>(id: string, purpose: JobPurpose, work: (job: Job) => Promise<T>): Promise<T> {
    const { job, end } = this.begin(id, purpose);
    return ending(work(job), end);
  }

  async inBackground<T>(purpose: JobPurpose, work: (job: Job) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { job, end } = this.begin(newId(), purpose, true);
    const cancel = (): void => job.cancel(cancelled());
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    return ending(work(job), end).finally(() => signal?.removeEventListener('abort', cancel));
  }

  /** Tells whenever one of the user's jobs turns to any data. */
  onWork(listener: () => void): void {
    this.#workListeners.add(listener);
  }

  readonly #announceWork = (): void => this.#workListeners.forEach((listener) => listener());

  cancel(id: string): void {
    this.#running.get(id)?.job.cancel(cancelled());
  }

  /** Resolves when none of the user's jobs is running. */
  async idle(): Promise<void> {
    for (const { background, ended } of this.#running.values()) if (!background) await ended;
  }

  /** Cancels all jobs and refuses new ones. Resolves when they have ended. */
  async close(reason: LochanError): Promise<void> {
    this.#closedBy = reason;
    const running = [...this.#running.values()];
    for (const { job } of running) job.cancel(reason);
    await Promise.all(running.map(({ ended }) => ended));
  }
}
