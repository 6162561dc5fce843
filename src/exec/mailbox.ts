import type { Parcel } from './protocol';

/** Holds the parcels of one query until the leaf reaches their exchange. They may even come before the query does. */
export class Mailbox {
  readonly #parcels = new Map<number, { readonly parcel: Parcel; readonly credit: () => void }[]>();
  #wake?: () => void;

  /** Resolves once the parcel is taken, so that a leaf that is behind is sent no more than a few. */
  put(parcel: Parcel): Promise<void> {
    const parcels = this.#parcels.get(parcel.exchange) ?? [];
    this.#parcels.set(parcel.exchange, parcels);
    this.#wake?.();
    return new Promise((credit) => parcels.push({ parcel, credit }));
  }

  close(): void {
    for (const parcels of this.#parcels.values()) for (const { credit } of parcels) credit();
  }

  /** Yields an exchange's parcels as they come, until `senders` leaves have sent their last. */
  async *take(exchange: number, senders: number, signal: AbortSignal): AsyncGenerator<Parcel> {
    const wake = (): void => this.#wake?.();
    signal.addEventListener('abort', wake);
    while (senders > 0) {
      signal.throwIfAborted();
      const next = this.#parcels.get(exchange)?.shift();
      if (!next) await new Promise<void>((resolve) => (this.#wake = resolve));
      else {
        next.credit();
        if (next.parcel.last) senders--;
        yield next.parcel;
      }
    }
    signal.removeEventListener('abort', wake);
  }
}
