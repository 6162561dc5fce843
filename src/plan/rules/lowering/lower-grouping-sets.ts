import { INTEGER } from '../../../core/types';
import type { PlanContext } from '../../context';
import { columnRef, literal, type Expr } from '../../expression';
import type { Plan, PlanOf } from '../../logical';
import { inTwoSteps, rollsUp } from '../../rewriting/aggregates';
import { freshColumn, project, renaming, substituteIn } from '../../rewriting/builders';
import { onEach, type Rule } from '../../rewriting/rule';
import { renameOutput, Shared } from '../../rewriting/sharing';
import { outputOf } from '../../traversal';

/**
 * Grouping sets are by definition a union of one aggregate for each set. Where every aggregate rolls up, the sets are
 * computed from the groups of all keys together, which are fewer than the rows; `count(DISTINCT x)` could not be.
 */
export const lowerGroupingSets: Rule = {
  name: 'lower-grouping-sets',
  mandatory: true,
  ...onEach(['aggregate'], withoutGroupingSets),
};

export function withoutGroupingSets(plan: PlanOf<'aggregate'>, context: PlanContext): Plan {
  if (!plan.grouping) return plan;
  const keys = plan.groups.map(({ column, expr }) => ({ column: freshColumn(column, context), expr }));
  const steps = keys.length > 0 && plan.aggregates.every(rollsUp) ? inTwoSteps(plan.aggregates, context) : undefined;
  const shared = new Shared(
    steps ? { kind: 'aggregate', input: plan.input, groups: keys, aggregates: steps.partials } : plan.input,
    context,
  );
  const results = steps?.results.map(({ expr }) => expr) ?? plan.aggregates.map(({ column }) => columnRef(column));
  const columns = outputOf(plan);

  const inputs = plan.grouping.sets.map((set, index) => {
    const { plan: input, replacements } = shared.read();
    const groups = keys.map(({ column, expr }) => ({
      column: freshColumn(column, context),
      expr: steps ? columnRef(column) : expr,
    }));
    const aggregate = substituteIn<Plan>(
      {
        kind: 'aggregate',
        input,
        groups: groups.filter((_, i) => set.includes(i)),
        aggregates: steps?.finals ?? plan.aggregates,
      },
      replacements,
    );
    const exprs: Expr[] = [
      ...groups.map(({ column }, i) => (set.includes(i) ? columnRef(column) : literal(null, column.type))),
      ...results,
      literal(index, INTEGER),
    ];
    // Each set has its own ids for the aggregates that all of them compute.
    const renamed = renameOutput(aggregate, context);
    const branch = project(
      renamed,
      exprs.map((expr, i) => ({ column: freshColumn(columns[i], context), expr })),
    );
    return substituteIn(branch, renaming(outputOf(aggregate), outputOf(renamed)));
  });
  return shared.around({ kind: 'union', inputs, columns });
}
