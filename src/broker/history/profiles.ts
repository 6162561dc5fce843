import type { Journal } from '../../store/store';
import type { Job } from '../job';
import type { JobProfile } from '../profile';
import { profileQuery } from './query-profile';
import { bareUrls, hasSecrets, withoutValues } from './secrets';

const PROFILES_KEPT = 200;
const SENT_KEPT = 50;
/** For all of a job's timelines together. */
export const MOST_SPANS = 1000;

type Details = Required<Pick<JobProfile, 'reflections' | 'queries' | 'sent' | 'queriesLeftOut'>>;

/** As JSON, which is read back only when someone looks. */
type Stored = readonly [job: string, details: string];

/** Planning computes with constants, so where one may be a secret or a parameter, all of them are hidden. */
export function detailsOf(job: Job): Details {
  const hidesValues = job.hasParameters || hasSecrets(job.purpose.text);
  const options = { origin: job.began, hidesValues, mostSpans: MOST_SPANS / job.executions.length };
  return {
    reflections: job.reflections.map(({ reason, ...outcome }) => ({
      ...outcome,
      reason: bareUrls(hidesValues ? withoutValues(reason) : reason),
    })),
    queries: job.executions.map((execution) => profileQuery(execution, options)),
    sent: job.sent.slice(0, SENT_KEPT).map((sent) => (hidesValues ? { ...sent, sql: withoutValues(sent.sql) } : sent)),
    queriesLeftOut: job.executionsLeftOut,
  };
}

/** What the latest jobs did in detail. It is stored apart from the history, which every system table reads. */
export class Profiles {
  #stored: Stored[] = [];
  #position = 0;

  constructor(private readonly journal: Journal) {}

  async keep(jobs: readonly Job[]): Promise<void> {
    const planned = jobs.filter(
      ({ executions, reflections, sent }) => executions.length + reflections.length + sent.length > 0,
    );
    const entries = planned.slice(-PROFILES_KEPT).map((job): Stored => [job.id, JSON.stringify(detailsOf(job))]);
    if (entries.length > 0) await this.journal.append(entries, PROFILES_KEPT);
  }

  async find(id: string): Promise<Details | undefined> {
    const { entries, position } = await this.journal.readAfter(this.#position);
    this.#stored = [...this.#stored, ...(entries as Stored[])].slice(-PROFILES_KEPT);
    this.#position = position;
    const details = this.#stored.findLast(([job]) => job === id)?.[1];
    return details === undefined ? undefined : (JSON.parse(details) as Details);
  }
}
