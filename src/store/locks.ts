import type { Locks } from './store';

export interface WebLocks extends Locks {
  /** How many tabs have the workspace open. */
  countTabs(): Promise<number>;
  release(): void;
}

/** Resolves, once a shared lock is granted, to the way to release it. */
const hold = (name: string): Promise<() => Promise<unknown>> =>
  new Promise((granted, refused) => {
    const keep = (): Promise<void> => new Promise((release) => granted(() => (release(), released)));
    const released: Promise<unknown> = navigator.locks.request(name, { mode: 'shared' }, keep).catch(refused);
  });

// Escaped, so that no workspace's names start with another's.
const prefixOf = (verb: string, database: string): string => `${verb}:${encodeURIComponent(database)}:`;

/** As `Locks.keep`, for a leaf. Without Web Locks there is no sweep to keep them from. */
export const claim = async (database: string, segments: readonly string[]): Promise<() => unknown> =>
  globalThis.navigator?.locks ? hold(prefixOf('keeps', database) + segments.join()) : () => undefined;

/** The ends of the names of all tabs' locks that start so. */
async function namesAfter(prefix: string): Promise<string[]> {
  const { held = [], pending = [] } = await navigator.locks.query();
  return [...held, ...pending].flatMap(({ name }) => (name?.startsWith(prefix) ? [name.slice(prefix.length)] : []));
}

/**
 * Every tab always holds one lock whose name ends in the oldest commit that it reads, so a query takes no lock of its
 * own, and a tab that is never idle still lets old versions go. Writers share a further lock.
 */
export async function webLocks(database: string): Promise<WebLocks | undefined> {
  if (!globalThis.navigator?.locks) return undefined;
  const [reading, keeping, writing, turns] = ['reads', 'keeps', 'writes', 'turns'].map((verb) =>
    prefixOf(verb, database),
  );
  let held = { commit: 0, release: await hold(`${reading}0`) };

  const commitsRead = async (): Promise<number[]> => (await namesAfter(reading)).map(Number);

  return {
    async readFrom(commit) {
      if (commit === held.commit) return;
      const before = held;
      held = { commit, release: await hold(reading + commit) };
      await before.release();
    },
    oldestRead: async () => Math.min(held.commit, ...(await commitsRead())),
    keep: (segments) => claim(database, segments),
    kept: async () => (await namesAfter(keeping)).flatMap((ids) => ids.split(',')),
    inTurn: async (name, signal, work) => navigator.locks.request(turns + name, { signal }, work),
    whileWriting: async (work) => navigator.locks.request(writing, { mode: 'shared' }, work),
    unlessWriting: async (work) =>
      navigator.locks.request(writing, { ifAvailable: true }, async (lock) => (lock ? work() : undefined)),
    countTabs: async () => (await commitsRead()).length,
    release: () => void held.release(),
  };
}
