/** What a reflection can do with a column, by its type. */
import { MEASURE_KINDS, type MeasureKind } from '../../core/reflection-fields';
import type { Column } from '../catalog/items';
import type { Layout } from './layout';

export const isTemporal = ({ type }: Column): boolean => /^(DATE|TIMESTAMP( WITH TIME ZONE)?)$/.test(type);

const isNumeric = ({ type }: Column): boolean => /^(U?(INTEGER|[A-Z]+INT)|FLOAT|DOUBLE|DECIMAL\(.*\))$/.test(type);

/** Lists, structs and maps can only be displayed. */
export const isNested = ({ type }: Column): boolean => /^(STRUCT|MAP)\(|\]$/.test(type);

const SKETCHES: Partial<Record<string, MeasureKind>> = {
  HLL_SKETCH: 'approximate count distinct',
  THETA_SKETCH: 'theta sketch',
  QUANTILE_SKETCH: 'count',
};

/** Whether rows can be grouped or arranged by it. */
export const isComparable = (column: Column): boolean => !isNested(column) && !SKETCHES[column.type];

export function possibleKinds(column: Column): MeasureKind[] {
  const own = SKETCHES[column.type];
  const needsNumbers = (kind: MeasureKind): boolean => ['sum', 'variance'].includes(kind);
  return own ? [own] : MEASURE_KINDS.filter((kind) => isNumeric(column) || !needsNumbers(kind));
}

export function asMeasure(column: Column): Layout['measures'][number] {
  const kinds = possibleKinds(column);
  const usual = kinds.filter((kind) => ['sum', 'count', 'min', 'max'].includes(kind));
  return { column: column.name, kinds: usual.length > 0 ? usual : kinds };
}

export const asDimension = (column: Column): Layout['dimensions'][number] => ({
  column: column.name,
  grain: isTemporal(column) ? 'day' : undefined,
});
