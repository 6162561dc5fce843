/** A long computation that yields wherever it may be paused. Whoever drives it decides whether it is. */
export type Work<T = void> = Generator<void, T, void>;

/** Rows that take well under a turn in TypeScript, and far longer than reading the clock does in Wasm. */
export const STEP_ROWS = 1 << 12;

/** Goes through `count` rows a stretch at a time. A single stretch is no reason to yield. */
export function* inSteps(count: number, step: (from: number, to: number) => unknown, size = STEP_ROWS): Work {
  for (let from = 0; from < count; from += size) {
    step(from, Math.min(count, from + size));
    if (count > size) yield;
  }
}

/** Does all of the work at once. */
export function complete<T>(work: Work<T>): T {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}
