/** What the Jobs screen asks of sys.jobs. */
import type { JobProfile, Lochan } from '../../client';
import type { Route } from '../router.svelte';

export type Status = JobProfile['status'];

export interface JobRow {
  readonly job_id: string;
  readonly status: Status;
  readonly query: string;
  readonly kind: string;
  readonly queried_datasets: string;
  readonly submitted_epoch_millis: number;
  readonly duration_millis: number;
  readonly rows_scanned: number;
  readonly rows_returned: number;
  readonly accelerated: boolean;
  readonly starflake: boolean;
  /** Of all that pass the filters. */
  readonly total: number;
}

export interface PatternRow {
  readonly query_pattern: string;
  readonly runs: number;
  readonly accelerated_runs: number;
  readonly total_millis: number;
  readonly longest_millis: number;
  /** The latest that can be run again, unless a reflection answered that. */
  readonly example: string | null;
  readonly total: number;
}

interface Filter {
  readonly label: string;
  /** By the value in the address: the words for it, and its condition. */
  readonly choices: Readonly<Record<string, readonly [string, string]>>;
}

const FOR_REFLECTIONS = `(query_type LIKE 'ACCELERATOR%' OR regexp_matches(query_pattern, '(^|; )alter .* reflections?( |;|$)'))`;

export const FILTERS: Readonly<Record<string, Filter>> = {
  status: {
    label: 'State',
    choices: {
      active: ['Under way', 'final_state_ts IS NULL'],
      completed: ['Completed', `status = 'COMPLETED'`],
      failed: ['Failed', `status = 'FAILED'`],
      cancelled: ['Cancelled', `status = 'CANCELED'`],
    },
  },
  kind: {
    label: 'Kind',
    choices: {
      editor: ['From the editor', `label = 'Editor'`],
      statements: ['Statements', `query_type = 'QUERY' AND NOT ${FOR_REFLECTIONS}`],
      imports: ['Imports', `query_type = 'IMPORT'`],
      reflections: ['Reflection work', FOR_REFLECTIONS],
      upkeep: ['Other upkeep', `query_type NOT IN ('QUERY', 'IMPORT') AND NOT ${FOR_REFLECTIONS}`],
    },
  },
  speed: {
    label: 'Acceleration',
    choices: { accelerated: ['Accelerated', 'accelerated'], plain: ['Not accelerated', 'NOT accelerated'] },
  },
  since: {
    label: 'Time',
    choices: {
      hour: ['Last hour', `submitted_ts > now() - INTERVAL 1 HOUR`],
      day: ['Last 24 hours', `submitted_ts > now() - INTERVAL 24 HOUR`],
      week: ['Last 7 days', `submitted_ts > now() - INTERVAL 168 HOUR`],
    },
  },
};

export const ORDERS = { submitted: 'submitted_epoch_millis', duration: 'duration_millis', scanned: 'rows_scanned' };

/** The SQL and parameters for the jobs that an address asks for. */
function filtered(given: Route['params']): { from: string; params: string[] } {
  const words = given.q?.toLowerCase().match(/\S+/g) ?? [];
  const conditions = [
    ...Object.entries(FILTERS).flatMap(([name, { choices }]) =>
      Object.hasOwn(choices, given[name] ?? '') ? choices[given[name] ?? ''][1] : [],
    ),
    ...words.map(() => `contains(lower(concat_ws(' ', query, queried_datasets, label, error_msg, job_id)), ?)`),
    given.pattern ? 'query_pattern = ?' : 'true',
  ];
  return {
    from: `FROM sys.jobs WHERE ${conditions.join(' AND ')}`,
    params: [...words, ...(given.pattern ? [given.pattern] : [])],
  };
}

export function listJobs(db: Lochan, given: Route['params'], limit: number): Promise<JobRow[]> {
  const { from, params } = filtered(given);
  const order = Object.entries(ORDERS).find(([name]) => name === given.order)?.[1] ?? ORDERS.submitted;
  const sql = `SELECT job_id, status, left(query, 300) AS query, queried_datasets, submitted_epoch_millis, duration_millis,
      rows_scanned, rows_returned, accelerated, starflake, count(*) OVER () AS total,
      CASE query_type WHEN 'IMPORT' THEN 'Import' WHEN 'ACCELERATOR_CREATE' THEN concat_ws(' of ', 'Refresh', label)
        WHEN 'ACCELERATOR_ADVICE' THEN 'Automatic' WHEN 'COMPACTION' THEN 'Compaction' ELSE label END AS kind
    ${from} ORDER BY ${order} DESC, final_state_ts DESC NULLS FIRST LIMIT ${limit}`;
  return db.rows(sql, { params });
}

export function listPatterns(db: Lochan, given: Route['params'], limit: number): Promise<PatternRow[]> {
  const { from, params } = filtered(given);
  const latest = (value: string): string =>
    `arg_max(${value}, submitted_ts) FILTER (WHERE repeatable AND status = 'COMPLETED' AND coalesce(label, '') NOT LIKE 'Comparison%')`;
  const sql = `SELECT query_pattern, count(*) AS runs, count(*) FILTER (WHERE accelerated) AS accelerated_runs,
      sum(duration_millis) AS total_millis, max(duration_millis) AS longest_millis, count(*) OVER () AS total,
      CASE WHEN NOT ${latest('accelerated')} THEN ${latest('query')} END AS example
    ${from} GROUP BY query_pattern ORDER BY total_millis DESC LIMIT ${limit}`;
  return db.rows(sql, { params });
}

export const isUnderWay = (status: Status): boolean => !['COMPLETED', 'FAILED', 'CANCELED'].includes(status);
