import type { Added, AddOptions, Lochan } from '../../client';
import { quotePath } from '../../sql/names';
import { Activity } from '../activity.svelte';
import type { Catalog } from '../catalog.svelte';
import { fileNameIn, freeName, nameForFile } from '../names';

export interface LocalFile {
  /** From the folder that was chosen, with that folder's name. */
  readonly path: string;
  readonly file: File;
}

/** What one dataset is made of. */
export type Origin = File | string | { readonly urls: readonly string[] } | { readonly files: readonly LocalFile[] };

/** The file to try format settings on. Names that begin with a dot or an underscore are those of a folder's markers. */
export function firstOf(origin: Origin): File | string | undefined {
  if (typeof origin === 'string' || origin instanceof File) return origin;
  return 'urls' in origin ? origin.urls[0] : origin.files.find(({ file }) => !/^[._]/.test(file.name))?.file;
}

/** The name of the file, of the folder, or of the first of several files. */
export function sourceNameOf(origin: Origin): string {
  if (origin instanceof File) return origin.name;
  if (typeof origin === 'string') return fileNameIn(origin.replace(/[^/]*\*.*/, ''));
  return 'urls' in origin ? sourceNameOf(origin.urls[0]) : origin.files[0].path.split('/')[0];
}

interface Placing {
  /** Without it, a free one is made from the file's. */
  readonly name?: string;
  readonly folder?: readonly string[];
  /** The URL becomes a source, in which each file is a dataset. */
  readonly asSource?: boolean;
  /** Its rows are not shown once it is added. */
  readonly isQuiet?: boolean;
}

/** Files or URLs on their way to being a dataset or a source. */
export class Import {
  readonly activity = new Activity();
  readonly origin: Origin;
  readonly placing: Placing;
  readonly source: string;
  /** On the clock of `performance.now()`. */
  readonly startedAt = performance.now();
  name: string;
  options: AddOptions = {};
  added = $state(false);
  /** It went to a dataset that was waiting for it. */
  isRelinked = $state(false);
  notes = $state.raw<readonly string[]>([]);

  constructor(origin: Origin, placing: Placing = {}) {
    this.origin = origin;
    this.placing = placing;
    this.source = sourceNameOf(origin);
    this.name = placing.name ?? nameForFile(this.source);
  }
}

function addTo(db: Lochan, path: readonly string[], origin: Origin, options: AddOptions): Promise<Added> {
  if (origin instanceof File) return db.addFile(path, origin, options);
  if (typeof origin === 'string') return db.addUrl(path, origin, options);
  return 'urls' in origin ? db.addUrl(path, origin.urls, options) : db.addFiles(path, origin.files, options);
}

/** The imports to show. One stays listed while it runs, and afterwards if it failed or has notes. */
export class Imports {
  listed = $state.raw<readonly Import[]>([]);
  readonly #db: Promise<Lochan>;
  readonly #catalog: Catalog;
  readonly #onAdded: (path: string, entry: Import) => void;
  /** The names that running imports will have. */
  #claimed: readonly string[] = [];

  /** `onAdded` gets the path as SQL spells it. */
  constructor(db: Promise<Lochan>, catalog: Catalog, onAdded: (path: string, entry: Import) => void) {
    this.#db = db;
    this.#catalog = catalog;
    this.#onAdded = onAdded;
  }

  get areRunning(): boolean {
    return this.#claimed.length > 0;
  }

  /** Resolves to whether the dataset was added. */
  add(origin: Origin, name?: string): Promise<boolean> {
    const entry = new Import(origin, { name });
    this.listed = [...this.listed.filter(({ source, activity }) => source !== entry.source || !activity.error), entry];
    return this.run(entry, {});
  }

  /** Reads a listed import with these options. Where it was already added, its dataset is replaced. */
  async run(entry: Import, options: AddOptions): Promise<boolean> {
    const added = await entry.activity.run((controls) => this.#read(entry, { ...options, ...controls }));
    if (added ? entry.notes.length === 0 : entry.activity.error?.code === 'cancelled') this.dismiss(entry);
    return added;
  }

  /** For a caller that shows the progress and the failure itself. The import is listed only if it ends with notes. */
  async attend(entry: Import, options: AddOptions): Promise<void> {
    await this.#read(entry, options);
    if (entry.notes.length > 0) this.listed = [...this.listed, entry];
  }

  dismiss(entry: Import): void {
    this.listed = this.listed.filter((other) => other !== entry);
  }

  async #read(entry: Import, options: AddOptions): Promise<void> {
    const { signal, onProgress, ...settings } = options;
    entry.options = settings;
    const [db] = await Promise.all([this.#db, this.#catalog.refresh()]);
    const { name: given, folder = ['@home'], asSource } = entry.placing;
    if (!entry.added && !given && entry.origin instanceof File) {
      const { paths, notes } = await (await import('../backup/relink')).relink(db, entry.origin, options);
      if (paths.length > 0) {
        [entry.name, entry.notes, entry.isRelinked] = [paths.join(' and '), notes, true];
        await this.#catalog.refresh();
        return this.#onAdded(paths[0], entry);
      }
    }
    if (!entry.added && !given)
      entry.name = freeName(entry.name, [...this.#namesIn(asSource ? [] : folder), ...this.#claimed]);
    const { name, origin } = entry;
    const path = asSource ? [name] : [...folder, name];
    this.#claimed = [...this.#claimed, name];
    try {
      if (asSource && typeof origin === 'string') await db.addSource(name, origin, { ...settings, signal });
      else
        entry.notes = (
          await addTo(db, path, origin, {
            ...settings,
            signal,
            onProgress,
            ...(entry.added && { replace: true, fresh: true }),
          })
        ).notes;
      entry.added = true;
      await this.#catalog.refresh();
    } finally {
      this.#claimed = this.#claimed.filter((other) => other !== name);
    }
    this.#onAdded(quotePath(path), entry);
  }

  #namesIn(folder: readonly string[]): string[] {
    const { datasets, folders } = this.#catalog;
    if (folder.length === 0) return folders.filter(({ kind }) => kind === 'space').map(({ name }) => name);
    return datasets.filter((dataset) => dataset.folder === quotePath(folder)).map(({ short_name }) => short_name);
  }
}
