/** A call that takes longer than this is too long to wait for. One that takes under a quarter of it may grow. */
const CALL_MILLIS = 2;
const LEAST_ROWS = 8;
const CAUTIOUS_ROWS = 128;
/** Reading the clock costs as much as a quick batch does, so after one of those this many go unwatched. */
const QUICK_MILLIS = 0.3;
const UNWATCHED_CALLS = 7;

/** Finds how many rows a pipeline may take in one call, which nothing can interrupt. */
export class Pace {
  rows: number;
  #isCautious = false;
  #unwatched = 0;
  #began = 0;

  constructor(private readonly mostRows: number) {
    this.rows = mostRows;
  }

  /** For code whose rows may each take very long. */
  beCautious(): void {
    if (!this.#isCautious) this.rows = Math.min(this.rows, CAUTIOUS_ROWS);
    this.#isCautious = true;
  }

  beginCall(): void {
    if (this.#unwatched === 0) this.#began = performance.now();
  }

  /** Tells whether the call was watched. One that `wasFull` had all the work that it was allowed. */
  endCall(wasFull: boolean): boolean {
    if (this.#unwatched > 0) return (this.#unwatched--, false);
    const millis = performance.now() - this.#began;
    const { rows, mostRows } = this;
    if (millis > CALL_MILLIS) this.rows = Math.max(LEAST_ROWS, rows >> (millis > 4 * CALL_MILLIS ? 3 : 1));
    else if (wasFull && millis < CALL_MILLIS / 4) this.rows = 2 * rows;
    this.rows = Math.min(this.rows, mostRows);
    if (millis < QUICK_MILLIS && rows === mostRows && !this.#isCautious) this.#unwatched = UNWATCHED_CALLS;
    return true;
  }
}
