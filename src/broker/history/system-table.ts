import { BOOLEAN, DOUBLE, VARCHAR } from '../../core/types';
import type { StatementContext } from '../context';
import { count, instant, tableOf, type Columns } from '../system/table';
import type { JobRecord } from './record';

const jobs = ({ history }: StatementContext): JobRecord[] => [...history.records, ...history.running()];

/** Dremio gives each time twice. */
const moment = (name: string, millis: (job: JobRecord) => number | undefined): Columns<JobRecord> => ({
  [`${name}_ts`]: instant(millis),
  [`${name}_epoch_millis`]: count(millis),
});

const table = tableOf(jobs, {
  job_id: [VARCHAR, ({ id }) => id],
  status: [VARCHAR, ({ status }) => status],
  query_type: [VARCHAR, ({ type }) => type],
  queried_datasets: [VARCHAR, ({ datasets }) => `[${datasets.map(({ name }) => name).join(', ')}]`],
  ...moment('submitted', ({ submittedAt }) => submittedAt),
  ...moment('execution_start', ({ submittedAt, planningMillis }) => submittedAt + planningMillis),
  ...moment('final_state', ({ status, submittedAt, totalMillis }) =>
    status === 'RUNNING' ? undefined : submittedAt + totalMillis,
  ),
  rows_scanned: count(({ rowsScanned }) => rowsScanned),
  bytes_scanned: count(({ bytesRead, bytesFetched }) => bytesRead + bytesFetched),
  rows_returned: count(({ rowsReturned }) => rowsReturned),
  accelerated: [BOOLEAN, ({ reflections }) => reflections.some(({ outcome }) => outcome === 'used')],
  error_msg: [VARCHAR, ({ error }) => error],
  query: [VARCHAR, ({ text }) => text],
  bytes_fetched: count(({ bytesFetched }) => bytesFetched),
  duration_millis: [DOUBLE, ({ totalMillis }) => totalMillis],
});

export const jobTables = { 'sys.jobs': table, 'sys.jobs_recent': table };
