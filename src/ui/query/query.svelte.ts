import type { ExportOptions, Lochan, Profile } from '../../client';
import { Activity, complete } from '../activity.svelte';
import type { Dataset } from '../catalog/items';
import { download } from '../download';
import { Pages } from '../grid/pages.svelte';
import { remember } from '../preferences';

const PREVIEW_ROWS = 1000;

export interface Result {
  readonly profile: Profile;
  readonly pages: Pages;
  /** What an export runs. For a preview, it gives all of the dataset's rows. */
  readonly sql: string;
  /** From submitting the SQL to having its first rows on the page. */
  readonly millis: number;
  /** The name of the dataset, where this is its preview and not the answer to the editor's text. */
  readonly previewOf?: string;
}

/** The editor's text, and what came of running it. */
export class Query {
  readonly activity = new Activity();
  readonly exporting = new Activity();
  result = $state.raw<Result>();
  #text = $state('');
  #lastSql = $state<string>();
  readonly #db: Promise<Lochan>;
  readonly #onFinished: () => void;

  constructor(db: Promise<Lochan>, text: string, onFinished: () => void) {
    this.#db = db;
    this.#text = text;
    this.#onFinished = onFinished;
  }

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    remember('editorText', text);
  }

  /** The last error, for as long as its span fits the editor's text. */
  get errorInText(): Activity['error'] {
    return this.#lastSql === this.#text ? this.activity.error : undefined;
  }

  run(): Promise<void> {
    return this.#submit(this.#text);
  }

  preview({ path, name }: Pick<Dataset, 'path' | 'name'>): Promise<void> {
    return this.#submit(`SELECT * FROM ${path}`, name);
  }

  /** Runs the result's query again, into a file. */
  async export(extension: string, options: ExportOptions): Promise<void> {
    if (!this.result) return;
    const { sql, previewOf = 'result' } = this.result;
    await this.exporting.run(async ({ signal }) => {
      const [db, { lastReadingStatement }] = await Promise.all([this.#db, import('./last-statement')]);
      const file = await db.export(lastReadingStatement(sql), { ...options, signal });
      await download({ ...file, name: `${previewOf}.${extension}` });
    });
  }

  async #submit(sql: string, previewOf?: string): Promise<void> {
    this.#lastSql = previewOf ? undefined : sql;
    this.exporting.error = undefined;
    await this.activity.run(async (controls) => {
      const db = await this.#db;
      const begun = performance.now();
      const { job, profile } = await complete(db, previewOf ? `${sql} LIMIT ${PREVIEW_ROWS}` : sql, controls);
      const pages = await Pages.open(job, profile);
      if (controls.signal.aborted) pages.release();
      controls.signal.throwIfAborted();
      this.#replaceResult({ profile, pages, sql, millis: performance.now() - begun, previewOf });
    });
    if (this.activity.error) this.#replaceResult(undefined);
    this.#onFinished();
  }

  #replaceResult(result: Result | undefined): void {
    this.result?.pages.release();
    this.result = result;
  }
}
