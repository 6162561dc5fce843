/** What a reader must be told to take a picture's numbers rightly. */
import { zoneFor } from '../queries/conditions';
import type { Level } from '../queries/levels';
import { isTimeFilter } from '../state/view';
import { filterText, numberText, periodText } from '../state/wording';
import type { Sheet } from './sheet';

const levelsOf = ({ answer }: Sheet): Level[] => [...answer.rows.levels, ...answer.columns.levels];

/** The times that it covers and their zone, and with `withFilters`, the other filters too. */
export function scopeText(sheet: Sheet, withFilters: boolean): string {
  const { view, model, answer } = sheet;
  const { zone, ranges, comparison } = answer.inquiry.scope;
  const times = model.dimensions.filter(({ name, kind }) => kind === 'time' && ranges.has(name));
  const buckets = levelsOf(sheet).flatMap(({ grouping }) =>
    grouping.dimension.kind === 'time' && grouping.bins?.known ? grouping : [],
  );
  const isZoned = [...times, ...buckets.map(({ dimension }) => dimension)].some(({ type }) => type.kind !== 'date');
  const parts = [
    ...times.map((dimension) => periodText(ranges.get(dimension.name) ?? [0, 0], zoneFor(dimension, zone))),
    comparison && `compared with ${periodText(comparison.period, zoneFor(comparison.dimension, zone))}`,
    view.compare && !comparison && 'add a time filter to compare',
    ...buckets.map(({ bins }) => `by ${bins?.size}`),
    isZoned && (view.zone ?? 'UTC').replaceAll('_', ' '),
    ...view.filters.map((filter) => {
      const isIdle = filter.kind === 'measure' && !view.splits.some(({ dimension }) => dimension === filter.dimension);
      if (isIdle)
        return !view.pins.includes(filter.dimension) && `“${filterText(filter, model).join(' ')}” waits for that split`;
      return withFilters && !isTimeFilter(filter) && filterText(filter, model).join(': ');
    }),
  ];
  return parts
    .filter(Boolean)
    .join(' · ')
    .replace(/^./, (first) => first.toUpperCase());
}

/** The splits that have more groups than are shown. */
export const cutLevels = ({ answer }: Sheet): Level[] =>
  [answer.rows, answer.columns].flatMap(({ levels, tiers }) =>
    levels.filter((_, depth) => tiers[depth].some(({ isCut }) => isCut)),
  );

export function cutText(sheet: Sheet): string {
  const parts = cutLevels(sheet).map((level) => {
    const { by, descending, limit } = level.ranking;
    return `${sheet.labelOf(level)}: ${by ? (descending ? 'top' : 'bottom') : 'first'} ${numberText(limit)}`;
  });
  return parts.length > 0 ? [...parts, 'Totals count all rows'].join(' · ') : '';
}

export function sourceText({ view, answer }: Sheet): string {
  const { asOf } = answer.inquiry;
  const age = asOf < Infinity && `Trino's data as of ${new Date(asOf).toLocaleString()}`;
  return [view.source && `Source: ${view.source}`, age].filter(Boolean).join(' · ');
}
