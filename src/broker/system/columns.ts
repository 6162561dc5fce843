import type { Dataset, FileDataset, StoredColumn, StoredTable, View } from '../../catalog/dataset';
import type { Path } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import type { Field } from '../../core/types';
import { bindQuery, type Environment } from '../../plan/bind';
import { outputOf } from '../../plan/traversal';
import { parseQuery } from '../../sql/parser';

export interface ColumnDescription extends Field, Partial<Omit<StoredColumn, keyof Field>> {
  readonly key?: 'PRI' | 'UNI';
}

/** The space and the folders. */
export const schemaOf = (path: Path): string => path.slice(0, -1).join('.');

export function tableColumns(dataset: StoredTable | FileDataset): ColumnDescription[] {
  const keys = dataset.kind === 'table' ? dataset.keys : [];
  return dataset.table.columns.map((column) => {
    const own = keys.filter(({ fields }) => fields.includes(column.field));
    return { ...column, key: own.some(({ primary }) => primary) ? 'PRI' : own.length ? 'UNI' : undefined };
  });
}

/** None where the view no longer binds. Querying it tells why. */
function viewColumns(view: View, environment: Environment): Field[] {
  try {
    const { plan, names } = bindQuery(parseQuery(view.sql), environment);
    return outputOf(plan).map(({ type }, index) => ({ name: view.columnNames[index] ?? names[index], type }));
  } catch (error) {
    if (error instanceof LochanError) return [];
    throw error;
  }
}

export const columnsOf = (dataset: Dataset, environment: Environment): ColumnDescription[] =>
  dataset.kind === 'view' ? viewColumns(dataset, environment) : tableColumns(dataset);
