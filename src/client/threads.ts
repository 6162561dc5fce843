import { transfer, type Endpoint } from 'comlink';
import type { Broker } from '../broker/broker';
import type { LeafThread } from '../broker/leaf';
import { Link, serve } from '../broker/link';
import type { EngineOptions, PageApi } from '../broker/protocol';
import { LochanError } from '../core/errors';
import type { Lochan } from './types';

export interface Thread {
  readonly endpoint: Endpoint;
  end(): void;
}

/** Starts a thread. `onDeath` tells that it failed to load, crashed or is gone, and is never called after `end`. */
export type Spawn = (role: 'broker' | 'leaf', onDeath: (reason: string) => void) => Thread;

type Storage = Lochan['storage'];

/** How long a broker that is too busy to answer may hold up closing. Ending it is safe, as commits are atomic. */
const CLOSING_MS = 2000;
/** Past this, leaves cannot start at all. Until then the broker is kept, since it may hold the tables. */
const MOST_DEATHS_IN_A_ROW = 3;

export const wasClosed = (): LochanError => new LochanError('closed', 'This workspace was closed. Call open() again.');

/** A port from each of `count` threads to each other. */
function mesh(count: number): (MessagePort | undefined)[][] {
  const ports = Array.from({ length: count }, () => new Array<MessagePort | undefined>(count).fill(undefined));
  for (let a = 0; a < count; a++) {
    for (let b = 0; b < a; b++) ({ port1: ports[a][b], port2: ports[b][a] } = new MessageChannel());
  }
  return ports;
}

/** The broker and its leaves, as the page sees them. */
export class Threads {
  readonly broker: Broker;
  readonly #link: Link<Broker>;
  readonly #brokerThread: Thread;
  #leaves: { readonly thread: Thread; readonly link: Link<LeafThread> }[] = [];
  #storage: Storage = 'memory';
  /** Of leaves, since they last all started. */
  #deathsInARow = 0;
  #isOpen = false;
  #ended = false;

  /** `onFailure` is told when the threads are beyond saving, and gives the error that their calls end with. */
  constructor(
    private readonly options: EngineOptions,
    private readonly spawn: Spawn,
    private readonly page: PageApi,
    private readonly onFailure: (reason: string) => LochanError,
  ) {
    this.#brokerThread = spawn('broker', (reason) => this.#fail(reason));
    this.#link = new Link(this.#brokerThread.endpoint);
    this.broker = this.#link.remote;
    serve(page, this.#brokerThread.endpoint);
  }

  async start(): Promise<Storage> {
    try {
      await this.#startLeaves(async (ports) => (this.#storage = await this.broker.open(this.options, ports)));
      this.#isOpen = true;
      return this.#storage;
    } catch (error) {
      this.#end(error as LochanError);
      throw error;
    }
  }

  async close(): Promise<void> {
    const end = (): void => this.#end(wasClosed());
    const timer = setTimeout(end, CLOSING_MS);
    try {
      // A broker that is still opening has nothing to finish.
      if (this.#isOpen) await this.broker.close();
    } catch (error) {
      if (!this.#ended) throw error;
    } finally {
      clearTimeout(timer);
      end();
    }
  }

  /** `introduce` hands the broker its ports to the new leaves. */
  async #startLeaves(introduce: (ports: MessagePort[]) => Promise<unknown>): Promise<void> {
    const { leafCount } = this.options;
    const [toLeaves, ...ofLeaves] = mesh(1 + leafCount);
    const leaves = ofLeaves.map(() => {
      const thread = this.spawn('leaf', (reason) => this.#replaceLeaves(reason));
      serve(this.page, thread.endpoint);
      return { thread, link: new Link<LeafThread>(thread.endpoint) };
    });
    this.#leaves = leaves;
    const ports = toLeaves.filter(isPort);
    await introduce(transfer(ports, ports));
    const options = { ...this.options, storage: this.#storage };
    await Promise.all(
      ofLeaves.map((own, index) => leaves[index].link.remote.start(options, transfer(own, own.filter(isPort)))),
    );
    this.#deathsInARow = 0;
  }

  /** Leaves hold only copies of stored data and parts of running queries, so all of them start afresh. */
  #replaceLeaves(reason: string): void {
    if (!this.#isOpen || ++this.#deathsInARow > MOST_DEATHS_IN_A_ROW) return this.#fail(reason);
    for (const { thread } of this.#leaves) thread.end();
    this.#startLeaves((ports) => this.broker.replaceLeaves(ports, reason)).catch(({ message }: LochanError) =>
      this.#fail(message),
    );
  }

  #fail(reason: string): void {
    if (!this.#ended) this.#end(this.onFailure(reason));
  }

  #end(error: LochanError): void {
    if (this.#ended) return;
    this.#ended = true;
    for (const { thread, link } of [{ thread: this.#brokerThread, link: this.#link }, ...this.#leaves]) {
      link.cut(error);
      thread.end();
    }
  }
}

const isPort = (port: MessagePort | undefined): port is MessagePort => port !== undefined;
