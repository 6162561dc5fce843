import type { Snapshot } from '../../catalog/catalog';
import type { DatasetVersion, Reflection } from '../../catalog/reflection';
import { LochanError, type ErrorCode } from '../../core/errors';
import type { Background, StatementContext } from '../context';
import { build, dueDefinition, latest, refreshed } from './build';
import { sameVersions, versionsNow } from './freshness';

/** Gathers a burst of changes into one refresh. */
const QUIET_MILLIS = 300;
/** After a refresh, it rests this many times as long, so that a table that never stops changing leaves time to query it. */
const REST_FACTOR = 3;

/** Failures that the same data would bring again. */
const DATA_ERRORS: readonly ErrorCode[] = [
  'conversion',
  'overflow',
  'invalid_argument',
  'invalid_query',
  'out_of_memory',
  'limit_exceeded',
];

/** Rebuilds reflections whose inputs have changed, one at a time, while none of the user's jobs runs. */
export class Refresher {
  readonly #due = new Set<string>();
  /** The versions on which each reflection's last build failed. It is not tried on them again unasked. */
  readonly #failedOn = new Map<string, readonly DatasetVersion[]>();
  readonly #stop = new AbortController();
  readonly #unsubscribe: () => void;
  #datasets?: Snapshot['datasets'];
  #timer?: ReturnType<typeof setTimeout>;
  #working: Promise<void> = Promise.resolve();

  constructor(private readonly background: Background) {
    this.#unsubscribe = background.catalog.subscribe(({ snapshot }) => this.#review(snapshot));
    this.#review(background.catalog.snapshot);
  }

  schedule({ id }: Reflection): void {
    this.#due.add(id);
    this.#wake(QUIET_MILLIS);
  }

  async close(): Promise<void> {
    this.#stop.abort();
    this.#unsubscribe();
    clearTimeout(this.#timer);
    await this.#working;
  }

  #review(snapshot: Snapshot): void {
    const datasetsChanged = snapshot.datasets !== this.#datasets;
    this.#datasets = snapshot.datasets;
    for (const reflection of snapshot.reflections.values()) {
      const { enabled, materialization, failures } = reflection;
      const isStale = materialization && !sameVersions(materialization.inputs, versionsNow(materialization, snapshot));
      if (enabled && isStale && (datasetsChanged || !failures)) this.schedule(reflection);
    }
  }

  #wake(delay: number): void {
    if (this.#timer || this.#due.size === 0 || this.#stop.signal.aborted) return;
    this.#timer = setTimeout(() => (this.#working = this.#refreshDue()), delay);
  }

  async #refreshDue(): Promise<void> {
    let busyMillis = 0;
    for (const id of [...this.#due]) {
      await this.background.idle();
      const reflection = this.background.catalog.snapshot.reflections.get(id);
      this.#due.delete(id);
      if (!reflection?.enabled || this.#stop.signal.aborted) continue;
      const start = performance.now();
      await this.background
        .run(
          { type: 'ACCELERATOR_CREATE', text: '' },
          (statement) => this.#refresh(reflection, statement),
          this.#stop.signal,
          reflection.timeZone,
        )
        .catch((error: unknown) => this.#recordFailure(reflection, error))
        // No statement waits for this, and the next change tries again.
        .catch((error: unknown) => console.warn('Lochan could not record a failed refresh.', error));
      busyMillis += performance.now() - start;
    }
    this.#timer = undefined;
    this.#wake(Math.max(QUIET_MILLIS, busyMillis * REST_FACTOR));
  }

  async #refresh(reflection: Reflection, statement: StatementContext): Promise<void> {
    const { catalog } = statement;
    const definition = await dueDefinition(reflection, statement);
    if (!definition || sameVersions(this.#failedOn.get(reflection.id) ?? [], definition.inputs)) return;
    await catalog.writing(async () => {
      const materialization = await build(reflection, definition, statement).catch((error: unknown) => {
        if (error instanceof LochanError && DATA_ERRORS.includes(error.code))
          this.#failedOn.set(reflection.id, definition.inputs);
        throw error;
      });
      await catalog.commit((draft) => {
        const current = latest(reflection, draft);
        if (current.materialization?.table.id !== reflection.materialization?.table.id)
          throw new LochanError('conflict', `Reflection "${reflection.name}" was refreshed meanwhile.`);
        draft.putReflection(refreshed(current, materialization));
      });
    });
  }

  async #recordFailure({ id }: Reflection, error: unknown): Promise<void> {
    if (this.#stop.signal.aborted || (error instanceof LochanError && ['conflict', 'closed'].includes(error.code)))
      return;
    const message = error instanceof Error ? error.message : String(error);
    await this.background.catalog.commit((draft) => {
      const reflection = draft.snapshot.reflections.get(id);
      if (reflection)
        draft.putReflection({ ...reflection, failures: { count: (reflection.failures?.count ?? 0) + 1, message } });
    });
  }
}
