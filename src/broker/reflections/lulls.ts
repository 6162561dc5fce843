import type { Background } from '../context';

/** Automatic work starts only when the user's jobs have left the data alone for this long. */
const LULL_MILLIS = 3000;

/** The pauses between the user's jobs. */
export class Lulls {
  #workedAt = Date.now();
  #controller?: AbortController;

  constructor(background: Background) {
    background.onWork(() => {
      this.#workedAt = Date.now();
      this.end();
    });
  }

  /** When the next one begins, unless the user goes on. */
  get beginsAt(): number {
    return Math.min(this.#workedAt, Date.now()) + LULL_MILLIS;
  }

  /** Aborts at the user's next work. Absent outside a lull. */
  get signal(): AbortSignal | undefined {
    return Date.now() < this.beginsAt ? undefined : (this.#controller ??= new AbortController()).signal;
  }

  end(): void {
    this.#controller?.abort();
    this.#controller = undefined;
  }
}
