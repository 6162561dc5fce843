import type { Field } from '../../../client';
import { parse } from '../../../sql/parser';
import { printExpression } from '../../../sql/printer';

/** The positions of the result's columns that a query sorts by. Absent if it sorts by anything else. */
export function sortKeysOf(sql: string, fields: readonly Field[]): number[] | undefined {
  const [query] = parse(sql);
  if (query.kind !== 'query' || !query.orderBy) return undefined;
  const items = query.body.kind === 'select' ? query.body.items : [];
  // After a star, an item's place is not its column's.
  const spelled = items.some(({ expr }) => expr.kind === 'star') ? [] : items.map(({ expr }) => printExpression(expr));
  const keys = query.orderBy.map(({ expr }) => {
    const text = printExpression(expr);
    const name = text.replace(/^"(.*)"$/, '$1').toLowerCase();
    const named = fields.findIndex((field) => field.name.toLowerCase() === name);
    return /^\d+$/.test(text) ? Number(text) - 1 : named >= 0 ? named : spelled.indexOf(text);
  });
  return keys.includes(-1) ? undefined : keys;
}
