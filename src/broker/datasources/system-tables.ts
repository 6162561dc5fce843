import type { FileDataset, StoredTable } from '../../catalog/dataset';
import { countEvents, reductionOf, type RetentionRule, type TimedSegment } from '../../catalog/datasource';
import { pathName } from '../../catalog/path';
import { trinoTableOf } from '../../catalog/table';
import { formatValue } from '../../core/format';
import { listType } from '../../core/nested';
import { BOOLEAN, DOUBLE, INTERVAL, TIMESTAMP, VARCHAR } from '../../core/types';
import type { FieldId } from '../../segments/segment';
import { countRows } from '../../segments/statistics';
import { quoteName } from '../../sql/names';
import type { StatementContext } from '../context';
import { count, tableOf, type Columns, type SystemTable } from '../system/table';

type Segmented = StoredTable | FileDataset;

interface Listed<Owner extends Segmented = StoredTable> {
  readonly dataset: Owner;
  readonly segment: TimedSegment;
  /** Its place among the segments of its interval. */
  readonly partition: number;
}

/** Druid's bounds for a segment of all time. */
const ETERNITY = { start: '-146136543-09-08T08:23:32.096Z', end: '146140482-04-24T15:36:27.903Z' };

const storedTables = ({ snapshot }: StatementContext): StoredTable[] =>
  [...snapshot.datasets.values()].filter((dataset) => dataset.kind === 'table');

function listed<Owner extends Segmented>(dataset: Owner): Listed<Owner>[] {
  const counts = new Map<number | undefined, number>();
  return dataset.table.segments.map((segment: TimedSegment) => {
    const partition = counts.get(segment.interval?.start) ?? 0;
    counts.set(segment.interval?.start, partition + 1);
    return { dataset, segment, partition };
  });
}

function boundOf({ segment }: Listed<Segmented>, side: 'start' | 'end'): bigint | undefined {
  const micros = segment.interval?.[side];
  return micros !== undefined && Number.isFinite(micros) ? BigInt(micros) : undefined;
}

function isoBound(item: Listed, side: 'start' | 'end'): string {
  const micros = boundOf(item, side);
  return micros === undefined ? ETERNITY[side] : new Date(Number(micros / 1000n)).toISOString();
}

const versionOf = ({ segment }: Listed): string => new Date(segment.version ?? 0).toISOString();

const idOf = (item: Listed): string =>
  [pathName(item.dataset.path), isoBound(item, 'start'), isoBound(item, 'end'), versionOf(item), item.partition || []]
    .flat()
    .join('_');

const bytesOf = ({ statistics }: TimedSegment): number =>
  Object.values(statistics).reduce((total, { byteCount }) => total + byteCount, 0);

/** A table that is not partitioned goes by its first timestamp. */
const timeOf = ({ dataset, segment }: Listed<Segmented>, side: 'min' | 'max'): bigint | undefined => {
  const partitionedBy = dataset.kind === 'table' ? dataset.datasource?.time : undefined;
  const field = partitionedBy ?? dataset.table.columns.find(({ type }) => type.kind.startsWith('timestamp'))?.field;
  return field === undefined ? undefined : (segment.statistics[field]?.[side] as bigint | undefined);
};

const isMetric = ({ datasource }: StoredTable, id: FieldId): boolean =>
  Boolean(datasource?.rollup?.metrics.some(({ field }) => field === id));

const ownColumns = ({ dataset, segment }: Listed, metrics: boolean): string[] =>
  dataset.table.columns
    .filter(({ field }) => field in segment.statistics && field !== dataset.datasource?.time)
    .flatMap(({ field, name }) => (isMetric(dataset, field) === metrics ? name : []));

const always = (flag: number): Columns<Listed>[string] => count(() => flag);

const extent: Columns<Listed<Segmented>> = {
  dataset_id: [VARCHAR, ({ dataset }) => dataset.id],
  start_time: [TIMESTAMP, (item) => boundOf(item, 'start')],
  end_time: [TIMESTAMP, (item) => boundOf(item, 'end')],
  min_time: [TIMESTAMP, (item) => timeOf(item, 'min')],
  max_time: [TIMESTAMP, (item) => timeOf(item, 'max')],
};

