import type { Lochan } from '../../client';
import { applyDatasets } from '../manifest/apply';
import type { Guest, Invitation } from '../manifest/guest';
import { headStart } from './head-start';

const MEMORY_BYTES = 256 << 20;
const SETTINGS = 'SET auto_reflections = false; SET max_fetch_bytes = 20000000';
/** A reader who scrolls past and back does not wait for a new start. */
export const LINGER_MILLIS = 4000;
const MOST_KEPT_ROWS = 100_000;

/**
 * An embed's workers, which run only while it is on screen or at work. The next start builds the workspace again from
 * the manifest and from what was added, so one that has anything else is never released.
 */
export class Engine {
  /** Present while it is awake. */
  db = $state.raw<Lochan>();
  /** Goes up when the embedder has changed the data. */
  revision = $state(0);
  readonly #guest: Guest;
  readonly #invitation: Invitation;
  readonly #additions: ((db: Lochan) => Promise<unknown>)[] = [];
  #opening?: Promise<Lochan>;
  #users = 0;
  #keptRows = 0;
  #isPinned = false;
  #linger?: ReturnType<typeof setTimeout>;

  constructor(guest: Guest, invitation: Invitation) {
    this.#guest = guest;
    this.#invitation = invitation;
  }

  /** Keeps it awake until the work is done. */
  async use<T>(work: (db: Lochan) => Promise<T>): Promise<T> {
    this.#users++;
    clearTimeout(this.#linger);
    try {
      return await work(await (this.#opening ??= this.#open()));
    } finally {
      if (--this.#users === 0) this.#linger = setTimeout(() => this.#release(), LINGER_MILLIS);
    }
  }

  /** For work that is to be done again at each start. */
  add<T>(work: (db: Lochan) => Promise<T>, rowCount = 0): Promise<T> {
    return this.use(async (db) => {
      const outcome = await work(db);
      if ((this.#keptRows += rowCount) > MOST_KEPT_ROWS) this.pin();
      if (!this.#isPinned) this.#additions.push(work);
      this.revision++;
      return outcome;
    });
  }

  /** Says that the workspace now has what could not be built again. */
  pin(): void {
    this.#isPinned = true;
    this.#additions.length = 0;
  }

  async #open(): Promise<Lochan> {
    let db: Lochan | undefined;
    try {
      await headStart('engine');
      db = await this.#guest.open({ workers: 1, memoryLimit: MEMORY_BYTES });
      await db.sql(SETTINGS);
      await applyDatasets(db, this.#invitation.manifest, this.#invitation.base);
      for (const add of [...this.#additions]) await add(db);
      return (this.db = db);
    } catch (error) {
      this.#opening = undefined;
      await db?.close();
      throw error;
    }
  }

  #release(): void {
    if (this.#isPinned) return;
    void this.db?.close();
    this.db = this.#opening = undefined;
  }
}
