import { assert } from '../core/errors';
import { newId } from '../core/ids';
import { isNested } from '../core/nested';
import type { Batch } from '../core/vector';
import { complete, inSlices, type Work } from '../core/work';
import { nullStripe } from '../segments/encode';
import { encodeFlat } from '../segments/flat';
import {
  DamagedSegment,
  damagedSegment,
  extentsOf,
  parseHead,
  serializeSegment,
  verified,
  type Block,
} from '../segments/format';
import { encodeNested, type EncodedColumn } from '../segments/nested/column';
import { flatReading, nestedReading, type Reading } from '../segments/reading';
import type {
  ColumnStatistics,
  FieldId,
  Segment,
  SegmentAddress,
  StripeReader,
  StripeRequest,
} from '../segments/segment';
import type { Stripe } from '../segments/stripe';
import { errorOfStore } from './faults';
import type { ChunkStore } from './store';

interface BuiltSegment {
  readonly segment: Segment;
  readonly chunks: ArrayBuffer[];
}

/** Makes one segment of some batches, whose vectors stand for `columns` by position. */
export function* building(columns: readonly StripeRequest[], batches: readonly Batch[]): Work<BuiltSegment> {
  const rowCount = batches.reduce((count, batch) => count + batch.rowCount, 0);
  const stripes = new Map<FieldId, Stripe | EncodedColumn>();
  const statistics: Record<FieldId, ColumnStatistics> = {};
  for (const [position, { field, type }] of columns.entries()) {
    const vectors = batches.map((batch) => batch.vectors[position]);
    assert(vectors.reduce((count, { length }) => count + length, 0) === rowCount, 'columns of one length');
    const encoded = isNested(type) ? encodeNested(type, vectors) : encodeFlat(type, vectors);
    stripes.set(field, 'stripe' in encoded ? encoded.stripe : encoded);
    statistics[field] = encoded.statistics;
    yield;
  }
  return { segment: { id: newId(), rowCount, statistics }, chunks: serializeSegment(rowCount, stripes) };
}

export const buildSegment = (columns: readonly StripeRequest[], batches: readonly Batch[]): BuiltSegment =>
  complete(building(columns, batches));

/** Builds a segment, while other tasks get their turns, and stores it. No table has it until a commit lists it. */
export async function storeSegment(
  store: ChunkStore,
  columns: readonly StripeRequest[],
  batches: readonly Batch[],
  signal?: AbortSignal,
): Promise<Segment> {
  const { segment, chunks } = await inSlices(building(columns, batches), signal);
  await store.write(segment.id, chunks);
  return segment;
}

async function readChunks(
  store: Pick<ChunkStore, 'read'>,
  segment: string,
  numbers: readonly number[],
): Promise<ArrayBuffer[]> {
  const chunks = numbers.length ? await store.read(segment, numbers) : [];
  if (!chunks.every((chunk) => chunk !== undefined)) throw damagedSegment('a part of a segment is missing');
  return chunks;
}

function joined(pieces: readonly Uint8Array[]): Uint8Array {
  if (pieces.length === 1) return pieces[0];
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

const verifyingReader =
  (store: Pick<ChunkStore, 'read'>): StripeReader =>
  async ({ id, rowCount }, requests, signal) => {
    const [head] = await readChunks(store, id, [0]);
    const { directory, body } = parseHead(head);
    signal.throwIfAborted();
    const byField = new Map([...directory.stripes, ...(directory.nested ?? [])].map((entry) => [entry.field, entry]));
    const readings = requests.map(({ field, type }): Reading => {
      const entry = byField.get(field);
      if (!entry) return { blocks: [], finish: () => nullStripe(type, rowCount) };
      return 'leaves' in entry ? nestedReading(entry, type, rowCount) : flatReading(entry, type);
    });
    const extents = readings.flatMap(({ blocks }) => blocks).flatMap((block) => extentsOf(directory.chunks, block));
    const numbers = [...new Set(extents.map(({ chunk }) => chunk))].filter((number) => number > 0);
    const chunks = await readChunks(store, id, numbers);
    const bodies = [body];
    chunks.forEach((chunk, i) => (bodies[numbers[i]] = new Uint8Array(chunk)));

    const bytesOf = (block: Block): Uint8Array => {
      const pieces = extentsOf(directory.chunks, block).map(({ chunk, start, end }) =>
        bodies[chunk].subarray(start, end),
      );
      return verified(joined(pieces), block);
    };
    const bytesRead = chunks.reduce((total, chunk) => total + chunk.byteLength, head.byteLength);
    return { stripes: readings.map((reading) => reading.finish(bytesOf)), bytesFetched: 0, bytesRead };
  };

/** Reads stored segments, and of each only the chunks that hold the columns and leaves asked for. */
export const stripeReader =
  (store: Pick<ChunkStore, 'read'>): StripeReader =>
  (segment, requests, signal) =>
    verifyingReader(store)(segment, requests, signal).catch((error: unknown) => {
      if (!(error instanceof DamagedSegment)) throw error;
      throw errorOfStore(error.code, error.message, { kind: 'damaged', segment: segment.id });
    });

/** The same store, which hands the flat columns of each segment that it has written to `offer`, ready to be read. */
export const offeringWrites = (
  store: ChunkStore,
  offer: (segment: SegmentAddress, requests: readonly StripeRequest[], read: StripeReader) => Promise<void>,
): ChunkStore => ({
  read: (id, numbers) => store.read(id, numbers),
  async write(id, chunks) {
    await store.write(id, chunks);
    const { rowCount, stripes } = parseHead(chunks[0]).directory;
    await offer(
      { id, rowCount },
      stripes,
      stripeReader({ read: async (_, numbers) => numbers.map((number) => chunks[number]) }),
    );
  },
});
