import type { Lochan, QueryOptions } from '../../../client';
import type { Dimension, Model } from '../model/fields';
import type { Period } from '../state/calendar';
import { fromClause, valueOf } from './from';
import { parameterized, type Sql } from './statement';

/** A timestamp with microseconds comes as text. Null for one that is not finite. */
function toMillis(value: unknown): number | null {
  const text = typeof value === 'string' && `${value.replace(' ', 'T').replace(/\+00$/, '')}Z`;
  const millis = text ? Date.parse(text) : Number(value ?? NaN);
  return Number.isFinite(millis) ? millis : null;
}

/** A dataset at one moment. The pictures that are drawn from one agree on which is the newest row. */
export class Source {
  readonly #spans = new Map<string, Promise<Period | undefined>>();

  constructor(
    readonly db: Lochan,
    readonly model: Model,
    /** Of its jobs. */
    readonly label?: string,
    readonly now: () => number = Date.now,
  ) {}

  /** The same dataset, after its rows have changed. */
  later(): Source {
    return new Source(this.db, this.model, this.label, this.now);
  }

  /** Its rows have changed. The next picture asks afresh, but none is drawn again for this. */
  forget(): void {
    this.#spans.clear();
  }

  /** What to run a query with. */
  request(sql: Sql, signal?: AbortSignal): [text: string, options: QueryOptions] {
    const { text, params } = parameterized(sql);
    return [text, { params, signal, label: this.label }];
  }

  /** From a time dimension's first value to just past its last, if it has any. */
  span(dimension: Dimension): Promise<Period | undefined> {
    const span = this.#spans.get(dimension.name) ?? this.#readSpan(dimension);
    this.#spans.set(dimension.name, span);
    span.catch(() => this.#spans.delete(dimension.name));
    return span;
  }

  async #readSpan(dimension: Dimension): Promise<Period | undefined> {
    const value = valueOf(dimension);
    const query = `SELECT min(${value}) AS least, max(${value}) AS most ${fromClause(this.model, [dimension])}`;
    // The plain query is far quicker, and few datasets have infinite times.
    for (const sql of [query, `${query} WHERE isfinite(${value})`]) {
      const [{ least, most }] = await this.db.rows(...this.request(() => sql));
      const [from, to] = [toMillis(least), toMillis(most)];
      if (from !== null && to !== null) return [from, to + 1];
      if (least === null) break;
    }
    return undefined;
  }
}
