import type { Snapshot } from '../../catalog/snapshot';
import type { Engine } from '../engine';
import type { Streams } from './streams';

const expectsEvents = ({ streams, datasets }: Snapshot): boolean =>
  streams.size > 0 ||
  [...datasets.values()].some((each) => each.kind === 'table' && (each.datasource || each.discovers || each.offsets));

/** Downloads the code for events at the first append, or as soon as the workspace has a stream or a table that events go to. */
export class LazyStreams {
  #loading?: Promise<Streams>;
  #unsubscribe?: () => void;

  constructor(private readonly engine: () => Engine) {}

  /** Calls resolve in the order in which they were made. */
  load(): Promise<Streams> {
    return (this.#loading ??= import('./streams').then(({ Streams }) => new Streams(this.engine())));
  }

  resumeAll(): void {
    const { catalog } = this.engine();
    const look = (): void => {
      if (this.#loading || !expectsEvents(catalog.snapshot)) return;
      this.load().catch((error: unknown) => console.warn('Lochan could not start its streams.', error));
    };
    this.#unsubscribe = catalog.subscribe(look);
    look();
  }

  async close(): Promise<void> {
    this.#unsubscribe?.();
    // A failed download was reported to whoever asked for it.
    await this.#loading?.then(
      (streams) => streams.close(),
      () => undefined,
    );
  }
}
