import { copyRows } from '../../core/slice';
import type { Batch } from '../../core/vector';

const PAUSE_MILLIS = 250;
const MOST_ROWS = 1000;

/** Shows a query's first rows again and again while it runs, with a pause after each showing. */
export class RunningResults {
  readonly #controller = new AbortController();
  #dueAt = performance.now() + PAUSE_MILLIS;

  /** `resultSoFar` finishes the query on the work that is done. */
  constructor(
    private readonly resultSoFar: (signal: AbortSignal) => AsyncIterable<Batch>,
    private readonly show: (batches: Batch[]) => void,
  ) {}

  showIfDue(): void {
    if (performance.now() <= this.#dueAt) return;
    this.#dueAt = Infinity;
    // Some of the rows may fail where all of them do not, as by a division by zero.
    void this.#showOne()
      .catch(() => undefined)
      .then(() => (this.#dueAt = performance.now() + PAUSE_MILLIS));
  }

  stop(): void {
    this.#controller.abort();
  }

  async #showOne(): Promise<void> {
    const { signal } = this.#controller;
    const batches: Batch[] = [];
    let rowCount = 0;
    for await (const batch of this.resultSoFar(signal)) {
      batches.push(batch);
      if ((rowCount += batch.rowCount) >= MOST_ROWS) break;
    }
    if (!signal.aborted) this.show(copyRows(batches, 0, MOST_ROWS));
  }
}
