import { idsOf } from '../analysis/scope';
import { and, or, substitute, type Expr } from '../expression';
import type { Plan, PlanOf } from '../logical';
import { filter, renaming } from '../rewriting/builders';
import type { Rule } from '../rewriting/rule';
import { inputsOf, mapInputs, outputOf } from '../traversal';
import { impliedOn } from './expressions/implications';

/** A `with` need not keep a row that each of its readers filters out. The readers keep their filters. */
export const filterRelations: Rule = { name: 'filter-relations', needs: ['with'], apply: narrow };

function narrow(node: Plan): Plan {
  const plan = mapInputs(node, narrow);
  if (plan.kind !== 'with') return plan;
  const wanted = demands(plan.body, plan);
  return wanted.length && wanted.every((demand) => demand !== undefined)
    ? { ...plan, definition: filter(plan.definition, [or(wanted)]) }
    : plan;
}

/** For each reader, a condition on the definition's columns that holds of all the rows that it keeps, if there is one. */
function demands(plan: Plan, shared: PlanOf<'with'>): (Expr | undefined)[] {
  const source = plan.kind === 'filter' ? plan.input : plan;
  if (source.kind !== 'reference' || source.relation !== shared.relation)
    return inputsOf(plan).flatMap((input) => demands(input, shared));
  const demand = plan.kind === 'filter' ? impliedOn(and(plan.conditions), idsOf(source)) : undefined;
  return [demand && substitute(demand, renaming(source.columns, outputOf(shared.definition)))];
}
