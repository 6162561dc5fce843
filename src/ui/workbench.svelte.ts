import { createContext } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import type { Lochan } from '../client';
import { complete, type Activity } from './activity.svelte';
import { Catalog, type Dataset } from './catalog.svelte';
import { Imports } from './data/imports.svelte';
import { FLIGHTS, SAMPLE_QUERY } from './data/samples';
import { recall, remember } from './preferences';
import { Query } from './query/query.svelte';

/** The page's whole state. It is there before the engine has started, and whatever needs the engine waits for it. */
export class Workbench {
  readonly catalog: Catalog;
  readonly imports: Imports;
  readonly query: Query;
  /** The paths of the datasets whose columns and reflections are shown. */
  readonly expanded = new SvelteSet<string>();
  /** What a window that is too narrow for both shows. */
  side = $state<'data' | 'query'>('query');
  storage = $state<Lochan['storage']>();
  readonly #db: Promise<Lochan>;

  constructor(db: Promise<Lochan>) {
    this.#db = db;
    this.catalog = new Catalog(db);
    this.imports = new Imports(db, this.catalog, (dataset) => this.#show(dataset));
    const started = this.#start().then(() => db);
    this.query = new Query(started, recall('editorText') ?? SAMPLE_QUERY, () => this.catalog.refresh());
    // The catalog shows why the engine did not start.
    started.catch(() => this.catalog.refresh());
  }

  /** Runs statements that change the catalog, as `activity`. Resolves to whether they succeeded. */
  change(activity: Activity, sql: string): Promise<boolean> {
    return activity.run(async (controls) => {
      try {
        (await complete(await this.#db, sql, controls)).job.release();
      } finally {
        await this.catalog.refresh();
      }
    });
  }

  preview(dataset: Dataset): void {
    this.side = 'query';
    void this.query.preview(dataset);
  }

  addFiles(files: Iterable<File>): void {
    this.side = 'data';
    for (const file of files) void this.imports.add(file);
    // Imports may be the user's only copy, so ask the browser not to evict them. Insecure pages have no such call.
    if (this.storage === 'indexeddb') void navigator.storage?.persist();
  }

  #show(dataset: Dataset): void {
    this.expanded.clear();
    this.expanded.add(dataset.path);
    // A remote file is not read until the user asks.
    if (dataset.kind === 'table' && !this.query.activity.running) void this.query.preview(dataset);
  }

  async #start(): Promise<void> {
    this.storage = (await this.#db).storage;
    await this.catalog.refresh();
    const [first] = this.catalog.datasets;
    if (first) this.expanded.add(first.path);
    // A stored workspace gets the sample once, so that it stays away when it is dropped.
    const isStored = this.storage === 'indexeddb';
    if (first || (isStored && recall('sampleAdded'))) return;
    if ((await this.imports.addSample(FLIGHTS)) && isStored) remember('sampleAdded', 'true');
  }
}

export const [getWorkbench, setWorkbench] = createContext<Workbench>();
