/** What a reflection can do with a column, by its type. */
import { MEASURE_KINDS, type MeasureKind } from '../../core/reflection-fields';
import type { Column } from '../catalog/items';
import type { Layout } from './layout';

export const isTemporal = ({ type }: Column): boolean => /^(DATE|TIMESTAMP( WITH TIME ZONE)?)$/.test(type);

const isNumeric = ({ type }: Column): boolean => /^(U?(INTEGER|[A-Z]+INT)|FLOAT|DOUBLE|DECIMAL\(.*\))$/.test(type);

/** Lists, structs and maps can only be displayed. */
export const isNested = ({ type }: Column): boolean => /^(STRUCT|MAP)\(|\]$/.test(type);

export const possibleKinds = (column: Column): MeasureKind[] =>
  MEASURE_KINDS.filter((kind) => isNumeric(column) || !['sum', 'variance', 'approximate quantile'].includes(kind));

export const asMeasure = (column: Column): Layout['measures'][number] => ({
  column: column.name,
  kinds: isNumeric(column) ? ['sum', 'count', 'min', 'max'] : ['count', 'min', 'max'],
});

export const asDimension = (column: Column): Layout['dimensions'][number] => ({
  column: column.name,
  grain: isTemporal(column) ? 'day' : undefined,
});
