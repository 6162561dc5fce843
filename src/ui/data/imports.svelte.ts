import type { AddOptions, Lochan } from '../../client';
import { Activity } from '../activity.svelte';
import type { Catalog, Dataset } from '../catalog.svelte';
import { fileNameIn, freeName, nameForFile } from '../names';
import { sampleUrl, type Sample } from './samples';

/** A file or a URL on its way to being a dataset. */
export class Import {
  readonly activity = new Activity();
  readonly origin: File | string;
  /** The file's own name. */
  readonly source: string;
  /** The dataset's name: at first the one that is wanted, and then one that is free. */
  name: string;
  options: AddOptions = {};
  added = $state(false);
  notes = $state.raw<readonly string[]>([]);

  constructor(origin: File | string) {
    this.origin = origin;
    this.source = typeof origin === 'string' ? fileNameIn(origin) : origin.name;
    this.name = nameForFile(this.source);
  }
}

/** The imports to show. One stays listed while it runs, and afterwards if it failed or has notes. */
export class Imports {
  listed = $state.raw<readonly Import[]>([]);
  readonly #db: Promise<Lochan>;
  readonly #catalog: Catalog;
  readonly #onAdded: (dataset: Dataset) => void;
  /** The names that running imports will have. */
  #claimed: readonly string[] = [];

  constructor(db: Promise<Lochan>, catalog: Catalog, onAdded: (dataset: Dataset) => void) {
    this.#db = db;
    this.#catalog = catalog;
    this.#onAdded = onAdded;
  }

  /** Resolves to whether the dataset was added. */
  add(origin: File | string, name?: string): Promise<boolean> {
    const entry = new Import(origin);
    entry.name = name ?? entry.name;
    this.listed = [...this.listed.filter(({ source, activity }) => source !== entry.source || !activity.error), entry];
    return this.retry(entry, {});
  }

  addSample(sample: Sample): Promise<boolean> {
    return this.add(sampleUrl(sample), sample.name);
  }

  /** Reads the file with these options. Where it was already added, its dataset is replaced. */
  async retry(entry: Import, options: AddOptions): Promise<boolean> {
    entry.options = options;
    const added = await entry.activity.run((controls) => this.#read(entry, { ...options, ...controls }));
    if (added ? entry.notes.length === 0 : entry.activity.error?.code === 'cancelled') this.dismiss(entry);
    return added;
  }

  dismiss(entry: Import): void {
    this.listed = this.listed.filter((other) => other !== entry);
  }

  async #read(entry: Import, options: AddOptions): Promise<void> {
    const [db] = await Promise.all([this.#db, this.#catalog.refresh()]);
    const taken = [...this.#catalog.datasets.map(({ name }) => name), ...this.#claimed];
    if (!entry.added) entry.name = freeName(entry.name, taken);
    const { name, origin } = entry;
    const all = { ...options, replace: entry.added };
    this.#claimed = [...this.#claimed, name];
    try {
      const { notes } = await (typeof origin === 'string'
        ? db.addUrl(name, origin, all)
        : db.addFile(name, origin, all));
      entry.notes = notes;
      entry.added = true;
      await this.#catalog.refresh();
    } finally {
      this.#claimed = this.#claimed.filter((other) => other !== name);
    }
    const dataset = this.#catalog.find(name);
    if (dataset) this.#onAdded(dataset);
  }
}
