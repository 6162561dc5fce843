import type { Lochan } from '../client';
import { quoteName } from '../sql/names';
import { asLochanError } from './activity.svelte';
import { liesIn } from './catalog/paths';

export interface Column {
  readonly name: string;
  /** As SQL spells it. */
  readonly type: string;
  readonly distinct_count: number | null;
  readonly description: string | null;
}

/** The lists of fields are SQL. */
export interface Reflection {
  readonly reflection_name: string;
  readonly type: 'RAW' | 'AGGREGATION';
  readonly status: string;
  readonly display_columns: string | null;
  readonly dimensions: string | null;
  readonly measures: string | null;
  readonly sort_columns: string | null;
  readonly partition_columns: string | null;
  readonly distribution_columns: string | null;
  readonly record_count: number | null;
  readonly current_footprint_bytes: number | null;
  readonly last_failure_message: string | null;
  readonly automatic: boolean;
  readonly automatic_reason: string | null;
}

export interface Health {
  readonly status: 'ok' | 'down' | 'unknown';
  readonly cause: string | null;
}

/** Here and below, paths are as SQL spells them. */
export interface Source extends Health {
  readonly name: string;
  readonly path: string;
  readonly url: string;
}

interface Described {
  readonly name: string;
  readonly path: string;
  readonly description: string | null;
  readonly tags: readonly string[];
}

export interface Folder extends Described {
  readonly kind: 'space' | 'folder';
  /** The path of the one that it is in. */
  readonly folder: string | null;
}

/** Another dataset or a URL, and how many views away it is. */
export interface Link {
  readonly path: string;
  readonly depth: number;
}

export interface Dataset extends Described {
  readonly dataset_id: string;
  readonly folder: string;
  /** `name` without the space and the folders. */
  readonly short_name: string;
  readonly job_count: number;
  /** Why a view no longer works. */
  readonly error: string | null;
  readonly health?: Health;
  readonly upstream: readonly Link[];
  readonly downstream: readonly Link[];
  readonly kind: 'table' | 'view' | 'remote';
  readonly row_count: number | null;
  readonly url: string | null;
  readonly sql: string | null;
  readonly columns: readonly Column[];
  readonly reflections: readonly Reflection[];
}

export const isDataset = (item: Dataset | Folder): item is Dataset => 'dataset_id' in item;

/** What statements call it. */
export const keywordOf = (item: Dataset | Folder): string => (isDataset(item) ? 'DATASET' : 'FOLDER');

const POLL_MILLIS = 1000;
const HEALTH_POLL_MILLIS = 5000;

export const isRefreshing = ({ status }: Reflection): boolean => status === 'REFRESHING';

async function readCatalog(db: Lochan): Promise<Pick<Catalog, 'datasets' | 'folders' | 'sources'>> {
  const read = <Row>(from: string) => db.rows<Row & { dataset_id: string | null }>(`FROM ${from}`);
  const [datasets, columns, reflections, folders, tags, lineage, sources] = await Promise.all([
    read<Dataset>('sys.datasets'),
    read<Column & { position: number }>('sys.columns'),
    read<Reflection>('sys.reflections'),
    read<Folder>('sys.folders'),
    read<{ path: string; tag: string }>('sys.tags'),
    read<Link & { upstream_id: string | null; upstream_path: string }>('sys.lineage'),
    read<Source>('sys.sources').catch(() => []),
  ]);
  const byName = (a: { name: string }, b: { name: string }): number => a.name.localeCompare(b.name);
  const of = <Row extends { dataset_id: string | null }>(id: string | null, rows: readonly Row[]): Row[] =>
    rows.filter(({ dataset_id }) => dataset_id === id);
  return {
    datasets: datasets.sort(byName).map((dataset) => {
      const id = dataset.dataset_id;
      return {
        ...dataset,
        columns: of(id, columns).sort((a, b) => a.position - b.position),
        reflections: of(id, reflections),
        tags: of(id, tags).map(({ tag }) => tag),
        health: of(id, sources).at(0),
        upstream: of(id, lineage).map(({ upstream_path, depth }) => ({ path: upstream_path, depth })),
        downstream: lineage.filter(({ upstream_id }) => upstream_id === id),
      };
    }),
    folders: folders.sort(byName).map((folder) => ({
      ...folder,
      tags: of(null, tags).flatMap(({ path, tag }) => (path === folder.path ? tag : [])),
    })),
    sources: of(null, sources)
      .sort(byName)
      .map((source) => ({ ...source, path: quoteName(source.name) })),
  };
}

/** The workspace's datasets, folders and sources, as the system tables last described them. */
export class Catalog {
  datasets = $state.raw<readonly Dataset[]>([]);
  folders = $state.raw<readonly Folder[]>([]);
  sources = $state.raw<readonly Source[]>([]);
  loaded = $state(false);
  error = $state<string>();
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

  at(path: string): Dataset | undefined {
    const wanted = path.toLowerCase();
    return this.datasets.find(({ path, folder, short_name }) =>
      [path, `${folder}.${quoteName(short_name)}`].some((full) => full.toLowerCase() === wanted),
    );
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
