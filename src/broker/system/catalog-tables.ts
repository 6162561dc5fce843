import type { Dataset } from '../../catalog/dataset';
import { folderKind, parentOf } from '../../catalog/folder';
import { pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { BIGINT, INTEGER, typeName, VARCHAR } from '../../core/types';
import { countRows, summarize } from '../../segments/statistics';
import { describeUrl } from '../../sources/http/url';
import { quotePath } from '../../sql/printer';
import type { StatementContext } from '../context';
import { ancestorsOf, referencesOf } from '../lineage/dependencies';
import { Shapes } from '../lineage/shapes';
import {
  columnDescription,
  identity,
  listColumns,
  listDatasets,
  listFolders,
  spelledPath,
  type ListedColumn,
} from './listings';
import { tableOf } from './table';

const urlOf = (dataset: Dataset): string | undefined =>
  dataset.kind === 'view' ? undefined : dataset.origin && describeUrl(dataset.origin.url);

function distinctCountOf({ dataset, column: { field } }: ListedColumn): bigint | undefined {
  if (dataset.kind === 'view' || field === undefined) return undefined;
  const { distinctCount } = summarize(dataset.table.segments, field);
  return distinctCount === undefined ? undefined : BigInt(Math.round(distinctCount));
}

function datasets(context: StatementContext) {
  const { snapshot, environment, history } = context;
  const jobCounts = new Map<string, bigint>();
  for (const { type, datasets } of history.records) {
    if (type === 'QUERY') for (const { id } of datasets) jobCounts.set(id, (jobCounts.get(id) ?? 0n) + 1n);
  }
  const shapes = new Shapes(snapshot, environment);
  const namesFile = (dataset: Dataset): boolean =>
    dataset.kind === 'view' && referencesOf(dataset).some(({ kind }) => kind !== 'path');
  /** Listing opens no file, so of a view that names one, nothing is known. */
  function faultOf(dataset: Dataset): string | undefined {
    const shape = dataset.kind === 'view' && shapes.of(dataset);
    if (!(shape instanceof LochanError)) return undefined;
    return [dataset, ...ancestorsOf(dataset, snapshot).keys()].some(namesFile) ? undefined : shape.message;
  }
  return listDatasets(context).map((listed) => ({
    ...listed,
    jobCount: jobCounts.get(listed.dataset.id) ?? 0n,
    fault: faultOf(listed.dataset),
  }));
}

const tags = (context: StatementContext) =>
  [
    ...listFolders(context).map(({ path, notes }) => ({ id: undefined, path: quotePath(path), notes })),
    ...listDatasets(context).map(({ dataset, notes }) => ({ id: dataset.id, path: spelledPath(dataset), notes })),
  ].flatMap(({ notes, ...tagged }) => notes?.tags?.map((tag) => ({ ...tagged, tag })) ?? []);

export const catalogTables = {
  'sys.folders': tableOf(listFolders, {
    path: [VARCHAR, ({ path }) => quotePath(path)],
    name: [VARCHAR, ({ path }) => path.at(-1)],
    kind: [VARCHAR, ({ path }) => folderKind(path)],
    folder: [VARCHAR, ({ path }) => quotePath(parentOf(path)) || null],
    description: [VARCHAR, ({ notes }) => notes?.description],
  }),
  'sys.datasets': tableOf(datasets, {
    ...identity,
    name: [VARCHAR, ({ dataset }) => pathName(dataset.path)],
    kind: [VARCHAR, ({ dataset }) => (dataset.kind === 'view' ? 'view' : dataset.origin ? 'remote' : 'table')],
    row_count: [
      BIGINT,
      ({ dataset }) =>
        dataset.kind === 'view' || dataset.table.segments.some(({ unopened }) => unopened)
          ? null
          : BigInt(countRows(dataset.table.segments)),
    ],
    url: [VARCHAR, ({ dataset }) => urlOf(dataset)],
    sql: [VARCHAR, ({ dataset }) => (dataset.kind === 'view' ? dataset.sql : null)],
    folder: [VARCHAR, ({ dataset }) => quotePath(parentOf(dataset.path))],
    short_name: [VARCHAR, ({ dataset }) => dataset.path.at(-1)],
    description: [VARCHAR, ({ notes }) => notes?.description],
    job_count: [BIGINT, ({ jobCount }) => jobCount],
    error: [VARCHAR, ({ fault }) => fault],
    column_names: [
      VARCHAR,
      ({ dataset }) =>
        (dataset.kind === 'view' && dataset.columnNames.length > 0 && JSON.stringify(dataset.columnNames)) || null,
    ],
  }),
  'sys.columns': tableOf<ListedColumn>(listColumns, {
    ...identity,
    name: [VARCHAR, ({ column }) => column.name],
    type: [VARCHAR, ({ column }) => typeName(column.type)],
    position: [INTEGER, ({ position }) => position],
    distinct_count: [BIGINT, distinctCountOf],
    description: [VARCHAR, columnDescription],
  }),
  'sys.tags': tableOf(tags, {
    dataset_id: [VARCHAR, ({ id }) => id],
    path: [VARCHAR, ({ path }) => path],
    tag: [VARCHAR, ({ tag }) => tag],
  }),
};
