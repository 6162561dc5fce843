import type { Dataset } from '../catalog/dataset';
import type { Progress } from '../exec/protocol';
import type { ReflectionOutcome } from '../reflections/outcome';
import type { Query } from '../sql/ast';
import type { StatementContext } from './context';
import type { Execution } from './history/execution';
import type { JobPurpose, JobState } from './history/record';
import type { Profile, SentProgress, SentQuery } from './profile';

/** A job that ends sooner than this sends no progress at all. */
const REPORT_MILLIS = 100;
const EXECUTIONS_KEPT = 20;

/** One request in the broker: the way to cancel it, and the account of what it has done. */
export class Job {
  readonly reflections: ReflectionOutcome[] = [];
  readonly submittedAt = Date.now();
  /** The tables and views that it named, by id. */
  readonly datasets = new Map<string, Dataset>();
  readonly queries: { readonly query: Query; readonly statement: StatementContext }[] = [];
  readonly sent: SentQuery[] = [];
  /** When the oldest reflection that answered for a table in Trino was built. */
  asOf?: number;
  /** Why its result is not the whole answer. */
  readonly partial = new Set<Profile['partial'][number]>();
  scannedFraction?: number;
  /** The first plans that it ran, and the last. */
  readonly executions: Execution[] = [];
  executionsLeftOut = 0;
  state: JobState = 'RUNNING';
  hasParameters = false;
  /** It is one query and nothing else. */
  isQuery = false;
  readsSystemTables = false;
  /** It only describes a dataset, as a page may do unasked, and stays out of the history. */
  isLookUp = false;
  rowsReturned = 0;
  /** The page has a part of a file, which cannot be taken back. */
  isSending = false;
  /** The dataset whose automatic reflection it dropped. */
  dismissed?: string;
  readonly #controller = new AbortController();
  readonly #created = performance.now();
  #began = this.#created;
  readonly #counts = { rowsScanned: 0, bytesFetched: 0, segmentsScanned: 0 };
  #bytesRead = 0;
  #fraction?: number;
  #checkedAt?: number;
  #planningMillis = 0;
  #reportedAt = this.#began;

  /** `onWork` is told whenever it turns to any data. */
  constructor(
    readonly id: string,
    readonly purpose: JobPurpose,
    private readonly onProgress?: (progress: SentProgress) => void,
    private readonly onWork?: () => void,
  ) {}

  get timings(): Profile['timings'] {
    const [total, planning] = [this.state === 'QUEUED' ? 0 : performance.now() - this.#began, this.#planningMillis];
    return { planning, execution: Math.max(0, total - planning), total };
  }

  /** On the clock of `performance.now()`, after any time in the queue. */
  get began(): number {
    return this.#began;
  }

  get queuedMillis(): number {
    return (this.state === 'QUEUED' ? performance.now() : this.#began) - this.#created;
  }

  leaveQueue(): void {
    this.state = 'RUNNING';
    this.#began = performance.now();
  }

  execute(execution: Execution): void {
    this.state = 'RUNNING';
    if (this.executions.length === EXECUTIONS_KEPT && this.executions.pop()) this.executionsLeftOut++;
    this.executions.push(execution);
  }

  use(dataset: Dataset): void {
    this.datasets.set(dataset.id, dataset);
    this.onWork?.();
  }

  get bytesFetched(): number {
    return this.#counts.bytesFetched;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** The oldest check that stood in for one of a host that could not be reached. */
  get checkedAt(): number | undefined {
    return this.#checkedAt;
  }

  cancel(reason: Error): void {
    this.#controller.abort(reason);
  }

  markUnchecked(checkedAt: number | undefined): void {
    if (checkedAt !== undefined) this.#checkedAt = Math.min(checkedAt, this.#checkedAt ?? Infinity);
  }

  /** Counts the time since `start` as planning. */
  planned(start: number): void {
    this.state = 'RUNNING';
    this.#planningMillis += performance.now() - start;
  }

  /** Adds to the counts. */
  advance({ fraction, ...more }: Partial<Progress> & { readonly fraction?: number }): void {
    if (!this.readsSystemTables) this.onWork?.();
    this.#fraction = fraction ?? this.#fraction;
    this.#counts.rowsScanned += more.rowsScanned ?? 0;
    this.#counts.bytesFetched += more.bytesFetched ?? 0;
    this.#bytesRead += more.bytesRead ?? 0;
    this.#counts.segmentsScanned += more.segmentsScanned ?? 0;
    if (performance.now() - this.#reportedAt >= REPORT_MILLIS) this.report();
  }

  report(running?: SentProgress['running']): void {
    this.#reportedAt = performance.now();
    this.onProgress?.({
      state: 'running',
      ...this.#counts,
      bytesRead: this.#bytesRead,
      fraction: this.#fraction,
      running,
    });
  }

  /** Whether no user waits for it. */
  get isBackground(): boolean {
    return this.purpose.type !== 'QUERY' && this.purpose.type !== 'IMPORT';
  }

  /** A listener for one query, which reports its totals so far. */
  follower(): (progress: Progress, fraction?: number) => void {
    let before: Progress = { rowsScanned: 0, bytesFetched: 0, bytesRead: 0, segmentsScanned: 0 };
    return (progress, fraction) => {
      this.advance({
        fraction,
        rowsScanned: progress.rowsScanned - before.rowsScanned,
        bytesFetched: progress.bytesFetched - before.bytesFetched,
        bytesRead: progress.bytesRead - before.bytesRead,
        segmentsScanned: progress.segmentsScanned - before.segmentsScanned,
      });
      before = { ...progress };
    };
  }

  profile(): Omit<Profile, 'rowCount' | 'fields'> {
    return {
      reflections: [...this.reflections],
      ...this.#counts,
      bytesRead: this.#bytesRead,
      timings: this.timings,
      checkedAt: this.#checkedAt,
      asOf: this.asOf,
      sent: this.sent.length > 0 ? this.sent : undefined,
      partial: [...this.partial],
      scannedFraction: this.scannedFraction,
    };
  }
}
