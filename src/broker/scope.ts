import { transfer } from 'comlink';
import type { Catalog, Snapshot } from '../catalog/catalog';
import type { Table } from '../catalog/table';
import type { Session } from '../core/session';
import type { Batch } from '../core/vector';
import type { Library } from '../functions/definition';
import { bindQueryWithPivots, type Dataset, type DatasetReference, type Environment, type Target } from '../plan/bind';
import { PlanContext } from '../plan/context';
import { columnRef } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { areAlike } from '../plan/memory';
import { finish, normalize, type OptimizerOptions } from '../plan/optimize';
import { isFleeting } from '../plan/properties';
import { nodesOf, outputOf, trinoTablesIn } from '../plan/traversal';
import { Hints } from '../reflections/hints';
import type { Hint, Query, Statement } from '../sql/ast';
import type { Store } from '../store/store';
import type { Rows, StatementContext } from './context';
import { dispatch } from './dispatch';
import type { Leniency } from './dispatch/options';
import type { Engine } from './engine';
import type { History } from './history';
import { Execution } from './history/execution';
import type { Job } from './job';
import type { LeafApi } from './leaves';
import { unlessAborted } from './link';
import { Names } from './names';
import type { EngineOptions, FilePiece } from './protocol';
import { isResultPath } from './result-table';
import { collectValues } from './rows';
import { sampleOf } from './sampling';
import type { Settings } from './settings';
import { withReports } from './statements/reports';

export interface ScopeOptions {
  readonly parameters?: Environment['parameters'];
  /** What `sys.result` stands for. */
  readonly result?: Table;
  /** Tables stand for samples of about this many rows. */
  readonly sampleRows?: number;
  readonly reflections?: boolean;
  /** In place of the setting. */
  readonly timeZone?: string;
}

interface RunOptions {
  readonly reflections?: boolean;
  readonly leniency?: Leniency;
  readonly mostRows?: number;
  /** Is given the plan after each rule, and after the choice of reflections. */
  readonly trace?: OptimizerOptions['trace'];
}

interface Binding {
  readonly plan: Plan;
  readonly hints: readonly Hint[];
  /** What the names in the query stood for. */
  readonly lookups: [DatasetReference, Dataset | undefined][];
}

/** The plans of longer texts are too large to keep. */
const LONGEST_REMEMBERED = 20_000;

/** One attempt at a statement, and a query's path from its syntax tree to its rows. */
export class Scope implements StatementContext {
  readonly catalog: Catalog;
  readonly store: Store;
  readonly options: EngineOptions;
  readonly settings: Settings;
  readonly session: Session;
  readonly signal: AbortSignal;
  readonly planContext: PlanContext;
  readonly environment: Environment;
  /** Code that a constant needed before it was downloaded. */
  readonly missing = new Set<Library>();
  /** Tables that no commit lists, by the dotted names that they have here alone. */
  readonly staged = new Map<string, Table>();
  readonly #names: Names;
  readonly #hints: Hint[] = [];
  /** Whether what is planned here may serve again: nothing has gone into it that could differ the next time. */
  #isRepeatable: boolean;

