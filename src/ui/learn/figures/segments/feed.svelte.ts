import type { Lochan } from '../../../../client';
import { quoteName } from '../../../../sql/names';

const MOMENTS_KEPT = 10;

/** A table as one query saw it. */
interface Moment {
  readonly id: number;
  /** The rows of each segment. */
  readonly segments: readonly number[];
  /** What `count(*)` gave. */
  readonly count: number;
  readonly isHandOff: boolean;
}

/** Appends one batch to a table again and again, and watches its segments. */
export class Feed {
  moments = $state.raw<readonly Moment[]>([]);
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly db: Lochan,
    private readonly table: string,
    private readonly batch: Awaited<ReturnType<Lochan['sql']>>,
  ) {}

  /** Makes the table anew, with a first batch. A batch is the rows of `source`, or its first thousand. */
  static async start(db: Lochan, source: string, table: string, signal: AbortSignal): Promise<Feed> {
    const batch = await db.sql(`FROM ${quoteName(source)} LIMIT 1000`, { signal });
    await db.sql(`CREATE OR REPLACE TABLE ${quoteName(table)} AS FROM ${quoteName(source)} LIMIT 0`, { signal });
    const feed = new Feed(db, table, batch);
    signal.throwIfAborted();
    await feed.send();
    return feed;
  }

  get batchRows(): number {
    return this.batch.numRows;
  }

  send(): Promise<void> {
    return this.#inTurn(() => this.db.append(this.table, this.batch).then(() => this.#look()));
  }

  /** A hand-off changes no row, so nobody is told of it. */
  look(): Promise<void> {
    return this.#inTurn(() => this.#look());
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = Promise.allSettled([done]);
    return done;
  }

  async #look(): Promise<void> {
    const rows = await this.db.rows<{ size: number; count: number }>(
      `SELECT num_rows AS size, (SELECT count(*) FROM ${quoteName(this.table)}) AS count
       FROM sys.segments WHERE datasource = ? ORDER BY partition_num`,
      { params: [this.table] },
    );
    const [segments, last] = [rows.map(({ size }) => size), this.moments.at(-1)];
    if (segments.join() === last?.segments.join()) return;
    const isHandOff = last?.segments.some((size, place) => size !== segments[place]) ?? false;
    const moment = { id: (last?.id ?? 0) + 1, segments, count: rows.at(0)?.count ?? 0, isHandOff };
    this.moments = [...this.moments, moment].slice(-MOMENTS_KEPT);
  }
}
