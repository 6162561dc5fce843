import { countEvents, reductionOf, type TimedSegment } from '../../catalog/datasource';
import { BIGINT, DOUBLE } from '../../core/types';
import { countRows } from '../../segments/statistics';
import type { Rows } from '../context';
import { fieldsOf, rowsOf } from '../rows';

/** What a statement that has stored these segments gives: their rows, and after rollup what it saved. */
export const reportOf = (segments: readonly TimedSegment[], rollsUp: unknown): Rows | number =>
  rollsUp
    ? rowsOf(fieldsOf({ Count: BIGINT, Events: BIGINT, Reduction: DOUBLE }), [
        [BigInt(countRows(segments)), BigInt(countEvents(segments)), reductionOf(segments) ?? null],
      ])
    : countRows(segments);
