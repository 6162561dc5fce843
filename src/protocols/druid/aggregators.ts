/** Aggregators, for queries and for the metrics of a task. */
import * as v from 'valibot';
import { sketchType, type SqlType } from '../../core/types';
import { count, flag, inert, invalid, list, name, only, shape, variants, type Reader } from '../body';
import { dimension } from './dimensions';
import { expression } from './expressions';
import { filter } from './filters';
import { atPath } from './paths';
import { asDouble, asFloat, asLong, asNumber, asString, asTime, junction, term, TIME } from './terms';
import type { Deferred, Lookup, Term } from './terms';

interface Input {
  readonly lookup: Lookup;
  /** The conditions of the filtered aggregators around it. */
  readonly filters?: readonly string[];
  /** The dimensions that are grouped by. */
  readonly grouped?: readonly string[];
  /** It makes a metric, which must be able to merge with others later. */
  readonly isStored?: boolean;
}

export interface Aggregator {
  readonly name: string;
  readonly value: (input: Input) => Term;
  /** The SQL aggregate that combines its results, if one does. */
  readonly merge?: string;
  /** The column that it takes its values from. */
  readonly fieldName?: string;
  /** It reads its column as numbers. */
  readonly isNumeric?: boolean;
  /** Its sketch goes into the response as it is. */
  readonly staysRaw?: boolean;
}

const call = (aggregate: string, args: readonly string[], { filters = [] }: Input): string =>
  `${aggregate}(${args.join(', ')})${filters.length > 0 ? ` FILTER (WHERE ${junction('AND', filters)})` : ''}`;

const conversions = { long: asLong, double: asDouble, float: asFloat, string: asString };
type Scalar = keyof typeof conversions;

function operandOf(spec: { fieldName?: string; expression?: Deferred }): Deferred {
  const { fieldName, expression } = spec;
  if (expression && !fieldName) return expression;
  if (fieldName && !expression) return (lookup) => lookup(fieldName);
  throw invalid('Give either fieldName or expression.');
}

/** Every value of a multi-value dimension counts. */
const folding = (type: Scalar, merge: string): Reader<Aggregator> =>
  shape({ name, fieldName: v.optional(name), expression: v.optional(expression) }, (spec) => {
    const operand = operandOf(spec);
    function value(input: Input): Term {
      const { sql, kind, isList } = (type === 'long' ? asLong : asNumber)(operand(input.lookup));
      const total = `(${call(merge, [isList ? `list_${merge}(${sql})` : sql], input)})`;
      if (type === 'long') return term(kind, input.isStored ? `CAST(${total} AS BIGINT)` : total);
      return type === 'float' ? asFloat(term(kind, total)) : term('double', `CAST(${total} AS DOUBLE)`);
    }
    return { name: spec.name, fieldName: spec.fieldName, merge, value, isNumeric: true };
  });

const isTimedValue = (type?: SqlType): boolean =>
  type?.kind === 'struct' && type.fields.map(({ name }) => name).join() === 'time,value';

const maxStringBytes = v.optional(count());

/** The whole characters of a text that fit into some bytes. */
function cutTo(bytes: number | undefined, value: Term): Term {
  if (bytes === undefined || value.kind !== 'string') return value;
  const cut = (text: string): string =>
    `(CASE WHEN strlen(${text}) <= ${bytes} THEN ${text} ELSE left(${text}, len(list_filter(` +
    `range(1, least(length(${text}), ${bytes}) + 1), lambda n: strlen(left(${text}, n)) <= ${bytes}))) END)`;
  return term(
    'string',
    value.isList ? `list_transform(${value.sql}, lambda s: ${cut('s')})` : cut(value.sql),
    value.isList,
  );
}

/** As a metric it is the value with its time, since the least and the greatest of those pairs merge. */
const picking = (type: Scalar, merge: 'min' | 'max'): Reader<Aggregator> =>
  shape({ name, fieldName: name, timeColumn: v.optional(name, TIME), maxStringBytes }, (spec) => ({
    ...spec,
    merge,
    value(input) {
      const column = input.lookup(spec.fieldName);
      const [time, picked] = isTimedValue(column.type)
        ? [atPath(column, ['time']), atPath(column, ['value'])]
        : [asTime(input.lookup(spec.timeColumn)), column];
      const value = cutTo(spec.maxStringBytes, conversions[type](picked));
      if (input.isStored)
        return term('json', `(${call(merge, [`{'time': ${time.sql}, 'value': ${value.sql}}`], input)})`);
      return { ...value, sql: `(${call(`arg_${merge}_null`, [value.sql, time.sql], input)})` };
    },
  }));

const anyOf = (type: Scalar): Reader<Aggregator> =>
  shape({ name, fieldName: name, aggregateMultipleValues: only(true), maxStringBytes }, (spec) => ({
    ...spec,
    value(input) {
      const value = cutTo(spec.maxStringBytes, conversions[type](input.lookup(spec.fieldName)));
      return { ...value, sql: `(${call('any_value', [value.sql], input)})` };
    },
  }));

type Sketch = NonNullable<SqlType['sketch']>;

export const sketchTerm = (sketch: Sketch, sql: string, isRounded = false): Term => ({
  ...term('sketch', sql),
  type: sketchType(sketch),
  isRounded,
});

