import type { Dimension, Measure } from '../../catalog/reflection';
import { isNumeric, type Field } from '../../core/types';
import type { Fields } from './pattern';

/** What is known of a column's values. For a time, `distinctCount` counts days. */
export interface ColumnProfile extends Field {
  readonly distinctCount: number;
  /** The length of its longest text. */
  readonly width: number;
}

/** An aggregation reflection is suggested with at most a tenth as many rows as its dataset, within these bounds. */
const FEWEST_GROUPS = 1000;
const MOST_GROUPS = 1_000_000;
/** Longer text is prose, and no label. */
const WIDEST_LABEL = 50;
const MOST_CLASSES = 32;
const MOST_MEASURES = 30;
const DAYS_A_MONTH = 30;

export const isTemporal = ({ type }: Field): boolean => ['date', 'timestamp', 'timestamptz'].includes(type.kind);

/** Whether a column names things, as a key or a year does, rather than measuring them. */
export const isLabel = ({ name, type }: Field): boolean =>
  ['varchar', 'boolean', 'uuid'].includes(type.kind) ||
  (type.kind === 'integer' && (/(^|[_ ])(id|code|year|quarter|month)$|key$/i.test(name) || /[a-z]I[Dd]$/.test(name)));

/** The labels with the fewest values and then a time, for as long as their combinations stay few. */
export function suggestFields(columns: readonly ColumnProfile[], rowCount: number): Fields & { rowCount: number } {
  const limit = Math.min(Math.max(rowCount / 10, FEWEST_GROUPS), MOST_GROUPS);
  const dimensions: Dimension[] = [];
  let groups = 1;
  function take(dimension: Dimension, values: number): boolean {
    const more = Math.min(groups * Math.max(1, Math.ceil(values)), rowCount);
    if (more > limit) return false;
    groups = more;
    dimensions.push(dimension);
    return true;
  }
  const labels = columns.filter((column) => isLabel(column) && column.width <= WIDEST_LABEL);
  for (const { name, distinctCount } of labels.sort((a, b) => a.distinctCount - b.distinctCount))
    take({ column: name }, distinctCount);
  const time = columns.find(isTemporal);
  if (time && !take({ column: time.name, grain: 'day' }, time.distinctCount))
    take({ column: time.name, grain: 'month' }, time.distinctCount / DAYS_A_MONTH);
  // Such as a rating or a floor: it may be summed, and it may be grouped by.
  const isClass = (column: ColumnProfile): boolean =>
    column.type.kind === 'integer' &&
    !isLabel(column) &&
    column.distinctCount <= Math.min(MOST_CLASSES, rowCount / 100);
  for (const { name, distinctCount } of columns.filter(isClass)) take({ column: name }, distinctCount);

  const measures = columns
    .filter((column) => isNumeric(column.type) && !isLabel(column))
    .slice(0, MOST_MEASURES)
    .map(({ name }): Measure => ({ column: name, kinds: ['sum', 'count', 'min', 'max'] }));
  return { dimensions, measures, rowCount: groups };
}
