import { inSteps, STEP_ROWS } from '../../core/work';
import type { Query } from '../query';

/** Works through `count` rows a stretch at a time, so that the work can be cancelled and its code optimized. */
export const inBatches = (query: Query, count: number, work: (from: number, to: number) => unknown): Promise<void> =>
  query.inTurns(inSteps(count, work, query.tuning.batchRows ?? 4 * STEP_ROWS));
