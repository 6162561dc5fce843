import { parentOf } from '../../catalog/folder';
import { INTEGER, typeName, VARCHAR } from '../../core/types';
import type { StatementContext } from '../context';
import { columnDescription, listColumns, listDatasets, listFolders, type ListedDataset } from './listings';
import { tableOf, type Columns } from './table';

const standardName: Columns<ListedDataset> = {
  table_catalog: [VARCHAR, ({ workspace }) => workspace],
  table_schema: [VARCHAR, ({ dataset }) => parentOf(dataset.path).join('.')],
  table_name: [VARCHAR, ({ dataset }) => dataset.path.at(-1)],
};

const views = (context: StatementContext) =>
  listDatasets(context).flatMap((listed) =>
    listed.dataset.kind === 'view' ? { ...listed, sql: listed.dataset.sql } : [],
  );

/** Keys have no names of their own, so they get those that DuckDB would give them. */
const keys = (context: StatementContext) =>
  listDatasets(context).flatMap((listed) => {
    const { dataset } = listed;
    if (dataset.kind !== 'table') return [];
    return dataset.keys.map(({ fields, primary }) => {
      const names = fields.map((field) => dataset.table.columns.find((column) => column.field === field)?.name);
      return { ...listed, primary, names, name: [dataset.path.at(-1), ...names, primary ? 'pkey' : 'key'].join('_') };
    });
  });

const keyColumns = (context: StatementContext) =>
  keys(context).flatMap((key) => key.names.map((column, index) => ({ ...key, column, position: index + 1 })));

export const informationSchema = {
  'information_schema.catalogs': tableOf(({ options }) => [options.workspace], {
    catalog_name: [VARCHAR, (workspace) => workspace],
  }),
  'information_schema.schemata': tableOf(listFolders, {
    catalog_name: [VARCHAR, ({ workspace }) => workspace],
    schema_name: [VARCHAR, ({ path }) => path.join('.')],
  }),
  'information_schema.tables': tableOf(listDatasets, {
    ...standardName,
    table_type: [VARCHAR, ({ dataset }) => (dataset.kind === 'view' ? 'VIEW' : 'BASE TABLE')],
    table_comment: [VARCHAR, ({ notes }) => notes?.description],
  }),
  'information_schema.views': tableOf(views, { ...standardName, view_definition: [VARCHAR, ({ sql }) => sql] }),
  'information_schema.columns': tableOf(listColumns, {
    ...standardName,
    column_name: [VARCHAR, ({ column }) => column.name],
    ordinal_position: [INTEGER, ({ position }) => position],
    column_default: [VARCHAR, ({ column }) => column.default],
    is_nullable: [VARCHAR, ({ column }) => (column.notNull ? 'NO' : 'YES')],
    data_type: [VARCHAR, ({ column }) => typeName(column.type)],
    numeric_precision: [
      INTEGER,
      ({ column: { type } }) => (type.kind === 'decimal' ? type.precision : type.kind === 'integer' ? type.bits : null),
    ],
    numeric_scale: [
      INTEGER,
      ({ column: { type } }) => (type.kind === 'decimal' ? type.scale : type.kind === 'integer' ? 0 : null),
    ],
    column_comment: [VARCHAR, columnDescription],
  }),
  'information_schema.table_constraints': tableOf(keys, {
    ...standardName,
    constraint_name: [VARCHAR, ({ name }) => name],
    constraint_type: [VARCHAR, ({ primary }) => (primary ? 'PRIMARY KEY' : 'UNIQUE')],
  }),
  'information_schema.key_column_usage': tableOf(keyColumns, {
    ...standardName,
    constraint_name: [VARCHAR, ({ name }) => name],
    column_name: [VARCHAR, ({ column }) => column],
    ordinal_position: [INTEGER, ({ position }) => position],
  }),
};
