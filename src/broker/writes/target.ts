import type { Catalog } from '../../catalog/catalog';
import type { Dataset, StoredColumn, StoredTable } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import { pathKey, pathName } from '../../catalog/path';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { pause } from '../../core/pause';
import { didYouMean } from '../../core/suggest';
import { findFunction } from '../../functions/registry';
import type { DatasetName, Name, StatementOf } from '../../sql/ast';
import { walk } from '../../sql/traversal';
import type { StatementContext } from '../context';
import { unlessAborted } from '../link';

/** A name from a statement, or from a call of the API. */
export type TargetName = Pick<DatasetName, 'path'> & Partial<DatasetName>;

export function requireDataset(snapshot: Snapshot, { path, span }: TargetName): Dataset {
  const dataset = snapshot.find(path);
  if (dataset) return dataset;
  const name = path.join('.');
  const names = Array.from(snapshot.datasets.values(), (other) => pathName(other.path));
  throw new LochanError('not_found', `There is no table or view named "${name}".${didYouMean(name, names)}`, span);
}

export function requireTable(snapshot: Snapshot, name: TargetName): StoredTable {
  const dataset = requireDataset(snapshot, name);
  if (dataset.kind === 'table' && !dataset.origin) return dataset;
  const what =
    dataset.kind === 'view' ? 'is a view' : dataset.origin?.host?.kind ? 'lies in Trino' : 'is read from a file';
  throw new LochanError(
    'invalid_query',
    `"${pathName(dataset.path)}" ${what}, so it cannot be changed. Copy it into a table with CREATE TABLE … AS.`,
    name.span,
  );
}

export const findColumn = <C extends { readonly name: string }>(columns: readonly C[], name: string): C | undefined =>
  columns.find((column) => column.name.toLowerCase() === name.toLowerCase());

export function requireColumn<C extends { readonly name: string }>(columns: readonly C[], { text, span }: Name): C {
  const column = findColumn(columns, text);
  if (column) return column;
  const hint = didYouMean(
    text,
    columns.map(({ name }) => name),
  );
  throw new LochanError('not_found', `The table has no column named "${text}".${hint}`, span);
}

export function refuseRepeats(names: readonly (Pick<Name, 'text'> & Partial<Name>)[]): void {
  const seen = new Set<string>();
  for (const { text, span } of names) {
    if (seen.has(text.toLowerCase()))
      throw new LochanError('invalid_query', `The column "${text}" is named twice.`, span);
    seen.add(text.toLowerCase());
  }
}

export function requireColumns(columns: readonly StoredColumn[], names: readonly Name[]): StoredColumn[] {
  refuseRepeats(names);
  return names.map((name) => requireColumn(columns, name));
}

/** What a statement calls the table that it changes. */
export const aliasOf = ({ alias, table }: StatementOf<'insert' | 'update' | 'delete'>, { path }: StoredTable): Name =>
  alias ?? { text: path[path.length - 1], span: table.span };

/** In the query that a clause becomes, these would work across rows and not on each. */
export function refuseAggregates(clause: string, values: unknown): void {
  walk(values, (node) => {
    if (node.kind === 'call' && (node.over || findFunction(node.name)?.kind === 'aggregate')) {
      const message = `${clause} cannot use an aggregate or a window function. Compute it in a subquery.`;
      throw new LochanError('invalid_query', message, node.span);
    }
    return node.kind !== 'query';
  });
}

/** The point of no return: a statement that is cancelled before it changes nothing. */
export function commit<T>(
  { catalog, signal }: StatementContext,
  change: (draft: Draft) => T,
  enclosed: ReadonlyMap<string, ArrayBuffer> = new Map(),
): Promise<T> {
  return catalog.commit((draft) => {
    signal.throwIfAborted();
    for (const [id, chunk] of enclosed) draft.enclosed.set(id, chunk);
    return change(draft);
  });
}

/** For each dataset that statements of this tab are changing, when the last of them will have ended. */
const turns = new WeakMap<Catalog, Map<string, Promise<unknown>>>();

const ATTEMPTS = 12;
const FIRST_PAUSE_MILLIS = 2;

async function retrying<T>(context: StatementContext, work: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    await context.refresh();
    try {
      return await context.catalog.writing(work);
    } catch (error) {
      if (!(error instanceof LochanError) || error.code !== 'conflict' || attempt === ATTEMPTS) throw error;
    }
    await unlessAborted(pause(Math.random() * FIRST_PAUSE_MILLIS * 2 ** attempt), context.signal);
  }
}

/**
 * Runs work that changes the dataset of this name, on the latest snapshot. This tab's statements take turns; one that
 * conflicts with another tab's is run again.
 */
export function inTurn<T>({ path }: TargetName, context: StatementContext, work: () => Promise<T>): Promise<T> {
  const queues = turns.get(context.catalog) ?? new Map<string, Promise<unknown>>();
  turns.set(context.catalog, queues);
  const key = pathKey(path);
  const before = queues.get(key);
  const result = (async () => {
    if (before) await unlessAborted(before, context.signal);
    return retrying(context, work);
  })();
  const ending: Promise<unknown> = Promise.allSettled([before, result]).then(
    () => queues.get(key) === ending && queues.delete(key),
  );
  queues.set(key, ending);
  return result;
}

/** `inTurn`, for work on the rows or columns of a stored table. */
export const modify = <T>(
  name: TargetName,
  context: StatementContext,
  work: (table: StoredTable) => Promise<T>,
): Promise<T> => inTurn(name, context, () => work(requireTable(context.snapshot, name)));
