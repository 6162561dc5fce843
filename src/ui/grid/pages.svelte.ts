import type { Table } from 'apache-arrow';
import { SvelteMap } from 'svelte/reactivity';
import type { Field, Job, Profile, SqlType } from '../../client';
import { valueIn } from '../../core/arrow-cells';
import { TYPE_KEY } from '../../core/arrow-out';
import { isNested } from '../../core/nested';
import { asLochanError } from '../activity.svelte';
import { compactText, shortText, type Shown } from './nested-text';

export type Windows = Pick<Job, 'window' | 'release'>;
type Size = Pick<Profile, 'fields' | 'rowCount'>;

const PAGE_ROWS = 128;
const PAGE_COLUMNS = 32;
const PAGES_KEPT = 24;

/** From `first` to just before `end`. */
export const between = (first: number, end: number): number[] =>
  Array.from({ length: end - first }, (_, index) => first + index);

const zoneOf = ({ schema }: Table): string => schema.metadata.get('lochan.timeZone') ?? 'UTC';

/** A cell of a window of the result. */
export function shownIn(window: Table, row: number, column: number, type: SqlType): Shown {
  const data = window.batches.map((batch) => batch.data.children[column]);
  return { value: valueIn({ data }, row, type), type, timeZone: zoneOf(window) };
}

/** A result's rows, brought from the workers in pages of some rows and columns. Only the last few pages are kept. */
export class Pages<Source extends Windows = Job> {
  readonly fields: readonly Field[];
  readonly rowCount: number;
  error = $state<string>();
  /** The zone that its instants are shown in. */
  timeZone = 'UTC';
  readonly job: Source;
  readonly #loaded = new SvelteMap<number, Table>();
  #wanted: number[] = [];
  #loading = false;

  private constructor(job: Source, { fields, rowCount }: Size) {
    this.job = job;
    this.fields = fields;
    this.rowCount = rowCount;
  }

  /** Resolves once the first rows are here. */
  static async open<Source extends Windows>(job: Source, profile: Size): Promise<Pages<Source>> {
    const pages = new Pages(job, profile);
    if (profile.rowCount > 0 && profile.fields.length > 0) await pages.#load(0);
    return pages;
  }

  /** Of rows that are in the page already. */
  static of(table: Table): Promise<Pages<Windows>> {
    const fields = table.schema.fields.map(({ name, metadata }): Field => ({
      name,
      type: JSON.parse(metadata.get(TYPE_KEY) ?? ''),
    }));
    const window: Windows['window'] = async (offset, limit, columns = []) =>
      table.selectAt([...columns]).slice(offset, Math.min(offset + limit, table.numRows));
    return Pages.open({ window, release: () => undefined }, { fields, rowCount: table.numRows });
  }

  /** Undefined until its page has come. */
  cell(row: number, column: number): Shown | undefined {
    const page = this.#loaded.get(this.#pageOf(row, column));
    return page && shownIn(page, row % PAGE_ROWS, column % PAGE_COLUMNS, this.fields[column].type);
  }

  /** What a cell shows: its exact text, or a nested value in short. Null for NULL, and undefined until its page has come. */
  text(row: number, column: number): string | null | undefined {
    const cell = this.cell(row, column);
    if (!cell || cell.value === null) return cell && null;
    return isNested(cell.type) ? compactText(cell) : shortText(cell);
  }

  /** Loads these rows of some columns, and forgets any earlier request, so that a fast scroll does not queue what it passed. */
  async request(first: number, end: number, columns: readonly number[]): Promise<void> {
    const rows = between(Math.floor(first / PAGE_ROWS), Math.ceil(end / PAGE_ROWS)).map((page) => page * PAGE_ROWS);
    this.#wanted = rows.flatMap((row) => columns.map((column) => this.#pageOf(row, column)));
    if (this.#loading) return;
    this.#loading = true;
    try {
      for (let page; (page = this.#wanted.find((wanted) => !this.#loaded.has(wanted))) !== undefined;) {
        await this.#load(page);
      }
    } catch (error) {
      this.error = asLochanError(error).message;
    } finally {
      this.#loading = false;
    }
  }

  release(): void {
    this.job.release();
  }

  /** A page goes by the number of its first cell. */
  #pageOf(row: number, column: number): number {
    return (row - (row % PAGE_ROWS)) * this.fields.length + column - (column % PAGE_COLUMNS);
  }

  async #load(page: number): Promise<void> {
    const width = this.fields.length;
    const columns = between(page % width, Math.min((page % width) + PAGE_COLUMNS, width));
    const window = await this.job.window(Math.floor(page / width), PAGE_ROWS, columns);
    this.timeZone = zoneOf(window);
    this.#loaded.set(page, window);
    const oldest = [...this.#loaded.keys()].find((other) => !this.#wanted.includes(other));
    if (this.#loaded.size > PAGES_KEPT && oldest !== undefined) this.#loaded.delete(oldest);
  }
}
