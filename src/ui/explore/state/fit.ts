/** Makes a view fit a model. All that comes after can count on the fields being there. */
import { named, type Definition, type Dimension, type Model } from '../model/fields';
import type { Reading } from './link';
import type { Filter, Key, Split, View } from './view';

function takesKey({ kind }: Dimension, key: Key): boolean {
  if (key === null || typeof key === (kind === 'text' ? 'string' : kind)) return true;
  // Numbers are text where they would lose digits or are not finite, and so are times that are not finite.
  return typeof key === 'string' && kind !== 'boolean' && /^-?(infinity|nan|\d+(\.\d+)?)$/i.test(key);
}

/** Whether a filter can be applied to a dimension of this kind. */
export function suits(filter: Filter, dimension: Dimension): boolean {
  switch (filter.kind) {
    case 'values':
      return filter.values.every((key) => takesKey(dimension, key));
    case 'range':
      return dimension.kind === 'number';
    case 'fixed':
    case 'relative':
      return dimension.kind === 'time';
    default:
      return true;
  }
}

const firstOfEach = <Item>(items: readonly Item[], nameOf: (item: Item) => string): Item[] =>
  items.filter((item, index) => items.findIndex((other) => nameOf(other) === nameOf(item)) === index);

export function fitView(view: View, model: Model): Reading<View> {
  const notices = new Set<string>();

  function has(role: Definition['role'], name: string): boolean {
    if (named<Definition>(role === 'dimension' ? model.dimensions : model.measures, name)) return true;
    const fault = model.faults.find(({ definition }) => definition.role === role && definition.name === name);
    notices.add(
      fault
        ? `“${fault.definition.label}” was left out. ${fault.message}`
        : `${model.name} has no ${role} “${name}”, so it was left out.`,
    );
    return false;
  }

  function isUsable(filter: Filter): boolean {
    if (!has('dimension', filter.dimension) || (filter.kind === 'measure' && !has('measure', filter.measure)))
      return false;
    const dimension = named(model.dimensions, filter.dimension);
    if (dimension && suits(filter, dimension)) return true;
    notices.add(`The filter on “${dimension?.label}” does not suit its type, so it was left out.`);
    return false;
  }

  const sorted = (split: Split): Split =>
    split.sort?.measure === undefined || has('measure', split.sort.measure) ? split : { ...split, sort: undefined };

  const measures = firstOfEach(view.measures, ({ name }) => name).filter(({ name }) => has('measure', name));
  const usual = model.measures.find(({ hidden }) => !hidden) ?? model.measures[0];
  const value = {
    ...view,
    dataset: model.path,
    filters: view.filters.filter(isUsable),
    splits: firstOfEach(view.splits, ({ dimension }) => dimension)
      .filter(({ dimension }) => has('dimension', dimension))
      .map(sorted),
    measures: measures.length > 0 ? measures : [{ name: usual.name }],
    pins: [...new Set(view.pins)].filter((name) => has('dimension', name)),
  };
  return { value, notices: [...notices] };
}

/** The view with the definitions that it needs in another workspace, and no others. */
export function selfContained(view: View, model: Model): View {
  const measures = [
    ...view.measures.map(({ name }) => name),
    ...view.splits.map(({ sort }) => sort?.measure),
    ...view.filters.map((filter) => filter.kind === 'measure' && filter.measure),
  ];
  const dimensions = [
    ...view.pins,
    ...[...view.splits, ...view.filters].map(({ dimension }) => dimension),
    ...model.measures.filter(({ name }) => measures.includes(name)).map(({ of }) => of),
  ];
  const definitions = model.definitions.filter(({ role, name }) =>
    (role === 'measure' ? measures : dimensions).includes(name),
  );
  return { ...view, definitions: definitions.length > 0 ? definitions : undefined };
}
