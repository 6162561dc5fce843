/** A task's dataSchema, and the columns that it stores. */
import * as v from 'valibot';
import type { TableColumn } from '../../../catalog/table';
import { fitsInto, intervalAround, microsOf, type Granularity } from '../../../core/granularity';
import { converted, fields, flag, inert, invalid, list, name, only, shape, variants, word } from '../../body';
import { aggregator } from '../aggregators';
import { expression } from '../expressions';
import { filter } from '../filters';
import { simpleGranularity } from '../granularity';
import { condensed, intervals, type Interval } from '../intervals';
import { asDouble, asFloat, asJson, asList, asLong, asString, term, TIME, type Lookup, type Term } from '../terms';
import { timestampSpec } from './inputs';

/** Whole numbers and fractions get Druid's two types, and so do booleans. */
function natural(value: Term): Term {
  if (value.kind === 'json') return asJson(value);
  if (value.kind === 'double') return asDouble(value);
  if (value.kind === 'long' || value.kind === 'boolean') return asBigint(value);
  return value.kind === 'null' ? asString(value) : value;
}

function asBigint(value: Term): Term {
  const { sql, isList } = asLong(value);
  return term('long', `CAST(${sql} AS BIGINT${isList ? '[]' : ''})`, isList);
}

const arrangements = {
  sorted_array: (sql: string) => `list_sort(${sql}, 'ASC', 'NULLS FIRST')`,
  sorted_set: (sql: string) => `list_sort(list_distinct(${sql}))`,
  array: (sql: string) => sql,
};

function asText(value: Term, arrangement: keyof typeof arrangements = 'sorted_array'): Term {
  const text = asString(value);
  return text.isList
    ? term('string', `(CASE WHEN len(${text.sql}) > 0 THEN ${arrangements[arrangement](text.sql)} END)`, true)
    : text;
}

export interface StoredDimension {
  readonly name: string;
  readonly type: string;
  readonly convert: (value: Term) => Term;
}

const indexing = inert('createBitmapIndex');

const typed = (type: string, convert: (value: Term) => Term) =>
  shape({ name, ...indexing, ...inert('multiValueHandling') }, (spec): StoredDimension => ({
    name: spec.name,
    type,
    convert,
  }));

const dimension = variants<StoredDimension>(
  {
    string: shape(
      { name, multiValueHandling: v.optional(word('sorted_array', 'sorted_set', 'array')), ...indexing },
      (spec) => ({
        name: spec.name,
        type: 'string',
        convert: (value) => asText(value, spec.multiValueHandling),
      }),
    ),
    long: typed('number', asBigint),
    double: typed('number', asDouble),
    float: typed('number', asFloat),
    json: typed('json', asJson),
    auto: typed('auto', natural),
  },
  { usual: 'string', short: converted(name, (given) => ({ name: given, type: 'string', convert: asText })) },
);

const granularityFields = {
  type: only('uniform'),
  segmentGranularity: v.optional(simpleGranularity, 'day'),
  queryGranularity: v.optional(simpleGranularity, 'none'),
  rollup: flag(true),
  intervals: v.optional(intervals, []),
};

const granularitySpec = shape(granularityFields, (spec) => {
  if (fitsInto(spec.queryGranularity, spec.segmentGranularity)) return spec;
  throw invalid('queryGranularity must divide segmentGranularity.');
});

export const dataSchema = fields({
  dataSource: name,
  timestampSpec,
  dimensionsSpec: v.optional(
    fields({
      dimensions: list(dimension),
      dimensionExclusions: list(name),
      includeAllDimensions: flag(),
      useSchemaDiscovery: flag(),
      ...inert('forceSegmentSortByTime'),
    }),
    {},
  ),
  metricsSpec: list(
    converted(aggregator, (metric) => {
      if (metric.merge) return { ...metric, merge: metric.merge };
      throw invalid('Its results cannot be merged, so it serves only in queries.');
    }),
  ),
  granularitySpec: v.optional(granularitySpec, {}),
  transformSpec: v.optional(
    fields({
      transforms: list(variants({ expression: fields({ name, expression }) })),
      filter: v.optional(filter),
    }),
    {},
  ),
});

export type DataSchema = v.InferOutput<typeof dataSchema>;

export const discovers = ({ dimensionsSpec: spec }: DataSchema): boolean =>
  spec.dimensions.length === 0 || spec.includeAllDimensions || spec.useSchemaDiscovery;

/** The declared dimensions, and those that are discovered among the `available` fields. */
export function dimensionsOf(schema: DataSchema, available: readonly string[], lookup: Lookup): StoredDimension[] {
  const { dimensions, dimensionExclusions, useSchemaDiscovery } = schema.dimensionsSpec;
  const declared = dimensions.filter(({ name }) => name !== TIME);
  if (!discovers(schema)) return declared;
  const taken = new Set([
    TIME,
    schema.timestampSpec.column,
    ...dimensionExclusions,
    ...dimensions.map(({ name }) => name),
    ...schema.metricsSpec.flatMap(({ name, fieldName = name }) => [name, fieldName]),
  ]);
  const found = [...new Set(available)].filter(
    (name) => !taken.has(name) && (useSchemaDiscovery || lookup(name).kind !== 'json'),
  );
  return [
    ...declared,
    ...found.map((name) => ({ name, type: 'auto', convert: useSchemaDiscovery ? natural : asText })),
  ];
}

/** A value for a column that the datasource has already. A multi-value dimension also takes single values. */
export function fitted(name: string, value: Term, columns: readonly TableColumn[]): Term {
  const old = columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
  if (old?.type.kind === 'list') return asList(value);
  if (!old || !value.isList) return value;
  throw invalid(
    `"${name}" has several values in a row, but so far one in each row of the datasource. ` +
      'Make it a list first: ALTER TABLE … ALTER COLUMN … TYPE VARCHAR[] USING array_to_mv(…).',
  );
}

/** The whole intervals of a granularity that the given ones touch. */
export function widened(given: readonly Interval[], granularity: Granularity): readonly Interval[] {
  if (granularity === 'all' || granularity === 'none' || granularity === 'millisecond') return given;
  const around = (time: bigint) => intervalAround(microsOf(time), granularity);
  return condensed(
    given.map(({ start, end }) => ({ start: BigInt(around(start).start), end: BigInt(around(end - 1n).end) })),
  );
}
