import type { Expression, Query, QueryBody } from '../../sql/ast';
import { selectAll } from '../../sql/grammar/queries';
import { QUERY_DEPTH } from '../../sql/limits';
import type { Place, Relation } from './binder';
import { withCommonTables } from './common-tables';
import type { Target } from './environment';
import { textOf } from './expressions';
import { sameName } from './scope';
import { bindSelect, selectFrom, type Tail } from './select';
import { bindSetOperation } from './set-operations';
import { checkedPlan } from './size';
import { sourceOf } from './tables';
import { withoutTop } from './top';
import { bindValues } from './values';

/** `targets` are the columns that an INSERT or an UPDATE stores the rows in. */
export function bindRelation(place: Place, body: QueryBody, targets?: readonly Target[], tail: Tail = {}): Relation {
  return place.binder.at(body.span, body.kind === 'query' ? QUERY_DEPTH - 1 : 0, () => {
    const { plan, names } = bindBody(place, body, targets, tail);
    return { plan: checkedPlan(plan), names };
  });
}

function bindBody(place: Place, body: QueryBody, targets: readonly Target[] | undefined, tail: Tail): Relation {
  switch (body.kind) {
    case 'select': {
      const top = withoutTop(body);
      return top
        ? bindWithTail(place, { ...tail, kind: 'query', body: top, span: body.span }, targets)
        : bindSelect(place, body, tail, targets);
    }
    case 'values':
      return bindValues(place, body, targets);
    case 'setOperation':
      return bindSetOperation(place, body);
    case 'query':
      return withCommonTables(place, body.with, (inner) => bindWithTail(inner, body, targets));
  }
}

function bindWithTail(place: Place, query: Query, targets?: readonly Target[]): Relation {
  const { body, span } = query;
  const relation = bindRelation(place, body, targets, query);
  if (body.kind === 'select' || !(query.orderBy ?? query.limit ?? query.offset)) return relation;
  const orderBy = query.orderBy?.map((ordering) => {
    const position = outputPosition(relation.names, body, ordering.expr);
    return position
      ? { ...ordering, expr: { kind: 'number', text: `${position}`, span: ordering.expr.span } as const }
      : ordering;
  });
  const select = selectAll({ kind: 'derived', query, span });
  return { plan: selectFrom(place, sourceOf(relation), select, { ...query, orderBy }).plan, names: relation.names };
}

/** After a UNION, an ordering may name an output column, or repeat an item of any of the select lists. From 1; else 0. */
function outputPosition(names: readonly string[], body: QueryBody, node: Expression): number {
  if (node.kind === 'number' || node.kind === 'star') return 0;
  const name = node.kind === 'column' ? node.path[node.path.length - 1] : undefined;
  const byName = name === undefined ? 0 : names.findIndex((other) => sameName(other, name)) + 1;
  const isBare = node.kind === 'column' && node.path.length === 1;
  return (isBare && byName) || itemPosition(body, textOf(node)) || byName;
}

function itemPosition(body: QueryBody, text: string): number {
  if (body.kind === 'query') return itemPosition(body.body, text);
  if (body.kind === 'setOperation' && !body.byName)
    return body.inputs.map((input) => itemPosition(input, text)).find(Boolean) ?? 0;
  if (body.kind !== 'select' || body.items.some(({ expr }) => expr.kind === 'star' || expr.kind === 'columns'))
    return 0;
  return body.items.findIndex(({ expr, alias }) => textOf(expr) === text || alias?.text.toLowerCase() === text) + 1;
}
