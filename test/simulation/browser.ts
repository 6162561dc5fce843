/**
 * A browser that can be made to fail. All tabs and workers share Node's one thread, so each runs in an asynchronous
 * context of its own, by which storage, locks, ports and timers know whom they serve.
 */
import 'fake-indexeddb/auto';
import { AsyncLocalStorage } from 'node:async_hooks';
import { IDBFactory } from 'fake-indexeddb';
import { openEngine, spawnHere, type HarnessOptions } from '../harness/engine';
import { lockManager } from '../unit/storage/locks';

/** Time runs this much faster, so that sweeps, refreshes and retries happen among the statements. */
const SPEED = 10;
/** Longer waits are the patience with a silent host, which a busy machine must not use up. */
const LONGEST_SHORTENED_MILLIS = 20_000;

export const { setTimeout: realTimeout, clearTimeout: clearRealTimeout } = globalThis;
const running = new AsyncLocalStorage<Thread>();

class Thread {
  isDead = false;
  /** What the browser takes back when it ends. */
  readonly holdings = new Set<() => void>();
  report?: (reason: string) => void;

  constructor(
    readonly tab: Tab,
    readonly role: string,
  ) {}

  end() {
    if (this.isDead) return;
    this.isDead = true;
    for (const release of this.holdings) release();
  }
}

export class Tab {
  db;
  threads: Thread[] = [];
  /** Is called at each message that the tab gets, and as each of its transactions starts and ends. */
  onEvent?: () => void;
  /** Gives the name of the error with which a transaction is to fail, if it is to. */
  refusal?: (mode: string) => string | undefined;
  #page: Thread;
  #jobs = new AbortController();

