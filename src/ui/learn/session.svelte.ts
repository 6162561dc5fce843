import { createContext } from 'svelte';
import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { Lochan } from '../../client';
import { present } from '../../core/errors';
import { Activity, asLochanError } from '../activity.svelte';
import type { Guest } from '../manifest/guest';
import { partsOf, type DataBlock, type Lesson, type Mistake } from './format/lesson';
import { checkNames, loadLesson, loadTable } from './format/load';
import { MistakeAt } from './format/mistakes';
import type { Notebook } from './notebook.svelte';

const MEMORY_BYTES = 512 << 20;
/** Tables come first, since refreshing one takes in the reflections of its views. */
const DUE = `SELECT dataset_name FROM sys.reflections WHERE status = 'REFRESHING' ORDER BY dataset_type LIMIT 1`;

/** An open lesson: its workspace, which follows what the learner writes in its data blocks. */
export class Session {
  readonly lesson: Lesson;
  readonly notebook: Notebook;
  readonly guest: Guest;
  readonly opening = new Activity();
  readonly reloading = new Activity();
  /** Why a block's table is not what its text says. */
  readonly failures = new SvelteMap<DataBlock, string>();
  /** The blocks whose tables wait to be made again. */
  readonly stale = new SvelteSet<DataBlock>();
  revision = $state(0);
  isReady = $state(false);
  mistakes = $state.raw<readonly Mistake[]>([]);
  readonly #tables: readonly DataBlock[];
  /** Whether a cell has changed anything, and whether the learner's own SQL has changed the teacher's data. */
  #hasRunChanges = $state(false);
  #hasOwnChanges = $state(false);
  #db = $state.raw<Lochan>();
  #starting?: Promise<Lochan>;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(lesson: Lesson, notebook: Notebook, guest: Guest) {
    this.guest = guest;
    this.lesson = lesson;
    this.notebook = notebook;
    this.mistakes = lesson.mistakes;
    this.#tables = lesson.blocks.filter((block) => block.kind === 'data');
  }

  get db(): Lochan {
    return present(this.#db, "a lesson's workspace to be open");
  }

  /** Whether a mistake keeps it from opening. One in an exercise's answer or a figure's columns does not. */
  get hasFailed(): boolean {
    return this.mistakes.length > 0 && !this.#db;
  }

  /** Whether the tables may differ from the teacher's. */
  get isAltered(): boolean {
    return this.#hasOwnChanges || this.#tables.some((block) => this.isEdited(block));
  }

  /** Whether the workspace is just as the lesson's file makes it, so that a failure is the file's. */
  get isUntouched(): boolean {
    return !this.#hasRunChanges && !this.isAltered;
  }

  /** The teacher's data goes in first, so that a mistake in it is told from one in the learner's edits. */
  async open(): Promise<void> {
    if (this.#starting || this.lesson.mistakes.length > 0) return;
    const starting = (this.#starting = this.guest.open({ workers: this.lesson.workers, memoryLimit: MEMORY_BYTES }));
    await this.opening.run(async ({ signal }) => {
      const db = await starting;
      try {
        await loadLesson(db, this.lesson, signal);
        [this.mistakes, this.#db] = [await checkNames(db, this.lesson), db];
      } catch (error) {
        if (!(error instanceof MistakeAt)) throw error;
        this.mistakes = [error];
      }
    });
    if (!this.#db) return;
    for (const block of this.#tables) if (this.isEdited(block)) this.follow(block);
    await this.settled();
    this.revision++;
    this.isReady = true;
  }

  /** Ends the workers until the next `open`, unless that could not build again what they hold. */
  release(): void {
    if (this.#hasRunChanges) return;
    this.close();
    this.isReady = false;
    this.#db = this.#starting = undefined;
  }

  close(): void {
    this.opening.cancel();
    this.reloading.cancel();
    // Opening has shown why, if it failed.
    void Promise.allSettled([this.#starting?.then((db) => db.close())]);
  }

  /** Takes in what a cell has changed. */
  noteChange({ altersData }: { altersData: boolean }): void {
    this.#hasRunChanges = true;
    this.#hasOwnChanges ||= altersData;
    this.follow();
  }

  isEdited(block: DataBlock): boolean {
    return partsOf(block).some((part) => this.notebook.isEdited(part));
  }

  /** Brings the workspace up to a block's text, or without one to what a cell has changed. It takes over from the last. */
  follow(block?: DataBlock): void {
    if (!this.#db) return;
    if (block) this.stale.add(block);
    const before = this.#queue;
    this.#queue = this.reloading.run(({ signal }) => before.then(() => this.#reload(signal)));
  }

  /** Resolves once the tables are what the learner has written. */
  async settled(): Promise<void> {
    while (this.reloading.running) await this.#queue;
  }

  async #reload(signal: AbortSignal): Promise<void> {
    for (const [index, block] of this.#tables.entries()) {
      if (!this.stale.has(block)) continue;
      try {
        await loadTable(this.db, block, (part) => this.notebook.textOf(part), signal);
        this.failures.delete(block);
        for (const later of this.#tables.slice(index + 1)) if (this.#reads(later, block)) this.stale.add(later);
      } catch (error) {
        if (!signal.aborted) this.failures.set(block, asLochanError(error).message);
      }
      signal.throwIfAborted();
      this.stale.delete(block);
    }
    await this.#refreshReflections(signal);
    this.revision++;
  }

  #reads({ format, body }: DataBlock, { table }: DataBlock): boolean {
    return format === 'sql' && this.notebook.textOf(body).toLowerCase().includes(table.toLowerCase());
  }

  /** The engine would get to them when it is idle, and by then the figures have been drawn. */
  async #refreshReflections(signal: AbortSignal): Promise<void> {
    for (const tried: string[] = []; ;) {
      const name = (await this.db.rows<{ dataset_name: string }>(DUE, { signal })).at(0)?.dataset_name;
      if (name === undefined || tried.includes(name)) return;
      tried.push(name);
      // One that fails keeps its cause in sys.reflections.
      await Promise.allSettled([this.db.sql(`ALTER DATASET ${name} REFRESH REFLECTIONS`, { signal })]);
    }
  }
}

export const [getSession, setSession] = createContext<Session>();
