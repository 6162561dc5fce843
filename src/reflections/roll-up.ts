import { compare } from '../plan/expression';
import type { AggregateCall, Plan, PlanOf } from '../plan/logical';
import { passThrough, project } from '../plan/rewriting/builders';
import type { Attempt, Cover } from './cover';
import { inline } from './describe';
import { inlineCall } from './forms';
import { Measures, ZERO } from './measures';
import { Miss } from './outcome';
import { mapAll } from './terms';

/** An aggregate of the covered block, computed from the materialization's groups. */
export function rollUp(plan: PlanOf<'aggregate'>, cover: Cover, { query, wording, context }: Attempt): Plan | Miss {
  const { form, stored } = cover;
  const keys = plan.groups.map(({ expr }) => inline(expr, query));
  const groups = mapAll(keys, (key) => stored.express(key))?.map((expr, i) => ({ ...plan.groups[i], expr }));
  if (!groups) return new Miss('columns', () => wording.lacks(keys, stored, form));

  const measures = new Measures(cover, context);
  const [aggregates, results] = [new Array<AggregateCall>(), plan.groups.map(({ column }) => passThrough(column))];
  for (const wanted of plan.aggregates.map((aggregate) => inlineCall(aggregate, query))) {
    const derived = measures.derive(wanted);
    if (!derived) return new Miss('aggregates', () => wording.lacksMeasure(wanted, stored, form));
    aggregates.push(derived.call);
    results.push({ column: wanted.column, expr: derived.result });
  }
  if (plan.grouping) results.push(passThrough(plan.grouping.column));

  const { weight } = measures;
  if (form.grouping?.isTotal && !weight) return new Miss('aggregates', () => 'It lacks the measure count(*).');
  const input = cover.plan(form.grouping?.isTotal && weight ? [compare('>', weight, ZERO)] : []);
  return project({ ...plan, input, groups, aggregates }, results);
}
