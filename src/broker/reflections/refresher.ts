import type { Snapshot } from '../../catalog/catalog';
import type { Reflection } from '../../catalog/reflection';
import type { ErrorCode } from '../../core/errors';
import type { Background, StatementContext } from '../context';
import type { Queued } from '../jobs';
import { chainsOf } from './dependencies';
import { isAmong, putFailure, type Attempt } from './failures';
import { sameVersions, versionsNow } from './freshness';
import type { Lulls } from './lulls';
import { Pacing } from './pacing';
import { currentDefinition, inTurn, purposeOf, putRenewed, renew } from './refresh';
import { dueAt, followsChanges, isKeptUp, retryAt } from './schedule';

/** Gathers a burst of changes into one refresh. */
const QUIET_MILLIS = 300;
/** After a refresh, it rests this many times as long, so that a table that never stops changing leaves time to query it. */
const REST_FACTOR = 3;
/** Timers stand still while a computer sleeps, so none is trusted for longer. It is also the rest after a fault of our own. */
const LONGEST_WAIT_MILLIS = 60_000;

/** What is no failure of the reflection's. */
const INTERRUPTIONS: readonly ErrorCode[] = ['conflict', 'closed'];

/** Refreshes the reflections that are due, behind the user's jobs. */
export class Refresher {
  readonly states = new Map<string, 'RUNNING' | 'PENDING'>();
  /** Those that may be due for a reason which the catalog does not show, such as a change to a file named by URL. */
  readonly #suspects = new Set<string>();
  readonly #pacing = new Pacing();
  readonly #stop = new AbortController();
  readonly #unsubscribe: () => void;
  #datasets?: Snapshot['datasets'];
  #timer?: { readonly handle: ReturnType<typeof setTimeout>; readonly at: number };
  #working?: Promise<void>;
  #restsUntil = 0;

  constructor(
    private readonly background: Background,
    private readonly lulls: Lulls,
  ) {
    this.#unsubscribe = background.catalog.subscribe(() => this.#review());
    this.#review();
  }

