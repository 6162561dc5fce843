import type { RowField, RowLayout } from '../../codegen/layout';
import type { Routine } from '../../codegen/routine';
import { inBatches } from '../pipeline/batches';
import type { Query } from '../query';

/** A join's build rows, in one block. */
export interface Block {
  readonly layout: RowLayout;
  readonly address: number;
  readonly count: number;
  /** Whether a row has a word that tells if it has matched. */
  readonly tracksMatches: boolean;
}

export interface TableKey {
  readonly field: RowField;
  readonly nullsMatch: boolean;
}

/** Runs a sweep over one key, from the last batch to the first. Tells whether any batch gave other than 0. */
export async function sweepKey(
  query: Query,
  { address, count, layout: { stride } }: Block,
  { offset, presentAt = offset }: RowField,
  sweep: Routine,
  ...more: number[]
): Promise<boolean> {
  const run = query.runtime.routine(sweep);
  let results = 0;
  await inBatches(query, count, (from, to) => {
    const first = address + (count - to) * stride + offset;
    results |= run(first, (to - from) * stride, stride, presentAt - offset, ...more);
  });
  return results !== 0;
}
