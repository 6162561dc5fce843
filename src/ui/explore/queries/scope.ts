/** A view's filters, with relative times settled. */
import { requireZone, type Zone } from '../../../core/zones';
import { fieldIn, type Dimension } from '../model/fields';
import { clockAt, GRAINS, lengthOf, moved, roughMillis, startOf, type Length, type Period } from '../state/calendar';
import { isTimeFilter, type TimeFilter, type View } from '../state/view';
import { timeCondition, valueCondition, zoneFor } from './conditions';
import type { Source } from './source';
import type { Sql } from './statement';

export type Filtering = Pick<View, 'filters' | 'zone' | 'compare'>;

export interface Comparison {
  /** Of the first time filter. */
  readonly dimension: Dimension;
  readonly period: Period;
  /** The earlier time that a time is compared with. */
  readonly back: (instant: number) => number;
  readonly where: readonly Sql[];
}

export interface Scope {
  readonly zone: Zone;
  readonly where: readonly Sql[];
  /** What the filters leave of each time and number, by its name. */
  readonly ranges: ReadonlyMap<string, readonly [from: number, to: number]>;
  readonly comparison?: Comparison;
}

export async function periodOf(filter: TimeFilter, source: Source, viewZone: Zone): Promise<Period> {
  if (filter.kind === 'fixed') return [filter.from, filter.to];
  const dimension = fieldIn(source.model.dimensions, filter.dimension);
  const [unit, zone] = [GRAINS[filter.unit], zoneFor(dimension, viewZone)];
  const span = filter.anchor === 'newest' ? await source.span(dimension) : undefined;
  // Today's date is that of the view's zone.
  const now = dimension.type.kind === 'date' ? clockAt(source.now(), viewZone) : source.now();
  const to = moved(startOf(span ? span[1] - 1 : now, unit, zone), unit, filter.complete ? 0 : 1, zone);
  return [moved(to, unit, -filter.count, zone), to];
}

function ownLength(filter: TimeFilter, zone: Zone): Length {
  if (filter.kind === 'fixed') return lengthOf([filter.from, filter.to], zone);
  const { unit, count } = GRAINS[filter.unit];
  return { unit, count: count * filter.count };
}

export async function scopeOf({ filters, zone: zoneName = 'UTC', compare }: Filtering, source: Source): Promise<Scope> {
  const zone = requireZone(zoneName);
  const where: Sql[] = [];
  const ranges = new Map<string, Period>();
  const narrow = ({ name, isList }: Dimension, from = -Infinity, to = Infinity): void => {
    const [least, most] = ranges.get(name) ?? [from, to];
    // A list that has one element in a range may have others outside it.
    if (!isList) ranges.set(name, [Math.max(from, least), Math.min(to, most)]);
  };
  let first: { filter: TimeFilter; dimension: Dimension; period: Period; condition: Sql } | undefined;
  for (const filter of filters) {
    const dimension = fieldIn(source.model.dimensions, filter.dimension);
    if (isTimeFilter(filter)) {
      const period = await periodOf(filter, source, zone);
      const condition = timeCondition(dimension, period);
      first ??= { filter, dimension, period, condition };
      narrow(dimension, ...period);
      where.push(condition);
    } else if (filter.kind !== 'measure') {
      if (filter.kind === 'range' && !filter.exclude) narrow(dimension, filter.from, filter.to);
      where.push(valueCondition(filter, dimension));
    }
  }
  if (!compare || !first) return { zone, where, ranges };

  const { filter, dimension, condition } = first;
  const own = zoneFor(dimension, zone);
  const length = compare === 'period' ? ownLength(filter, own) : GRAINS[compare];
  const back = (instant: number): number => moved(instant, length, -1, own);
  const period = [back(first.period[0]), back(first.period[1])] as const;
  const earlier = where.map((other) => (other === condition ? timeCondition(dimension, period) : other));
  return { zone, where, ranges, comparison: { dimension, period, back, where: earlier } };
}

/** A range at the end of a dimension's times that leaves as much again before it. */
export async function latestPart(dimension: Dimension, source: Source): Promise<TimeFilter> {
  // The picture itself tells of a failure.
  const [from, to] = (await source.span(dimension).catch(() => undefined)) ?? [0, 0];
  const ranges = [
    [12, 'month'],
    [30, 'day'],
    [7, 'day'],
    [24, 'hour'],
    [60, 'minute'],
  ] as const;
  const [count, unit] = ranges.find(([count, unit]) => 2 * count * roughMillis(GRAINS[unit]) <= to - from) ?? [
    5,
    'minute',
  ];
  const isTooFine = dimension.type.kind === 'date' && GRAINS[unit].unit === 'millis';
  return {
    kind: 'relative',
    dimension: dimension.name,
    anchor: 'newest',
    ...(isTooFine ? { count: 1, unit: 'day' } : { count, unit }),
  };
}
