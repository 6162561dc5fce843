import type { Lochan } from '../client';
import { asLochanError } from './activity.svelte';
import type { Dataset, Folder, Reflection, Source } from './catalog/items';
import { liesIn } from './catalog/paths';
import { byPath, readCatalog } from './catalog/read';

const POLL_MILLIS = 1000;
const HEALTH_POLL_MILLIS = 5000;

export const isRefreshing = ({ status }: Reflection): boolean => status === 'REFRESHING';

/** The workspace's datasets, folders and sources, as the system tables last described them. */
export class Catalog {
  datasets = $state.raw<readonly Dataset[]>([]);
  folders = $state.raw<readonly Folder[]>([]);
  sources = $state.raw<readonly Source[]>([]);
  loaded = $state(false);
  error = $state<string>();
  readonly #byPath = $derived(byPath(this.datasets));
  readonly #db: Promise<Lochan>;
  #reading = Promise.resolve();
  #poll?: ReturnType<typeof setTimeout>;

  constructor(db: Promise<Lochan>) {
    this.#db = db;
  }

  /** Readings take turns, so that an older one never replaces a newer. */
  refresh(): Promise<void> {
    return (this.#reading = this.#reading.then(() => this.#read()));
  }

  /** The dataset that SQL means by a path. */
  at(path: string): Dataset | undefined {
    return this.#byPath.get(path.toLowerCase());
  }

  sourceOf({ folder }: Dataset): Source | undefined {
    return this.sources.find(({ path }) => liesIn(folder, path));
  }

  async #read(): Promise<void> {
    clearTimeout(this.#poll);
    try {
      ({ datasets: this.datasets, folders: this.folders, sources: this.sources } = await readCatalog(await this.#db));
      this.loaded = true;
      this.error = undefined;
    } catch (error) {
      this.error = asLochanError(error).message;
      return;
    }
    if (this.datasets.some(({ reflections }) => reflections.some(isRefreshing))) {
      this.#poll = setTimeout(() => this.refresh(), POLL_MILLIS);
    } else if (
      [...this.sources, ...this.datasets.map(({ health }) => health)].some((health) => health?.status === 'down')
    ) {
      this.#poll = setTimeout(() => this.refresh(), HEALTH_POLL_MILLIS);
    }
  }
}
