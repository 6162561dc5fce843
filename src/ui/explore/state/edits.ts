/** What the user's gestures do to a view. */
import { named, type Model } from '../model/fields';
import { isTimeFilter, MOST_SPLITS, type Filter, type FilterOf, type Key, type View } from './view';

/** Puts an item before the one that is now at `index`, and takes it from where it was. */
export function placed<Item>(
  items: readonly Item[],
  item: Item,
  index: number,
  isSame: (other: Item) => boolean,
): Item[] {
  const others = (some: readonly Item[]): Item[] => some.filter((other) => !isSame(other));
  return [...others(items.slice(0, index)), items.find(isSame) ?? item, ...others(items.slice(index))];
}

/** The last split gives way where there are too many. */
export function withSplit(view: View, dimension: string, index = view.splits.length): View {
  const splits = placed(view.splits, { dimension }, index, (split) => split.dimension === dimension);
  if (splits.length > MOST_SPLITS)
    splits.splice(
      splits.findLastIndex((split) => split.dimension !== dimension),
      1,
    );
  return { ...view, splits };
}

export const splitOnlyBy = (view: View, dimension: string): View => ({
  ...view,
  look: undefined,
  splits: [view.splits.find((split) => split.dimension === dimension) ?? { dimension }],
});

export const withMeasure = (view: View, name: string, index = view.measures.length): View => ({
  ...view,
  measures: placed(view.measures, { name }, index, (shown) => shown.name === name),
});

/** Splits that were sorted by the measure go back to their usual order. */
export const withoutMeasure = (view: View, name: string): View => ({
  ...view,
  measures: view.measures.filter((shown) => shown.name !== name),
  splits: view.splits.map((split) => (split.sort?.measure === name ? { ...split, sort: undefined } : split)),
});

export const withPin = (view: View, name: string, index = view.pins.length): View => ({
  ...view,
  pins: placed(view.pins, name, index, (pin) => pin === name),
});

const isExcluding = (filter: Filter): boolean => 'exclude' in filter && !!filter.exclude;

/** Whether a filter that was made by pointing leaves nothing for an older one to do. */
function supersedes(newer: Filter, older: Filter, models: readonly Model[]): boolean {
  const isList = models.some(({ dimensions }) => named(dimensions, newer.dimension)?.isList);
  if (newer.dimension !== older.dimension || older.kind === 'measure' || isExcluding(newer) || isList) return false;
  if (newer.kind === 'values') return true;
  return isTimeFilter(newer) ? isTimeFilter(older) : older.kind === 'range' && !older.exclude;
}

/** Adds the filters for something that the user pointed at. */
export function narrowed(filters: readonly Filter[], added: readonly Filter[], models: readonly Model[]): Filter[] {
  return added.reduce<Filter[]>(
    (all, newer) => {
      const isReplaced = (older: Filter): boolean =>
        supersedes(newer, older, models) || JSON.stringify(older) === JSON.stringify(newer);
      const index = all.findIndex(isReplaced);
      return all.filter((older) => !isReplaced(older)).toSpliced(index < 0 ? all.length : index, 0, newer);
    },
    [...filters],
  );
}

/** A range's split chooses its bins afresh, so that zooming in shows more detail. */
export function zoomed(view: View, added: readonly Filter[], model: Model): View {
  const isZoomed = (dimension: string): boolean =>
    added.some((filter) => filter.dimension === dimension && filter.kind !== 'values' && !isExcluding(filter));
  return {
    ...view,
    filters: narrowed(view.filters, added, [model]),
    splits: view.splits.map((split) =>
      isZoomed(split.dimension)
        ? { ...split, grain: undefined, bin: split.bin === undefined ? undefined : 'auto' }
        : split,
    ),
  };
}

export const chosenValues = (filters: readonly Filter[], dimension: string): FilterOf<'values'> | undefined =>
  filters.find((filter): filter is FilterOf<'values'> => filter.kind === 'values' && filter.dimension === dimension);

export const toggled = (keys: readonly Key[], key: Key): Key[] =>
  keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key];

/** Adds a filter, changes one, or without `next`, removes one. */
export const replaced = (filters: readonly Filter[], old: Filter | undefined, next: Filter | undefined): Filter[] =>
  old && filters.includes(old)
    ? filters.flatMap((filter) => (filter === old ? (next ?? []) : filter))
    : filters.concat(next ?? []);

export function withValueToggled(view: View, dimension: string, key: Key): View {
  const old = chosenValues(view.filters, dimension);
  const values = toggled(old?.values ?? [], key);
  const next = values.length > 0 ? ({ ...old, kind: 'values', dimension, values } as const) : undefined;
  return { ...view, filters: replaced(view.filters, old, next) };
}
