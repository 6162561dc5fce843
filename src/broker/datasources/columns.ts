import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import type { TableContents } from '../../catalog/draft';
import type { Datasource } from '../../catalog/datasource';
import type { FieldId } from '../../segments/segment';
import { findColumn } from '../writes/target';
import { checkMetric } from './layout';

/** A datasource's record for the columns that an ALTER leaves. A column with a new type has a new field. */
export function followColumns(
  { table }: StoredTable,
  datasource: Datasource,
  columns: TableContents['columns'],
): Datasource {
  function successor(id: FieldId): StoredColumn | undefined {
    const old = table.columns.find(({ field }) => field === id);
    return old && (columns.find(({ field }) => field === id) ?? findColumn(columns, old.name));
  }
  const { clusteredBy, rollup, ingestion } = datasource;
  const metrics = rollup?.metrics.flatMap(({ field, merge }) => {
    const column = successor(field);
    if (column) checkMetric(column, merge);
    return column ? { field: column.field, merge } : [];
  });
  return {
    ...datasource,
    clusteredBy: clusteredBy.flatMap((field) => successor(field)?.field ?? []),
    rollup: rollup && metrics && { ...rollup, metrics },
    ingestion: ingestion && {
      ...ingestion,
      outputs: ingestion.outputs.map((field) => successor(field)?.field ?? field),
    },
  };
}
