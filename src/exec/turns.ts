/** A query runs this long before it lets messages in, such as a request to cancel; less while another comes first. */
const SLICE_MILLIS = 10;
const SHORT_SLICE_MILLIS = 2;

/** Shares a leaf's thread among its queries. The one that has had least time gets most, so small ones are not held up. */
export class Turns {
  readonly #served = new Map<object, number>();

  join(query: object, servedMillis: number): void {
    this.#served.set(query, servedMillis);
  }

  leave(query: object): void {
    this.#served.delete(query);
  }

  /** When the query's next turn, which begins now, ends. */
  grant(query: object): number {
    const served = this.#served.get(query) ?? 0;
    const slice = Math.min(...this.#served.values()) < served - SLICE_MILLIS ? SHORT_SLICE_MILLIS : SLICE_MILLIS;
    this.#served.set(query, served + slice);
    return performance.now() + slice;
  }
}
