import type { Model } from '../model/fields';
import { layoutOf, lookOf } from '../state/looks';
import type { Look, Split, View } from '../state/view';
import type { Room } from './levels';

/** What decides a view's numbers. Views that differ in nothing else need no new queries. */
export interface Question extends Pick<View, 'filters' | 'measures' | 'zone' | 'compare'> {
  readonly rows: readonly (readonly [Split, Room])[];
  readonly columns: readonly (readonly [Split, Room])[];
  /** The grand total is not shown. */
  readonly withoutTotal?: boolean;
}

function roomFor(look: Look, side: 'rows' | 'columns', depth: number, splitCount: number): Room {
  if (look === 'heatmap') return { values: 25, bins: 60, most: side === 'rows' ? 100 : 400 };
  if (side === 'columns')
    return look === 'pivot' ? { values: depth ? 5 : 10, bins: 15, most: 200 } : { values: 5, bins: 6, most: 30 };
  const most = 2000;
  if (look === 'line' || look === 'area') return { values: 25, bins: 400, most };
  if (look === 'bar') return { values: splitCount > 1 ? 10 : 25, bins: 100, most };
  if (look === 'scatter') return { values: splitCount > 1 && !depth ? 5 : 100, bins: 400, most };
  return { values: depth ? 5 : splitCount > 1 ? 10 : 50, bins: depth ? 12 : 40, most };
}

export function questionOf(view: View, model: Model): Question {
  const [layout, look] = [layoutOf(view, model), lookOf(view, model)];
  const [rows, columns] = (['rows', 'columns'] as const).map((side) =>
    layout[side].map(
      (split, depth) => [{ ...split, label: undefined }, roomFor(look, side, depth, view.splits.length)] as const,
    ),
  );
  const { filters, zone, compare } = view;
  return { filters, zone, compare, rows, columns, measures: view.measures.map(({ name }) => ({ name })) };
}

/** A leaderboard has every filter but its own choice of values, so that the others stay on offer. */
export function leaderboardQuestion(view: View, dimension: string, values: number): Question {
  const { zone, compare, percent, measures } = view;
  return {
    filters: view.filters.filter((filter) => filter.kind !== 'values' || filter.dimension !== dimension),
    zone,
    compare,
    rows: [
      [
        { dimension, bin: 'none' },
        { values, bins: values, most: values },
      ],
    ],
    columns: [],
    measures: [{ name: measures[0].name }],
    withoutTotal: !percent,
  };
}
