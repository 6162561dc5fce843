import { findFunction } from '../../functions/registry';
import type { PlanContext } from '../context';
import { estimateRows } from '../cost';
import type { AggregateCall, Plan, PlanOf, WindowCall } from '../logical';
import { isCheapToRedo } from '../properties';
import { join, projectTo, renaming, substituteIn } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';
import { copyOf, Shared } from '../rewriting/sharing';
import { expressionsOf, outputOf } from '../traversal';

/**
 * An aggregate `OVER ()` has one value for all rows, so the leaves compute it together and it is joined to the rows where
 * they lie. A single join is never reordered or turned around, which keeps their order. Only a plain scan is read twice:
 * with `WHERE random() < 0.5` the readings would differ. The rows of any other input are kept on their own leaves.
 */
export const aggregateWholeWindows: Rule = { name: 'aggregate-whole-windows', ...onEach(['window'], rewrite) };

/** Below this many rows, one leaf goes through the window sooner than an aggregation and a join are set up. */
const FEWEST_ROWS = 50_000;

/** Without an ORDER BY all rows are peers, so only a frame of ROWS can stop at the current one. */
function aggregatesAll({ name, frame: { unit, start, end, exclude } }: WindowCall): boolean {
  const entry = findFunction(name);
  const isWhole = [start, end].every(({ kind }) => kind === 'unbounded' || (kind === 'current' && unit !== 'rows'));
  return entry?.kind === 'aggregate' && !entry.ordered && isWhole && exclude === 'none';
}

const withoutFrame = ({ column, name, overload, args, distinct, filter, orderBy }: WindowCall): AggregateCall => ({
  column,
  name,
  overload,
  args,
  distinct,
  filter,
  orderBy,
});

function isCheapToReread(plan: Plan): boolean {
  if (plan.kind === 'filter' || plan.kind === 'project')
    return expressionsOf(plan).every(isCheapToRedo) && isCheapToReread(plan.input);
  return plan.kind === 'range' || (plan.kind === 'scan' && plan.table.stored);
}

function rewrite(plan: PlanOf<'window'>, context: PlanContext): Plan {
  const { input, partitionBy, orderBy, calls } = plan;
  const aggregates = calls.filter(aggregatesAll).map(withoutFrame);
  if (partitionBy.length > 0 || orderBy.length > 0 || aggregates.length === 0 || estimateRows(input) < FEWEST_ROWS)
    return plan;
  const joined = (rows: Plan, again: Plan): Plan => {
    const totals: Plan = { kind: 'aggregate', input: again, groups: [], aggregates };
    const replacements = renaming(outputOf(input), outputOf(again));
    return projectTo(join('single', rows, substituteIn(totals, replacements)), outputOf(plan));
  };
  const others = calls.filter((call) => !aggregatesAll(call));
  if (isCheapToReread(input))
    return joined(others.length > 0 ? { ...plan, calls: others } : input, copyOf(input, context));
  // The other calls would keep all rows a second time.
  if (others.length > 0) return plan;
  const shared = new Shared(input, context);
  return shared.around(joined(shared.readAsIs(), shared.read().plan));
}
