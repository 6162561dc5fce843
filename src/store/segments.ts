import { assert } from '../core/errors';
import { newId } from '../core/ids';
import { sameType } from '../core/types';
import type { Batch } from '../core/vector';
import { encodeStripe, nullStripe } from '../segments/encode';
import { damagedSegment, extentsOf, parseHead, parseStripe, serializeSegment } from '../segments/format';
import type { ColumnStatistics, FieldId, Segment, StripeReader, StripeRequest } from '../segments/segment';
import type { Stripe } from '../segments/stripe';
import type { ChunkStore } from './store';

/** Makes one segment of some batches, whose vectors stand for `columns` by position. */
export function buildSegment(
  columns: readonly StripeRequest[],
  batches: readonly Batch[],
): { segment: Segment; chunks: ArrayBuffer[] } {
  const rowCount = batches.reduce((count, batch) => count + batch.rowCount, 0);
  const stripes = new Map<FieldId, Stripe>();
  const statistics: Record<FieldId, ColumnStatistics> = {};
  columns.forEach(({ field, type }, position) => {
    const encoded = encodeStripe(
      type,
      batches.map(({ vectors }) => vectors[position]),
    );
    assert(encoded.stripe.valueCount === rowCount, 'columns of one length');
    stripes.set(field, encoded.stripe);
    statistics[field] = encoded.statistics;
  });
  return { segment: { id: newId(), rowCount, statistics }, chunks: serializeSegment(rowCount, stripes) };
}

/** Builds a segment and stores it. No table has it until a commit lists it. */
export async function storeSegment(
  store: ChunkStore,
  columns: readonly StripeRequest[],
  batches: readonly Batch[],
): Promise<Segment> {
  const { segment, chunks } = buildSegment(columns, batches);
  await store.write(segment.id, chunks);
  return segment;
}

async function readChunks(store: ChunkStore, segment: string, numbers: readonly number[]): Promise<ArrayBuffer[]> {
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

/** Reads stored segments, and of each only the chunks that hold the columns asked for. */
export const stripeReader =
  (store: ChunkStore): StripeReader =>
  async ({ id, rowCount }, requests, signal) => {
    const { directory, body } = parseHead((await readChunks(store, id, [0]))[0]);
    signal.throwIfAborted();
    const byField = new Map(directory.stripes.map((entry) => [entry.field, entry]));
    const entries = requests.map(({ field }) => byField.get(field));
    const extents = entries.map((entry) => (entry ? extentsOf(directory.chunks, entry.values) : []));
    const numbers = [...new Set(extents.flat().map(({ chunk }) => chunk))].filter((number) => number > 0);
    const bodies = [body];
    (await readChunks(store, id, numbers)).forEach((chunk, i) => (bodies[numbers[i]] = new Uint8Array(chunk)));

    const stripes = requests.map(({ type }, i) => {
      const entry = entries[i];
      if (!entry) return nullStripe(type, rowCount);
      assert(sameType(entry.type, type), 'a field to keep its type');
      return parseStripe(entry, joined(extents[i].map(({ chunk, start, end }) => bodies[chunk].subarray(start, end))));
    });
    return { stripes, bytesFetched: 0 };
  };
