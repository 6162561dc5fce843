import type { Dataset, View } from '../../catalog/dataset';
import { pathName, shortPath } from '../../catalog/path';
import { BIGINT, INTEGER, typeName, VARCHAR, type Field, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import { countRows, summarize } from '../../segments/statistics';
import { describeUrl } from '../../sources/http/url';
import { quotePath } from '../../sql/printer';
import type { StatementContext } from '../context';
import { reflectionColumns, reflectionRows } from '../reflections/system-table';
import { columnsOf, schemaOf, type ColumnDescription } from './columns';

interface SystemTable {
  readonly columns: readonly Field[];
  rows(context: StatementContext): readonly (readonly Value[])[];
}

/** By name, each column's type and its value for an item. `undefined` is NULL. */
type Columns<Item> = Record<string, readonly [SqlType, (item: Item) => Value | undefined]>;

function tableOf<Item>(items: (context: StatementContext) => Item[], columns: Columns<Item>): SystemTable {
  return {
    columns: Object.entries(columns).map(([name, [type]]) => ({ name, type })),
    rows: (context) => items(context).map((item) => Object.values(columns).map(([, value]) => value(item) ?? null)),
  };
}

interface Listed<D extends Dataset = Dataset> {
  readonly dataset: D;
  readonly workspace: string;
}

interface ListedColumn extends Listed {
  readonly column: ColumnDescription;
  readonly position: number;
}

const datasets = ({ snapshot, options: { workspace } }: StatementContext): Listed[] =>
  [...snapshot.datasets.values()].map((dataset) => ({ dataset, workspace }));

const views = (context: StatementContext): Listed<View>[] =>
  datasets(context).filter((listed): listed is Listed<View> => listed.dataset.kind === 'view');

const columns = (context: StatementContext): ListedColumn[] =>
  datasets(context).flatMap((listed) =>
    columnsOf(listed.dataset, context.environment).map((column, index) => ({ ...listed, column, position: index + 1 })),
  );

const urlOf = (dataset: Dataset): string | undefined =>
  dataset.kind === 'view' ? undefined : dataset.origin && describeUrl(dataset.origin.url);

function distinctCountOf({ dataset, column: { field } }: ListedColumn): bigint | undefined {
  if (dataset.kind === 'view' || field === undefined) return undefined;
  const { distinctCount } = summarize(dataset.table.segments, field);
  return distinctCount === undefined ? undefined : BigInt(Math.round(distinctCount));
}

const standardName: Columns<Listed> = {
  table_catalog: [VARCHAR, ({ workspace }) => workspace],
  table_schema: [VARCHAR, ({ dataset }) => schemaOf(dataset.path)],
  table_name: [VARCHAR, ({ dataset }) => dataset.path.at(-1)],
};

const identity: Columns<Listed> = {
  dataset_id: [VARCHAR, ({ dataset }) => dataset.id],
  path: [VARCHAR, ({ dataset }) => quotePath(shortPath(dataset.path))],
};

const systemTables = new Map(
  Object.entries<SystemTable>({
    'information_schema.tables': tableOf(datasets, {
      ...standardName,
      table_type: [VARCHAR, ({ dataset }) => (dataset.kind === 'view' ? 'VIEW' : 'BASE TABLE')],
    }),
    'information_schema.views': tableOf(views, {
      ...standardName,
      view_definition: [VARCHAR, ({ dataset }) => dataset.sql],
    }),
    'information_schema.columns': tableOf(columns, {
      ...standardName,
      column_name: [VARCHAR, ({ column }) => column.name],
      ordinal_position: [INTEGER, ({ position }) => position],
      column_default: [VARCHAR, ({ column }) => column.default],
      is_nullable: [VARCHAR, ({ column }) => (column.notNull ? 'NO' : 'YES')],
      data_type: [VARCHAR, ({ column }) => typeName(column.type)],
    }),
    'sys.datasets': tableOf(datasets, {
      ...identity,
      name: [VARCHAR, ({ dataset }) => pathName(dataset.path)],
      kind: [VARCHAR, ({ dataset }) => (dataset.kind === 'view' ? 'view' : dataset.origin ? 'remote' : 'table')],
      row_count: [
        BIGINT,
        ({ dataset }) => (dataset.kind === 'view' ? null : BigInt(countRows(dataset.table.segments))),
      ],
      url: [VARCHAR, ({ dataset }) => urlOf(dataset)],
      sql: [VARCHAR, ({ dataset }) => (dataset.kind === 'view' ? dataset.sql : null)],
    }),
    'sys.columns': tableOf(columns, {
      ...identity,
      name: [VARCHAR, ({ column }) => column.name],
      type: [VARCHAR, ({ column }) => typeName(column.type)],
      position: [INTEGER, ({ position }) => position],
      distinct_count: [BIGINT, distinctCountOf],
    }),
    'sys.reflections': {
      columns: reflectionColumns,
      rows: ({ snapshot }) => reflectionRows(snapshot),
    },
  }),
);

export const systemTableNames = [...systemTables.keys()];

export const findSystemTable = (path: readonly string[]): SystemTable | undefined =>
  path.length === 2 ? systemTables.get(path.join('.').toLowerCase()) : undefined;
