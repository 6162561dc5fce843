import type { Snapshot } from '../../catalog/catalog';
import type { Dataset } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import type { Reflection } from '../../catalog/reflection';
import { BIGINT, INTEGER, TIMESTAMPTZ, VARCHAR, type Field, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { Segment } from '../../segments/segment';
import { countRows } from '../../segments/statistics';
import { quoteName } from '../../sql/printer';
import { datasetOf } from './binding';
import { rowsToAdd, versionsNow } from './freshness';

function statusOf({ enabled, materialization, failures }: Reflection, snapshot: Snapshot): string {
  if (!enabled) return 'DISABLED';
  if (materialization && rowsToAdd(materialization, versionsNow(materialization, snapshot), snapshot))
    return failures ? 'CAN_ACCELERATE_WITH_FAILURES' : 'CAN_ACCELERATE';
  return failures ? 'FAILED' : 'REFRESHING';
}

const micros = (millis: number | undefined): Value => (millis === undefined ? null : BigInt(millis) * 1000n);
const list = (names: readonly string[]): string => names.map((name) => quoteName(name)).join(', ');
const segmentsOf = ({ materialization }: Reflection): readonly Segment[] => materialization?.table.segments ?? [];
const countBytes = (segments: readonly Segment[]): number =>
  segments.flatMap(({ statistics }) => Object.values(statistics)).reduce((sum, { byteCount }) => sum + byteCount, 0);

/** Dremio's names. Lists of columns are spelled as a CREATE statement takes them. */
const columns: Record<string, [SqlType, (reflection: Reflection, dataset: Dataset, snapshot: Snapshot) => Value]> = {
  reflection_id: [VARCHAR, ({ id }) => id],
  reflection_name: [VARCHAR, ({ name }) => name],
  type: [VARCHAR, ({ layout }) => (layout.type === 'raw' ? 'RAW' : 'AGGREGATION')],
  created_at: [TIMESTAMPTZ, ({ createdAt }) => micros(createdAt)],
  updated_at: [TIMESTAMPTZ, ({ updatedAt }) => micros(updatedAt)],
  status: [VARCHAR, (reflection, _, snapshot) => statusOf(reflection, snapshot)],
  dataset_id: [VARCHAR, ({ datasetId }) => datasetId],
  dataset_name: [VARCHAR, (_, { path }) => pathName(path)],
  dataset_type: [VARCHAR, (_, { kind }) => (kind === 'view' ? 'VIRTUAL_DATASET' : 'PHYSICAL_DATASET')],
  sort_columns: [VARCHAR, ({ layout }) => list(layout.sortBy)],
  partition_columns: [VARCHAR, ({ layout }) => list(layout.partitionBy)],
  distribution_columns: [VARCHAR, ({ layout }) => list(layout.distributeBy)],
  dimensions: [
    VARCHAR,
    ({ layout }) =>
      layout.dimensions
        .map(({ column, grain }) => quoteName(column) + (grain ? ` BY ${grain.toUpperCase()}` : ''))
        .join(', '),
  ],
  measures: [
    VARCHAR,
    ({ layout }) =>
      layout.measures.map(({ column, kinds }) => `${quoteName(column)} (${kinds.join(', ').toUpperCase()})`).join(', '),
  ],
  display_columns: [VARCHAR, ({ layout }) => list(layout.display)],
  num_failures: [INTEGER, ({ failures }) => failures?.count ?? 0],
  last_failure_message: [VARCHAR, ({ failures }) => failures?.message ?? null],
  record_count: [BIGINT, (reflection) => BigInt(countRows(segmentsOf(reflection)))],
  current_footprint_bytes: [BIGINT, (reflection) => BigInt(countBytes(segmentsOf(reflection)))],
  last_refresh_duration_millis: [
    BIGINT,
    ({ materialization }) => (materialization ? BigInt(materialization.buildMillis) : null),
  ],
  last_refresh_from_table: [TIMESTAMPTZ, ({ materialization }) => micros(materialization?.builtAt)],
};

export const reflectionColumns: readonly Field[] = Object.entries(columns).map(([name, [type]]) => ({ name, type }));

export const reflectionRows = (snapshot: Snapshot): Value[][] =>
  [...snapshot.reflections.values()]
    .sort((a, b) => a.createdAt - b.createdAt)
    .map((reflection) =>
      Object.values(columns).map(([, valueOf]) => valueOf(reflection, datasetOf(reflection, { snapshot }), snapshot)),
    );
