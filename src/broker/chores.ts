import type { StripeReader } from '../segments/segment';
import { takeAccess, type LeafSources } from '../sources/leaf';
import type { ChunkStore } from '../store/store';

/** What a chore may use on its leaf. */
export interface LeafContext {
  readonly store: ChunkStore;
  readonly sources: LeafSources;
  readonly readStripes: StripeReader;
  readonly signal: AbortSignal;
}

/** The work besides queries that the broker gives to leaves. Each entry downloads its code on first use. */
export const chores = {
  storeSegment: async () => (await import('./writes/writer')).storeBatches,
  storeCsvChunk: async () => (await import('../sources/csv/store')).storeChunk,
  storeJsonChunk: async () => (await import('../sources/json/store')).storeChunk,
  storeParquetPortion: async () => (await import('../sources/parquet/store')).storePortion,
  sheetAsText: async () => (await import('../sources/excel/sheet')).sheetAsText,
  encodeLines: async () => (await import('../sources/export/text')).encodeLines,
  encodeRowGroup: async () => (await import('../sources/export/row-group')).encodeRowGroup,
  takeAccess: async () => takeAccess,
} satisfies Record<string, () => Promise<(input: never, leaf: LeafContext) => Promise<unknown>>>;

export type ChoreName = keyof typeof chores;
type Chore<Name extends ChoreName> = Awaited<ReturnType<(typeof chores)[Name]>>;
export type ChoreInput<Name extends ChoreName> = Parameters<Chore<Name>>[0];
export type ChoreOutput<Name extends ChoreName> = Awaited<ReturnType<Chore<Name>>>;
