import type { ExportOptions, Field, Lochan, Profile, QueryOptions } from '../../client';
import { parse } from '../../sql/parser';
import type { Controls } from '../activity.svelte';
import { download } from '../download';
import { Pages } from '../grid/pages.svelte';
import type { Sorting } from '../grid/sorting';

/** Why the rows that the workers hold are not the query's whole answer. */
export type Shortfall = Profile['partial'][number];

export const HELD = 'sys.result';

/**
 * A result as a table to ask questions of. That is the rows that the workers hold, so the answers fit what the grid
 * shows. Only a truncated result has its query run again, to cover the rows that were left out.
 */
export class Whole {
  readonly fields: readonly Field[];
  #last?: { readonly query?: string };

  constructor(
    private readonly db: Promise<Lochan>,
    readonly pages: Pages,
    private readonly sql: string,
    private readonly shortfall?: Shortfall,
  ) {
    this.fields = pages.fields;
  }

  /** The statement that gave the result, where that is a query. */
  get query(): string | undefined {
    if (!this.#last) {
      const last = parse(this.sql).at(-1);
      this.#last = last?.kind === 'query' ? { query: this.sql.slice(last.span.start, last.span.end) } : {};
    }
    return this.#last.query;
  }

  get isTruncated(): boolean {
    return this.shortfall === 'truncated' && this.query !== undefined;
  }

  /** A table of some columns, by their positions, under new names. */
  table(columns: Readonly<Record<string, number | undefined>>): string {
    const items = Object.entries(columns).flatMap(([name, column]) =>
      column === undefined ? [] : `#${column + 1} AS ${name}`,
    );
    return `(SELECT ${items.join(', ')} FROM ${this.#source(this.isTruncated)})`;
  }

  /** For SQL that reads `table` or `HELD`. As a look at a result, it is no job to list or to make reflections for. */
  async rows<Row>(sql: string, signal: AbortSignal): Promise<Row[]> {
    return (await this.db).rows<Row>(sql, this.#options(false, signal));
  }

  /** The result of SQL that reads `HELD`, or with `rerun`, the query itself. The caller releases it. */
  async open(sql: string, { signal, onProgress }: Controls, rerun = false): Promise<Pages> {
    const job = (await this.db).submit(sql, this.#options(rerun, signal));
    job.subscribe(onProgress);
    const pages = await Pages.open(job, await job.profile());
    if (signal.aborted) pages.release();
    signal.throwIfAborted();
    return pages;
  }

  /** As many rows as are shown. Those that tie keep their order. */
  sorted(sorting: Sorting, controls: Controls): Promise<Pages> {
    const { isTruncated, pages } = this;
    const sql = this.#inOrder(isTruncated, sorting) + (isTruncated ? ` LIMIT ${pages.rowCount}` : '');
    return this.open(sql, controls, isTruncated);
  }

  /** All rows, even of a result that is truncated or from a sample. */
  async export(name: string, options: ExportOptions, sorting: Sorting | undefined, signal: AbortSignal): Promise<void> {
    const rerun = this.shortfall !== undefined && this.query !== undefined;
    const sql = rerun && !sorting && this.query ? this.query : this.#inOrder(rerun, sorting);
    await download({ ...(await (await this.db).export(sql, { ...options, ...this.#options(rerun, signal) })), name });
  }

  #source(rerun: boolean): string {
    return rerun ? `(${this.query})` : HELD;
  }

  #options(rerun: boolean, signal: AbortSignal): QueryOptions {
    return rerun ? { signal, label: 'Whole result' } : { signal, over: this.pages.job };
  }

  #inOrder(rerun: boolean, sorting: Sorting | undefined): string {
    const order = sorting ? ` ORDER BY ${sorting.column + 1}${sorting.descending ? ' DESC' : ''}` : '';
    return `SELECT * FROM ${this.#source(rerun)}${order}`;
  }
}
