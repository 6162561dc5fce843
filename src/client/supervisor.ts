import type { Broker } from '../broker/broker';
import { unawaited } from '../broker/link';
import type { EngineOptions, PageApi } from '../broker/protocol';
import { LochanError } from '../core/errors';
import { Threads, wasClosed, type Spawn } from './threads';
import type { Lochan } from './types';

/** A broker that dies sooner than this after the last one is replaced only when a call needs it, and so not in a loop. */
const CALM_MILLIS = 10_000;

type Method = (...args: unknown[]) => Promise<unknown>;

/** A module that is out of reach by now, as a revoked blob is, must not keep the user from their data. */
function goOnWithout(error: LochanError): void {
  if (error.code === 'closed') throw error;
  console.warn('Lochan could not add functions again after a worker died. Call addFunctions anew.', error);
}

/** Keeps a stored workspace open when its broker dies: new workers take over, with the settings and functions of the old. */
export class Supervisor {
  /** Each call goes to the broker that is alive by then. */
  readonly broker = new Proxy({} as Broker, {
    get: (_, name) => (name === 'then' ? undefined : (...args: unknown[]) => this.#call(name as keyof Broker, args)),
  });
  readonly #page: PageApi;
  readonly #functionUrls = new Set<string>();
  #threads: Threads;
  #restarting?: Promise<void>;
  #state: 'starting' | 'up' | 'down' | 'closed' = 'starting';
  #isWatched = false;
  #diedAt = -Infinity;

  constructor(
    private options: EngineOptions,
    private readonly spawn: Spawn,
    page: Omit<PageApi, 'keepSettings'>,
  ) {
    this.#page = { ...page, keepSettings: async (settings) => void (this.options = { ...this.options, settings }) };
    this.#threads = this.#spawnThreads();
  }

  async start(): Promise<Lochan['storage']> {
    const storage = await this.#threads.start();
    this.options = { ...this.options, storage };
    this.#state = 'up';
    return storage;
  }

  close(): Promise<void> {
    this.#state = 'closed';
    return this.#threads.close();
  }

  #spawnThreads(): Threads {
    return new Threads(this.options, this.spawn, this.#page, (reason) => this.#noteDeath(reason));
  }

  /** Gives the error for the calls that were under way. */
  #noteDeath(reason: string): LochanError {
    const stopped = (advice: string): LochanError =>
      new LochanError('closed', `Lochan has stopped: ${reason} ${advice}`);
    if (this.#state !== 'up') return stopped('Stored data is safe; reload the page.');
    if (this.options.storage === 'memory') return stopped('Its tables were in memory, and are lost. Reload the page.');
    this.#state = 'down';
    if (performance.now() - this.#diedAt > CALM_MILLIS) queueMicrotask(() => unawaited(this.#restart()));
    this.#diedAt = performance.now();
    return new LochanError(
      'closed',
      `The job was lost: ${reason} Stored data is safe, and new workers take over. A change was either made whole or not at all, so look before you repeat it.`,
    );
  }

  #restart(): Promise<void> {
    return (this.#restarting ??= this.#startAnew().finally(() => (this.#restarting = undefined)));
  }

  async #startAnew(): Promise<void> {
    if (this.#state !== 'down') return;
    const threads = (this.#threads = this.#spawnThreads());
    try {
      await threads.start();
      for (const url of this.#functionUrls) await threads.broker.addFunctions(url).catch(goOnWithout);
      if (this.#isWatched) await threads.broker.watch(true);
    } catch (error) {
      await threads.close();
      throw error;
    }
    if (this.#state === 'down') this.#state = 'up';
    await this.#page.changed({ datasets: [], catalog: true, reflections: true, streams: true });
  }

  #call(name: keyof Broker, args: unknown[]): Promise<unknown> {
    if (this.#state === 'closed') return Promise.reject(wasClosed());
    if (name === 'watch') this.#isWatched = args[0] as boolean;
    const send = (): Promise<unknown> => (this.#threads.broker[name] as Method)(...args);
    const answer = this.#state === 'down' || this.#restarting ? this.#restart().then(send) : send();
    if (name === 'addFunctions') unawaited(answer.then(() => this.#functionUrls.add(args[0] as string)));
    return answer;
  }
}
