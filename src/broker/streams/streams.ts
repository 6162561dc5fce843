import type { Stream } from '../../catalog/stream';
import { keyring } from '../../sources/http/keyring';
import type { StatementOf } from '../../sql/ast';
import type { StatementContext } from '../context';
import type { Engine } from '../engine';
import { Access } from '../ingest/hosts/access';
import { cancelled } from '../link';
import { Appends } from './appends';
import { HandOff } from './hand-off';
import { reportStatus, Runner, type Surroundings } from './runner';
import { controlStream, createStream } from './statements';
import { workOn } from './work';

const KEYS_MISSING =
  'The keys of this stream were not stored. Give them again with CREATE OR REPLACE STREAM, and with store_keys to keep them.';

/** All that brings events into a tab. Each tab asks for the lock of every stream, and runs those whose lock it gets. */
export class Streams {
  readonly appends: Appends;
  readonly #surroundings: Surroundings;
  readonly #access = new Access();
  readonly #closing = new AbortController();
  /** By a stream's id, the revision that this tab runs or waits to run. */
  readonly #wanted = new Map<string, { readonly revision: number; readonly stop: AbortController }>();
  readonly #endings = new Set<Promise<void>>();
  readonly #unsubscribe: () => void;

  constructor(private readonly engine: Engine) {
    const { catalog } = engine;
    const work = workOn(engine, this.#closing.signal);
    const handOff = new HandOff(catalog, work);
    this.#surroundings = { catalog, work, handOff };
    this.appends = new Appends(work, handOff);
    this.#unsubscribe = catalog.subscribe(() => this.#review());
    this.#review();
  }

  execute(statement: StatementOf<'createStream' | 'controlStream'>, context: StatementContext): Promise<void> {
    return statement.kind === 'createStream'
      ? createStream(statement, this.#access, context)
      : controlStream(statement, context);
  }

  /** Stores what has been received. */
  async close(): Promise<void> {
    this.#unsubscribe();
    for (const { stop } of this.#wanted.values()) stop.abort(cancelled());
    await Promise.all([...this.#endings, this.appends.settled()]);
    this.#closing.abort(cancelled());
    await this.#surroundings.handOff.settled();
    this.#access.close();
  }

  #review(): void {
    const { streams } = this.engine.catalog.snapshot;
    for (const [id, { revision, stop }] of this.#wanted) {
      if (streams.get(id)?.revision === revision) continue;
      stop.abort(cancelled());
      this.#wanted.delete(id);
    }
    for (const stream of streams.values()) {
      if (stream.status === 'PAUSED' || this.#wanted.has(stream.id)) continue;
      const stop = new AbortController();
      this.#wanted.set(stream.id, { revision: stream.revision, stop });
      const ending: Promise<void> = Promise.resolve(
        this.engine.store.locks?.inTurn(stream.id, stop.signal, () => this.#run(stream, stop.signal)),
      )
        .catch((error: unknown) => void (stop.signal.aborted || console.warn('Lochan could not run a stream.', error)))
        .finally(() => this.#endings.delete(ending));
      this.#endings.add(ending);
    }
  }

  /** The position is read once the lock is held, since the tab that had it may have moved it on. */
  async #run({ id, revision }: Stream, signal: AbortSignal): Promise<void> {
    const { catalog } = this.engine;
    const stream = (await catalog.reread()).streams.get(id);
    if (stream?.revision !== revision) return;
    const { host } = stream;
    this.#access.unlock(host);
    if (host.keyId && !keyring.has(host.keyId)) return reportStatus(catalog, stream, 'FAILED', KEYS_MISSING);
    await new Runner(stream, this.#surroundings, signal).run();
  }
}
