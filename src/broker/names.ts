import type { Dataset } from '../catalog/dataset';
import { pathName, shortPath } from '../catalog/path';
import type { Table } from '../catalog/table';
import * as binder from '../plan/bind';
import type { Statement } from '../sql/ast';
import { quotePath } from '../sql/printer';
import type { StatementContext } from './context';
import type { Engine } from './engine';
import type { Job } from './job';
import { referencesOf } from './lineage/dependencies';
import { findSystemTable, systemTableNames } from './system/tables';

/** What the names of datasets stand for in one statement. */
export class Names {
  /** The tables of `FROM 'https://…'`. */
  readonly #urls = new Map<string, Table>();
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
      const target = reference.kind === 'url' ? reference.url : context.snapshot.find(reference.path);
      if (typeof target === 'object') job.use(target);
      else if (reference.kind === 'path' && findSystemTable(reference.path)) {
        job.readsSystemTables = true;
        checks.push(engine.history.catchUp());
      }
      if (!target || seen.has(target)) continue;
      seen.add(target);
      if (reference.kind === 'url') checks.push(this.#open(reference.url));
      else if (typeof target === 'string') continue;
      else if (target.kind === 'view') references.push(...referencesOf(target));
      else if (target.origin) checks.push(engine.sources.check(target, context));
    }
    if (checks.length === 0) return;
    for (const checkedAt of await Promise.all(checks)) job.markUnchecked(checkedAt);
    await context.refresh();
  }

  lookup(reference: binder.DatasetReference): binder.Dataset | undefined {
    if (reference.kind === 'url') {
      const table = this.#urls.get(reference.url);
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

  async #open(url: string): Promise<number | undefined> {
    const { table, checkedAt } = await this.engine.sources.tableAt(url, this.context);
    this.#urls.set(url, table);
    return checkedAt;
  }
}
