import type { Dimension } from '../model/fields';
import { ROW_COUNT } from '../model/infer';
import type { Key } from '../state/view';
import { passes, type ValueFilter } from './conditions';
import { valueOf } from './from';
import { byValue } from './grouping';
import type { Inquiry } from './inquiry';

export interface Tally {
  readonly key: Key;
  readonly count: number;
}

/** The most frequent values of a dimension, of those that match. */
export async function commonValues(
  inquiry: Inquiry,
  dimension: Dimension,
  limit: number,
  match?: ValueFilter,
): Promise<Tally[]> {
  const where = [...inquiry.scope.where];
  if (match) where.push((bind) => passes(match, dimension, valueOf(dimension), bind));
  const ranking = { by: ROW_COUNT, descending: true, limit, having: [] };
  const found = await inquiry.find({ groupings: [byValue(dimension)], measures: [ROW_COUNT], where, ranking });
  return found.map(({ keys: [key], amounts: [count] }) => ({ key, count: Number(count) }));
}
