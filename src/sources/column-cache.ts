import type { Vector } from '../core/vector';
import type { SegmentAddress, StripeRequest } from '../segments/segment';
import type { Stripe } from '../segments/stripe';
import { fetchedKey, type FetchedColumns } from '../store/fetched';
import { buildSegment, stripeReader } from '../store/segments';

/** No answer depends on the cache, so a failure of it only costs another download. */
const warn = (error: unknown): undefined => void console.warn('Lochan could not use its cache of remote data.', error);

async function stripeIn(
  chunks: readonly ArrayBuffer[],
  segment: SegmentAddress,
  request: StripeRequest,
  signal: AbortSignal,
): Promise<Stripe> {
  const read = stripeReader({ read: async (_, numbers) => numbers.map((number) => chunks[number]) });
  return (await read(segment, [request], signal)).stripes[0];
}

/** A leaf's way to the columns of row groups that were fetched before, in this tab or any other. */
export class ColumnCache {
  #writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly columns: FetchedColumns,
    private readonly budget: number,
  ) {}

  async find(
    segment: SegmentAddress,
    requests: readonly StripeRequest[],
    signal: AbortSignal,
  ): Promise<(Stripe | undefined)[]> {
    const keys = requests.map((request) => fetchedKey(segment.id, request));
    const found = (await this.columns.read(keys).catch(warn)) ?? [];
    signal.throwIfAborted();
    if (found.some(Boolean)) this.columns.touch(keys).catch(warn);
    return Promise.all(
      requests.map((request, i) => {
        const chunks = found[i];
        return (
          chunks &&
          stripeIn(chunks, segment, request, signal).catch((error) => (signal.aborted ? undefined : warn(error)))
        );
      }),
    );
  }

  /** Encodes columns, and starts to store them. It waits only for the write before, which bounds the memory held. */
  async keep(
    segment: SegmentAddress,
    requests: readonly StripeRequest[],
    vectors: readonly Vector[],
    signal: AbortSignal,
  ): Promise<Stripe[]> {
    const { id, rowCount } = segment;
    const built = requests.map((request, i) => buildSegment([request], [{ rowCount, vectors: [vectors[i]] }]).chunks);
    const before = this.#writing;
    const entries = new Map(requests.map((request, i) => [fetchedKey(id, request), built[i]]));
    this.#writing = this.columns.write(entries, this.budget).catch(warn);
    await before;
    return Promise.all(requests.map((request, i) => stripeIn(built[i], segment, request, signal)));
  }
}
