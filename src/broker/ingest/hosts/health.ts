import { LochanError } from '../../../core/errors';

export interface Status {
  /** Why the host is down, where it is. */
  readonly cause?: string;
  readonly checkedAt: number;
}

/** Asks a host once. It gives `'gone'` where there is nothing left to ask about. */
export type Probe = (signal: AbortSignal) => Promise<unknown>;

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

/** Which sources are down, by their ids. Each is asked again and again in the background, where no query waits for it. */
export class Health {
  readonly statuses = new Map<string, Status>();
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();
  readonly #closing = new AbortController();

  constructor(private readonly onRecovery: (id: string) => void) {}

  up(id: string): void {
    const wasDown = this.statuses.get(id)?.cause !== undefined;
    this.statuses.set(id, { checkedAt: Date.now() });
    clearTimeout(this.#timers.get(id));
    this.#timers.delete(id);
    if (wasDown) this.onRecovery(id);
  }

  down(id: string, { message }: LochanError, probe: Probe, wait = FIRST_WAIT_MS): void {
    this.statuses.set(id, { cause: message, checkedAt: Date.now() });
    if (this.#timers.has(id) || this.#closing.signal.aborted) return;
    const again = (): void => {
      this.#timers.delete(id);
      void this.ask(id, probe, Math.min(2 * wait, LONGEST_WAIT_MS));
    };
    this.#timers.set(id, setTimeout(again, wait));
  }

  /** Never rejects: what goes wrong becomes the status. */
  async ask(id: string, probe: Probe, wait?: number): Promise<void> {
    try {
      if ((await probe(this.#closing.signal)) === 'gone') this.statuses.delete(id);
      else this.up(id);
    } catch (error) {
      if (error instanceof LochanError) this.down(id, error, probe, wait);
      else if (!this.#closing.signal.aborted) console.warn('Lochan could not check a source.', error);
    }
  }

  close(): void {
    this.#closing.abort();
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }
}
