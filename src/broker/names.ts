import type { Dataset } from '../catalog/dataset';
import type { Source } from '../catalog/folder';
import { pathName, shortPath } from '../catalog/path';
import type { Table } from '../catalog/table';
import { LochanError } from '../core/errors';
import * as binder from '../plan/bind';
import type { Statement } from '../sql/ast';
import { quotePath } from '../sql/printer';
import type { StatementContext } from './context';
import type { Engine } from './engine';
import { Outdated } from './ingest/outdated';
import type { Job } from './job';
import { referencesOf } from './lineage/dependencies';
import { findSystemTable, systemTableNames } from './system/tables';

type UrlReference = binder.DatasetReference & { readonly kind: 'url' };

const keyOf = ({ url, urls, options }: UrlReference): string => JSON.stringify([urls ?? url, options]);

const sourceOf = (path: readonly string[], { snapshot }: StatementContext): Source | undefined =>
  path.length > 1 ? snapshot.findFolder(path.slice(0, 1))?.source : undefined;

/** A name within a source becomes a dataset when it is first used. */
export async function lookUpInSource(path: readonly string[], context: StatementContext): Promise<Dataset | undefined> {
  const source = sourceOf(path, context);
  if (source && !context.snapshot.find(path)) {
    await (await context.sources.hosts()).named.lookUp(source, path, context);
    await context.refresh();
  }
  return context.snapshot.find(path);
}

/** What the names of datasets stand for in one statement. */
export class Names {
  /** The tables of `FROM 'https://…'`. */
  readonly #urls = new Map<string, Table>();
  /** The ids of the tables that are read from files. */
  readonly #files = new Set<string>();
  #listing = false;

  constructor(
    private readonly engine: Engine,
    private readonly job: Job,
    private readonly context: StatementContext,
  ) {}

  /** Binding cannot wait for the network, so the sources that it will come to are checked before it. */
  async resolve(statement: Statement): Promise<void> {
    const { engine, job, context } = this;
    const seen = new Set<Dataset | string>();
    const checks: Promise<number | undefined>[] = [];
    // The list grows by what each view refers to.
    const references = binder.datasetsIn(statement);
    for (const reference of references) {
      if (reference.kind === 'url') {
        if (!seen.has(keyOf(reference))) checks.push(this.#open(reference));
        seen.add(keyOf(reference));
        continue;
      }
      let target = context.snapshot.find(reference.path);
      if (!target && sourceOf(reference.path, context))
        [target] = await Promise.all([lookUpInSource(reference.path, context), ...checks]);
      if (!target && findSystemTable(reference.path)) {
        job.readsSystemTables = true;
        checks.push(engine.history.catchUp());
        if (/^source/i.test(reference.path[1])) checks.push(this.#discover());
      }
      if (!target || seen.has(target)) continue;
      seen.add(target);
      job.use(target);
      if (target.kind === 'view') references.push(...referencesOf(target));
      else if (target.origin) checks.push(this.#check(target.id));
    }
    if (checks.length === 0) return;
    job.state = 'METADATA_RETRIEVAL';
    for (const checkedAt of await Promise.all(checks)) job.markUnchecked(checkedAt);
    job.state = 'RUNNING';
    await context.refresh();
  }

  /** A column that binding did not find, or a type that would fit, may be in a file that no query has opened yet. */
  async searchFor(error: unknown): Promise<never> {
    const { code, message } = error instanceof LochanError ? error : { code: undefined, message: '' };
    const isColumn =
      code === 'conversion' || code === 'type_mismatch' || (code === 'not_found' && /column|field/i.test(message));
    for (const id of isColumn ? this.#files : [])
      if (await this.engine.sources.started?.search(id, this.context)) throw new Outdated('a dataset');
    throw error;
  }

  lookup(reference: binder.DatasetReference): binder.Dataset | undefined {
    if (reference.kind === 'url') {
      const table = this.#urls.get(keyOf(reference));
      return table && { kind: 'table', table };
    }
    const dataset = this.context.snapshot.find(reference.path);
    if (!dataset) return this.#systemTable(reference.path);
    if (dataset.kind !== 'view') return { kind: 'table', table: dataset.table };
    return { kind: 'view', name: pathName(dataset.path), sql: dataset.sql, columns: dataset.columnNames };
  }

  all(): string[] {
    const datasets = [...this.context.snapshot.datasets.values()];
    return [...datasets.map(({ path }) => quotePath(shortPath(path))), ...systemTableNames];
  }

  #systemTable(path: readonly string[]): binder.Dataset | undefined {
    const table = findSystemTable(path);
    if (!table) return undefined;
    // Listing a view's columns binds it, and it may read this very table. Its columns are all that is needed then.
    if (this.#listing) return { kind: 'rows', columns: table.columns, rows: [] };
    this.#listing = true;
    try {
      return { kind: 'rows', columns: table.columns, rows: table.rows(this.context) };
    } finally {
      this.#listing = false;
    }
  }

  async #open(reference: UrlReference): Promise<number | undefined> {
    const { url, urls = [url], options = {} } = reference;
    const { table, checkedAt } = await (await this.engine.sources.hosts()).tableAt(urls, options, this.context);
    this.#urls.set(keyOf(reference), table);
    this.#files.add(table.id);
    return checkedAt;
  }

  async #check(id: string): Promise<number | undefined> {
    this.#files.add(id);
    return (await this.engine.sources.hosts()).check(id, this.context);
  }

  async #discover(): Promise<undefined> {
    if ([...this.context.snapshot.folders.values()].some(({ source }) => source))
      (await this.engine.sources.hosts()).named.discoverDue();
  }
}
