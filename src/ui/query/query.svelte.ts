import type { Lochan, Profile, SubmitOptions } from '../../client';
import { Activity, complete } from '../activity.svelte';
import type { Pages } from '../grid/pages.svelte';

export type Limits = Pick<SubmitOptions, 'rowLimit' | 'sampleRows'>;

/** The code that holds and shows rows, which a page that has run nothing does without. */
export const loadAnswering = () => import('./answering');

export interface Result {
  /** What shows it. */
  readonly Answer: Awaited<ReturnType<typeof loadAnswering>>['Answer'];
  readonly jobId: string;
  readonly profile: Profile;
  readonly pages: Pages;
  readonly sql: string;
  readonly limits: Limits;
  /** From submitting the SQL to having its first rows on the page. */
  readonly millis: number;
}

/** Running SQL, and what came of it. */
export class Query {
  readonly activity = new Activity();
  result = $state.raw<Result>();
  readonly #db: Promise<Lochan>;
  readonly #onFinished: () => void;

  constructor(db: Promise<Lochan>, onFinished: () => void) {
    this.#db = db;
    this.#onFinished = onFinished;
  }

  async run(sql: string, limits: Limits): Promise<void> {
    await this.activity.run(async (controls) => {
      const [db, { Answer, Pages }] = await Promise.all([this.#db, loadAnswering()]);
      const begun = performance.now();
      const { job, profile } = await complete(db, sql, controls, { ...limits, label: 'Editor' });
      const pages = await Pages.open(job, profile);
      if (controls.signal.aborted) pages.release();
      controls.signal.throwIfAborted();
      this.#replaceResult({ Answer, jobId: job.id, profile, pages, sql, limits, millis: performance.now() - begun });
    });
    if (this.activity.error) this.#replaceResult(undefined);
    this.#onFinished();
  }

  close(): void {
    this.activity.cancel();
    this.#replaceResult(undefined);
  }

  #replaceResult(result: Result | undefined): void {
    this.result?.pages.release();
    this.result = result;
  }
}
