import { transfer, type Endpoint } from 'comlink';
import { present } from '../core/errors';
import { buffersOf } from '../core/vector';
import { Executor, type ExecutorOptions } from '../exec/executor';
import type { Parcel, Peer, QueryRunner, Report } from '../exec/protocol';
import type { SegmentAddress, StripeRequest } from '../segments/segment';
import { LeafSources, type CacheSettings } from '../sources/leaf';
import { DEFAULT_FETCH_CACHE_BYTES } from '../store/fetched';
import { openChunks } from '../store/indexeddb';
import { offeringWrites, stripeReader } from '../store/segments';
import type { ChunkStore } from '../store/store';
import { leafBudget } from './budget';
import { chores, type ChoreName, type LeafContext } from './chores';
import { obeyPage } from './guard';
import { cancelled, Link, serve } from './link';
import type { EngineOptions, PageApi } from './protocol';
import { withHeld, type HeldRows } from './result-table';
import { Shelf, type SentTask } from './shelf';

const moved = (report: Report): Report => transfer(report, buffersOf(report.pieces.map(({ batch }) => batch)));

/** One leaf of the serving tree: an executor, the ways to its segments, and the chores. */
export class Leaf implements QueryRunner, Peer {
  readonly #executor: Executor;
  readonly #context: Omit<LeafContext, 'signal'>;
  readonly #shelf = new Shelf();
  readonly #chores = new Map<number, AbortController>();

  /** `peers` has every leaf by its index, with a gap in this one's place. */
  constructor(
    peers: readonly (Peer | undefined)[],
    store: ChunkStore & Pick<ExecutorOptions, 'openOverflow'>,
    broker: HeldRows,
    options: EngineOptions,
    cache?: CacheSettings,
  ) {
    const sources = new LeafSources(withHeld(broker, stripeReader(store)), cache);
    const { readStripes } = sources;
    this.#executor = new Executor({
      index: peers.indexOf(undefined),
      memoryLimit: leafBudget(options),
      readStripes,
      openOverflow: options.storage === 'memory' ? undefined : store.openOverflow,
    });
    // A store in memory takes the chunks away, and gives them back quickly.
    const writer =
      options.storage === 'memory' ? store : offeringWrites(store, (...args) => this.#executor.offer(...args));
    this.#context = { store: writer, sources, readStripes };
    this.#executor.connect(peers.map((peer) => peer ?? this.#executor));
  }

  async start(task: SentTask): Promise<Report> {
    return moved(await this.#executor.start(this.#shelf.unpack(task)));
  }

  async resume(query: number): Promise<Report> {
    return moved(await this.#executor.resume(query));
  }

  async cancel(query: number): Promise<void> {
    await this.#executor.cancel(query);
  }

  async deliver(parcel: Parcel): Promise<void> {
    await this.#executor.deliver(parcel);
  }

  post(parcel: Parcel): void {
    this.#executor.post(parcel);
  }

  async preload(segments: readonly SegmentAddress[], requests: readonly StripeRequest[]): Promise<void> {
    for (const segment of segments) await this.#executor.offer(segment, requests, this.#context.readStripes);
  }

  async forget(segments: readonly string[]): Promise<void> {
    this.#executor.forget(segments);
  }

  async perform(id: number, name: ChoreName, input: unknown): Promise<unknown> {
    const controller = new AbortController();
    this.#chores.set(id, controller);
    try {
      const chore = await chores[name]();
      return await chore(input as never, { ...this.#context, signal: controller.signal });
    } finally {
      this.#chores.delete(id);
    }
  }

  async abandon(id: number): Promise<void> {
    this.#chores.get(id)?.abort(cancelled());
  }
}

const movedWith = ({ rows }: Parcel): Transferable[] => (rows ? [rows.bytes.buffer] : []);

/** Comlink passes over a message that is no call and no answer, so a parcel that is posted travels bare. */
function peerAt(port: MessagePort, receive: Peer['post']): Peer {
  const { remote } = new Link<Peer>(port);
  port.addEventListener('message', ({ data }: MessageEvent<Parcel | undefined>) => {
    if (data?.exchange !== undefined) receive(data);
  });
  return {
    deliver: (parcel) => remote.deliver(transfer(parcel, movedWith(parcel))),
    post: (parcel) => port.postMessage(parcel, movedWith(parcel)),
  };
}

/** What the page calls in a leaf's thread. */
export interface LeafThread {
  /** The first port leads to the broker, and the rest to the leaves, with a gap in this one's place. */
  start(options: EngineOptions, ports: readonly (MessagePort | undefined)[]): Promise<void>;
}

export function serveLeaf(page: Endpoint): void {
  const thread: LeafThread = {
    async start(options, ports) {
      obeyPage(options, new Link<PageApi>(page).remote);
      const [broker, ...others] = ports;
      const stored = options.storage === 'memory' ? undefined : openChunks(options.workspace);
      const { remote } = new Link<ChunkStore & HeldRows>(present(broker, 'a port to the broker'));
      const { fetchCacheBytes: budget = DEFAULT_FETCH_CACHE_BYTES } = options;
      const leaf: Leaf = new Leaf(
        others.map((port) => port && peerAt(port, (parcel) => leaf.post(parcel))),
        stored ?? remote,
        remote,
        options,
        stored && budget > 0 ? { columns: stored.fetched, budget } : undefined,
      );
      for (const port of ports) if (port) serve(leaf, port);
    },
  };
  serve(thread, page);
}
