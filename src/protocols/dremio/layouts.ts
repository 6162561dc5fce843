/** A reflection's fields, between Dremio's JSON and our SQL. */
import * as v from 'valibot';
import { spellDimensions, spellMeasures, spellNames } from '../../broker/reflections/spelling';
import type { Dimension, ReflectionLayout } from '../../catalog/reflection';
import { GRAINS, MEASURE_KINDS, type MeasureKind } from '../../core/reflection-fields';
import type { Field } from '../../core/types';
import type { Name, ReflectionDefinition, ReflectionDimension } from '../../sql/ast';
import { phrase } from '../../sql/names';
import { converted, fields, invalid, list, name, shape, word } from '../body';

const measureName = (kind: MeasureKind): string =>
  kind.replace('approximate', 'approx').replaceAll(' ', '_').toUpperCase();

const column = shape({ name }, (spec) => spec.name);

const dimension = shape(
  { name, granularity: v.optional(word('normal', 'date', ...GRAINS), 'normal') },
  (spec): Dimension => ({
    column: spec.name,
    grain: spec.granularity === 'normal' ? undefined : spec.granularity === 'date' ? 'day' : spec.granularity,
  }),
);

const measureKind = converted(word(...MEASURE_KINDS.map(measureName)), (given) =>
  MEASURE_KINDS.filter((kind) => measureName(kind) === given),
);

const measure = shape({ name, measureTypeList: list(measureKind) }, (spec) => ({
  column: spec.name,
  kinds: spec.measureTypeList.flat(),
}));

const partition = shape(
  { name, transform: v.optional(fields({ type: word('identity', ...GRAINS) })) },
  (spec): Dimension => ({
    column: spec.name,
    grain: spec.transform?.type === 'identity' ? undefined : spec.transform?.type,
  }),
);

export const layoutFields = {
  type: v.picklist(['RAW', 'AGGREGATION']),
  displayFields: list(column),
  dimensionFields: list(dimension),
  measureFields: list(measure),
  distributionFields: list(column),
  partitionFields: list(partition),
  sortFields: list(column),
  partitionDistributionStrategy: v.optional(v.picklist(['CONSOLIDATED', 'STRIPED'])),
};

/** Clients give every dimension the granularity DATE, which means something only for a timestamp. */
export function layoutIn(
  spec: v.InferOutput<v.ObjectSchema<typeof layoutFields, undefined>>,
  columns: readonly Field[],
): ReflectionLayout {
  const isRaw = spec.type === 'RAW';
  const stray = (isRaw ? (['dimensionFields', 'measureFields'] as const) : (['displayFields'] as const)).find(
    (field) => spec[field].length > 0,
  );
  if (stray) throw invalid(`The field "${stray}" must be empty in a reflection of the type ${spec.type}.`);
  if (spec.displayFields.length + spec.dimensionFields.length + spec.measureFields.length === 0)
    throw invalid(`The field ${isRaw ? '"displayFields"' : '"dimensionFields" or "measureFields"'} needs a column.`);
  const isTimestamp = ({ column }: Dimension): boolean =>
    columns.some(({ name, type }) => name.toLowerCase() === column.toLowerCase() && type.kind.startsWith('timestamp'));
  return {
    type: isRaw ? 'raw' : 'aggregate',
    display: spec.displayFields,
    dimensions: spec.dimensionFields.map((given) =>
      given.grain === 'day' && !isTimestamp(given) ? { column: given.column } : given,
    ),
    measures: spec.measureFields,
    distributeBy: spec.distributionFields,
    partitionBy: spec.partitionFields,
    striped: spec.partitionDistributionStrategy === 'STRIPED',
    sortBy: spec.sortFields,
  };
}

export function describeLayout(layout: ReflectionLayout): object {
  const named = (names: readonly string[]): object[] => names.map((name) => ({ name }));
  const own =
    layout.type === 'raw'
      ? { type: 'RAW', displayFields: named(layout.display) }
      : {
          type: 'AGGREGATION',
          dimensionFields: layout.dimensions.map(({ column, grain = 'normal' }) => ({
            name: column,
            granularity: grain === 'day' ? 'DATE' : grain.toUpperCase(),
          })),
          measureFields: layout.measures.map(({ column, kinds }) => ({
            name: column,
            measureTypeList: kinds.map(measureName),
          })),
        };
  return {
    ...own,
    distributionFields: named(layout.distributeBy),
    partitionFields: layout.partitionBy.map(({ column, grain }) => ({
      name: column,
      transform: grain && { type: grain.toUpperCase() },
    })),
    sortFields: named(layout.sortBy),
    partitionDistributionStrategy: layout.striped ? 'STRIPED' : 'CONSOLIDATED',
  };
}

/** What follows USING. */
export function spellLayout(layout: ReflectionLayout): string {
  const clause = (words: string, items: string): string => items && `${words} (${items})`;
  const measures = layout.measures.map((each) =>
    each.kinds.length > 0 ? spellMeasures([each]) : spellNames([each.column]),
  );
  return phrase(
    clause('DISPLAY', spellNames(layout.display)),
    clause('DIMENSIONS', spellDimensions(layout.dimensions)),
    clause('MEASURES', measures.join(', ')),
    clause('DISTRIBUTE BY', spellNames(layout.distributeBy)),
    clause(`${layout.striped ? 'STRIPED ' : ''}PARTITION BY`, spellDimensions(layout.partitionBy)),
    clause('LOCALSORT BY', spellNames(layout.sortBy)),
  );
}

/** Of a statement that SUGGEST REFLECTIONS wrote. */
export function suggestedLayout(
  definition: ReflectionDefinition & { readonly kind: 'raw' | 'aggregate' },
): ReflectionLayout {
  const texts = (names: readonly Name[]): string[] => names.map(({ text }) => text);
  const plain = ({ column, grain }: ReflectionDimension): Dimension => ({ column: column.text, grain });
  const isRaw = definition.kind === 'raw';
  return {
    type: definition.kind,
    display: isRaw ? texts(definition.display) : [],
    dimensions: isRaw ? [] : definition.dimensions.map(plain),
    measures: isRaw ? [] : definition.measures.map(({ column, kinds }) => ({ column: column.text, kinds })),
    distributeBy: texts(definition.distributeBy),
    partitionBy: definition.partitionBy.map(plain),
    sortBy: texts(definition.localSortBy),
  };
}
