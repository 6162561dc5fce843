import type { Background } from '../../context';
import type { JobRecord } from '../../history/record';
import { isAmong } from '../failures';
import type { Lulls } from '../lulls';

/** The history is looked into once queries with patterns have taken this long, and as long as the last look did. */
const LEAST_SPENT_MILLIS = 250;
/** While jobs run, automatic reflections are checked for disuse this often. */
const REVIEW_MILLIS = 3600_000;

/** Does OPTIMIZE REFLECTIONS in idle time, and stops as soon as the user goes on. */
export class Autonomy {
  #spentMillis = 0;
  #lastMillis = 0;
  #reviewedAt = -Infinity;
  #timer?: ReturnType<typeof setTimeout>;
  #working?: Promise<void>;
  #closed = false;

  constructor(
    private readonly background: Background,
    private readonly lulls: Lulls,
  ) {
    background.history.subscribe((records) => this.#notice(records));
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#working;
  }

  get #isDue(): boolean {
    const { catalog, settings } = this.background;
    if (this.#closed || !settings().auto_reflections) return false;
    if (this.#spentMillis >= Math.max(LEAST_SPENT_MILLIS, this.#lastMillis)) return true;
    const isOverdue = Date.now() - this.#reviewedAt >= REVIEW_MILLIS;
    return [...catalog.snapshot.reflections.values()].some(
      ({ automatic, failures }) => automatic && (isOverdue || (failures && failures.at > this.#reviewedAt)),
    );
  }

  #notice(records: readonly JobRecord[]): void {
    for (const { patterns, totalMillis } of records) if (patterns?.length) this.#spentMillis += totalMillis;
    this.#wake();
  }

  #wake(): void {
    if (this.#timer || this.#working || !this.#isDue) return;
    const start = (): void => {
      this.#timer = undefined;
      this.#working = this.#work().finally(() => {
        this.#working = undefined;
        this.#wake();
      });
    };
    this.#timer = setTimeout(start, Math.max(0, this.lulls.beginsAt - Date.now()));
  }

  async #work(): Promise<void> {
    await this.background.idle();
    const { signal } = this.lulls;
    if (!signal || !this.#isDue) return;
    const start = Date.now();
    try {
      await (await import('./optimize')).optimize(this.background, signal);
    } catch (error) {
      if (signal.aborted || isAmong(error, ['closed'])) return;
      console.warn('Lochan could not look after its automatic reflections.', error);
    }
    [this.#spentMillis, this.#lastMillis, this.#reviewedAt] = [0, Date.now() - start, Date.now()];
  }
}