  constructor(
    readonly engine: Engine,
    readonly job: Job,
    public snapshot: Snapshot,
    { parameters, result, sampleRows, reflections = true, timeZone = engine.settings.TimeZone }: ScopeOptions,
  ) {
    ({ catalog: this.catalog, store: this.store, options: this.options } = engine);
    this.settings = sampleRows || !reflections ? { ...engine.settings, use_reflections: false } : engine.settings;
    this.session = { timeZone, now: BigInt(Date.now()) * 1000n };
    this.signal = job.signal;
    this.#isRepeatable = !result && !sampleRows && job.purpose.text.length <= LONGEST_REMEMBERED;
    this.planContext = new PlanContext((expr) => {
      this.#isRepeatable &&= !isFleeting(expr);
      return engine.folder.evaluate(expr, this.session, this.missing);
    });
    this.#names = new Names(engine, job, this);
    this.environment = {
      context: this.planContext,
      parameters,
      lookup: (reference) => {
        const path = reference.kind === 'path' ? reference.path : [];
        const table = result && isResultPath(path) ? result : this.staged.get(path.join('.'));
        return table ? { kind: 'table', table } : sampleOf(this.#names.lookup(reference), sampleRows, job);
      },
      datasetNames: () => this.#names.all(),
    };
  }

  get leaves(): LeafApi[] {
    return this.engine.leaves.forJob(this.signal);
  }

  get sources(): StatementContext['sources'] {
    return this.engine.sources;
  }

  get history(): History {
    return this.engine.history;
  }

  get refreshing(): StatementContext['refreshing'] {
    return this.engine.reflections.refreshing;
  }

  async refresh(): Promise<void> {
    this.snapshot = await this.catalog.latest();
  }

  resolve(statement: Statement): Promise<void> {
    return this.#names.resolve(statement);
  }

  async bind(query: Query, targets?: readonly Target[]): Promise<Plan> {
    const start = performance.now();
    await this.resolve(query);
    this.job.state = 'PLANNING';
    const [key, input, firstId] = [
      this.#keyOf('bind'),
      [query, targets, this.environment.parameters],
      this.planContext.nextId,
    ];
    const namesHold = ({ lookups }: Binding): boolean =>
      lookups.every(([reference, dataset]) => areAlike(this.environment.lookup(reference), dataset));
    let binding = this.engine.plans.recall(key, input, this.planContext, namesHold);
    if (!binding) {
      binding = await this.#bindAnew(query, targets);
      if (this.#isRepeatable) this.engine.plans.keep(key, input, firstId, binding, this.planContext);
    }
    this.#hints.push(...binding.hints);
    this.job.planned(start);
    return binding.plan;
  }

  async #bindAnew(query: Query, targets?: readonly Target[]): Promise<Binding> {
    const lookups: Binding['lookups'] = [];
    const lookup: Environment['lookup'] = (reference) => {
      const dataset = this.environment.lookup(reference);
      lookups.push([reference, dataset]);
      this.#isRepeatable &&= dataset?.kind !== 'rows';
      return dataset;
    };
    const findValues = (plan: Plan): ReturnType<typeof collectValues> => {
      this.#isRepeatable = false;
      return collectValues(this.run(plan));
    };
    const environment = { ...(await withReports(query, this)), lookup };
    this.#isRepeatable &&= !environment.reports?.size;
    const { plan, names, hints } = await bindQueryWithPivots(query, environment, findValues, targets).catch(
      (error: unknown) => this.#names.searchFor(error),
    );
    return { plan: named(plan, names), hints, lookups };
  }

  async normalize(plan: Plan, trace?: RunOptions['trace']): Promise<Plan> {
    const { folder } = this.engine;
    await folder.load(folder.librariesOf(plan));
    this.signal.throwIfAborted();
    return this.#planned(normalize, plan, trace);
  }

  /** The plan that `run` would run. Reflections are chosen without `mostRows`, which asks for no particular rows. */
  async optimize(bound: Plan, { reflections = true, mostRows, trace }: RunOptions = {}): Promise<Plan> {
    const start = performance.now();
    this.job.state = 'PLANNING';
    const hints = new Hints(this.#hints, reflections && this.settings.use_reflections);
    const normalized = await this.normalize(bound, trace);
    const { plan, outcomes } = await this.engine.reflections.substitute(normalized, this, hints);
    this.job.reflections.push(...outcomes);
    trace?.('use-reflections', plan);
    const finished = this.#planned(
      finish,
      mostRows ? { kind: 'limit', input: plan, count: mostRows, offset: 0 } : plan,
      trace,
    );
    this.job.planned(start);
    return finished;
  }

  #planned(phase: typeof normalize, plan: Plan, trace?: RunOptions['trace']): Plan {
    const { engine, planContext } = this;
    if (trace) return phase(plan, planContext, { ...this.options.optimizer, trace });
    const [key, firstId] = [this.#keyOf(phase === finish ? 'finish' : 'normalize'), planContext.nextId];
    const known = engine.plans.recall<Plan>(key, plan, planContext);
    if (known) return known;
    const made = phase(plan, planContext, this.options.optimizer);
    if (this.#isRepeatable) engine.plans.keep(key, plan, firstId, made, planContext);
    return made;
  }

  #keyOf(phase: string): string {
    return `${phase}:${this.session.timeZone}:${this.job.purpose.text}`;
  }

  dispatch(plan: Plan, leniency?: Leniency): AsyncGenerator<Batch> {
    return trinoTablesIn(plan).length > 0
      ? this.#dispatchAfterTrino(plan, leniency)
      : this.#dispatchHere(plan, leniency);
  }

  async *#dispatchAfterTrino(plan: Plan, leniency?: Leniency): AsyncGenerator<Batch> {
    const { withFetched } = await import('./ingest/trino/fetch');
    yield* withFetched(plan, await this.sources.hosts(), this, (rest) => this.#dispatchHere(rest, leniency));
  }

  async *#dispatchHere(given: Plan, leniency?: Leniency): AsyncGenerator<Batch> {
    const { session, signal } = this;
    const readsFiles = nodesOf(given).some((node) => node.kind === 'scan' && !node.table.stored);
    if (readsFiles) this.job.state = 'METADATA_RETRIEVAL';
    const plan = readsFiles ? await (await this.sources.hosts()).prepare(given, this) : given;
    const execution = new Execution(plan, given);
    this.job.execute(execution);
    try {
      yield* dispatch(this.engine.leaves, plan, {
        session,
        tuning: this.options.tuning ?? {},
        signal,
        isBackground: this.job.isBackground,
        mayRecur: this.#isRepeatable && plan === given,
        execution,
        onProgress: this.job.follower(),
        leniency,
      });
      execution.isComplete = true;
    } finally {
      execution.ended = performance.now();
    }
  }

  async *runNormalized(plan: Plan): AsyncGenerator<Batch> {
    yield* this.dispatch(finish(plan, this.planContext, this.options.optimizer));
  }

  async *run(plan: Plan, options?: RunOptions): AsyncGenerator<Batch> {
    yield* this.dispatch(await this.optimize(plan, options), options?.leniency);
  }

  async query(query: Query, mostRows?: number, leniency?: Leniency): Promise<Rows> {
    const plan = await this.bind(query);
    this.job.queries.push({ query, statement: this });
    return {
      fields: outputOf(plan).map(({ name, type }) => ({ name, type })),
      batches: this.run(plan, { leniency, mostRows }),
    };
  }

  send(piece: FilePiece): Promise<void> {
    this.signal.throwIfAborted();
    this.job.isSending = piece !== null;
    const moved = piece instanceof Uint8Array ? transfer(piece, [piece.buffer]) : piece;
    return unlessAborted(this.engine.page.receive(this.job.id, moved), this.signal);
  }

  report(progress: { readonly fraction?: number; readonly bytesFetched?: number }): void {
    this.job.advance(progress);
  }
}

function named(plan: Plan, names: readonly string[]): Plan {
  const columns = outputOf(plan);
  if (columns.every(({ name }, index) => name === names[index])) return plan;
  const assignments = columns.map((column, index) => ({
    column: { id: column.id, type: column.type, name: names[index] },
    expr: columnRef(column),
  }));
  return { kind: 'project', input: plan, assignments };
}
