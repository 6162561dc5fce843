import { BOOLEAN } from '../../core/types';
import { conjuncts, literal, type Expr } from '../expression';
import type { Plan } from '../logical';
import { extend, filter } from '../rewriting/builders';
import { onEach, type Rule } from '../rewriting/rule';

/**
 * A filter on a mark is a semi join, and one on its negation an anti join. The latter needs a mark that is never NULL:
 * `1 NOT IN (SELECT NULL)` has no match and still is not true.
 */
export const convertMarks: Rule = {
  name: 'convert-marks',
  ...onEach(['filter'], (plan): Plan => {
    const { input, conditions } = plan;
    if (input.kind !== 'join' || !input.mark) return plan;
    const { mark, test, ...join } = input;
    const isMark = (expr: Expr): boolean => expr.kind === 'column' && expr.id === mark.id;
    const asking = conditions.find(
      (condition) => isMark(condition) || (!test && condition.kind === 'not' && isMark(condition.args[0])),
    );
    if (!asking) return plan;
    const wanted = isMark(asking);
    const converted: Plan = {
      ...join,
      type: wanted ? 'semi' : 'anti',
      conditions: [...join.conditions, ...(test ? conjuncts(test) : [])],
    };
    const marked = extend(converted, [{ column: mark, expr: literal(wanted, BOOLEAN) }]);
    return filter(
      marked,
      conditions.filter((condition) => condition !== asking),
    );
  }),
};
