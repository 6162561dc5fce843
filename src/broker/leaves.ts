import { LochanError } from '../core/errors';
import type { QueryRunner } from '../exec/protocol';
import type { ChunkStore } from '../store/store';
import type { ChoreInput, ChoreName, ChoreOutput } from './chores';
import type { Leaf } from './leaf';
import { Link, serve, unawaited } from './link';
import type { HeldRows } from './result-table';
import type { Results } from './results';
import { shelving } from './shelf';

/** A leaf as one job sees it: cancelling the job cancels its chores. */
export interface LeafApi {
  readonly index: number;
  /** Has it read some stripes into its cache, if there is room. Nothing waits for that. */
  preload(...args: Parameters<Leaf['preload']>): void;
  perform<Name extends ChoreName>(name: Name, input: ChoreInput<Name>): Promise<ChoreOutput<Name>>;
}

/** Work is done again after this many deaths of a leaf. More suggest that it is what kills them. */
export const MOST_LOSSES = 2;

export class LeavesLost extends LochanError {
  constructor(reason: string) {
    super('internal', `The job was lost: ${reason} New workers have started; try again.`);
  }
}

/** The broker's links to its leaves. */
export class Leaves {
  #links: readonly Link<Leaf>[] = [];
  #runners: readonly QueryRunner[] = [];
  #choreCount = 0;
  /** How many chores each leaf has under way. */
  readonly #loads = new WeakMap<object, number>();

  /** The leaves may read and write `chunks` through their ports, for a store that they cannot open themselves. */
  constructor(
    ports: readonly MessagePort[],
    private readonly chunks: ChunkStore,
    private readonly results: Results,
  ) {
    this.#connect(ports);
  }

  get runners(): readonly QueryRunner[] {
    return this.#runners;
  }

  /** The least busy come first, so that an append does not wait behind a merge. */
  forJob(signal: AbortSignal): LeafApi[] {
    const loads = this.#loads;
    const loadOf = (remote: Leaf): number => loads.get(remote) ?? 0;
    return this.#links
      .toSorted((a, b) => loadOf(a.remote) - loadOf(b.remote))
      .map((link) => {
        const { remote } = link;
        const running = new Set<number>();
        const abandon = (): void => running.forEach((id) => unawaited(remote.abandon(id)));
        async function perform<Name extends ChoreName>(
          id: number,
          name: Name,
          input: ChoreInput<Name>,
        ): Promise<ChoreOutput<Name>> {
          signal.throwIfAborted();
          running.add(id);
          loads.set(remote, loadOf(remote) + 1);
          signal.addEventListener('abort', abandon);
          try {
            return (await remote.perform(id, name, input)) as ChoreOutput<Name>;
          } finally {
            loads.set(remote, loadOf(remote) - 1);
            if (running.delete(id) && running.size === 0) signal.removeEventListener('abort', abandon);
          }
        }
        return {
          index: this.#links.indexOf(link),
          preload: (...args) => unawaited(remote.preload(...args)),
          perform: (name, input) => perform(this.#choreCount++, name, input),
        };
      });
  }

  forget(segments: readonly string[]): void {
    if (segments.length) for (const { remote } of this.#links) unawaited(remote.forget(segments));
  }

  /** Fails whatever the old leaves were doing. */
  replace(ports: readonly MessagePort[], reason: string): void {
    const error = new LeavesLost(reason);
    for (const link of this.#links) link.cut(error);
    this.#connect(ports);
  }

  #connect(ports: readonly MessagePort[]): void {
    this.#links = ports.map((port) => new Link<Leaf>(port));
    this.#runners = this.#links.map(({ remote }) => shelving(remote));
    const api: ChunkStore & HeldRows = {
      read: (...args) => this.chunks.read(...args),
      write: (...args) => this.chunks.write(...args),
      rowsOf: async (...args) => this.results.window(...args),
    };
    for (const port of ports) serve(api, port);
  }
}
