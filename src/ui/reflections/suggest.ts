import type { MeasureKind } from '../../sql/ast';
import type { Column, Dataset } from '../catalog.svelte';
import { emptyLayout, type Layout } from './layout';

/** Stand-ins for the statistics that remote files and views lack. */
const ASSUMED_ROWS = 1_000_000;
const ASSUMED_DISTINCT = 200;
const ASSUMED_MONTHS = 24;

/** An aggregation reflection is suggested with at most a tenth as many rows as its dataset, within these bounds. */
const FEWEST_GROUPS = 1000;
const MOST_GROUPS = 1_000_000;

export const isTemporal = ({ type }: Column): boolean => /^(DATE|TIMESTAMP( WITH TIME ZONE)?)$/.test(type);
const isInteger = ({ type }: Column): boolean => /^U?(INTEGER|[A-Z]+INT)$/.test(type);
const isNumeric = (column: Column): boolean => isInteger(column) || /^(FLOAT|DOUBLE|DECIMAL\(.*\))$/.test(column.type);

/** Whether a column names things, as a key or a year does, rather than measuring them. */
const isLabel = (column: Column): boolean =>
  ['VARCHAR', 'BOOLEAN'].includes(column.type) ||
  (isInteger(column) && /(^|[_ ])(id|code|year|quarter|month)$|key$/i.test(column.name));

export const measureKinds = (column: Column): MeasureKind[] =>
  isNumeric(column) ? ['sum', 'count', 'min', 'max'] : ['count', 'min', 'max'];

/** The labels with the fewest values and then a date by month, for as long as their combinations stay few. */
function suggestDimensions({ columns, row_count }: Pick<Dataset, 'columns' | 'row_count'>): Layout['dimensions'] {
  const labels = columns
    .filter(isLabel)
    .map(({ name, type, distinct_count }) => ({
      dimension: { column: name },
      values: Math.max(1, distinct_count ?? (type === 'BOOLEAN' ? 2 : ASSUMED_DISTINCT)),
    }))
    .sort((a, b) => a.values - b.values);
  const months = columns
    .filter(isTemporal)
    .slice(0, 1)
    .map(({ name }) => ({ dimension: { column: name, grain: 'month' as const }, values: ASSUMED_MONTHS }));

  const rows = row_count ?? ASSUMED_ROWS;
  const limit = Math.min(Math.max(rows / 10, FEWEST_GROUPS), MOST_GROUPS);
  const dimensions: Layout['dimensions'] = [];
  let groups = 1;
  for (const { dimension, values } of [...labels, ...months]) {
    if (Math.min(groups * values, rows) > limit) continue;
    groups *= values;
    dimensions.push(dimension);
  }
  return dimensions;
}

export function suggestLayout(dataset: Pick<Dataset, 'columns' | 'row_count'>, type: Layout['type']): Layout {
  const names = (columns: readonly Column[]): string[] => columns.map(({ name }) => name);
  const { columns } = dataset;
  if (type === 'RAW') {
    return { ...emptyLayout(type), display: names(columns), sortBy: names(columns.filter(isTemporal).slice(0, 1)) };
  }
  const measures = columns
    .filter((column) => isNumeric(column) && !isLabel(column))
    .map((column) => ({ column: column.name, kinds: measureKinds(column) }));
  return { ...emptyLayout(type), dimensions: suggestDimensions(dataset), measures };
}
