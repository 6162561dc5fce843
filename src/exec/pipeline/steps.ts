import { isNested } from '../../core/nested';
import type { Expr } from '../../plan/expression';
import type { OperatorOf } from '../../plan/physical/operators';
import { isVolatile } from '../../plan/properties';
import { Expressions } from './expressions';
import type { Step } from './pipeline';
import type { Scope } from './scope';

/** A column that is put off may be emitted in several branches, so only light ones are. */
const HEAVIEST_DEFERRED = 32;
/** The alternative for a nested one is to pack it, and a view emits only the parts that are used. */
const HEAVIEST_VIEWED = 1024;

export const filterStep =
  (conditions: readonly Expr[]): Step =>
  ({ scope }, next, downstream) => {
    new Expressions(scope).require(conditions, next);
    downstream(next);
  };

const weightOf = (scope: Scope, expr: Expr): number =>
  expr.kind === 'column'
    ? (scope.binding(expr.id).weight ?? 1)
    : expr.args.reduce((sum, arg) => sum + weightOf(scope, arg), 1);

/** Columns are computed where they are first used, so not for rows that a later step drops. */
export const computeStep =
  (columns: OperatorOf<'compute'>['columns']): Step =>
  ({ scope }, next, downstream) => {
    const expressions = new Expressions(scope);
    for (const { id, expr } of columns) {
      const weight = weightOf(scope, expr);
      // The first use of a list's summary may lie within a loop over that list.
      const isSummary = expr.kind === 'nested' && expr.op === 'summary';
      if (isVolatile(expr) || isSummary || weight > (isNested(expr.type) ? HEAVIEST_VIEWED : HEAVIEST_DEFERRED))
        scope.bindValue(id, expressions.value(expr));
      else if (isNested(expr.type) && expr.kind === 'column') scope.bind(id, scope.binding(expr.id));
      else {
        const span = expr.kind === 'column' ? scope.binding(expr.id).span : undefined;
        scope.bind(id, { ...expressions.lazy(expr), origins: expressions.originsIn(expr), span, weight });
      }
    }
    downstream(next);
  };
