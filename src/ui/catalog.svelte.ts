import type { Lochan } from '../client';
import { asLochanError } from './activity.svelte';
import type { Dataset, Folder, Reflection, SavedQuery, Source } from './catalog/items';
import { liesIn } from './catalog/paths';
import { byPath, readCatalog } from './catalog/read';

const POLL_MILLIS = 1000;
const HEALTH_POLL_MILLIS = 5000;

const isRefreshing = ({ status }: Reflection): boolean => status === 'REFRESHING';

/** Keeps the objects that have not changed, and the list if none has, so that what is drawn from them stays. */
function reusing<Item>(before: readonly Item[], after: readonly Item[]): readonly Item[] {
  const known = new Map(before.map((item) => [JSON.stringify(item), item]));
  const items = after.map((item) => known.get(JSON.stringify(item)) ?? item);
  return items.length === before.length && items.every((item, index) => item === before[index]) ? before : items;
}

/** The workspace's datasets, folders, sources and saved queries, as they were last read. */
export class Catalog {
  datasets = $state.raw<readonly Dataset[]>([]);
  folders = $state.raw<readonly Folder[]>([]);
  sources = $state.raw<readonly Source[]>([]);
  queries = $state.raw<readonly SavedQuery[]>([]);
  /** How often it has been read. */
  readings = $state(0);
  error = $state<string>();
  /** The datasets that lists and completion offer. */
  readonly listed = $derived(this.datasets.filter(({ hidden }) => !hidden));
  readonly loaded = $derived(this.readings > 0);
  readonly #byPath = $derived(byPath(this.datasets));
  readonly #db: Promise<Lochan>;
  #reading = Promise.resolve();
  #isQueued = false;
  #poll?: { readonly timer: ReturnType<typeof setTimeout>; readonly millis: number };

  constructor(db: Promise<Lochan>) {
    this.#db = db;
  }

  /** Readings take turns, so that an older one never replaces a newer. One that has not begun serves all who ask. */
  refresh(): Promise<void> {
    if (!this.#isQueued) this.#reading = this.#reading.then(() => this.#read());
    this.#isQueued = true;
    return this.#reading;
  }

  /** Names are read again at once. Counts, which a stream changes all the time, are read once a second. */
  follow(hasOtherNames: boolean): void {
    if (hasOtherNames) void this.refresh();
    else this.#refreshWithin(POLL_MILLIS);
  }

  /** The dataset that SQL means by a path. */
  at(path: string): Dataset | undefined {
    return this.#byPath.get(path.toLowerCase());
  }

  sourceOf({ folder }: Dataset): Source | undefined {
    return this.sources.find(({ path }) => liesIn(folder, path));
  }

  #refreshWithin(millis: number): void {
    if (this.#poll && this.#poll.millis <= millis) return;
    clearTimeout(this.#poll?.timer);
    this.#poll = { timer: setTimeout(() => this.refresh(), millis), millis };
  }

  async #read(): Promise<void> {
    clearTimeout(this.#poll?.timer);
    this.#poll = undefined;
    this.#isQueued = false;
    try {
      const { datasets, folders, sources, queries } = await readCatalog(await this.#db);
      this.datasets = reusing(this.datasets, datasets);
      this.folders = reusing(this.folders, folders);
      this.sources = reusing(this.sources, sources);
      this.queries = reusing(this.queries, queries);
      this.readings++;
      this.error = undefined;
    } catch (error) {
      this.error = asLochanError(error).message;
      return;
    }
    const hosts = [...this.sources, ...this.datasets.map(({ health }) => health)];
    if (this.datasets.some(({ reflections }) => reflections.some(isRefreshing))) this.#refreshWithin(POLL_MILLIS);
    else if (hosts.some((health) => health?.status === 'down')) this.#refreshWithin(HEALTH_POLL_MILLIS);
  }
}
