/** What Trino tells of its catalogs and tables. */
import type { SourceEntry } from '../origin';
import { pagesOf, QueryFailure, type Connection } from './client';
import { quotePath, typeOf } from './columns';
import type { TrinoColumn } from '../../core/trino-table';

async function rowsOf(connection: Connection, sql: string): Promise<(readonly unknown[])[]> {
  const pages = [];
  for await (const { data = [] } of pagesOf(connection, sql)) pages.push(data);
  return pages.flat();
}

export const unlessMissing = <T>(asking: Promise<T>): Promise<T | undefined> =>
  asking.catch((error: unknown) =>
    error instanceof QueryFailure && error.code === 'not_found' ? undefined : Promise.reject(error),
  );

/** The catalogs, a catalog's schemas, or a schema's tables. Gives nothing where there is no such folder. */
export async function namesIn(connection: Connection, folder: readonly string[]): Promise<SourceEntry[] | undefined> {
  const sql = ['SHOW CATALOGS', 'SHOW SCHEMAS FROM ', 'SHOW TABLES FROM '].at(folder.length);
  if (!sql || folder.includes('')) return undefined;
  const rows = await unlessMissing(rowsOf(connection, sql + quotePath(folder)));
  return rows?.map(([name]) => ({ name: String(name), isFolder: folder.length < 2 }));
}

export async function columnsOf(connection: Connection, path: readonly string[]): Promise<TrinoColumn[]> {
  let found: TrinoColumn[] = [];
  for await (const { columns } of pagesOf(connection, `SELECT * FROM ${quotePath(path)} LIMIT 0`))
    found = columns?.map(({ name, typeSignature }) => ({ name, type: typeOf(typeSignature) })) ?? found;
  return found;
}

export interface Estimates {
  readonly rowCount?: number;
  /** By the column's name. */
  readonly distinctCounts: ReadonlyMap<unknown, number | undefined>;
}

/** They only guide plans, so a table whose connector has none, or fails to give them, does without. */
export async function estimatesOf(connection: Connection, path: readonly string[]): Promise<Estimates> {
  const rows = await rowsOf(connection, `SHOW STATS FOR ${quotePath(path)}`).catch((error: unknown) =>
    error instanceof QueryFailure ? [] : Promise.reject(error),
  );
  const count = (cell: unknown): number | undefined =>
    typeof cell === 'number' && cell >= 1 ? Math.round(cell) : undefined;
  return {
    rowCount: count(rows.find(([column]) => column === null)?.[4]),
    distinctCounts: new Map(rows.map(([column, , distinct]) => [column, count(distinct)])),
  };
}
