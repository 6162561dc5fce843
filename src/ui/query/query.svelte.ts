import type { Lochan, Profile } from '../../client';
import { Activity, complete } from '../activity.svelte';
import type { Dataset } from '../catalog.svelte';
import { Pages } from '../grid/pages.svelte';
import { remember } from '../preferences';

const PREVIEW_ROWS = 1000;

export interface Result {
  readonly profile: Profile;
  readonly pages: Pages;
  /** From submitting the SQL to having its first rows on the page. */
  readonly millis: number;
  /** The name of the dataset, where this is its preview and not the answer to the editor's text. */
  readonly previewOf?: string;
}

/** The editor's text, and what came of running it. */
export class Query {
  readonly activity = new Activity();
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

  preview({ path, name }: Dataset): Promise<void> {
    return this.#submit(`SELECT * FROM ${path} LIMIT ${PREVIEW_ROWS}`, name);
  }

  async #submit(sql: string, previewOf?: string): Promise<void> {
    this.#lastSql = sql;
    await this.activity.run(async (controls) => {
      const db = await this.#db;
      const begun = performance.now();
      const { job, profile } = await complete(db, sql, controls);
      const pages = await Pages.open(job, profile);
      if (controls.signal.aborted) pages.release();
      controls.signal.throwIfAborted();
      this.#replaceResult({ profile, pages, millis: performance.now() - begun, previewOf });
    });
    if (this.activity.error) this.#replaceResult(undefined);
    this.#onFinished();
  }

  #replaceResult(result: Result | undefined): void {
    this.result?.pages.release();
    this.result = result;
  }
}
