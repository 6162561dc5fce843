import { LochanError } from '../core/errors';
import type { Segment } from '../segments/segment';
import type { Store } from '../store/store';
import { Draft } from './draft';
import { fromRecords, retiredSegments, segmentsRemovedBy, toRecords } from './records';
import { commitEvenIfFull } from './room';
import { Snapshot, type Edits } from './snapshot';
import { Sweeper } from './sweeper';

export type { Snapshot };

/** A snapshot whose segments, like those of all later ones, stay in the store until it is released. */
export interface Pin {
  readonly snapshot: Snapshot;
  readonly release: () => void;
}

export interface CatalogChange {
  readonly snapshot: Snapshot;
  /** The ids of segments and row groups that are no longer listed. */
  readonly retired: readonly string[];
}

/** A commit only loses a race to one that succeeds, so this many in a row take a crowd of busy tabs. */
const COMMIT_ATTEMPTS = 100;

/** The datasets and reflections of one workspace, as a series of snapshots that all of its tabs agree on. */
export class Catalog {
  #snapshot = Snapshot.empty;
  #commits: Promise<unknown> = Promise.resolve();
  readonly #store: Store;
  readonly #sweeper: Sweeper;
  readonly #listeners = new Set<(change: CatalogChange) => void>();

  private constructor(store: Store) {
    this.#store = store;
    this.#sweeper = new Sweeper(store, this);
    // What fails here fails again for the next statement, which has someone to tell.
    store.tabs?.onCommit(() => void this.latest().catch(() => undefined));
  }

  static async open(store: Store): Promise<Catalog> {
    const catalog = new Catalog(store);
    await catalog.reread();
    // A workspace must open where storage is full, so that the user can make room.
    await catalog
      .#dropTemporaries()
      .catch((error: unknown) => console.warn('Lochan could not drop old temporary tables.', error));
    catalog.#sweeper.suspectOrphans();
    return catalog;
  }

  /** The latest snapshot that this tab knows of. */
  get snapshot(): Snapshot {
    return this.#snapshot;
  }

  /** A snapshot with every commit that any tab has finished. It costs nothing while this tab is the only one. */
  async latest(): Promise<Snapshot> {
    return this.#store.tabs?.alone ? this.#snapshot : this.reread();
  }

  /** Asks the store for the latest snapshot, whatever has been heard of other tabs. */
  async reread(): Promise<Snapshot> {
    for (;;) {
      const base = this.#snapshot;
      const changes = await this.#store.changesSince(base.commit);
      if (!changes || (base !== this.#snapshot && changes.commit <= this.#snapshot.commit)) return this.#snapshot;
      if (base === this.#snapshot) return this.#advance(changes.commit, fromRecords(base, changes));
    }
  }

  async pin(): Promise<Pin> {
    await this.latest();
    return { snapshot: this.#snapshot, release: this.#sweeper.protect(this.#snapshot) };
  }

  /** Runs work that stores segments and commits them. Until it ends, no sweep takes them for garbage. */
  async writing<T>(work: () => Promise<T>): Promise<T> {
    return this.#sweeper.writing(work);
  }

  /** Lets segments that no commit will list outlast the `writing` that stored them. Gives the way to discard them. */
  async keep(segments: readonly Segment[]): Promise<() => void> {
    const release = await this.#store.locks?.keep(segments.map(({ id }) => id));
    return () => {
      release?.();
      this.discard(segments);
    };
  }

  /** Deletes segments that were stored, and that no commit will list and no query reads. */
  discard(segments: readonly Segment[]): void {
    const ids = segments.map(({ id }) => id);
    this.#sweeper.discard(ids);
    this.#announce(ids);
  }

  /**
   * Makes the edits that `change` puts in a draft, all or none. Where another tab commits first, `change` is called
   * again with a newer draft; it gives up by throwing.
   */
  commit<T>(change: (draft: Draft) => T): Promise<T> {
    const result = this.#commits.then(() => this.#commit(change));
    this.#commits = Promise.allSettled([result]);
    return result;
  }

  /** Deletes at once the segments that nobody needs. */
  sweep(): Promise<void> {
    return this.#sweeper.sweep();
  }

  /** Whether segments that a commit of this tab unlisted are still in the store. */
  retains(commit: number): boolean {
    return this.#sweeper.holds(commit);
  }

  /** Tells of every new snapshot, whichever tab made it, and of discarded segments. Returns the way to stop. */
  subscribe(listener: (change: CatalogChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.#listeners.clear();
    await this.#commits;
    await this.#sweeper.close();
    this.#store.close();
  }

  /** Drops the temporary datasets of tabs that have closed. */
  async #dropTemporaries(): Promise<void> {
    const leases = new Set(Array.from(this.#snapshot.datasets.values(), ({ lease }) => lease ?? []).flat());
    if (leases.size === 0 || !this.#store.locks) return;
    for (const id of await this.#store.locks.kept()) leases.delete(id);
    await this.commit((draft) => {
      for (const dataset of draft.snapshot.datasets.values())
        if (dataset.lease && leases.has(dataset.lease)) draft.drop(dataset);
    });
  }

  async #commit<T>(change: (draft: Draft) => T): Promise<T> {
    for (let attempt = 0; attempt < COMMIT_ATTEMPTS; attempt++) {
      const base = await (attempt ? this.reread() : this.latest());
      const draft = new Draft(base);
      const result = change(draft);
      const records = toRecords(base, draft);
      if (records.size === 0) return result;
      if (!(await commitEvenIfFull(this.#store, draft.commit, records, draft.enclosed))) continue;
      this.#sweeper.discard(segmentsRemovedBy(records), draft.commit);
      // A query that began meanwhile may have read this commit from the store already.
      if (this.#snapshot === base) this.#advance(draft.commit, draft);
      return result;
    }
    throw new LochanError('conflict', 'Other tabs are writing to this workspace without a pause. Try again.');
  }

  #advance(commit: number, edits: Edits): Snapshot {
    const retired = retiredSegments(this.#snapshot, edits).map(({ id }) => id);
    this.#snapshot = this.#snapshot.after(commit, edits);
    this.#sweeper.wake();
    this.#announce(retired);
    return this.#snapshot;
  }

  #announce(retired: readonly string[]): void {
    const change = { snapshot: this.#snapshot, retired };
    for (const listener of this.#listeners) queueMicrotask(() => listener(change));
  }
}
