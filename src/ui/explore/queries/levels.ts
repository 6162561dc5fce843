/** Settles what a split leaves open: its grain or bins, its order and its limit. */
import { fieldIn, type Dimension } from '../model/fields';
import { isBinned } from '../state/looks';
import { MOST_VALUES, type Split, type View } from '../state/view';
import { zoneFor } from './conditions';
import { fromClause, valueOf } from './from';
import { byBin, byValue, roundWidth, type Grouping } from './grouping';
import type { Inquiry } from './inquiry';
import type { Ranking } from './select';
import { clause } from './statement';
import { automaticGrain, byTime, grainsFor, type TimeGrouping } from './time-grouping';

export interface Level {
  readonly split: Split;
  readonly grouping: Grouping | TimeGrouping;
  readonly ranking: Ranking;
  /** The highest limit that the view has room for. */
  readonly most: number;
}

/** How much a view has room for along one split. */
export interface Room {
  /** How many values, or about how many bins, unless the user chooses. */
  readonly values: number;
  readonly bins: number;
  /** How many groups, whatever the user chooses. */
  readonly most: number;
}

/** The least and the greatest of the numbers that pass the filters. */
async function extentOf(dimension: Dimension, inquiry: Inquiry): Promise<[number, number]> {
  const value = valueOf(dimension);
  for (const more of [[], [`isfinite(${value})`]]) {
    const [{ least, most }] = await inquiry.rows(`The range of ${dimension.label}`, (bind) => {
      const where = [...inquiry.scope.where.map((condition) => condition(bind)), ...more];
      const from = fromClause(inquiry.source.model, [dimension]);
      return `SELECT min(${value}) AS least, max(${value}) AS most\n${from}${clause('WHERE', where, '\n  AND ')}`;
    });
    if (Number.isFinite(Number(least)) && Number.isFinite(Number(most))) return [Number(least), Number(most)];
  }
  return [0, 0];
}

async function groupingOf(
  split: Split,
  dimension: Dimension,
  room: Room,
  inquiry: Inquiry,
): Promise<Level['grouping']> {
  const { scope, source } = inquiry;
  if (!isBinned(split, dimension)) return byValue(dimension);
  if (dimension.kind === 'number') {
    const extent = await extentOf(dimension, inquiry);
    // A histogram is clearer with few bins, but years are best each by itself.
    const most = dimension.isContinuous ? Math.min(room.bins, 60) : room.bins;
    const width = typeof split.bin === 'number' ? split.bin : roundWidth(dimension, extent, most);
    return byBin(dimension, width, extent);
  }
  const known = await source.span(dimension);
  const period = scope.ranges.get(dimension.name) ?? known ?? [0, 1];
  const grain = grainsFor(dimension).find((one) => one === split.grain) ?? automaticGrain(dimension, period, room.bins);
  return byTime(dimension, grain, zoneFor(dimension, scope.zone), period, known);
}

export async function levelOf(
  split: Split,
  room: Room,
  view: Pick<View, 'filters' | 'measures'>,
  inquiry: Inquiry,
): Promise<Level> {
  const { dimensions, measures } = inquiry.source.model;
  const dimension = fieldIn(dimensions, split.dimension);
  const grouping = await groupingOf(split, dimension, room, inquiry);
  const { measure, descending } =
    split.sort ?? (grouping.bins ? { descending: false } : { measure: view.measures[0].name, descending: true });
  const by = measure === undefined ? undefined : fieldIn(measures, measure);
  const having = view.filters.flatMap((filter) =>
    filter.kind === 'measure' && filter.dimension === dimension.name
      ? { ...filter, measure: fieldIn(measures, filter.measure) }
      : [],
  );
  const limit = Math.min(split.limit ?? (grouping.bins && !by ? Infinity : room.values), room.most);
  return { split, grouping, ranking: { by, descending, limit, having }, most: Math.min(room.most, MOST_VALUES) };
}
