/** The system tables about reflections, with Dremio's names. */
import type { Dataset } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import { policyOf, type RefreshPolicy } from '../../catalog/policy';
import { isStarflake, type Reflection, type Refresh } from '../../catalog/reflection';
import { BOOLEAN, INTEGER, VARCHAR } from '../../core/types';
import { countRows } from '../../segments/statistics';
import { describeUrl } from '../../sources/http/url';
import { quoteName } from '../../sql/names';
import type { StatementContext } from '../context';
import { timeSaved } from '../history/patterns';
import { count, instant, tableOf, type Columns } from '../system/table';
import { datasetOf } from './binding';
import { footprintOf } from './build';
import { externalStatus } from './external-status';
import { dueAt, expiresAt } from './schedule';
import { spellDimensions, spellMeasures, spellNames } from './spelling';
import { isAvailable, refreshStatusOf, statusOf } from './status';

interface Listed extends Reflection {
  readonly reflection: Reflection;
  readonly context: StatementContext;
  readonly savedMillis?: number;
}

function reflections(context: StatementContext): Listed[] {
  const all = [...context.snapshot.reflections.values()].sort((a, b) => a.createdAt - b.createdAt);
  const saved = timeSaved(all.length > 0 ? context.history.records : []);
  return all.map((reflection) => ({ ...reflection, reflection, context, savedMillis: saved.get(reflection.id) }));
}

const anchorOf = ({ reflection, context }: Listed): Dataset => datasetOf(reflection, context);
const expiryOf = ({ materialization, context }: Listed): number | undefined =>
  materialization && expiresAt(materialization, context.snapshot);
const servingOf = ({ refreshes, materialization }: Listed): Refresh | undefined =>
  refreshes?.find(({ id }) => id === materialization?.table.id);

const retainedBy = ({ replaced }: Refresh, { catalog }: StatementContext): number =>
  replaced && catalog.retains(replaced.commit) ? replaced.bytes : 0;

function typeOf({ external, layout }: Listed): string {
  if (external) return 'EXTERNAL';
  return layout.type === 'raw' ? 'RAW' : 'AGGREGATION';
}

function methodOf(listed: Listed): string {
  if (!listed.materialization) return 'NONE';
  return servingOf(listed)?.ordinal ? 'INCREMENTAL' : 'FULL';
}

function combinedStatusOf({ external, reflection, context }: Listed): string {
  return external ? externalStatus(reflection, context.snapshot) : statusOf(reflection, context);
}

function accelerates(listed: Listed): boolean {
  return listed.external
    ? combinedStatusOf(listed) === 'CAN_ACCELERATE'
    : isAvailable(listed.reflection, listed.context.snapshot);
}

/** Of the queries in the job history. */
const jobsWith = (...outcomes: string[]): Columns<Listed>[string] => [
  INTEGER,
  ({ id, context }) =>
    context.history.records.filter(
      (job) =>
        job.type === 'QUERY' && job.reflections.some((seen) => seen.id === id && outcomes.includes(seen.outcome)),
    ).length,
];

