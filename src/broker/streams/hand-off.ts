/**
 * A table's write buffer is the small segments at its end, each stored by the commit that lists it. The hand-off
 * merges them into large ones behind the writers' backs. One commit swaps the two, so every row is seen exactly once.
 */
import type { Catalog } from '../../catalog/catalog';
import type { StatementContext } from '../context';
import { inTurn } from '../reflections/refresh';
import { compact } from '../writes/compaction';
import type { Work } from './work';

/** Once this many commits have come during one hand-off, writers wait for it. */
const MOST_COMMITS_AHEAD = 64;

interface Running {
  commitsAhead: number;
  /** It is past waiting for any refresh. */
  merging?: Promise<void>;
  ended?: Promise<void>;
}

export class HandOff {
  readonly #running = new Map<string, Running>();

  constructor(
    private readonly catalog: Catalog,
    private readonly work: Work,
  ) {}

  /** For after a commit to a table. Resolves at once, unless the hand-off has fallen behind. */
  async follow(path: readonly string[]): Promise<void> {
    const id = this.catalog.snapshot.find(path)?.id;
    if (id === undefined) return;
    const running = this.#running.get(id);
    if (running) return ++running.commitsAhead < MOST_COMMITS_AHEAD ? undefined : running.merging;
    const started: Running = { commitsAhead: 1 };
    this.#running.set(id, started);
    started.ended = this.#run(id, started);
  }

  async settled(): Promise<void> {
    await Promise.all(Array.from(this.#running.values(), ({ ended }) => ended));
  }

  async #run(id: string, running: Running): Promise<void> {
    while (running.commitsAhead) {
      running.commitsAhead = 0;
      // Compaction reports its own faults, so only closing can end up here.
      await this.work((context) => this.#merge(id, running, context)).catch(() => undefined);
    }
    this.#running.delete(id);
  }

  /** A merge across the last row that a refresh is reading would leave its reflection unable to tell the new rows. */
  async #merge(id: string, running: Running, context: StatementContext): Promise<void> {
    const table = context.snapshot.datasets.get(id);
    if (table?.kind !== 'table') return;
    const readers = [...context.snapshot.reflections.values()].filter(
      ({ materialization }) => materialization?.takesAppends && materialization.inputs.some((input) => input.id === id),
    );
    await inTurn(readers, context, async () => {
      await context.refresh();
      await (running.merging = compact(table, context));
    });
  }
}
