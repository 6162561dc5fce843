import { createContext } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';
import type { Lochan, OpenOptions } from '../client';
import { complete, type Activity, type Controls } from './activity.svelte';
import { Catalog } from './catalog.svelte';
import type { Dataset } from './catalog/items';
import { foldersAround, HOME } from './catalog/paths';
import { Commands } from './commands.svelte';
import { Imports, type Import, type Origin } from './data/imports.svelte';
import { FLIGHTS, SAMPLE_QUERY, sampleUrl } from './data/samples';
import type { Dialogs } from './dialogs.svelte';
import type { Preferences } from './preferences';
import { Query } from './query/query.svelte';
import { Tabs } from './query/tabs.svelte';
import { link, Router } from './router.svelte';
import type { TourState } from './start/tour';

/** The page's whole state. It is there before the engine has started, and whatever needs the engine waits for it. */
export class Workbench {
  readonly catalog: Catalog;
  readonly imports: Imports;
  readonly tabs: Tabs;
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
  hidesPanel = $state(false);
  tour = $state.raw<TourState>();
  storage = $state<Lochan['storage']>();
  /** Safari has not agreed to keep the user's data. */
  mayBeErased = $state(false);
  readonly db: Promise<Lochan>;
  /** The engine, once a first visit's sample is there. */
  readonly started: Promise<Lochan>;
  readonly dialogs: Dialogs;
  readonly preferences: Preferences;
  /** The title, perhaps empty, of the manifest or link that the workspace is from. Absent for the visitor's own. */
  readonly guest?: string;
  /** Which hosts it may contact, for work that is done on its behalf in another workspace. */
  confirmHost: NonNullable<OpenOptions['confirmHost']> = () => true;
  #open?: () => void;

  constructor(open: () => Promise<Lochan>, dialogs: Dialogs, preferences: Preferences, guest?: string) {
    const db = new Promise<Lochan>((resolve) => (this.#open = () => resolve(open())));
    this.followRoute();
    this.guest = guest;
    this.db = db;
    this.dialogs = dialogs;
    this.preferences = preferences;
    this.catalog = new Catalog(db);
    this.imports = new Imports(db, this.catalog, (path, entry) => this.#showAdded(path, entry));
    this.started = this.#start().then(() => db);
    this.tabs = new Tabs(preferences, SAMPLE_QUERY, () => new Query(this.started, () => this.catalog.refresh()));
    // The catalog shows why the engine did not start.
    this.started.catch(() => this.catalog.refresh());
  }

  /** Starts the engine, unless it has been started. */
  wake(): void {
    this.#open?.();
    this.#open = undefined;
  }

  /** A lesson has an engine of its own, so this one waits for another screen. */
  followRoute(): void {
    if (this.router.route.screen !== 'learn') this.wake();
  }

  /** Runs statements that change the catalog, as `activity`. Resolves to whether they succeeded. */
  change(activity: Activity, sql: string): Promise<boolean> {
    return activity.run((controls) => this.execute(sql, controls));
  }

  /** Resolves once the catalog shows what the statements did. */
  async execute(sql: string, controls: Controls): Promise<void> {
    try {
      (await complete(await this.db, sql, controls)).job.release();
    } finally {
      await this.catalog.refresh();
    }
  }

  async rows<Row>(sql: string, signal?: AbortSignal): Promise<Row[]> {
    return (await this.db).rows<Row>(sql, { signal });
  }

  showEditor(side: Workbench['side'] = 'query'): void {
    this.side = side;
    if (side === 'data') this.hidesPanel = false;
    if ((this.router.route.screen || 'query') !== 'query') this.router.go(link(['query']));
  }

  /** Shows SQL in a tab of the editor. */
  openSql(sql: string, { name, run = false }: { name?: string; run?: boolean } = {}): void {
    const tab = this.tabs.show({ name, text: sql });
    this.showEditor();
    if (run) void tab.runPart(sql, this.tabs.limits);
  }

  preview({ name, path }: Pick<Dataset, 'name' | 'path'>): void {
    this.showEditor();
    this.tabs.glance(name, path);
  }

  /** Each becomes a dataset in the home space, unless it is an exported workspace. */
  addAll(origins: readonly Origin[]): void {
    this.showEditor('data');
    for (const origin of origins) {
      if (origin instanceof File && origin.name.endsWith('.lochan'))
        void this.dialogs.show(() => import('./backup/ImportDialog.svelte'), { dropped: origin });
      else void this.imports.add(origin);
    }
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

  #showAdded(path: string, { startedAt, placing }: Import): void {
    const dataset = path.includes('.') ? this.catalog.at(path) : undefined;
    if (dataset) this.reveal(dataset);
    else this.openFolders.add(path);
    // A remote file is not read until the user asks.
    if (dataset?.kind !== 'table' || placing.isQuiet) return;
    const { tabs } = this;
    const isBusy = tabs.usedAt > startedAt || (tabs.active.query.activity.running && !tabs.active.sheet.isGlance);
    if (!isBusy) tabs.glance(dataset.name, dataset.path);
  }

  async #start(): Promise<void> {
    const db = await this.db;
    this.storage = db.storage;
    // An import reads the catalog itself, so that its dataset and the tab with its rows appear together.
    db.subscribe(({ catalog }) => this.catalog.follow(catalog && !this.imports.areRunning));
    await this.catalog.refresh();
    const [first] = this.catalog.listed;
    if (first) this.reveal(first);
    void import('./backup/safekeeping.svelte').then(({ safekeep }) => safekeep(this, db));
    if (this.guest !== undefined) return;
    await Promise.all([this.#addSample(), import('./start/installation').then(({ settleIn }) => settleIn(this))]);
  }

  /** A stored workspace gets the sample once, so that it stays away when it is dropped. */
  async #addSample(): Promise<void> {
    const isStored = this.storage === 'indexeddb';
    const { datasets, sources } = this.catalog;
    if (datasets.length + sources.length > 0 || (isStored && this.preferences.get('sampleAdded'))) return;
    if ((await this.imports.add(sampleUrl(FLIGHTS), FLIGHTS.name)) && isStored)
      this.preferences.set('sampleAdded', 'true');
  }
}

export const [getWorkbench, setWorkbench] = createContext<Workbench>();