/** Builds a sketch of values, or merges the sketches of a metric. */
function sketchOf(sketch: Sketch, value: Term, size: number | undefined, input: Input): string {
  const sized = (sql: string): string[] => (size ? [sql, String(size)] : [sql]);
  if (value.type?.sketch) return `(${call(`${sketch}_merge`, sized(value.sql), input)})`;
  const { sql } = sketch === 'quantile' ? asNumber(value) : value.kind === 'null' ? asString(value) : value;
  const build = sketch === 'quantile' ? 'quantile_sketch' : `ds_${sketch}`;
  return `(${call(build, sized(sql), input)})`;
}

const sketched = { name, fieldName: name, shouldFinalize: flag(true) };

const sketching = (
  sketch: Sketch,
  spec: { name: string; fieldName: string; shouldFinalize: boolean; round?: boolean },
  size?: number,
  takesSketches = false,
): Aggregator => ({
  ...spec,
  merge: `${sketch}_merge`,
  staysRaw: !spec.shouldFinalize,
  value(input) {
    const column = input.lookup(spec.fieldName);
    if (takesSketches && column.kind !== 'null' && column.type?.kind !== 'blob')
      throw invalid(
        `"${spec.fieldName}" holds no sketches of Lochan's, so isInputHyperUnique, isInputThetaSketch and HLLSketchMerge are not supported for it.`,
      );
    return sketchTerm(sketch, sketchOf(sketch, column, size, input), spec.round);
  },
});

const hll = (merges: boolean): Reader<Aggregator> =>
  shape(
    {
      ...sketched,
      lgK: v.optional(count(4)),
      round: flag(),
      isInputHyperUnique: flag(),
      ...inert('tgtHllType stringEncoding'),
    },
    (spec) => sketching('hll', spec, spec.lgK, merges || spec.isInputHyperUnique),
  );

const cardinality = shape(
  { name, fields: list(dimension), fieldNames: list(dimension), byRow: flag(), round: flag() },
  ({ name, fields, fieldNames, byRow, round }): Aggregator => {
    if (fields.length + fieldNames.length === 0) throw invalid('Give one or more fields.');
    function value(input: Input): Term {
      const values = [...fields, ...fieldNames].map((field) => field.value(input.lookup));
      const counted = byRow
        ? [term('long', `stable_hash(${values.map(({ sql }) => sql).join(', ')})`)]
        : values.map((each) => (values.length > 1 ? asString(each) : each));
      const sketches = counted.map((each) => sketchOf('hll', each, undefined, input));
      return sketchTerm('hll', sketches.length > 1 ? `hll_sketch_union(${sketches.join(', ')})` : sketches[0], round);
    }
    return { name, merge: 'hll_merge', value };
  },
);

const ofTypes = (types: readonly Scalar[], suffix: string, define: (type: Scalar) => Reader<Aggregator>) =>
  Object.fromEntries(types.map((type) => [type + suffix, define(type)]));

const NUMBERS = ['long', 'double', 'float'] as const;

export const aggregator: Reader<Aggregator> = variants<Aggregator>({
  count: shape({ name, ...inert('fieldName') }, ({ name }) => ({
    name,
    merge: 'sum',
    value: (input) => term('long', `(${call('count', ['*'], input)})`),
  })),
  ...ofTypes(NUMBERS, 'Sum', (type) => folding(type, 'sum')),
  ...ofTypes(NUMBERS, 'Min', (type) => folding(type, 'min')),
  ...ofTypes(NUMBERS, 'Max', (type) => folding(type, 'max')),
  ...ofTypes([...NUMBERS, 'string'], 'First', (type) => picking(type, 'min')),
  ...ofTypes([...NUMBERS, 'string'], 'Last', (type) => picking(type, 'max')),
  ...ofTypes([...NUMBERS, 'string'], 'Any', anyOf),
  doubleMean: shape({ name, fieldName: name }, (spec) => ({
    ...spec,
    value(input) {
      const { sql, isList } = asNumber(input.lookup(spec.fieldName));
      const [total, number] = ['sum', 'count'].map((part) => call('sum', [`list_${part}(${sql})`], input));
      return term('double', `coalesce(${isList ? `${total} / ${number}` : call('avg', [sql], input)}, 0)`);
    },
  })),
  filtered: shape({ name: v.optional(name), filter, aggregator: v.lazy(() => aggregator) }, (spec) => ({
    ...spec.aggregator,
    name: spec.name ?? spec.aggregator.name,
    value: (input) =>
      spec.aggregator.value({ ...input, filters: [...(input.filters ?? []), spec.filter(input.lookup)] }),
  })),
  grouping: shape({ name, groupings: v.array(name) }, ({ name, groupings }) => ({
    name,
    value: ({ grouped = [] }) =>
      term('long', String(groupings.reduce((bits, key) => 2n * bits + BigInt(!grouped.includes(key)), 0n))),
  })),
  hyperUnique: hll(false),
  HLLSketchBuild: hll(false),
  HLLSketchMerge: hll(true),
  cardinality,
  thetaSketch: shape({ ...sketched, size: v.optional(count(16)), isInputThetaSketch: flag() }, (spec) =>
    sketching('theta', spec, spec.size, spec.isInputThetaSketch),
  ),
  quantilesDoublesSketch: shape({ ...sketched, k: v.optional(count(2)), ...inert('maxStreamLength') }, (spec) =>
    sketching('quantile', spec, spec.k),
  ),
});
