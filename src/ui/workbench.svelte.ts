import { createContext } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import type { Lochan } from '../client';
import { complete, type Activity } from './activity.svelte';
import { Catalog } from './catalog.svelte';
import type { Dataset } from './catalog/items';
import { foldersAround, HOME } from './catalog/paths';
import { Commands } from './commands.svelte';
import { Imports, type Origin } from './data/imports.svelte';
import { FLIGHTS, SAMPLE_QUERY } from './data/samples';
import type { Dialogs } from './dialogs.svelte';
import { recall, remember } from './preferences';
import { Query } from './query/query.svelte';
import { link, Router } from './router.svelte';

/** The page's whole state. It is there before the engine has started, and whatever needs the engine waits for it. */
export class Workbench {
  readonly catalog: Catalog;
  readonly imports: Imports;
  readonly query: Query;
  readonly router = new Router();
  readonly commands = new Commands();
  /** The ids of the datasets whose columns and reflections are shown. */
  readonly expanded = new SvelteSet<string>();
  /** The paths of the sources, spaces and folders whose contents are shown. */
  readonly openFolders = new SvelteSet([HOME]);
  /** The id of the table that files are being dragged over. */
  dropTarget = $state<string>();
  /** What a window that is too narrow for both shows. */
  side = $state<'data' | 'query'>('query');
  storage = $state<Lochan['storage']>();
  readonly db: Promise<Lochan>;
  readonly dialogs: Dialogs;

  constructor(db: Promise<Lochan>, dialogs: Dialogs) {
    this.dialogs = dialogs;
    this.db = db;
    this.catalog = new Catalog(db);
    this.imports = new Imports(db, this.catalog, (path) => this.#showAdded(path));
    const started = this.#start().then(() => db);
    this.query = new Query(started, recall('editorText') ?? SAMPLE_QUERY, () => this.catalog.refresh());
    // The catalog shows why the engine did not start.
    started.catch(() => this.catalog.refresh());
  }

  /** Runs statements that change the catalog, as `activity`. Resolves to whether they succeeded. */
  change(activity: Activity, sql: string): Promise<boolean> {
    return activity.run(async (controls) => {
      try {
        (await complete(await this.db, sql, controls)).job.release();
      } finally {
        await this.catalog.refresh();
      }
    });
  }

  async rows<Row>(sql: string, signal?: AbortSignal): Promise<Row[]> {
    return (await this.db).rows<Row>(sql, { signal });
  }

  /** Shows SQL in a tab of the editor. */
  openSql(sql: string, { run = false }: { name?: string; run?: boolean } = {}): void {
    this.side = 'query';
    this.query.text = sql;
    this.router.go(link(['query']));
    if (run) void this.query.run();
  }

  preview(dataset: Pick<Dataset, 'name' | 'path'>): void {
    this.side = 'query';
    void this.query.preview(dataset);
  }

  /** Each becomes a dataset in the home space. */
  addAll(origins: readonly Origin[]): void {
    this.side = 'data';
    for (const origin of origins) void this.imports.add(origin);
  }

  openWayTo(path: string): void {
    for (const folder of foldersAround(path)) this.openFolders.add(folder);
  }

  /** Shows a dataset in the tree, and no other's details. */
  reveal({ dataset_id, folder }: Dataset): void {
    this.openWayTo(folder);
    this.openFolders.add(folder);
    this.expanded.clear();
    this.expanded.add(dataset_id);
  }

  #showAdded(path: string): void {
    const dataset = path.includes('.') ? this.catalog.at(path) : undefined;
    if (dataset) this.reveal(dataset);
    else this.openFolders.add(path);
    // A remote file is not read until the user asks.
    if (dataset?.kind !== 'table') return;
    if (!this.query.activity.running) void this.query.preview(dataset);
    // Imports may be the user's only copy, so ask the browser not to evict them. Insecure pages have no such call.
    if (this.storage === 'indexeddb') void navigator.storage?.persist();
  }

  async #start(): Promise<void> {
    this.storage = (await this.db).storage;
    await this.catalog.refresh();
    const [first] = this.catalog.datasets;
    if (first) this.reveal(first);
    // A stored workspace gets the sample once, so that it stays away when it is dropped.
    const isStored = this.storage === 'indexeddb';
    if (first || this.catalog.sources.length > 0 || (isStored && recall('sampleAdded'))) return;
    if ((await this.imports.addSample(FLIGHTS)) && isStored) remember('sampleAdded', 'true');
  }
}

export const [getWorkbench, setWorkbench] = createContext<Workbench>();