const reflectionColumns: Columns<Listed> = {
  reflection_id: [VARCHAR, ({ id }) => id],
  reflection_name: [VARCHAR, ({ name }) => name],
  type: [VARCHAR, typeOf],
  created_at: instant(({ createdAt }) => createdAt),
  updated_at: instant(({ updatedAt }) => updatedAt),
  status: [VARCHAR, combinedStatusOf],
  dataset_id: [VARCHAR, ({ datasetId }) => datasetId],
  dataset_name: [VARCHAR, (listed) => pathName(anchorOf(listed).path)],
  dataset_type: [VARCHAR, (listed) => (anchorOf(listed).kind === 'view' ? 'VIRTUAL_DATASET' : 'PHYSICAL_DATASET')],
  sort_columns: [VARCHAR, ({ layout }) => spellNames(layout.sortBy)],
  partition_columns: [VARCHAR, ({ layout }) => spellDimensions(layout.partitionBy)],
  distribution_columns: [VARCHAR, ({ layout }) => spellNames(layout.distributeBy)],
  dimensions: [VARCHAR, ({ layout }) => spellDimensions(layout.dimensions)],
  measures: [VARCHAR, ({ layout }) => spellMeasures(layout.measures)],
  display_columns: [VARCHAR, ({ layout }) => spellNames(layout.display)],
  external_reflection: [VARCHAR, ({ external }) => external?.target],
  num_failures: [INTEGER, ({ failures }) => failures?.count ?? 0],
  last_failure_message: [VARCHAR, ({ failures }) => failures?.message],
  refresh_status: [VARCHAR, ({ reflection, context }) => refreshStatusOf(reflection, context)],
  acceleration_status: [VARCHAR, (listed) => (accelerates(listed) ? 'AVAILABLE' : 'NONE')],
  record_count: count(({ materialization }) => countRows(materialization?.table.segments ?? [])),
  current_footprint_bytes: count(footprintOf),
  total_footprint_bytes: count(({ reflection, refreshes = [], context }) =>
    refreshes.reduce((bytes, refresh) => bytes + retainedBy(refresh, context), footprintOf(reflection)),
  ),
  last_refresh_duration_millis: count(({ materialization }) => materialization?.buildMillis),
  last_refresh_from_table: instant(({ materialization }) => materialization?.builtAt),
  refresh_method: [VARCHAR, methodOf],
  available_until: instant(expiryOf),
  considered_count: jobsWith('used', 'too_expensive', 'did_not_cover'),
  matched_count: jobsWith('used', 'too_expensive'),
  accelerated_count: jobsWith('used'),
  next_refresh_at: instant(({ reflection, context }) => Math.max(dueAt(reflection, context.snapshot), Date.now())),
  automatic: [BOOLEAN, ({ automatic }) => !!automatic],
  automatic_reason: [VARCHAR, ({ automatic }) => automatic?.reason],
  estimated_saving_millis: count(({ automatic }) => automatic?.savedMillis),
  time_saved_millis: count(({ savedMillis }) => savedMillis),
  starflake: [BOOLEAN, isStarflake],
};

interface ListedRefresh extends Refresh {
  readonly of: Listed;
}

const refreshes = (context: StatementContext): ListedRefresh[] =>
  reflections(context).flatMap((of) => (of.refreshes ?? []).map((refresh) => ({ ...refresh, of })));

const serves = ({ id, of }: ListedRefresh): boolean => id === of.materialization?.table.id;

function stateOf(refresh: ListedRefresh): string {
  const { id, state, of } = refresh;
  if (state === 'FAILED' || serves(refresh)) return state;
  const built = of.refreshes?.filter((other) => other.state === 'DONE') ?? [];
  const next = built[built.findIndex((other) => other.id === id) + 1];
  return retainedBy(next, of.context) ? 'DEPRECATED' : 'DELETED';
}

const joinAnalysisOf = (refresh: ListedRefresh): string | undefined => {
  const proofs = serves(refresh) ? refresh.of.materialization?.proofs : undefined;
  return proofs?.length ? JSON.stringify(proofs) : undefined;
};

const materializationColumns: Columns<ListedRefresh> = {
  reflection_id: [VARCHAR, ({ of }) => of.id],
  materialization_id: [VARCHAR, ({ id }) => id],
  created: instant(({ startedAt }) => startedAt),
  expires: instant((refresh) => (serves(refresh) ? expiryOf(refresh.of) : undefined)),
  size_bytes: count((refresh) => (serves(refresh) ? footprintOf(refresh.of) : refresh.outputBytes)),
  series_id: [VARCHAR, ({ seriesId }) => seriesId],
  init_refresh_job_id: [VARCHAR, ({ jobId }) => jobId],
  series_ordinal: [INTEGER, ({ ordinal }) => ordinal],
  join_analysis: [VARCHAR, joinAnalysisOf],
  state: [VARCHAR, stateOf],
  failure_msg: [VARCHAR, ({ message }) => message],
  last_refresh_from_pds: instant(({ startedAt }) => startedAt),
  last_refresh_finished: instant(({ endedAt }) => endedAt),
  last_refresh_duration_millis: count(({ startedAt, endedAt }) => endedAt - startedAt),
};

