import type { Table } from 'apache-arrow';
import { SvelteMap } from 'svelte/reactivity';
import type { Field, Job, Profile } from '../../client';
import { valueIn } from '../../core/arrow-cells';
import { formatValue } from '../../core/format';
import { isNested } from '../../core/nested';
import { asLochanError } from '../activity.svelte';
import { compactText, type Shown } from './nested-text';

const PAGE_ROWS = 128;
const PAGES_KEPT = 16;

const pageOf = (row: number): number => Math.floor(row / PAGE_ROWS);

/** A result's rows, brought from the workers a page at a time. Only the last few pages are kept. */
export class Pages {
  readonly fields: readonly Field[];
  readonly rowCount: number;
  error = $state<string>();
  readonly #job: Job;
  readonly #loaded = new SvelteMap<number, Table>();
  #wanted: number[] = [];
  #loading = false;

  private constructor(job: Job, { fields, rowCount }: Profile) {
    this.#job = job;
    this.fields = fields;
    this.rowCount = rowCount;
  }

  /** Resolves once the first rows are here. */
  static async open(job: Job, profile: Profile): Promise<Pages> {
    const pages = new Pages(job, profile);
    if (profile.rowCount > 0) await pages.#load(0);
    return pages;
  }

  /** Undefined until its page has come. */
  cell(row: number, column: number): Shown | undefined {
    const page = this.#loaded.get(pageOf(row));
    if (!page) return undefined;
    const { type } = this.fields[column];
    const data = page.batches.map((batch) => batch.data.children[column]);
    return {
      value: valueIn({ data }, row % PAGE_ROWS, type),
      type,
      timeZone: page.schema.metadata.get('lochan.timeZone') ?? 'UTC',
    };
  }

  /** What a cell shows: its exact text, or a nested value in short. Null for NULL, and undefined until its page has come. */
  text(row: number, column: number): string | null | undefined {
    const cell = this.cell(row, column);
    if (!cell || cell.value === null) return cell && null;
    return isNested(cell.type) ? compactText(cell) : formatValue(cell.value, cell.type, cell.timeZone);
  }

  /** Loads these rows, and forgets any earlier request, so that a fast scroll does not queue what it passed. */
  async request(first: number, end: number): Promise<void> {
    const count = end > first ? pageOf(end - 1) - pageOf(first) + 1 : 0;
    this.#wanted = Array.from({ length: count }, (_, index) => pageOf(first) + index);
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
    this.#job.release();
  }

  async #load(page: number): Promise<void> {
    this.#loaded.set(page, await this.#job.window(page * PAGE_ROWS, PAGE_ROWS));
    const oldest = [...this.#loaded.keys()].find((other) => !this.#wanted.includes(other));
    if (this.#loaded.size > PAGES_KEPT && oldest !== undefined) this.#loaded.delete(oldest);
  }
}
