import type { OperatorOf } from '../../plan/physical/operators';
import type { Opener } from '../open';
import type { Pipeline } from '../pipeline/pipeline';
import { drain } from '../pipeline/run';
import type { Query } from '../query';
import { idsOf, readRows } from '../rows/source';
import type { Hint } from '../scan/hints';
import { Aggregation } from './aggregate';
import { Parts } from './parts';
import { openSieved } from './sieve';

/** Input that is thought to be smaller than this is not stored merely so that it could spill. */
const FEW_ROWS = 1000;

/** Groups that can be merged spill as partial groups. Those that cannot spill as their input. */
export async function openAggregate(
  query: Query,
  operator: OperatorOf<'aggregate'>,
  hints: readonly Hint[],
  open: Opener,
): Promise<Pipeline[]> {
  const { input, inputs, groups, canMerge, estimatedInput } = operator;
  if (operator.top) return openSieved(query, operator, operator.top, open);
  const isRouted = input.kind === 'exchange' && input.route.kind === 'hash';
  const maySpill = query.spill.isPossible && (estimatedInput > FEW_ROWS || query.tuning.spillAlways);
  if (canMerge || groups.length === 0 || !(isRouted || maySpill)) {
    const pipelines = await open(input, hints);
    return new Aggregation(query, operator).run(pipelines);
  }
  const pipelines = await open(isRouted ? input.input : input, hints);
  const parts = new Parts(query, inputs, idsOf(groups), isRouted);
  await drain(query, pipelines, parts.sink);
  const { layout } = parts;
  const stored = await parts.finish();
  const aggregation = new Aggregation(query, operator);
  return 'parts' in stored
    ? aggregation.runInParts(layout, stored.parts)
    : aggregation.run(readRows(query, { layout, runs: stored.runs }, idsOf(inputs)));
}
