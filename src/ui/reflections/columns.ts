/** What a reflection can do with a column, by its type. */
import type { MeasureKind } from '../../core/reflection-fields';
import type { Column } from '../catalog/items';

export const isTemporal = ({ type }: Column): boolean => /^(DATE|TIMESTAMP( WITH TIME ZONE)?)$/.test(type);

const isNumeric = ({ type }: Column): boolean => /^(U?(INTEGER|[A-Z]+INT)|FLOAT|DOUBLE|DECIMAL\(.*\))$/.test(type);

export const measureKinds = (column: Column): MeasureKind[] =>
  isNumeric(column) ? ['sum', 'count', 'min', 'max'] : ['count', 'min', 'max'];
