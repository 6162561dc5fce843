import { isNested } from '../core/nested';
import type { SqlType } from '../core/types';
import type { Vector } from '../core/vector';
import { encodeFlat, flatNulls, type EncodedStripe } from './flat';
import { encodeNested, loadNested } from './nested/column';
import type { Stripe } from './stripe';

/** The rows of some vectors, one after another, as compiled code reads them. */
export function encodeStripe(type: SqlType, vectors: readonly Vector[]): EncodedStripe {
  if (!isNested(type)) return encodeFlat(type, vectors);
  const column = encodeNested(type, vectors);
  const rowCount = vectors.reduce((count, { length }) => count + length, 0);
  return { stripe: loadNested(type, rowCount, column), statistics: column.statistics };
}

/** What a field reads as in a segment that lacks it. */
export const nullStripe = (type: SqlType, rowCount: number): Stripe =>
  isNested(type) ? loadNested(type, rowCount) : flatNulls(type, rowCount);
