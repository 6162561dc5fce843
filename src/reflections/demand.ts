import { columnsIn, type Column } from '../plan/expression';
import type { AggregateCall, Plan } from '../plan/logical';
import { expressionsOf, inputsOf, nodesOf, outputOf } from '../plan/traversal';
import { aggregateNamed } from './measures';

/** What the operators above a plan take from it. */
export interface Demand {
  readonly columns: readonly Column[];
  /** Whether another order of the rows could change the answer, as under a LIMIT without ORDER BY. */
  readonly inOrder: boolean;
}

/** A window function that is no aggregate, such as `row_number`, always does. */
const takesRowsAsTheyCome = ({ name, orderBy }: AggregateCall): boolean =>
  orderBy.length === 0 && (aggregateNamed(name) ?? { ordered: true }).ordered === true;

/** Whether some operator of a plan could give another answer for rows in another order. */
const dependsOnOrder = (plan: Plan): boolean =>
  nodesOf(plan).some(
    (node) =>
      node.kind !== 'with' &&
      inputsOf(node).some(
        (input) => input.kind !== 'sort' && demandOn(input, node, { columns: [], inOrder: false }).inOrder,
      ),
  );

export function demandOn(input: Plan, parent: Plan, above: Demand): Demand {
  const own = columnsIn(expressionsOf(parent));
  const select = (inOrder: boolean, passed: readonly Column[] = above.columns): Demand => {
    for (const { id } of passed) own.add(id);
    return { columns: outputOf(input).filter(({ id }) => own.has(id)), inOrder };
  };
  switch (parent.kind) {
    case 'union':
    case 'recursion':
      return select(above.inOrder, outputOf(input));
    case 'with':
      return input === parent.body ? above : select(above.inOrder || dependsOnOrder(parent.body), outputOf(input));
    case 'aggregate':
      return select(parent.aggregates.some(takesRowsAsTheyCome), []);
    case 'window':
      return select(
        above.inOrder ||
          (parent.orderBy.length === 0 &&
            parent.calls.some((call) => takesRowsAsTheyCome(call) || call.frame.unit === 'rows')),
      );
    case 'sort':
      return select(false);
    default:
      return select(above.inOrder || parent.kind === 'limit');
  }
}

/** Whether a join asks only if its input has a match, and not how many. */
export const onlyTests = (plan: Plan, input: Plan): boolean =>
  plan.kind === 'join' && input === plan.right && !plan.dependent && ['semi', 'anti', 'mark'].includes(plan.type);
