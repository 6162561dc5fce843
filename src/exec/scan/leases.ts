import type { ScanSegment } from '../../plan/physical/operators';
import type { StripeRequest } from '../../segments/segment';
import type { Query } from '../query';
import type { Lease } from './cache';

/** Segments that are being read while the current one is scanned. */
const READ_AHEAD = 2;
/** Segments of so few rows take less time to scan than to ask for, so many more of them are read ahead. */
const [TINY_ROWS, TINY_AHEAD] = [1024, 128];

/** The stripes of some segments, one segment after another, with the next few on their way. */
export class Leases {
  /** From that of the current segment on. */
  readonly #leases: (Lease | Promise<Lease>)[] = [];
  #position = 0;

  constructor(
    private readonly query: Query,
    private readonly segments: readonly ScanSegment[],
    private readonly requests: readonly StripeRequest[],
  ) {}

  current(): Lease | Promise<Lease> {
    const { query, segments } = this;
    const leases = this.#leases;
    while (this.#position + leases.length < segments.length) {
      const segment = segments[this.#position + leases.length];
      const ahead = segment.rowCount < TINY_ROWS && !segment.rowGroup ? TINY_AHEAD : READ_AHEAD;
      // The first segment comes alone, since it may be all that a LIMIT needs.
      if (leases.length > Math.min(this.#position, ahead)) break;
      const lease = query.leaf.stripes.lease(segment, this.requests, query.signal);
      // A failure is thrown when its segment's turn comes, if it ever does.
      if (lease instanceof Promise) lease.catch(() => undefined);
      leases.push(lease);
    }
    return leases[0];
  }

  /** Gives up the current segment's lease, and moves on. */
  pass(lease: Lease): void {
    void this.#leases.shift();
    this.#position++;
    lease.release();
  }

  close(): void {
    for (const lease of this.#leases)
      Promise.resolve(lease).then(
        (unused) => unused.release(),
        () => undefined,
      );
  }
}
