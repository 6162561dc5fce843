import type { Locks, Store } from '../store/store';
import { storedSegments } from './records';
import type { Snapshot } from './snapshot';

interface Snapshots {
  readonly snapshot: Snapshot;
  reread(): Promise<Snapshot>;
}

/** Gathers the commits of a burst into one sweep. */
const DELAY_MILLIS = 50;
/** How soon to look again at garbage that another tab stood in the way of. */
const RETRY_MILLIS = 2000;

/**
 * Deletes segments that no query in any tab can read. Those that this tab's commits retire are known by name. Orphans,
 * which a failed statement or a killed tab leaves, are found by listing the store while nobody writes.
 */
export class Sweeper {
  readonly #pins = new Set<{ readonly commit: number }>();
  /** Segments that are unlisted from `commit` on. */
  #garbage: { readonly commit: number; readonly ids: readonly string[] }[] = [];
  #orphansSuspected = false;
  #sweeping = Promise.resolve();
  #timer?: { readonly handle: ReturnType<typeof setTimeout>; readonly delay: number };
  #closed = false;

  constructor(
    private readonly store: Store,
    private readonly snapshots: Snapshots,
  ) {}

  /** Returns the way to end the protection. */
  protect({ commit }: Snapshot): () => void {
    const pin = { commit };
    this.#pins.add(pin);
    return () => {
      if (this.#pins.delete(pin) && commit < this.snapshots.snapshot.commit) this.wake();
    };
  }

  async writing<T>(work: () => Promise<T>): Promise<T> {
    // In memory, the room that a DROP or a failure has freed is needed at once, and freeing it takes no time.
    if (this.store.kind === 'memory' && this.#timer) await this.sweep();
    try {
      return await (this.store.locks?.whileWriting(work) ?? work());
    } catch (error) {
      this.suspectOrphans();
      throw error;
    }
  }

  /** Deletes segments once nobody reads a version before `commit`. */
  discard(ids: readonly string[], commit = 0): void {
    if (ids.length && this.store.locks) this.#garbage.push({ commit, ids });
    this.wake();
  }

  /** Whether segments that a commit of this tab unlisted still wait for their readers. */
  holds(commit: number): boolean {
    return this.#garbage.some((garbage) => garbage.commit === commit);
  }

  suspectOrphans(): void {
    this.#orphansSuspected = true;
    this.wake();
  }

  wake(delay = DELAY_MILLIS): void {
    if (this.#closed || (this.#timer && this.#timer.delay <= delay)) return;
    clearTimeout(this.#timer?.handle);
    this.#timer = { handle: setTimeout(() => void this.sweep(), delay), delay };
  }

  /** Sweeps a last time. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.sweep();
  }

  /** Deletes now what can be deleted. */
  sweep(): Promise<void> {
    clearTimeout(this.#timer?.handle);
    this.#timer = undefined;
    const { locks } = this.store;
    if (!locks) return this.#sweeping;
    this.#sweeping = this.#sweeping
      .then(() => this.#sweep(locks))
      // No statement waits for a sweep, and the next one does what this one left.
      .catch((error: unknown) => console.warn('Lochan could not delete unused data.', error));
    return this.#sweeping;
  }

  async #sweep(locks: Locks): Promise<void> {
    if (this.#orphansSuspected) await this.#findOrphans(locks);
    let commit = this.snapshots.snapshot.commit;
    for (const pin of this.#pins) commit = Math.min(commit, pin.commit);
    await locks.readFrom(commit);
    if (this.#garbage.length) {
      const oldest = await locks.oldestRead();
      const due = new Set(this.#garbage.filter((garbage) => garbage.commit <= oldest));
      if (due.size) await this.store.deleteSegments([...due].flatMap(({ ids }) => ids));
      this.#garbage = this.#garbage.filter((garbage) => !due.has(garbage));
    }
    if (this.#garbage.length || this.#orphansSuspected) this.wake(RETRY_MILLIS);
  }

  async #findOrphans(locks: Locks): Promise<void> {
    await locks.unlessWriting(async () => {
      // Listing comes first: a commit that brings its own segment takes no lock.
      const stored = await this.store.listSegments();
      const snapshot = await this.snapshots.reread();
      const listed = storedSegments(snapshot);
      const kept = new Set(await locks.kept());
      const ids = [...stored].filter((id) => !listed.has(id) && !kept.has(id));
      if (ids.length) this.#garbage.push({ commit: snapshot.commit, ids });
      this.#orphansSuspected = false;
    });
  }
}
