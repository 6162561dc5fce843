import type { Lochan } from '../client';
import { asLochanError } from './activity.svelte';

export interface Column {
  readonly name: string;
  /** As SQL spells it. */
  readonly type: string;
  readonly distinct_count: number | null;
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
}

export interface Dataset {
  readonly name: string;
  /** As SQL spells it. */
  readonly path: string;
  readonly kind: 'table' | 'view' | 'remote';
  readonly row_count: number | null;
  readonly url: string | null;
  readonly sql: string | null;
  readonly columns: readonly Column[];
  readonly reflections: readonly Reflection[];
}

const POLL_MILLIS = 1000;

export const isRefreshing = ({ status }: Reflection): boolean =>
  status === 'REFRESHING' || status === 'CANNOT_ACCELERATE_SCHEDULED';

async function readDatasets(db: Lochan): Promise<Dataset[]> {
  const read = <Row>(from: string) => db.rows<Row & { dataset_id: string }>(`SELECT * FROM ${from}`);
  const [datasets, columns, reflections] = await Promise.all([
    read<Omit<Dataset, 'columns' | 'reflections'>>('sys.datasets'),
    read<Column & { position: number }>('sys.columns'),
    read<Reflection>('sys.reflections'),
  ]);
  return datasets
    .map((dataset) => ({
      ...dataset,
      columns: columns.filter((row) => row.dataset_id === dataset.dataset_id).sort((a, b) => a.position - b.position),
      reflections: reflections.filter((row) => row.dataset_id === dataset.dataset_id),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** The workspace's datasets, as the system tables last described them. */
export class Catalog {
  datasets = $state.raw<readonly Dataset[]>([]);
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

  find(name: string): Dataset | undefined {
    return this.datasets.find((dataset) => dataset.name.toLowerCase() === name.toLowerCase());
  }

  async #read(): Promise<void> {
    clearTimeout(this.#poll);
    try {
      this.datasets = await readDatasets(await this.#db);
      this.loaded = true;
      this.error = undefined;
    } catch (error) {
      this.error = asLochanError(error).message;
      return;
    }
    if (this.datasets.some(({ reflections }) => reflections.some(isRefreshing))) {
      this.#poll = setTimeout(() => this.refresh(), POLL_MILLIS);
    }
  }
}
