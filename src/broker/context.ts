import type { Catalog, Snapshot } from '../catalog/catalog';
import type { Session } from '../core/session';
import type { Field } from '../core/types';
import type { Batch } from '../core/vector';
import type { Environment, Target } from '../plan/bind';
import type { PlanContext } from '../plan/context';
import type { Plan } from '../plan/logical';
import type { Query, Statement } from '../sql/ast';
import type { Store } from '../store/store';
import type { History } from './history';
import type { JobPurpose } from './history/record';
import type { Sources } from './ingest';
import type { Job } from './job';
import type { Queued } from './jobs';
import type { LeafApi } from './leaves';
import type { EngineOptions, FilePiece } from './protocol';
import type { Settings } from './settings';

/** A statement's result, while it is being made. */
export interface Rows {
  readonly fields: readonly Field[];
  readonly batches: AsyncIterable<Batch> | Iterable<Batch>;
}

/** All that one statement, import or refresh may use. */
export interface StatementContext {
  readonly catalog: Catalog;
  readonly store: Store;
  readonly job: Job;
  readonly sources: Sources;
  readonly history: History;
  /** The reflections that this tab is refreshing, or is about to, by id. */
  readonly refreshing: ReadonlyMap<string, 'RUNNING' | 'PENDING'>;
  /** The datasets that names stand for. Its segments, and those of later snapshots, outlast the statement. */
  readonly snapshot: Snapshot;
  readonly leaves: readonly LeafApi[];
  readonly options: EngineOptions;
  readonly settings: Settings;
  readonly session: Session;
  readonly signal: AbortSignal;
  readonly planContext: PlanContext;
  /** What the binder needs: the names of `snapshot`, the system tables and the statement's parameters. */
  readonly environment: Environment;
  /** Moves `snapshot` on to the latest. */
  refresh(): Promise<void>;
  /** Checks the sources that a statement reads, through views too, so that `environment` has them as they are now. */
  resolve(statement: Statement): Promise<void>;
  /** Resolves a query and binds it. The plan's output columns have the result's names. */
  bind(query: Query, targets?: readonly Target[]): Promise<Plan>;
  /** Downloads the code that a bound plan needs, and normalizes it. */
  normalize(plan: Plan): Promise<Plan>;
  /** Finishes a normalized plan and runs it on the leaves, as it is. */
  runNormalized(plan: Plan): AsyncGenerator<Batch>;
  /** Optimizes a bound plan, with reflections, and runs it. The batches have the plan's output columns, in order. */
  run(plan: Plan, options?: { readonly reflections?: boolean }): AsyncGenerator<Batch>;
  /** Binds a query and runs it. */
  query(query: Query): Promise<Rows>;
  /** Hands the page a piece of a file, and waits until it is ready for more. Bytes are moved, not copied. */
  send(piece: FilePiece): Promise<void>;
  /** Tells the job of work that no query did. `bytesFetched` is added to its count. */
  report(progress: { readonly fraction?: number; readonly bytesFetched?: number }): void;
}

/** What the broker offers to work that no statement waits for. */
export interface Background {
  readonly catalog: Catalog;
  readonly store: Store;
  readonly options: EngineOptions;
  readonly history: History;
  settings(): Settings;
  /** Runs work as a job of its own. Like a statement, it starts again if a source changes under it. */
  run<T>(
    purpose: JobPurpose,
    work: (context: StatementContext) => Promise<T>,
    signal?: AbortSignal,
    timeZone?: string,
  ): Promise<T>;
  /** As `run`, for a job that is listed from now on and runs later. */
  queue(purpose: JobPurpose): Queued<StatementContext>;
  /** Resolves when none of the user's jobs is running. */
  idle(): Promise<void>;
  /** Tells whenever one of the user's jobs turns to any data. */
  onWork(listener: () => void): void;
}
