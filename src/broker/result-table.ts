/**
 * A held result as the table `sys.result`. Its segments are runs of the result's batches. A leaf asks the broker for
 * the columns that a query reads, and encodes them as it would for the store.
 */
import type { Table } from '../catalog/table';
import type { Field } from '../core/types';
import { sizeOf, type Batch } from '../core/vector';
import { SEGMENT_BYTES, SEGMENT_ROWS } from '../segments/limits';
import type { FieldId, Segment, StripeReader } from '../segments/segment';
import { buildSegment, stripeReader } from '../store/segments';

/** What a leaf calls in the broker. A field is a column's position. */
export interface HeldRows {
  rowsOf(job: string, first: number, rowCount: number, fields: readonly FieldId[]): Promise<Batch[]>;
}

export const isResultPath = (path: readonly string[]): boolean =>
  path.length === 2 && path.join('.').toLowerCase() === 'sys.result';

export function resultTable(job: string, fields: readonly Field[], batches: readonly Batch[]): Table {
  const columns = fields.map((column, field) => ({ ...column, field }));
  const statistics = Object.fromEntries(columns.map(({ field }) => [field, { byteCount: 0 }]));
  const segments: Segment[] = [];
  let [first, end, byteCount] = [0, 0, 0];
  function cut(rowCount: number): void {
    segments.push({ id: `${job}/${first}/${rowCount}`, rowCount, statistics, held: { job, first } });
    [first, byteCount] = [first + rowCount, 0];
  }
  for (const { rowCount, vectors } of batches) {
    end += rowCount;
    while (end - first >= SEGMENT_ROWS) cut(SEGMENT_ROWS);
    for (const vector of vectors) byteCount += sizeOf(vector);
    if (byteCount >= SEGMENT_BYTES && end > first) cut(end - first);
  }
  if (end > first) cut(end - first);
  return { id: job, name: 'sys.result', version: job, columns, segments, stored: true };
}

/** Reads the segments of held results, and leaves all others to `read`. */
export const withHeld =
  (broker: HeldRows, read: StripeReader): StripeReader =>
  async (segment, requests, signal) => {
    if (!segment.held) return read(segment, requests, signal);
    if (requests.length === 0) return { stripes: [], bytesFetched: 0 };
    const fields = [...new Set(requests.map(({ field }) => field))];
    const batches = await broker.rowsOf(segment.held.job, segment.held.first, segment.rowCount, fields);
    const columns = fields.map((field, index) => ({ field, type: batches[0].vectors[index].type }));
    const { chunks } = buildSegment(columns, batches);
    return stripeReader({ read: async (_, numbers) => numbers.map((number) => chunks[number]) })(
      segment,
      requests,
      signal,
    );
  };
