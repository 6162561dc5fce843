import type { SqlType } from '../core/types';

/** Rows that share one entry of a zone map. Compiled code takes one zone per call. */
export const ZONE_ROWS = 8192;

/**
 * Unsigned codes of `width` bytes, one a row, from byte 0 of the stripe. Codes run from 0 to `codeCount - 1` in the
 * order of their values, so a range of values is a range of codes. The code `codeCount` is NULL; `width` leaves room
 * for it where the stripe has a NULL.
 */
interface Coded {
  readonly width: 1 | 2 | 4;
  /** Below 2^31. Zero where every row is NULL. */
  readonly codeCount: number;
  /** The least and the greatest code of each zone, in turn. A NULL counts with its code. */
  readonly zones: Uint32Array;
}

/** Offsets into the stripe: entry `i` is the bytes from `bytesAt + offsets[i]` to `bytesAt + offsets[i + 1]`. */
interface Entries {
  /** Where the 32-bit offsets start. */
  readonly offsetsAt: number;
  readonly bytesAt: number;
}

interface Masked {
  /** Where a bitmap starts whose bit `row % 8` of byte `row / 8` is set for NULL. Only read where there are NULLs. */
  readonly nullsAt: number;
}

export type Encoding =
  /** Integers that fit 64 bits, as `base + code * step`. `step` is 1 unless a larger one narrows the codes. */
  | (Coded & { readonly kind: 'packed'; readonly base: bigint; readonly step: bigint })
  /** Text as codes into its distinct values, sorted by bytes. */
  | (Coded & Entries & { readonly kind: 'dictionary' })
  /**
   * Doubles, and integers too spread out to pack, from byte 0: 8 bytes each, or 16 where one does not fit 64 bits.
   * `zones` has a lower and an upper bound of each zone's values, in turn; absent for 16 bytes. A zone with a NaN
   * has NaN as its greatest value.
   */
  | (Masked & { readonly kind: 'plain'; readonly width: 8 | 16; readonly zones?: Float64Array | BigInt64Array })
  /** Text with too many distinct values for a dictionary, one entry a row. A NULL's entry is empty. */
  | (Masked & Entries & { readonly kind: 'text' })
  /** A list, struct or map, as it is loaded. It is stored otherwise: as a stripe for each leaf, with levels. */
  | { readonly kind: 'nested'; readonly root: Nesting; readonly zones?: undefined };

/**
 * One node of a loaded nested column. The tree follows the type that was asked for, with a map as a list of structs of
 * key and value. Places count from the start of the whole stripe.
 *
 * A node has *slots*. The root has one for each row, a struct's children have the struct's, and a list's child has one
 * for each element of all the lists together. So every field within the same repeated group is read by the same index.
 * Where a struct is NULL, so are all of its children, and a NULL list has no elements.
 */
export type Nesting =
  | (Presence & { readonly kind: 'struct'; readonly children: readonly Nesting[] })
  /** 32-bit offsets: slot `i` has the child's slots from `offsets[i]` up to `offsets[i + 1]`. */
  | (Presence & { readonly kind: 'list'; readonly offsetsAt: number; readonly child: Nesting })
  /** An ordinary flat stripe with a row for each slot, zones included, whose byte 0 is at `at`. */
  | { readonly kind: 'leaf'; readonly at: number; readonly stripe: StripeHeader };

interface Presence {
  readonly slotCount: number;
  /** Where there is one byte for each slot, 1 for NULL and otherwise 0. Absent where no slot is NULL. */
  readonly nullsAt?: number;
}

/** Everything about a stripe but its bytes. */
export interface StripeHeader {
  readonly type: SqlType;
  readonly valueCount: number;
  readonly nullCount: number;
  readonly encoding: Encoding;
}

/** The values of one column in one segment, in the layout that compiled code reads. Parts are 16-byte aligned. */
export interface Stripe extends StripeHeader {
  readonly bytes: Uint8Array;
}
