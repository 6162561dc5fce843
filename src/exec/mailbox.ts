import type { Parcel } from './protocol';

/** Holds the parcels of one query until the leaf reaches their exchange. They may even come before the query does. */
export class Mailbox {
  readonly #parcels = new Map<number, Parcel[]>();
  #wake?: () => void;

  put(parcel: Parcel): void {
    const parcels = this.#parcels.get(parcel.exchange) ?? [];
    parcels.push(parcel);
    this.#parcels.set(parcel.exchange, parcels);
    this.#wake?.();
  }

  /** Yields an exchange's parcels as they come, until `senders` leaves have sent their last. */
  async *take(exchange: number, senders: number, signal: AbortSignal): AsyncGenerator<Parcel> {
    const wake = (): void => this.#wake?.();
    signal.addEventListener('abort', wake);
    while (senders > 0) {
      signal.throwIfAborted();
      const parcel = this.#parcels.get(exchange)?.shift();
      if (!parcel) await new Promise<void>((resolve) => (this.#wake = resolve));
      else {
        if (parcel.last) senders--;
        yield parcel;
      }
    }
    signal.removeEventListener('abort', wake);
  }
}