const segments = tableOf<Listed>((context) => storedTables(context).flatMap(listed), {
  segment_id: [VARCHAR, idOf],
  datasource: [VARCHAR, ({ dataset }) => pathName(dataset.path)],
  start: [VARCHAR, (item) => isoBound(item, 'start')],
  end: [VARCHAR, (item) => isoBound(item, 'end')],
  size: count(({ segment }) => bytesOf(segment)),
  version: [VARCHAR, versionOf],
  partition_num: count(({ partition }) => partition),
  num_replicas: always(1),
  num_rows: count(({ segment }) => segment.rowCount),
  is_active: always(1),
  is_published: always(1),
  is_available: always(1),
  is_realtime: always(0),
  is_overshadowed: always(0),
  dimensions: [listType(VARCHAR), (item) => ownColumns(item, false)],
  metrics: [listType(VARCHAR), (item) => ownColumns(item, true)],
  ...extent,
  num_events: count(({ segment }) => countEvents([segment])),
});

const fileSegments = tableOf<Listed<Segmented>>(
  ({ snapshot }) =>
    [...snapshot.datasets.values()].flatMap((dataset) =>
      dataset.kind === 'file' && !trinoTableOf(dataset.table) ? listed(dataset) : [],
    ),
  {
    ...extent,
    partition_num: count(({ partition }) => partition),
    size: count(({ segment }) => bytesOf(segment)),
    num_rows: count(({ segment }) => segment.rowCount),
  },
);

function ruleText(rule: RetentionRule): string {
  const verb = rule.keep ? 'KEEP' : 'DROP';
  if (rule.kind === 'all') return `${verb} ALL`;
  if (rule.kind === 'between')
    return `${verb} FROM '${formatValue(rule.start, TIMESTAMP)}' TO '${formatValue(rule.end, TIMESTAMP)}'`;
  return `${verb} ${rule.kind === 'last' ? 'LAST' : 'OLDER THAN'} INTERVAL '${formatValue(rule.period, INTERVAL)}'`;
}

const nameOf = ({ table }: StoredTable, id?: FieldId): string =>
  table.columns.find(({ field }) => field === id)?.name ?? '';

const datasources = tableOf<StoredTable>((context) => storedTables(context).filter(({ datasource }) => datasource), {
  datasource: [VARCHAR, ({ path }) => pathName(path)],
  dataset_id: [VARCHAR, ({ id }) => id],
  time_column: [VARCHAR, (table) => nameOf(table, table.datasource?.time)],
  partitioned_by: [VARCHAR, ({ datasource }) => datasource?.granularity.toUpperCase()],
  clustered_by: [listType(VARCHAR), (table) => table.datasource?.clusteredBy.map((field) => nameOf(table, field))],
  rollup_by: [VARCHAR, ({ datasource }) => datasource?.rollup?.granularity.toUpperCase()],
  metrics: [
    listType(VARCHAR),
    (table) =>
      table.datasource?.rollup?.metrics.map(({ field, merge }) => `${merge}(${quoteName(nameOf(table, field))})`),
  ],
  events_query: [VARCHAR, ({ datasource }) => datasource?.ingestion?.sql],
  discovers_dimensions: [BOOLEAN, ({ datasource }) => Boolean(datasource?.discovers)],
  retention: [VARCHAR, ({ datasource }) => datasource?.retention?.map(ruleText).join(', ')],
  num_segments: count(({ table }) => table.segments.length),
  size: count(({ table }) => table.segments.reduce((total, segment) => total + bytesOf(segment), 0)),
  num_rows: count(({ table }) => countRows(table.segments)),
  num_events: count(({ table }) => countEvents(table.segments)),
  reduction: [DOUBLE, ({ table }) => reductionOf(table.segments)],
});

export const datasourceTables: Record<string, SystemTable> = {
  'sys.segments': segments,
  'sys.file_segments': fileSegments,
  'sys.datasources': datasources,
};
