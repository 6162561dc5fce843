/** What the tables about the catalog have a row for. */
import type { Dataset, FileDataset, StoredColumn, StoredTable } from '../../catalog/dataset';
import { folderKey, HOME_SPACE, type Notes } from '../../catalog/folder';
import { shortPath, type Path } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { VARCHAR, type Field } from '../../core/types';
import { quotePath } from '../../sql/printer';
import type { StatementContext } from '../context';
import { Shapes } from '../lineage/shapes';
import type { Columns } from './table';

export interface ColumnDescription extends Field, Partial<Omit<StoredColumn, keyof Field>> {
  readonly key?: 'PRI' | 'UNI';
}

interface Listed {
  readonly workspace: string;
  readonly notes?: Notes;
}

export interface ListedDataset extends Listed {
  readonly dataset: Dataset;
}

export interface ListedColumn extends ListedDataset {
  readonly column: ColumnDescription;
  readonly position: number;
}

export function tableColumns(dataset: StoredTable | FileDataset): ColumnDescription[] {
  const keys = dataset.kind === 'table' ? dataset.keys : [];
  return dataset.table.columns.map((column) => {
    const own = keys.filter(({ fields }) => fields.includes(column.field));
    return { ...column, key: own.some(({ primary }) => primary) ? 'PRI' : own.length ? 'UNI' : undefined };
  });
}

export const listFolders = ({ snapshot, options: { workspace } }: StatementContext): (Listed & { path: Path })[] =>
  [HOME_SPACE, ...snapshot.folders.values()].map(({ path }) => ({
    path,
    workspace,
    notes: snapshot.notes.get(folderKey(path)),
  }));

export const listDatasets = ({ snapshot, options: { workspace } }: StatementContext): ListedDataset[] =>
  [...snapshot.datasets.values()].map((dataset) => ({ dataset, workspace, notes: snapshot.notes.get(dataset.id) }));

/** A view that no longer binds has none. Querying it tells why. */
export function listColumns(context: StatementContext): ListedColumn[] {
  const shapes = new Shapes(context.snapshot, context.environment);
  function columnsOf(dataset: Dataset): readonly ColumnDescription[] {
    if (dataset.kind !== 'view') return tableColumns(dataset);
    const shape = shapes.of(dataset);
    return shape instanceof LochanError ? [] : shape.columns;
  }
  return listDatasets(context).flatMap((listed) =>
    columnsOf(listed.dataset).map((column, index) => ({ ...listed, column, position: index + 1 })),
  );
}

export const columnDescription = ({ notes, column }: ListedColumn): string | undefined =>
  notes?.columns?.get(column.name.toLowerCase());

/** As SQL spells it. */
export const spelledPath = ({ path }: Dataset): string => quotePath(shortPath(path));

export const identity: Columns<{ readonly dataset: Dataset }> = {
  dataset_id: [VARCHAR, ({ dataset }) => dataset.id],
  path: [VARCHAR, ({ dataset }) => spelledPath(dataset)],
};
