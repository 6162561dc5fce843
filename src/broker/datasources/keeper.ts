import type { StoredTable } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import type { Background } from '../context';
import { isAmong } from '../reflections/failures';
import { Lulls } from '../reflections/lulls';
import { modify } from '../writes/target';

/** A datasource is compacted once it has not changed from one look to the next. */
const LOOK_MILLIS = 3000;
/** Intervals expire while nothing changes. */
const RETENTION_MILLIS = 60_000;

/** Applies retention rules as time passes, and compacts datasources in the pauses between the user's jobs. */
export class Keeper {
  readonly #lulls: Lulls;
  /** The lists of segments that the last look found, and those that it had nothing to do for. */
  readonly #seen = new WeakSet<object>();
  readonly #settled = new WeakSet<object>();
  readonly #unsubscribe: () => void;
  #timer?: { readonly handle: ReturnType<typeof setTimeout>; readonly millis: number };
  #working?: Promise<void>;
  #closed = false;

  constructor(private readonly background: Background) {
    this.#lulls = new Lulls(background);
    this.#unsubscribe = background.catalog.subscribe(() => this.#review());
    this.#review();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#unsubscribe();
    this.#lulls.end();
    clearTimeout(this.#timer?.handle);
    await this.#working;
  }

  get #datasources(): StoredTable[] {
    const { datasets } = this.background.catalog.snapshot;
    return [...datasets.values()].flatMap((dataset) => (dataset.kind === 'table' && dataset.datasource ? dataset : []));
  }

  #review(): void {
    if (this.#closed || this.#working || this.#timer?.millis === LOOK_MILLIS) return;
    const tables = this.#datasources;
    const isDue = tables.some(({ table }) => !this.#settled.has(table.segments));
    if (!isDue && (this.#timer || !tables.some(({ datasource }) => datasource?.retention))) return;
    const start = (): void => {
      this.#timer = undefined;
      this.#working = this.#work().finally(() => {
        this.#working = undefined;
        this.#review();
      });
    };
    clearTimeout(this.#timer?.handle);
    const millis = isDue ? LOOK_MILLIS : RETENTION_MILLIS;
    this.#timer = { millis, handle: setTimeout(start, millis) };
  }

  async #work(): Promise<void> {
    for (const table of this.#datasources) {
      const { segments } = table.table;
      try {
        if (table.datasource?.retention) await this.#expire(table);
        if (this.#seen.has(segments) && !this.#settled.has(segments)) await this.#compact(table);
        this.#seen.add(segments);
      } catch (error) {
        if (isAmong(error, ['cancelled', 'closed', 'conflict', 'not_found'])) continue;
        console.warn(
          `Lochan could not look after "${pathName(table.path)}", and will try again when it changes.`,
          error,
        );
        this.#settled.add(segments);
      }
    }
  }

  async #expire(table: StoredTable): Promise<void> {
    const { dropExpired, expiredSegments } = await import('./retention');
    if (this.#closed || expiredSegments(table, Date.now()).length === 0) return;
    await this.background.catalog.commit((draft) => {
      const now = draft.snapshot.datasets.get(table.id);
      if (now?.kind === 'table') dropExpired(draft, now);
    });
  }

  async #compact({ id, path }: StoredTable): Promise<void> {
    const { catalog, options } = this.background;
    const { idleStep } = await import('./compaction');
    const stepFor = (table: StoredTable): ReturnType<typeof idleStep> =>
      options.compactsWhenIdle === false ? undefined : table.datasource && idleStep(table, options);
    for (;;) {
      await this.background.idle();
      const [table, { signal }] = [catalog.snapshot.datasets.get(id), this.#lulls];
      if (table?.kind !== 'table' || !signal || this.#closed) return;
      if (!stepFor(table)) return void this.#settled.add(table.table.segments);
      const wasAppendedTo = await this.background.run(
        { type: 'COMPACTION', text: `Compact ${pathName(path)}` },
        (context) => modify({ path }, context, async (now) => (now === table ? stepFor(now)?.(context) : true)),
        signal,
      );
      if (wasAppendedTo) return;
    }
  }
}
