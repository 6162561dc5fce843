import { LochanError, type Job, type QueryProgress, type Lochan, type Profile, type SubmitOptions } from '../client';
import { download } from './download';

/** What a piece of work is given so that it can be watched and cancelled. */
export interface Controls {
  readonly signal: AbortSignal;
  readonly onProgress: (progress: QueryProgress) => void;
}

export const asLochanError = (error: unknown): LochanError =>
  error instanceof LochanError ? error : new LochanError('internal', String(error));

/** Runs SQL to its end, and leaves its rows in the workers. What COPY writes is downloaded. */
export async function complete(
  db: Lochan,
  sql: string,
  controls: Controls,
  options?: SubmitOptions,
): Promise<{ job: Job; profile: Profile }> {
  const job = db.submit(sql, { ...options, signal: controls.signal, onFile: download });
  const unsubscribe = job.subscribe(controls.onProgress);
  try {
    return { job, profile: await job.profile() };
  } finally {
    unsubscribe();
  }
}

/** Work that the user waits for: its progress, its cancelling and how it failed. New work replaces what is running. */
export class Activity {
  progress = $state.raw<QueryProgress>();
  error = $state.raw<LochanError>();
  /** On the clock of `performance.now()`. */
  startedAt = 0;
  #controller = $state.raw<AbortController>();

  get running(): boolean {
    return this.#controller !== undefined;
  }

  /** What to tell of the error. Being cancelled is no failure. */
  get failure(): string | undefined {
    return this.error?.code === 'cancelled' ? undefined : this.error?.message;
  }

  /** Resolves to whether the work succeeded. */
  async run(work: (controls: Controls) => Promise<unknown>): Promise<boolean> {
    this.cancel();
    const controller = new AbortController();
    const isLatest = (): boolean => this.#controller === controller;
    this.#controller = controller;
    this.startedAt = performance.now();
    this.progress = this.error = undefined;
    try {
      await work({
        signal: controller.signal,
        onProgress: (progress) => {
          if (isLatest()) this.progress = progress;
        },
      });
      return true;
    } catch (error) {
      if (isLatest()) this.error = asLochanError(error);
      return false;
    } finally {
      if (isLatest()) this.#controller = undefined;
    }
  }

  cancel(): void {
    this.#controller?.abort(new LochanError('cancelled', 'Cancelled.'));
  }
}
