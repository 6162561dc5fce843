import { present } from '../../../core/errors';
import { BOOLEAN } from '../../../core/types';
import { factsOver } from '../../analysis/facts';
import { idsOf, mentionsIn, usesOnly } from '../../analysis/scope';
import type { PlanContext } from '../../context';
import {
  and,
  columnRef,
  compare,
  conjuncts,
  FALSE,
  isNull,
  literal,
  or,
  substitute,
  type ColumnId,
  type Expr,
} from '../../expression';
import type { Plan, PlanOf } from '../../logical';
import { filter, join, passThrough, project } from '../../rewriting/builders';
import type { Rule } from '../../rewriting/rule';
import { Shared } from '../../rewriting/sharing';
import { expressionsOf, inputsOf, nodesOf, outputOf, transformPlan } from '../../traversal';

/**
 * Removes the three-valued `test` of IN and ANY. The mark is true where a match passes the test, and otherwise NULL where
 * some match does not fail it. The second half can go where the test is never NULL, or where NULL and false are treated
 * alike; it cannot in `WHERE x NOT IN (SELECT NULL)`.
 */
export const lowerMarkTests: Rule = {
  name: 'lower-mark-tests',
  mandatory: true,
  needs: ['join'],
  apply(plan, context) {
    let observed: ReadonlySet<ColumnId> | undefined;
    return transformPlan(plan, (node) => {
      if (node.kind !== 'join' || !node.test) return node;
      observed ??= columnsWhoseNullShows(plan);
      const needsNull = node.mark && observed.has(node.mark.id) && factsOver(node.test, inputsOf(node)).nullable;
      return needsNull
        ? withThreeValues(node, node.test, context)
        : { ...node, test: undefined, conditions: [...node.conditions, ...conjuncts(node.test)] };
    });
  },
};

/** The parts of a condition that are asked for more than whether they are true. */
const beyondTruth = (condition: Expr): readonly Expr[] =>
  condition.kind === 'column'
    ? []
    : condition.kind === 'and' || condition.kind === 'or'
      ? condition.args.flatMap(beyondTruth)
      : [condition];

function columnsWhoseNullShows(plan: Plan): Set<ColumnId> {
  const columns = nodesOf(plan).flatMap((node): readonly { id: ColumnId }[] => {
    if (node.kind === 'filter') return mentionsIn(node.conditions.flatMap(beyondTruth));
    if (node.kind === 'with') return outputOf(node.definition);
    return node.kind === 'union' || node.kind === 'recursion'
      ? inputsOf(node).flatMap(outputOf)
      : mentionsIn(expressionsOf(node));
  });
  return new Set([...outputOf(plan), ...columns].map(({ id }) => id));
}

/** One way for a pair of rows not to fail the test: what must hold of the left row, of the right row, and of both. */
interface Way {
  readonly left: readonly Expr[];
  readonly right: readonly Expr[];
  readonly both: readonly Expr[];
}

/** Each nullable comparison that is split up triples the number of joins. Further ones are checked pair by pair. */
const MOST_WAYS = 9;

/** A comparison is not false where it is true or where either side is NULL, and each of those is a join that hashes. */
function waysNotToFail(plan: PlanOf<'join'>, test: Expr): Way[] {
  const [leftIds, rightIds] = [idsOf(plan.left), idsOf(plan.right)];
  const isNullable = (expr: Expr): boolean => factsOver(expr, inputsOf(plan)).nullable;
  let ways: Way[] = [{ left: [], right: [], both: [] }];
  for (const term of conjuncts(test)) {
    const nullable = isNullable(term) ? term.args.filter(isNullable) : [];
    const splits =
      !isNullable(term) ||
      (term.kind === 'compare' &&
        ways.length * (nullable.length + 1) <= MOST_WAYS &&
        nullable.every((side) => usesOnly(side, leftIds) || usesOnly(side, rightIds)));
    ways = ways.flatMap((way) =>
      splits
        ? [
            { ...way, both: [...way.both, term] },
            ...nullable.map((side) =>
              usesOnly(side, leftIds)
                ? { ...way, left: [...way.left, isNull(side)] }
                : { ...way, right: [...way.right, isNull(side)] },
            ),
          ]
        : [{ ...way, both: [...way.both, compare('is not', term, FALSE)] }],
    );
  }
  return ways;
}

function withThreeValues(plan: PlanOf<'join'>, test: Expr, context: PlanContext): Plan {
  const shared = new Shared(plan.right, context);
  let marked = plan.left;
  const holds = (way: Way): Expr => {
    const { plan: reading, replacements } = shared.read();
    const rename = (expr: Expr): Expr => substitute(expr, replacements);
    const conditions = [...plan.conditions, ...way.both].map(rename);
    const candidates = filter(reading, way.right.map(rename));
    const right: Plan = conditions.length ? candidates : { kind: 'limit', input: candidates, count: 1, offset: 0 };
    const mark = context.newColumn('mark', BOOLEAN);
    marked = { ...join('mark', marked, right, conditions), mark };
    return and([...way.left, columnRef(mark)]);
  };
  const terms = conjuncts(test);
  const passes = holds({ left: [], right: [], both: terms });
  const undecided = waysNotToFail(plan, test).filter((way) => terms.some((term, i) => way.both[i] !== term));
  const expr = or([passes, ...undecided.map((way) => and([holds(way), literal(null, BOOLEAN)]))]);
  const column = present(plan.mark, 'a mark column');
  return shared.around(project(marked, [...outputOf(plan.left).map(passThrough), { column, expr }]));
}
