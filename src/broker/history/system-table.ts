import { BOOLEAN, DOUBLE, VARCHAR } from '../../core/types';
import type { StatementContext } from '../context';
import { count, instant, tableOf, type Columns } from '../system/table';
import { isAccelerated, patternOf } from './patterns';
import type { JobRecord } from './record';

const jobs = ({ history }: StatementContext): JobRecord[] => [...history.records, ...history.running()];

/** Dremio gives each time twice. */
const moment = (name: string, millis: (job: JobRecord) => number | undefined): Columns<JobRecord> => ({
  [`${name}_ts`]: instant(millis),
  [`${name}_epoch_millis`]: count(millis),
});

const startOf = ({ submittedAt, queuedMillis = 0 }: JobRecord): number => submittedAt + queuedMillis;

const hasEnded = ({ status }: JobRecord): boolean => ['COMPLETED', 'FAILED', 'CANCELED'].includes(status);

const table = tableOf(jobs, {
  job_id: [VARCHAR, ({ id }) => id],
  status: [VARCHAR, ({ status }) => status],
  query_type: [VARCHAR, ({ type }) => type],
  queried_datasets: [VARCHAR, ({ datasets }) => `[${datasets.map(({ name }) => name).join(', ')}]`],
  ...moment('submitted', ({ submittedAt }) => submittedAt),
  ...moment('execution_start', (job) => (job.status === 'QUEUED' ? undefined : startOf(job) + job.planningMillis)),
  ...moment('final_state', (job) => (hasEnded(job) ? startOf(job) + job.totalMillis : undefined)),
  rows_scanned: count(({ rowsScanned }) => rowsScanned),
  bytes_scanned: count(({ bytesRead, bytesFetched }) => bytesRead + bytesFetched),
  rows_returned: count(({ rowsReturned }) => rowsReturned),
  accelerated: [BOOLEAN, isAccelerated],
  error_msg: [VARCHAR, ({ error }) => error],
  query: [VARCHAR, ({ text }) => text],
  bytes_fetched: count(({ bytesFetched }) => bytesFetched),
  duration_millis: [DOUBLE, ({ totalMillis }) => totalMillis],
  starflake: [BOOLEAN, ({ reflections }) => reflections.some(({ starflake }) => starflake)],
  label: [VARCHAR, ({ label }) => label],
  query_pattern: [VARCHAR, patternOf],
  repeatable: [BOOLEAN, ({ isRepeatable }) => !!isRepeatable],
});

export const jobTables = { 'sys.jobs': table, 'sys.jobs_recent': table };
