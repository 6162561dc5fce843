import { BOOLEAN } from '../../core/types';
import { columnRef, columnsIn, isOpen, transform, type Expr } from '../../plan/expression';
import type { Query } from '../query';
import { ColumnFilter } from './column-filter';
import type { Filter } from './filter';
import type { NestedColumn } from './nested-column';

const isNeverTrue = (expr: Expr): boolean => expr.kind === 'literal' && expr.value !== true;

/** What some element of a list column must meet for the condition to be true, where the condition is of that kind. */
function demandOn(element: Expr, condition: Expr): Expr | undefined {
  const [first, second] = condition.args;
  // `x = ANY(list)` has further branches only to tell NULL from false.
  if (condition.kind === 'case')
    return condition.args.every((arg, i, { length }) => i < 2 || (i % 2 === 0 && i < length - 1) || isNeverTrue(arg))
      ? demandOn(element, first)
      : undefined;
  if (condition.kind === 'call' && condition.name === 'list_has_any') {
    if (first.kind !== 'column' || second.kind !== 'literal' || !Array.isArray(second.value)) return undefined;
    const values = second.value.filter((value) => value !== null);
    return values.length > 0 ? { kind: 'in', type: BOOLEAN, args: [element], values } : undefined;
  }
  if (condition.kind !== 'compare' || condition.op !== '>' || second.kind !== 'literal' || second.value !== 0n)
    return undefined;
  const matches = first.kind === 'nested' && first.op === 'length' ? first.args[0] : undefined;
  if (matches?.kind !== 'nested' || matches.op !== 'filter') return undefined;
  const [list, lambda] = matches.args;
  if (list.kind !== 'column' || lambda.kind !== 'lambda' || columnsIn([lambda]).size > 0) return undefined;
  const demand = transform(lambda.args[0], (node) =>
    node.kind === 'parameter' && node.lambda === lambda.id && node.position === 0 ? element : node,
  );
  return isOpen(demand) ? undefined : demand;
}

/**
 * For a condition that a list has some element, as filters on multi-value dimensions are. It skips the segments that
 * have no such element and finds rows through an index, but tests none: the condition itself does that.
 */
export function elementFilter(query: Query, list: NestedColumn, condition: Expr): Filter | undefined {
  const { elements } = list;
  const demand = elements && demandOn(columnRef(elements.column), condition);
  if (!demand) return undefined;
  const filter = new ColumnFilter(query, elements);
  filter.add(demand);
  return {
    enter: () => filter.enter(),
    strike: () => undefined,
    tests: () => [],
    lookUp: () => filter.lookUpIn(list.stripe),
  };
}