  /** For one that a query found out of date. */
  schedule(reflection: Reflection): void {
    const { snapshot } = this.background.catalog;
    const { id, materialization, failures } = reflection;
    if (this.#suspects.has(id) || !materialization || !isKeptUp(reflection, snapshot)) return;
    const waits = failures?.cause === 'passing' && retryAt(failures, snapshot) > Date.now();
    // Once it has given up, only a file that the catalog does not watch can bring news.
    const isHopeless = failures && failures.cause !== 'passing' && !failures.inputs.some(({ url }) => url);
    if (waits || isHopeless || !followsChanges(materialization, snapshot)) return;
    this.#suspects.add(id);
    this.#review();
  }

  async close(): Promise<void> {
    this.#stop.abort();
    this.#unsubscribe();
    clearTimeout(this.#timer?.handle);
    await this.#working;
  }

  #dueAt(reflection: Reflection, snapshot: Snapshot): number {
    const due = this.#suspects.has(reflection.id) && reflection.enabled ? 0 : dueAt(reflection, snapshot);
    const at = Math.max(due, this.#pacing.allowedAt(reflection, snapshot));
    return reflection.automatic ? Math.max(at, this.lulls.beginsAt) : at;
  }

  /** Sets the timer for the next work. */
  #review(): void {
    if (this.#working || this.#stop.signal.aborted) return;
    const { snapshot } = this.background.catalog;
    const datasetsChanged = snapshot.datasets !== this.#datasets;
    this.#datasets = snapshot.datasets;
    let due = Infinity;
    for (const reflection of snapshot.reflections.values()) {
      const { failures, materialization } = reflection;
      // Any new dataset may be the one that a broken view lacks.
      const mayBeMended = datasetsChanged && failures?.cause === 'definition' && isKeptUp(reflection, snapshot);
      if (mayBeMended && materialization && followsChanges(materialization, snapshot))
        this.#suspects.add(reflection.id);
      due = Math.min(due, this.#dueAt(reflection, snapshot));
    }
    const now = Date.now();
    const at = Math.min(Math.max(due, now + QUIET_MILLIS, this.#restsUntil), now + LONGEST_WAIT_MILLIS);
    if (due === Infinity || (this.#timer && this.#timer.at <= at)) return;
    clearTimeout(this.#timer?.handle);
    this.#timer = { at, handle: setTimeout(() => this.#start(), at - now) };
  }

  #start(): void {
    this.#timer = undefined;
    this.#working = this.#refreshDue().finally(() => {
      this.#working = undefined;
      this.#review();
    });
  }

  async #refreshDue(): Promise<void> {
    const { snapshot } = this.background.catalog;
    if (Date.now() < this.#restsUntil || this.#stop.signal.aborted) return;
    const due = [...snapshot.reflections.values()].filter(
      (reflection) => this.#dueAt(reflection, snapshot) <= Date.now(),
    );
    for (const { id } of due) this.states.set(id, 'PENDING');
    const queue = chainsOf(due).map((chain) =>
      chain.map((reflection) => ({ reflection, job: this.background.queue(purposeOf(reflection)) })),
    );
    let restMillis = 0;
    const serve = async (): Promise<void> => {
      for (let chain; (chain = queue.shift());) {
        for (const { reflection, job } of chain) {
          const rest = await this.#takeTurn(reflection, job);
          restMillis += rest;
        }
      }
    };
    const places = Math.min(queue.length, this.background.settings().max_concurrent_refreshes);
    await Promise.all(Array.from({ length: places }, serve));
    this.#restsUntil = Date.now() + restMillis;
  }

  /** Gives the time to rest for. */
  async #takeTurn(reflection: Reflection, job: Queued<StatementContext>): Promise<number> {
    const { store } = this.background;
    await this.background.idle();
    const signal = reflection.automatic ? this.lulls.signal : this.#stop.signal;
    try {
      if (!signal || this.#stop.signal.aborted) return 0;
      const start = Date.now();
      this.states.set(reflection.id, 'RUNNING');
      await inTurn([reflection], { store, signal }, () => this.#refresh(reflection.id, job, signal));
      return (Date.now() - start) * REST_FACTOR;
    } catch (error) {
      if (signal?.aborted || isAmong(error, INTERRUPTIONS)) return 0;
      console.warn('Lochan could not record a failed refresh.', error);
      return LONGEST_WAIT_MILLIS;
    } finally {
      this.states.delete(reflection.id);
      job.withdraw();
    }
  }

  /** Runs in the reflection's turn, so another tab that waits sees its outcome, a failure too. */
  async #refresh(id: string, job: Queued<StatementContext>, signal: AbortSignal): Promise<void> {
    const { catalog } = this.background;
    const snapshot = await catalog.reread();
    const reflection = snapshot.reflections.get(id);
    const isDue = reflection && this.#dueAt(reflection, snapshot) <= Date.now();
    this.#suspects.delete(id);
    if (!isDue || !reflection.materialization) return;
    this.#pacing.note(id);
    const { failures, timeZone } = reflection;
    const attempt: Attempt = {
      startedAt: Date.now(),
      jobId: '',
      inputs: versionsNow(reflection.materialization, snapshot),
    };
    async function work(statement: StatementContext): Promise<void> {
      // An attempt before this one may have dropped it for room, or found it damaged.
      const reflection = statement.snapshot.reflections.get(id);
      if (!reflection) return;
      attempt.jobId = statement.job.id;
      const definition = await currentDefinition(reflection, statement);
      attempt.inputs = definition.inputs;
      if (failures?.cause === 'data' && sameVersions(failures.inputs, definition.inputs)) return;
      await catalog.writing(async () => {
        const built = await renew(reflection, definition, statement);
        await catalog.commit((draft) => putRenewed(draft, reflection, built));
      });
    }
    try {
      await job.run(work, signal, timeZone);
    } catch (error) {
      if (signal.aborted || isAmong(error, INTERRUPTIONS)) throw error;
      await catalog.commit((draft) => putFailure(draft, id, error, attempt));
    }
  }
}