  async open(options: HarnessOptions) {
    const spawn = (role, onDeath) => {
      const thread = new Thread(this, role);
      const { endpoint, end } = running.run(thread, () => spawnHere(role, onDeath));
      thread.report = (reason) => running.run(this.#page, () => onDeath(reason));
      thread.holdings.add(end);
      this.threads.push(thread);
      return { endpoint, end: () => thread.end() };
    };
    // The calls of a killed page never end, and so never stop listening to its signal.
    this.#jobs = new AbortController();
    this.threads = [(this.#page = new Thread(this, 'page'))];
    this.db = await running.run(this.#page, () => openEngine({ ...options, storage: 'indexeddb', spawn }));
  }

  get isKilled() {
    return this.#page.isDead;
  }

  /** Gives `killed` if the tab ends first. */
  call(work: (db, signal: AbortSignal) => Promise<unknown>) {
    const page = this.#page;
    return new Promise((resolve, reject) => {
      const killed = () => reject(Object.assign(new Error('The tab was killed.'), { code: 'killed' }));
      page.holdings.add(killed);
      running
        .run(page, async () => work(this.db, this.#jobs.signal))
        .then(resolve, reject)
        .finally(() => page.holdings.delete(killed));
    });
  }

  cancel() {
    this.#jobs.abort();
    this.#jobs = new AbortController();
  }

  kill() {
    for (const thread of this.threads) thread.end();
  }

  killWorker(role: string) {
    const thread = this.threads.findLast((each) => each.role === role && !each.isDead);
    thread?.end();
    thread?.report('a worker was ended.');
  }
}

function abort(transaction, name: string) {
  if (transaction._state !== 'finished' && transaction._state !== 'committing') transaction._abort(name);
}

/** A full store refuses only these transactions. */
const growing = new WeakSet();
const putting = (original) =>
  function (value, key) {
    growing.add(this.transaction);
    return original.call(this, value, key);
  };

const transacting = (original) =>
  function (stores, mode, options) {
    const thread = running.getStore();
    if (thread?.isDead) throw new DOMException('The thread has ended.', 'InvalidStateError');
    const transaction = original.call(this, stores, mode, options);
    if (!thread) return transaction;
    const rollBack = () => abort(transaction, 'AbortError');
    const ended = () => (thread.holdings.delete(rollBack), queueMicrotask(() => thread.tab.onEvent?.()));
    thread.holdings.add(rollBack);
    for (const type of ['complete', 'abort']) transaction.addEventListener(type, ended);
    const refusal = thread.tab.refusal?.(mode);
    // A write fails once some of it is done, and a read before it gives anything.
    if (refusal && mode === 'readonly') queueMicrotask(() => queueMicrotask(() => abort(transaction, refusal)));
    else if (refusal) {
      const isRefused = () => refusal !== 'QuotaExceededError' || growing.has(transaction);
      transaction.addEventListener('success', () => isRefused() && setImmediate(abort, transaction, refusal), true);
    }
    setImmediate(() => thread.tab.onEvent?.());
    return transaction;
  };

const listening = (original) =>
  function (type, listener, options) {
    const thread = running.getStore();
    if (!thread || type !== 'message') return original.call(this, type, listener, options);
    const heard = (event) => {
      thread.tab.onEvent?.();
      if (thread.isDead) this.close();
      else running.run(thread, () => listener.call(this, event));
    };
    return original.call(this, type, heard, options);
  };

function locksOfThreads() {
  const locks = lockManager();
  const request = (name, options, work) =>
    new Promise((resolve, reject) => {
      const thread = running.getStore();
      const holding = (lock) =>
        new Promise((release, fail) => {
          if (thread.isDead) return release(undefined);
          const letGo = () => release(undefined);
          thread.holdings.add(letGo);
          running
            .run(thread, async () => work(lock))
            .then(release, fail)
            .finally(() => thread.holdings.delete(letGo));
        });
      locks.request(name, options, holding).then((value) => thread.isDead || resolve(value), reject);
    });
  return { request, query: locks.query };
}

function channelsOfThreads() {
  const channels = new Set<EventTarget>();
  return class extends EventTarget {
    readonly #thread = running.getStore();

    constructor() {
      super();
      channels.add(this);
    }

    postMessage() {
      if (this.#thread.isDead) return;
      for (const other of channels) if (other !== this) setImmediate(() => (other as this).#hear());
    }

    close = () => channels.delete(this);

    #hear() {
      if (!this.#thread.isDead) running.run(this.#thread, () => this.dispatchEvent(new Event('message')));
    }
  };
}

let skippedMillis = 0;

/** Gives this thread an empty browser, until `close`. `warnings` has what living threads wrote to the console. */
export function startBrowser() {
  const [undo, timers, warnings] = [[], new Set(), []];
  function replace(owner, name: string, make: (original) => unknown) {
    const before = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(owner, name, { value: make(owner[name]), configurable: true, writable: true });
    undo.push(() => (before ? Object.defineProperty(owner, name, before) : delete owner[name]));
  }
  const hurried =
    (original) =>
    (work, millis = 0, ...rest) => {
      if (!running.getStore()) return original(work, millis, ...rest);
      const timer = original(work, millis > LONGEST_SHORTENED_MILLIS ? millis : millis / SPEED, ...rest);
      timers.add(timer);
      return timer;
    };
  const [start, realNow] = [Date.now(), Date.now];
  const gained = () => (realNow() - start) * (SPEED - 1);

  replace(globalThis, 'indexedDB', () => new IDBFactory());
  replace(globalThis, 'navigator', () => ({ locks: locksOfThreads() }));
  replace(globalThis, 'BroadcastChannel', channelsOfThreads);
  replace(globalThis, 'setTimeout', hurried);
  replace(globalThis, 'setInterval', hurried);
  replace(Date, 'now', () => () => realNow() + skippedMillis + gained());
  replace(IDBDatabase.prototype, 'transaction', transacting);
  for (const name of ['put', 'add']) replace(IDBObjectStore.prototype, name, putting);
  replace(MessagePort.prototype, 'addEventListener', listening);
  replace(console, 'warn', () => (text, error) => running.getStore()?.isDead || warnings.push({ text, error }));
  return {
    warnings,
    async close() {
      // The work of killed threads runs into errors, and ends.
      await new Promise((resolve) => realTimeout(resolve, 20));
      skippedMillis += gained();
      for (const timer of timers) clearRealTimeout(timer as never);
      for (const restore of undo) restore();
    },
  };
}
