import type { LochanError } from '../core/errors';
import { newId } from '../core/ids';
import type { History } from './history';
import type { JobPurpose } from './history/record';
import { Job } from './job';
import { cancelled } from './link';
import type { SentProgress } from './profile';

interface Running {
  readonly job: Job;
  readonly background: boolean;
  readonly ended: Promise<void>;
}

/** A job of the broker's own, which is listed while it waits for its turn. */
export interface Queued<Context> {
  run<T>(work: (context: Context) => Promise<T>, signal?: AbortSignal, timeZone?: string): Promise<T>;
  /** Takes it off the list, unless it has run or was cancelled. */
  withdraw(): void;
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
    private readonly onProgress: (job: string, progress: SentProgress) => void,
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
        if (!this.#running.delete(id)) return;
        this.history.end(job, failure);
        settle();
      },
    };
  }

  async run<T>(id: string, purpose: JobPurpose, work: (job: Job) => Promise<T>): Promise<T> {
    const { job, end } = this.begin(id, purpose);
    return ending(work(job), end);
  }

  async inBackground<T>(purpose: JobPurpose, work: (job: Job) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.queue(purpose).run(work, signal);
  }

  queue(purpose: JobPurpose): Queued<Job> {
    const { job, end } = this.begin(newId(), purpose, true);
    const cancel = (): void => job.cancel(cancelled());
    const endIfQueued = (): void => (job.state === 'QUEUED' ? end(job.signal.reason) : undefined);
    job.state = 'QUEUED';
    job.signal.addEventListener('abort', endIfQueued);
    return {
      run(work, signal) {
        if (!job.signal.aborted) job.leaveQueue();
        if (signal?.aborted) cancel();
        signal?.addEventListener('abort', cancel);
        return ending(work(job), end).finally(() => signal?.removeEventListener('abort', cancel));
      },
      withdraw() {
        job.isLookUp ||= job.state === 'QUEUED';
        endIfQueued();
      },
    };
  }

  /** Tells whenever one of the user's jobs turns to any data. */
  onWork(listener: () => void): void {
    this.#workListeners.add(listener);
  }

  readonly #announceWork = (): void => this.#workListeners.forEach((listener) => listener());

  /** Tells whether there was such a job. */
  cancel(id: string): boolean {
    const running = this.#running.get(id);
    running?.job.cancel(cancelled());
    return running !== undefined;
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
