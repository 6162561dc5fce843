import { pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import type { Pattern } from '../../reflections/advice/pattern';
import type { Journal } from '../../store/store';
import type { Job } from '../job';
import type { JobProfile, Profile } from '../profile';
import { detailsOf, Profiles } from './profiles';
import type { JobRecord } from './record';
import { withoutSecrets } from './secrets';

const JOBS_KEPT = 1000;
/** Jobs are described and stored many at a time: after a pause this long, or when one of the next two limits is reached. */
const PAUSE_MILLIS = 1000;
const LONGEST_WAIT_MILLIS = 10_000;
const MOST_WAITING_CHARACTERS = 10_000_000;
/** Finding a query's patterns takes as long as planning it, so that is done for only the costliest few texts at a time. */
const MOST_OBSERVED = 32;
/** A query that scans fewer rows has too little to gain from a reflection. */
const COSTLY_ROWS = 100_000;

interface Entry extends Pick<JobRecord, 'status' | 'error'> {
  readonly job: Job;
  readonly timings: Profile['timings'];
}

function recordOf({ job, status, error, timings }: Entry, patterns?: readonly Pattern[]): JobRecord {
  const { rowsScanned, bytesRead, bytesFetched, reflections, partial } = job.profile();
  const { type, text, label } = job.purpose;
  const texts = withoutSecrets(text, error);
  return {
    id: job.id,
    type,
    label,
    status,
    ...texts,
    partial: partial.length > 0 ? partial : undefined,
    isRepeatable: job.isQuery && !job.hasParameters && texts.text === text,
    submittedAt: job.submittedAt,
    queuedMillis: job.queuedMillis,
    planningMillis: timings.planning,
    totalMillis: timings.total,
    rowsScanned,
    rowsReturned: job.rowsReturned,
    bytesRead,
    bytesFetched,
    datasets: Array.from(job.datasets.values(), ({ id, path }) => ({ id, name: pathName(path) })),
    reflections: reflections.map(({ id, outcome, starflake }) =>
      starflake && outcome === 'used' ? { id, outcome, starflake } : { id, outcome },
    ),
    patterns,
    dismissed: job.dismissed,
  };
}

/** A page that keeps looking at the system tables would otherwise push all else out of the history. */
const isListed = (job: Job): boolean =>
  !job.isLookUp && (!job.readsSystemTables || job.datasets.size > 0 || job.purpose.label !== undefined);

const recordSoFar = (job: Job): JobRecord =>
  recordOf({ job, status: job.signal.aborted ? 'CANCELLATION_REQUESTED' : job.state, timings: job.timings });

/** The latest jobs of all tabs. A job pays only for being put in a list. */
export class History {
  readonly #running = new Set<Job>();
  readonly #listeners = new Set<(records: readonly JobRecord[]) => void>();
  readonly #profiles: Profiles;
  #ended: Entry[] = [];
  #stored: JobRecord[] = [];
  #position = 0;
  #waitingCharacters = 0;
  #lastEndedAt = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly journal: Journal,
    profiles: Journal,
  ) {
    this.#profiles = new Profiles(profiles);
  }

  /** The jobs that had ended at the last `catchUp`, oldest first. */
  get records(): readonly JobRecord[] {
    return this.#stored;
  }

  /** This tab's. */
  running(): JobRecord[] {
    return [...this.#running].filter(isListed).map(recordSoFar);
  }

  /** A job's record. Polling one of this tab's does not make the history be stored. */
  async find(id: string): Promise<JobRecord | undefined> {
    const job = [...this.#running].find((running) => running.id === id);
    if (job) return recordSoFar(job);
    const entry = this.#ended.findLast((ended) => ended.job.id === id);
    if (entry) return recordOf(entry);
    if (!this.#stored.some((stored) => stored.id === id)) await this.catchUp();
    return this.#stored.findLast((stored) => stored.id === id);
  }

  async profile(id: string): Promise<JobProfile | undefined> {
    const job = [...this.#running].find((running) => running.id === id);
    if (!job) await this.catchUp();
    const record = job ? recordSoFar(job) : this.#stored.findLast((stored) => stored.id === id);
    if (!record) return undefined;
    const details = job ? detailsOf(job) : await this.#profiles.find(id);
    return { ...record, reflections: undefined, ...details };
  }

  begin(job: Job): void {
    this.#running.add(job);
  }

  end(job: Job, failure?: unknown): void {
    this.#running.delete(job);
    if (!isListed(job)) return;
    const isCancelled = failure instanceof LochanError && (failure.code === 'cancelled' || failure.code === 'closed');
    const status = isCancelled ? 'CANCELED' : failure ? 'FAILED' : 'COMPLETED';
    this.#ended.push({ job, status, error: (failure as Error | undefined)?.message, timings: job.timings });
    if (this.#ended.length >= 2 * JOBS_KEPT) this.#ended = this.#ended.slice(-JOBS_KEPT);
    this.#lastEndedAt = Date.now();
    this.#waitingCharacters += job.purpose.text.length;
    if (this.#waitingCharacters > MOST_WAITING_CHARACTERS) void this.flush();
    else if (!this.#timer) this.#flushInPause(this.#lastEndedAt + LONGEST_WAIT_MILLIS);
  }

  /** Tells of this tab's jobs as they are stored. */
  subscribe(listener: (records: readonly JobRecord[]) => void): void {
    this.#listeners.add(listener);
  }

  /** Stores the jobs that have ended. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#waitingCharacters = 0;
    return this.#inTurn(async () => {
      const entries = this.#ended.splice(0).slice(-JOBS_KEPT);
      if (entries.length === 0) return;
      const records = await this.#describe(entries);
      await this.journal.append(records, JOBS_KEPT);
      for (const listener of this.#listeners) listener(records);
      await this.#profiles.keep(entries.map(({ job }) => job));
    });
  }

  /** Brings `records` up to date. */
  async catchUp(): Promise<undefined> {
    await this.flush();
    await this.#inTurn(async () => {
      const { entries, position } = await this.journal.readAfter(this.#position);
      this.#stored = [...this.#stored, ...(entries as JobRecord[])].slice(-JOBS_KEPT);
      this.#position = position;
    });
  }

  #flushInPause(deadline: number): void {
    this.#timer = setTimeout(() => {
      const isBusy = this.#running.size > 0 || Date.now() - this.#lastEndedAt < PAUSE_MILLIS;
      if (isBusy && Date.now() < deadline) this.#flushInPause(deadline);
      else void this.flush();
    }, PAUSE_MILLIS);
  }

  async #describe(entries: readonly Entry[]): Promise<JobRecord[]> {
    const costly = entries
      .filter(
        ({ job, status }) => status === 'COMPLETED' && job.queries.length && job.profile().rowsScanned >= COSTLY_ROWS,
      )
      .sort((a, b) => b.timings.total - a.timings.total);
    const patterns = new Map<string, readonly Pattern[]>();
    for (const { job } of costly) {
      if (patterns.has(job.purpose.text) || patterns.size === MOST_OBSERVED) continue;
      patterns.set(job.purpose.text, (await import('../reflections/automatic/observe')).patternsOf(job));
      // Lets a query that has come meanwhile go first.
      await new Promise((resume) => setTimeout(resume));
    }
    const observed = new Set(costly);
    return entries.map((entry) =>
      recordOf(entry, observed.has(entry) ? patterns.get(entry.job.purpose.text) : undefined),
    );
  }

  /** No statement may fail for the history's sake, as it would when storage is full. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    return (this.#turn = this.#turn
      .then(work)
      .catch((error: unknown) => console.warn('Lochan could not keep its job history.', error)));
  }
}
