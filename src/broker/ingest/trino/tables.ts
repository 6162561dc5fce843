/** Trino's tables as datasets. They have no read signature, so their version follows their columns alone. */
import { numberColumns, type FileDataset } from '../../../catalog/dataset';
import type { Draft } from '../../../catalog/draft';
import type { Source } from '../../../catalog/folder';
import { trinoTableOf, type Table } from '../../../catalog/table';
import { LochanError, present } from '../../../core/errors';
import { newId } from '../../../core/ids';
import type { TrinoTable } from '../../../core/trino-table';
import { changesBetween, withChanges } from '../../../sources/sets/schema';
import type { Connection } from '../../../sources/trino/client';
import { readingOf } from '../../../sources/trino/columns';
import { columnsOf, estimatesOf, unlessMissing, type Estimates } from '../../../sources/trino/metadata';
import type { StatementContext } from '../../context';
import { commit, inTurn } from '../../writes/target';
import type { NamedSources } from '../hosts/named-sources';
import { DEFAULT_CHECK_SECONDS } from '../hosts/watch';

/** A table of unknown size is taken to be large, so that a reflection of it seems worth using. */
const GUESSED_ROWS = 10_000_000;

function put(draft: Draft, path: readonly string[], source: Source, trino: TrinoTable, estimates: Estimates): void {
  const columns = numberColumns(trino.columns.map(({ name, type }) => ({ name, type: readingOf('', type).type })));
  const statistics = Object.fromEntries(
    columns.map(({ name, field }) => [field, { byteCount: 0, distinctCount: estimates.distinctCounts.get(name) }]),
  );
  const segment = {
    id: newId(),
    rowCount: estimates.rowCount ?? GUESSED_ROWS,
    statistics,
    unopened: true,
    trino,
  } as const;
  const before = draft.snapshot.find(path);
  const changes =
    before?.kind === 'file'
      ? withChanges(before.origin.changes, changesBetween(before.table.columns, columns, trino.path.join('.')))
      : undefined;
  const { id, url, host } = source;
  const origin = { url, options: {}, signature: '', checkedAt: Date.now(), host, source: id, changes };
  draft.createFile(path, { columns, segments: [segment], origin }, true);
}

export class TrinoTables {
  /** When Trino last confirmed each dataset's columns. */
  readonly #checkedAt = new Map<string, number>();

  constructor(private readonly named: NamedSources) {}

  /** Makes a dataset of the table that a name stands for, if there is one. Trino has all names in lower case. */
  async lookUp(source: Source, [space, ...parts]: readonly string[], context: StatementContext): Promise<void> {
    if (parts.length !== 3 || parts.includes('')) return;
    const within = parts.map((part) => part.toLowerCase());
    const path = [space, ...within];
    const columns = await unlessMissing(this.ask(source, context, (connection) => columnsOf(connection, within)));
    if (!columns) return;
    const estimates = await this.ask(source, context, (connection) => estimatesOf(connection, within));
    await inTurn({ path }, context, () =>
      commit(context, (draft) => {
        if (draft.snapshot.findFolder([space])?.source?.id === source.id && !draft.snapshot.find(path))
          put(draft, path, source, { source: source.id, path: within, columns }, estimates);
      }),
    );
  }

  /** Whether a plan may go on with a table's columns. Trino is asked if it last was longer ago than `checkSeconds`. */
  async isCurrent(table: Table, context: StatementContext, distrusts = false): Promise<boolean> {
    const id = table.partOf ?? table.id;
    const dataset = context.catalog.snapshot.datasets.get(id);
    if (dataset?.kind !== 'file') return true;
    const { checkedAt, host } = dataset.origin;
    const age = Date.now() - Math.max(checkedAt, this.#checkedAt.get(id) ?? 0);
    if (distrusts || age >= 1000 * (host?.checkSeconds ?? DEFAULT_CHECK_SECONDS)) await this.refresh(dataset, context);
    return context.catalog.snapshot.datasets.get(id)?.version === table.version;
  }

  /** Asks for a dataset's columns. If they have changed, or with `anew`, it gets a new version. Tells whether it did. */
  async refresh(dataset: FileDataset, context: StatementContext, anew = false): Promise<boolean> {
    const known = present(trinoTableOf(dataset.table), 'a table in Trino');
    const source = this.named.find(known.source, context.snapshot);
    const askedAt = Date.now();
    const columns = await this.ask(source, context, (connection) => columnsOf(connection, known.path));
    const isNew = anew || JSON.stringify(columns) !== JSON.stringify(known.columns);
    if (isNew) {
      const estimates = await this.ask(source, context, (connection) => estimatesOf(connection, known.path));
      await context.catalog.commit((draft) => {
        const now = draft.snapshot.datasets.get(dataset.id);
        if (now?.version === dataset.version) put(draft, now.path, source, { ...known, columns }, estimates);
      });
    }
    this.#checkedAt.set(dataset.id, askedAt);
    return isNew;
  }

  /** Whether a column that a query missed may be there now. While Trino is down, the query's own error stands. */
  search(dataset: FileDataset, context: StatementContext): Promise<boolean> {
    return this.refresh(dataset, context).catch((error: unknown) =>
      error instanceof LochanError && error.code === 'network' ? false : Promise.reject(error),
    );
  }

  /** Describes a dataset anew, or drops it if its table is gone. */
  async forget(dataset: FileDataset, context: StatementContext): Promise<void> {
    if (!(await unlessMissing(this.refresh(dataset, context, true))))
      await commit(context, (draft) => draft.drop(dataset));
  }

  ask<T>(source: Source, { signal }: StatementContext, work: (connection: Connection) => Promise<T>): Promise<T> {
    return this.named.ask(source, (patience) => work({ ...source, patience, signal }));
  }
}
