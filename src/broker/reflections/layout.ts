import type { Dimension, Measure, ReflectionLayout } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import type { MeasureKind } from '../../core/reflection-fields';
import { didYouMean } from '../../core/suggest';
import { isNested } from '../../core/nested';
import { isNumeric, typeName, type Field, type SketchKind } from '../../core/types';
import { outputOf } from '../../plan/traversal';
import { sameName, type BoundDataset } from '../../reflections/definition';
import type * as ast from '../../sql/ast';

type Written = Exclude<ast.ReflectionDefinition, { kind: 'external' }>;

function refuseRepeats(
  names: readonly ast.Name[],
  clause: string,
  detail: (index: number) => unknown = () => '',
): void {
  const repeated = names.find((name, i) =>
    names.slice(0, i).some((earlier, j) => sameName(earlier.text, name.text) && detail(i) === detail(j)),
  );
  if (repeated) throw new LochanError('invalid_query', `${clause} names "${repeated.text}" twice.`, repeated.span);
}

const SKETCH_MEASURES: Partial<Record<SketchKind, MeasureKind>> = {
  hll: 'approximate count distinct',
  theta: 'theta sketch',
};

function measureOf({ name, type }: Field, { span }: ast.Name, written: readonly MeasureKind[]): Measure {
  const merging = type.sketch && SKETCH_MEASURES[type.sketch];
  const defaults: MeasureKind[] = merging ? [merging] : isNumeric(type) ? ['sum', 'count'] : ['count'];
  const kinds = [...new Set(written.length ? written : defaults)].map((kind) => {
    if (['sum', 'variance'].includes(kind) && !isNumeric(type))
      throw new LochanError(
        'type_mismatch',
        `${kind.toUpperCase()} needs a number, and "${name}" is ${typeName(type)}. Use COUNT, MIN or MAX.`,
        span,
      );
    return kind;
  });
  return { column: name, kinds };
}

/** Checks a definition as it was written against its dataset's columns. */
export function layoutOf(written: Written, { plan, names }: BoundDataset, dataset: string): ReflectionLayout {
  const find = ({ text, span }: ast.Name): Field => {
    const index = names.findIndex((name) => sameName(name, text));
    if (index < 0)
      throw new LochanError('not_found', `"${dataset}" has no column named "${text}".${didYouMean(text, names)}`, span);
    return { name: names[index], type: outputOf(plan)[index].type };
  };
  const {
    display = [],
    dimensions = [],
    measures = [],
  } = written.kind === 'raw' ? { display: written.display } : { ...written, display: [] };
  refuseRepeats(display, 'DISPLAY');
  refuseRepeats(
    dimensions.map(({ column }) => column),
    'DIMENSIONS',
    (i) => dimensions[i].grain,
  );
  refuseRepeats(
    measures.map(({ column }) => column),
    'MEASURES',
  );

  /** Nested values can be displayed and nothing else. */
  const findFlat = (column: ast.Name): Field => {
    const field = find(column);
    if (!isNested(field.type)) return field;
    throw new LochanError(
      'type_mismatch',
      `"${field.name}" is ${typeName(field.type)}, which a reflection can only display.`,
      column.span,
    );
  };
  const dimensionOf = ({ column, grain }: ast.ReflectionDimension): Dimension => {
    const { name, type } = findFlat(column);
    if (grain && type.kind !== 'date' && type.kind !== 'timestamp' && type.kind !== 'timestamptz')
      throw new LochanError(
        'type_mismatch',
        `BY ${grain.toUpperCase()} needs a date or a timestamp, and "${name}" is ${typeName(type)}.`,
        column.span,
      );
    return { column: name, grain };
  };
  const contents = {
    display: display.map((name) => find(name).name),
    dimensions: dimensions.map(dimensionOf),
    measures: measures.map(({ column, kinds }) => measureOf(findFlat(column), column, kinds)),
  };
  const kept = [...contents.display, ...contents.dimensions.map(({ column }) => column)];
  const arrangeBy = (columns: readonly ast.Name[], clause: string): string[] => {
    refuseRepeats(columns, clause);
    return columns.map((column) => {
      const { name } = findFlat(column);
      if (kept.includes(name)) return name;
      throw new LochanError(
        'invalid_query',
        `${clause} needs "${name}" to be in ${written.kind === 'raw' ? 'DISPLAY' : 'DIMENSIONS'}.`,
        column.span,
      );
    });
  };
  arrangeBy(
    written.partitionBy.map(({ column }) => column),
    'PARTITION BY',
  );
  const partitionBy = written.partitionBy.map(dimensionOf);
  const sortBy = arrangeBy(written.localSortBy, 'LOCALSORT BY');
  const both = sortBy.findIndex((name) => partitionBy.some(({ column, grain }) => column === name && !grain));
  if (both >= 0)
    throw new LochanError(
      'invalid_query',
      `"${sortBy[both]}" is in both PARTITION BY and LOCALSORT BY. Keep it in one.`,
      written.localSortBy[both].span,
    );
  return {
    type: written.kind,
    ...contents,
    distributeBy: arrangeBy(written.distributeBy, 'DISTRIBUTE BY'),
    partitionBy,
    striped: written.striped,
    sortBy,
  };
}
