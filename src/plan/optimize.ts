import { linkReferences } from './analysis/definitions';
import { checkPlan } from './check';
import type { PlanContext } from './context';
import type { Plan } from './logical';
import { projectTo } from './rewriting/builders';
import type { Rule } from './rewriting/rule';
import { aggregateWholeWindows } from './rules/aggregate-whole-windows';
import { compareWithExtremes } from './rules/compare-with-extremes';
import { computeOncePerRecord } from './rules/compute-once-per-record';
import { convertMarks } from './rules/convert-marks';
import { detachScalarSubqueries } from './rules/detach-scalar-subqueries';
import { dropDependentKeys } from './rules/drop-dependent-keys';
import { dropNullChecks } from './rules/drop-null-checks';
import { dropSorts } from './rules/drop-sorts';
import { filterRelations } from './rules/filter-relations';
import { inlineRelations } from './rules/inline-relations';
import { decorrelateJoins } from './rules/lowering/decorrelate-joins';
import { lowerGroupingSets } from './rules/lowering/lower-grouping-sets';
import { lowerMarkTests } from './rules/lowering/lower-mark-tests';
import { mergeProjections } from './rules/merge-projections';
import { orderJoins } from './rules/order-joins';
import { propagateEmptiness } from './rules/propagate-emptiness';
import { pruneColumns } from './rules/prune-columns';
import { pruneFields } from './rules/prune-fields';
import { pushDownAggregates } from './rules/push-down-aggregates';
import { pushDownFilters } from './rules/push-down-filters';
import { pushDownLimits } from './rules/push-down-limits';
import { separateDistinctAggregates } from './rules/separate-distinct-aggregates';
import { simplifyAggregates } from './rules/simplify-aggregates';
import { simplifyExpressions } from './rules/simplify-expressions';
import { splitDistinctAggregates } from './rules/split-distinct-aggregates';
import { tightenOuterJoins } from './rules/tighten-outer-joins';
import { nodesOf, outputOf } from './traversal';

export interface OptimizerOptions {
  /** With false, only the rules that the executor cannot do without. */
  readonly optimize?: boolean;
  /** The names of optional rules to leave out. */
  readonly disabled?: readonly string[];
  /** Checks the plan after each rule, which is slow. */
  readonly check?: boolean;
  /** Is given the plan after each rule that ran. */
  readonly trace?: (rule: string, plan: Plan) => void;
}

/** A rule, or one with the steps that tidy up after it if it changes anything. */
type Step = Rule | { readonly rule: Rule; readonly followUp: readonly Step[] };

const settle: readonly Step[] = [
  tightenOuterJoins,
  pushDownFilters,
  { rule: convertMarks, followUp: [pushDownFilters] },
];
const tidy: readonly Step[] = [propagateEmptiness, pruneColumns, mergeProjections];

const NORMALIZE: readonly Step[] = [
  inlineRelations,
  dropSorts,
  pruneColumns,
  simplifyExpressions,
  // Filters and join keys go down first, so that a subquery's domain comes from as few rows as possible.
  ...settle,
  { rule: decorrelateJoins, followUp: [inlineRelations, simplifyExpressions, ...settle] },
  { rule: lowerMarkTests, followUp: [simplifyExpressions, ...settle] },
  ...tidy,
];

const FINISH: readonly Step[] = [
  simplifyExpressions,
  { rule: lowerGroupingSets, followUp: [pruneColumns] },
  inlineRelations,
  dropSorts,
  dropNullChecks,
  filterRelations,
  ...settle,
  { rule: detachScalarSubqueries, followUp: [pushDownFilters] },
  compareWithExtremes,
  simplifyAggregates,
  ...tidy,
  orderJoins,
  mergeProjections,
  pushDownAggregates,
  aggregateWholeWindows,
  separateDistinctAggregates,
  splitDistinctAggregates,
  dropDependentKeys,
  pruneColumns,
  mergeProjections,
  pushDownLimits,
  { rule: computeOncePerRecord, followUp: [pruneColumns] },
  pruneFields,
];

function run(steps: readonly Step[], input: Plan, context: PlanContext, options: OptimizerOptions): Plan {
  const { optimize = true, disabled = [], check = false, trace } = options;
  const columns = outputOf(input);
  let plan = input;
  let kinds = survey(plan);

  function apply(rule: Rule): boolean {
    const isOn = rule.mandatory || (optimize && !disabled.includes(rule.name));
    if (!isOn || !rule.needs.some((kind) => kinds.has(kind))) return false;
    const before = plan;
    plan = rule.apply(before, context);
    if (check) checkPlan(plan, columns, rule.name);
    trace?.(rule.name, plan);
    if (plan !== before) kinds = survey(plan);
    return plan !== before;
  }

  function take(step: Step): void {
    if (!('followUp' in step)) apply(step);
    else if (apply(step.rule)) step.followUp.forEach(take);
  }

  if (check) checkPlan(plan, columns, 'binding');
  steps.forEach(take);
  return projectTo(plan, columns);
}

/** Links a new plan's references, and gives the kinds of its nodes. */
function survey(plan: Plan): Set<Plan['kind']> {
  const kinds = new Set<Plan['kind']>();
  for (const { kind } of nodesOf(plan)) kinds.add(kind);
  if (kinds.has('with')) linkReferences(plan);
  return kinds;
}

/**
 * Brings a bound plan to the form in which reflections are matched: without subqueries, with simple expressions, filters
 * at the scans and no unused columns. It can run again on any part of its result.
 */
export const normalize = (plan: Plan, context: PlanContext, options: OptimizerOptions = {}): Plan =>
  run(NORMALIZE, plan, context, options);

/** Makes a normalized plan ready to execute, with the choices that depend on statistics. */
export const finish = (plan: Plan, context: PlanContext, options: OptimizerOptions = {}): Plan =>
  run(FINISH, plan, context, options);
