import type { Lochan } from '../../client';
import { Activity, type Controls } from '../activity.svelte';
import type { Catalog, Dataset } from '../catalog.svelte';
import { fileNameIn, freeName, nameForFile } from '../names';
import { sampleUrl, type Sample } from './samples';

type Add = (db: Lochan, name: string, controls: Controls) => Promise<{ readonly notes: readonly string[] }>;

class Import {
  readonly activity = new Activity();
  name?: string;
  notes = $state.raw<readonly string[]>([]);
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** Files on their way in. One stays listed while it runs, and afterwards if it failed or has notes. */
export class Imports {
  listed = $state.raw<readonly Import[]>([]);
  readonly #db: Promise<Lochan>;
  readonly #catalog: Catalog;
  readonly #onAdded: (dataset: Dataset) => void;

  constructor(db: Promise<Lochan>, catalog: Catalog, onAdded: (dataset: Dataset) => void) {
    this.#db = db;
    this.#catalog = catalog;
    this.#onAdded = onAdded;
  }

  addFile(file: File): Promise<boolean> {
    return this.#add(file.name, nameForFile(file.name), (db, name, controls) => db.addFile(name, file, controls));
  }

  addUrl(url: string, wanted = nameForFile(fileNameIn(url))): Promise<boolean> {
    return this.#add(fileNameIn(url), wanted, (db, name, controls) => db.addUrl(name, url, controls));
  }

  addSample(sample: Sample): Promise<boolean> {
    return this.addUrl(sampleUrl(sample), sample.name);
  }

  dismiss(entry: Import): void {
    this.listed = this.listed.filter((other) => other !== entry);
  }

  async #add(source: string, wanted: string, add: Add): Promise<boolean> {
    const entry = new Import(source);
    this.listed = [...this.listed.filter((other) => other.source !== source || !other.activity.error), entry];
    const added = await entry.activity.run(async (controls) => {
      await this.#catalog.refresh();
      const name = (entry.name = freeName(wanted, this.#takenNames()));
      entry.notes = (await add(await this.#db, name, controls)).notes;
      await this.#catalog.refresh();
      const dataset = this.#catalog.find(name);
      if (dataset) this.#onAdded(dataset);
    });
    if (added ? entry.notes.length === 0 : entry.activity.error?.code === 'cancelled') this.dismiss(entry);
    return added;
  }

  #takenNames(): string[] {
    const arriving = this.listed.filter(({ activity }) => activity.running);
    return [...this.#catalog.datasets, ...arriving].flatMap(({ name }) => name ?? []);
  }
}