const refreshColumns: Columns<ListedRefresh> = {
  refresh_id: [VARCHAR, ({ id }) => id],
  reflection_id: [VARCHAR, ({ of }) => of.id],
  series_id: [VARCHAR, ({ seriesId }) => seriesId],
  created_at: instant(({ endedAt }) => endedAt),
  modified_at: instant(({ endedAt }) => endedAt),
  job_id: [VARCHAR, ({ jobId }) => jobId],
  job_start: instant(({ startedAt }) => startedAt),
  job_end: instant(({ endedAt }) => endedAt),
  input_bytes: count(({ inputBytes }) => inputBytes),
  input_records: count(({ inputRows }) => inputRows),
  output_bytes: count(({ outputBytes }) => outputBytes),
  output_records: count(({ outputRows }) => outputRows),
  bytes: count(({ outputBytes }) => outputBytes),
  series_ordinal: [INTEGER, ({ ordinal }) => ordinal],
};

interface Dependency {
  readonly of: Listed;
  readonly id: string;
  readonly type: 'DATASET' | 'REFLECTION';
  readonly path?: string;
}

/** The reflections that its last build read, and the tables and files that it follows. */
function dependenciesOf(of: Listed): Dependency[] {
  const { datasets, reflections } = of.context.snapshot;
  const { inputs = [], builtFrom = [] } = of.materialization ?? {};
  const upstream = builtFrom.flatMap((id): Dependency[] => {
    const path = reflections.get(id)?.name;
    return path === undefined ? [] : [{ of, id, type: 'REFLECTION', path }];
  });
  const read = inputs.flatMap(({ id, url }): Dependency[] => {
    const dataset = datasets.get(id);
    const path = url ? describeUrl(url) : dataset && pathName(dataset.path);
    return dataset?.kind === 'view' ? [] : [{ of, id, type: 'DATASET', path }];
  });
  return [...upstream, ...read];
}

interface ListedPolicy extends RefreshPolicy {
  readonly dataset: Dataset;
}

const policies = ({ snapshot }: StatementContext): ListedPolicy[] =>
  [...snapshot.datasets.values()].flatMap((dataset) =>
    dataset.kind === 'view' ? [] : { ...policyOf(dataset, snapshot.policies), dataset },
  );

const periodOf = (part: number | string): number | undefined => (typeof part === 'number' ? part : undefined);

export const reflectionTables = {
  'sys.reflections': tableOf(reflections, reflectionColumns),
  'sys.materializations': tableOf(refreshes, materializationColumns),
  'sys.refreshes': tableOf((context) => refreshes(context).filter(({ state }) => state === 'DONE'), refreshColumns),
  'sys.dependencies': tableOf((context) => reflections(context).flatMap(dependenciesOf), {
    reflection_id: [VARCHAR, ({ of }) => of.id],
    dependency_id: [VARCHAR, ({ id }) => id],
    dependency_type: [VARCHAR, ({ type }) => type],
    dependency_path: [VARCHAR, ({ path }) => path],
  }),
  'sys.refresh_policies': tableOf(policies, {
    dataset_id: [VARCHAR, ({ dataset }) => dataset.id],
    dataset_name: [VARCHAR, ({ dataset }) => pathName(dataset.path)],
    refresh: [VARCHAR, ({ refresh }) => (typeof refresh === 'number' ? 'EVERY' : refresh.toUpperCase())],
    refresh_period_millis: count(({ refresh }) => periodOf(refresh)),
    expire_after_millis: count(({ expiry }) => periodOf(expiry)),
    method: [
      VARCHAR,
      ({ method }) =>
        typeof method === 'object' ? `INCREMENTAL BY ${quoteName(method.column)}` : method.toUpperCase(),
    ],
  }),
};
