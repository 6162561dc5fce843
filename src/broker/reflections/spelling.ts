/** The lists of a reflection's fields, as a CREATE statement takes them. */
import type { Dimension, Measure } from '../../catalog/reflection';
import { quoteName } from '../../sql/names';

export const spellNames = (names: readonly string[]): string => names.map((name) => quoteName(name)).join(', ');

export const spellDimensions = (dimensions: readonly Dimension[]): string =>
  dimensions.map(({ column, grain }) => quoteName(column) + (grain ? ` BY ${grain.toUpperCase()}` : '')).join(', ');

export const spellMeasures = (measures: readonly Measure[]): string =>
  measures.map(({ column, kinds }) => `${quoteName(column)} (${kinds.join(', ').toUpperCase()})`).join(', ');
