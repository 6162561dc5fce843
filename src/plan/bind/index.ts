/** The binder: from a syntax tree to a logical plan, in which every name is resolved and every cast explicit. */
import { INTEGER, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { Expression, Query } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { cast } from '../compose';
import type { Plan } from '../logical';
import { mapLeaves } from '../nested-casts';
import { outputOf } from '../traversal';
import { Binder, invalid } from './binder';
import { evaluated, hasColumns } from './constants';
import type { BoundQuery, Constant, Environment, Target } from './environment';
import { bindExpression } from './expressions';
import { castColumns } from './operators';
import { PivotRequest } from './pivots';
import { bindRelation } from './queries';
import { Scope } from './scope';

export { datasetsRead as datasetsIn } from './datasets';
export type { BoundQuery, Constant, Dataset, DatasetReference, Environment, Target } from './environment';
export { ROW_NUMBER_NAME } from './tables';
export { bindType } from './types';

function attempt(binder: Binder, query: Query, targets?: readonly Target[]): BoundQuery | PivotRequest {
  try {
    const { plan, names } = bindRelation(binder.top, query, targets);
    const types = outputOf(plan).map(
      ({ type }, i) => targets?.at(i)?.type ?? mapLeaves(type, (leaf) => (leaf.kind === 'null' ? INTEGER : leaf)),
    );
    return { plan: binder.at(query.span, 0, () => castColumns(binder, plan, types)), names, hints: binder.hints };
  } catch (error) {
    if (error instanceof PivotRequest) return error;
    throw error;
  }
}

/** Output `i` is cast to `targets[i]`, where there is one. The caller checks that the counts agree. */
export function bindQuery(query: Query, environment: Environment, targets?: readonly Target[]): BoundQuery {
  const bound = attempt(new Binder(environment), query, targets);
  if (bound instanceof PivotRequest) throw unsupported('a PIVOT here unless it lists its values with IN', bound.span);
  return bound;
}

/** As `bindQuery`, but a PIVOT may take its columns from the data: `run` optimizes and runs a plan that finds them. */
export async function bindQueryWithPivots(
  query: Query,
  environment: Environment,
  run: (plan: Plan) => Promise<readonly (readonly Value[])[]>,
  targets?: readonly Target[],
): Promise<BoundQuery> {
  const pivotValues: string[][] = [];
  for (;;) {
    const bound = attempt(new Binder(environment, pivotValues), query, targets);
    if (!(bound instanceof PivotRequest)) return bound;
    pivotValues.push((await run(bound.plan)).map(([value]) => String(value)));
  }
}

/** The value of an expression without columns, cast to `type` where that is given. */
export function bindConstant(expression: Expression, environment: Environment, type?: SqlType): Constant {
  const binder = new Binder(environment);
  return binder.at(expression.span, 0, () => {
    const expr = bindExpression({ ...binder.top, scope: Scope.empty, clause: 'a constant' }, expression);
    if (hasColumns(expr)) throw invalid('This must be a constant.');
    return { value: evaluated(binder, cast(expr, type ?? expr.type)).value, type: type ?? expr.type };
  });
}
