import type { LochanError } from '../core/errors';
import { newId } from '../core/ids';
import { Job } from './job';
import { cancelled } from './link';
import type { JobProgress } from './profile';

interface Running {
  readonly job: Job;
  readonly background: boolean;
  readonly ended: Promise<void>;
}

/** The jobs that are under way, by id. */
export class Jobs {
  readonly #running = new Map<string, Running>();
  #closedBy?: LochanError;

  constructor(private readonly onProgress: (job: string, progress: JobProgress) => void) {}

  begin(id: string, background = false): { job: Job; end: () => void } {
    if (this.#closedBy) throw this.#closedBy;
    const job = new Job(background ? undefined : (progress) => this.onProgress(id, progress));
    let settle: () => void;
    this.#running.set(id, { job, background, ended: new Promise((resolve) => (settle = resolve)) });
    return {
      job,
      end: () => {
        this.#running.delete(id);
        settle();
      },
    };
  }

  async run<T>(id: string, work: (job: Job) => Promise<T>): Promise<T> {
    const { job, end } = this.begin(id);
    return work(job).finally(end);
  }

  async inBackground<T>(work: (job: Job) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { job, end } = this.begin(newId(), true);
    const cancel = (): void => job.cancel(cancelled());
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    try {
      return await work(job);
    } finally {
      signal?.removeEventListener('abort', cancel);
      end();
    }
  }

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
