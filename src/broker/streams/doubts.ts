/**
 * An event below the last offset is a replay, or else its source has started afresh. It is held until that is known:
 * an event that was stored before vouches for those that came ahead of it, and the others are rejected, never skipped.
 */
import type { Arrival } from './messages';
import { hashOf, type Progress } from './progress';

const PATIENCE_MILLIS = 5000;

export class Doubts {
  /** By hash, since a poll brings them again. */
  readonly #held = new Map<number, Arrival>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly progress: Progress,
    private readonly onOverdue: () => void,
  ) {}

  get size(): number {
    return this.#held.size;
  }

  hold(arrival: Arrival): void {
    this.#held.set(hashOf(arrival.event), arrival);
    this.#timer ??= setTimeout(this.onOverdue, PATIENCE_MILLIS);
  }

  dismiss(): void {
    this.#held.clear();
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** `last` is the offset that they fell below. */
  reject(last = this.progress.offset): Arrival[] {
    const reason = `its offset is below the last one, ${last}, and it is not known as a replay. Has the source started afresh?`;
    const rejected = Array.from(this.#held.values(), (arrival) => ({ ...arrival, reason }));
    for (const hash of this.#held.keys()) this.progress.noteStray(hash);
    this.dismiss();
    return rejected;
  }
}
