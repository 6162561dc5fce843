import { compareValues, type Value } from '../core/values';
import type { ColumnStatistics, FieldId, Segment } from './segment';
import { estimateDistinct, mergeSketch, newSketch } from './sketch';

/** A column in one segment that has some value in it, or may have. */
interface Part extends ColumnStatistics {
  readonly valueCount: number;
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

export const countRows = (segments: readonly Pick<Segment, 'rowCount'>[]): number =>
  sum(segments.map(({ rowCount }) => rowCount));

/** The items if every one is known. */
const allKnown = <T>(items: readonly (T | undefined)[]): readonly T[] | undefined =>
  items.includes(undefined) ? undefined : (items as readonly T[]);

function extreme(bounds: readonly (Value | undefined)[], sign: 1 | -1): Value | undefined {
  const known = allKnown(bounds);
  return known?.length ? known.reduce((a, b) => (sign * compareValues(b, a) > 0 ? b : a)) : undefined;
}

/** Whether the segments take up stretches of values one after another, as those of a key or a time do. */
function areClustered(parts: readonly Part[]): boolean {
  const ranges = allKnown(
    parts.map(({ min, max }) => (min === undefined || max === undefined ? undefined : [min, max])),
  );
  const sorted = ranges?.toSorted(([a], [b]) => compareValues(a, b));
  return sorted?.every(([min], i) => i === 0 || compareValues(sorted[i - 1][1], min) < 0) ?? false;
}

/** How many integers lie within the bounds. Whole bounds of doubles pass too, which only makes a low estimate. */
function countBetween(min: Value | undefined, max: Value | undefined): number | undefined {
  const whole = (bound?: Value): boolean => ['bigint', 'boolean'].includes(typeof bound) || Number.isInteger(bound);
  return whole(min) && whole(max) ? Number(max) - Number(min) + 1 : undefined;
}

function combineDistinct(parts: readonly Part[], min: Value | undefined, max: Value | undefined): number | undefined {
  const valueCount = sum(parts.map((part) => part.valueCount));
  const counts = allKnown(parts.map((part) => part.distinctCount));
  if (!counts) {
    const between = countBetween(min, max);
    return between === undefined ? undefined : Math.min(between, valueCount);
  }
  const total = sum(counts);
  if (parts.length <= 1 || areClustered(parts)) return total;
  const most = counts.reduce((a, b) => Math.max(a, b));
  const sketches = allKnown(parts.map((part) => part.sketch));
  // Without sketches: values that repeat within a segment are taken to repeat between segments as much.
  let estimate = Math.round(most + (total - most) * (total / valueCount));
  if (sketches) {
    const union = newSketch();
    for (const sketch of sketches) mergeSketch(union, sketch);
    estimate = estimateDistinct(union);
  }
  const between = countBetween(min, max) ?? Infinity;
  return Math.max(most, Math.min(estimate, total, between >= most ? between : Infinity));
}

function combine(segments: readonly Segment[], field: FieldId): ColumnStatistics {
  const columns = segments.map(({ rowCount, statistics }): Part => {
    const column = statistics[field] ?? { nullCount: rowCount, byteCount: 0 };
    return { ...column, valueCount: rowCount - (column.nullCount ?? 0) };
  });
  const parts = columns.filter(({ valueCount }) => valueCount > 0);
  const min = extreme(
    parts.map((part) => part.min),
    -1,
  );
  const max = extreme(
    parts.map((part) => part.max),
    1,
  );
  const nullCounts = allKnown(columns.map(({ nullCount }) => nullCount));
  return {
    min,
    max,
    nullCount: nullCounts && sum(nullCounts),
    distinctCount: combineDistinct(parts, min, max),
    unique: columns.every(({ unique }) => unique) && areClustered(columns),
    byteCount: sum(columns.map(({ byteCount }) => byteCount)),
  };
}

const summaries = new WeakMap<readonly Segment[], Map<FieldId, ColumnStatistics>>();

/** The statistics of a field over some segments together. They are kept for as long as that list is. */
export function summarize(segments: readonly Segment[], field: FieldId): ColumnStatistics {
  let fields = summaries.get(segments);
  if (!fields) summaries.set(segments, (fields = new Map()));
  let summary = fields.get(field);
  if (!summary) fields.set(field, (summary = combine(segments, field)));
  return summary;
}
