import type { MenuItem } from '../controls/menu-item';
import type { Dimension, Measure } from './model/fields';
import { splitOnlyBy, withMeasure, withoutMeasure, withPin, withSplit } from './state/edits';
import type { View } from './state/view';

/** The views that a field's menu leads to: those that dragging it would. */
export function viewActions(field: Dimension | Measure, view: View, onchange: (view: View) => void): MenuItem[] {
  const { name } = field;
  const isShown = view.measures.some((shown) => shown.name === name);
  const isSplit = view.splits.some(({ dimension }) => dimension === name);
  const choices: Record<string, false | (() => View)> =
    'kind' in field
      ? {
          'Split by this': () => splitOnlyBy(view, name),
          'Add to the splits': view.splits.length > 0 && !isSplit && (() => withSplit(view, name)),
          'Pin as a leaderboard': field.kind !== 'time' && !view.pins.includes(name) && (() => withPin(view, name)),
        }
      : {
          'Add to the measures': !isShown && (() => withMeasure(view, name)),
          'Show only this': () => ({
            ...view,
            measures: [view.measures.find((shown) => shown.name === name) ?? { name }],
          }),
          'Remove from the view': isShown && view.measures.length > 1 && (() => withoutMeasure(view, name)),
        };
  return Object.entries(choices).flatMap(([label, next]) => (next ? { label, run: () => onchange(next()) } : []));
}
