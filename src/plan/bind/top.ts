import type { Expression, Query, Select } from '../../sql/ast';
import { printExpression } from '../../sql/printer';
import { invalid } from './binder';
import { eachThroughout } from './paths';

const DEFAULT_COUNT = '20';

/** Dremel's `SELECT TOP(field, n), COUNT(*)` as the query that it stands for, whose counts are exact. */
export function withoutTop(select: Select): Query | undefined {
  const position = select.items.findIndex(({ expr }) => expr.kind === 'call' && expr.name === 'top');
  const { expr: top, alias } = select.items[position] ?? {};
  if (top?.kind !== 'call') return undefined;
  const { span } = top;
  if (select.groupBy || select.having)
    throw invalid('TOP groups the rows itself, so it takes no GROUP BY or HAVING.', span);
  if (top.args.length < 1 || top.args.length > 2) throw invalid('TOP is called as TOP(field, count).', span);
  const field = eachThroughout(top.args[0]);
  const place: Expression = { kind: 'number', text: `${position + 1}`, span };
  const items = select.items.with(position, { expr: field, alias: alias ?? { text: printExpression(top), span } });
  return {
    kind: 'query',
    body: {
      ...select,
      items,
      groupBy: [place],
      having: { kind: 'is', operand: field, value: null, negated: true, span },
    },
    orderBy: [{ expr: { kind: 'call', name: 'count', args: [], span }, direction: 'desc' }, { expr: place }],
    limit: top.args.at(1) ?? { kind: 'number', text: DEFAULT_COUNT, span },
    span: select.span,
  };
}
