import type { Engine } from '../engine';
import type { Streams } from './streams';

/** Downloads the code for events at the first append, or as soon as the workspace has a stream. */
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
      if (this.#loading || catalog.snapshot.streams.size === 0) return;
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
