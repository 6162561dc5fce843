/** A dashboard as a plain value, and what its shared filters do to each view. */
import * as v from 'valibot';
import { named, words, type Model } from '../explore/model/fields';
import { fitView, suits } from '../explore/state/fit';
import { readView, type Reading } from '../explore/state/link';
import { isTimeFilter, type Filter, type View } from '../explore/state/view';

/** In twelfths of a row. */
export const WIDTHS = { 3: 'A quarter', 4: 'A third', 6: 'Half', 8: 'Two thirds', 12: 'Full' };
export const HEIGHTS = ['short', 'medium', 'tall'] as const;

const tileSchema = v.object({
  /** The id of a dataset, and the name of one of its saved views. */
  dataset: words,
  view: words,
  width: v.fallback(v.picklist(Object.keys(WIDTHS).map(Number)), 6),
  height: v.fallback(v.picklist(HEIGHTS), 'medium'),
});

export type Tile = v.InferOutput<typeof tileSchema>;

export type Shared = Pick<View, 'filters' | 'zone'>;

export interface Dashboard extends Shared {
  readonly tiles: readonly Tile[];
}

export const idOf = ({ dataset, view }: Pick<Tile, 'dataset' | 'view'>): string => `${dataset} ${view.toLowerCase()}`;

/** Keeps whatever is valid. */
export function readDashboard(stored: unknown): Dashboard {
  const { tiles, filters, zone } = Object(stored);
  const valid = (Array.isArray(tiles) ? tiles : [])
    .map((tile) => v.safeParse(tileSchema, tile))
    .flatMap((read) => (read.success ? read.output : []));
  const shared = readView('', { filters, zone }).value;
  return {
    tiles: [...new Map(valid.map((tile) => [idOf(tile), tile])).values()],
    filters: shared.filters,
    zone: shared.zone,
  };
}

export const withTile = (dashboard: Dashboard, tile: Pick<Tile, 'dataset' | 'view'>): Dashboard =>
  dashboard.tiles.some((other) => idOf(other) === idOf(tile))
    ? dashboard
    : { ...dashboard, tiles: [...dashboard.tiles, { ...tile, width: 6, height: 'medium' }] };

/**
 * A shared filter applies to each view whose dataset has a dimension of that name. A range of time takes the place of the
 * view's own, and any other filter is added to its own.
 */
export function underShared(view: View, shared: Shared, model: Model): Reading<View> & { ignored: Filter[] } {
  const { value: own, notices } = fitView(view, model);
  const applies = (filter: Filter): boolean => {
    const dimension = named(model.dimensions, filter.dimension);
    return !!dimension && filter.kind !== 'measure' && suits(filter, dimension);
  };
  const added = shared.filters.filter(applies);
  const isReplaced = (filter: Filter): boolean =>
    isTimeFilter(filter) && added.some((other) => isTimeFilter(other) && other.dimension === filter.dimension);
  const filters = [...added, ...own.filters.filter((filter) => !isReplaced(filter))];
  return {
    value: { ...own, filters, zone: shared.zone ?? own.zone },
    notices,
    ignored: shared.filters.filter((filter) => !applies(filter)),
  };
}
