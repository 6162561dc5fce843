/** Post-aggregators and having specs, which both work on a group's results. */
import * as v from 'valibot';
import { converted, count, flag, inert, name, shape, some, variants, word, type Reader } from '../body';
import { sketchTerm } from './aggregators';
import { expression } from './expressions';
import { variadic } from './expressions/functions';
import { extraction } from './extraction';
import { among, filter, type Filter } from './filters';
import { asDouble, asLong, asNumber, asOutput, asType, druidType, finalized, junction, numberTerm } from './terms';
import { scalarText, term, type Deferred, type Lookup, type Term } from './terms';

export interface PostAggregator {
  /** One that is part of another needs none. */
  readonly name?: string;
  readonly value: Deferred;
}

const number = converted(scalarText, numberTerm);
const numbers = v.array(number);
const field = converted(
  v.lazy(() => postAggregator),
  ({ value }) => value,
);

const computing = <Entries extends v.ObjectEntries>(
  entries: Entries,
  value: (spec: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>, lookup: Lookup) => Term,
): Reader<PostAggregator> =>
  shape<Entries, PostAggregator>({ ...entries, name: v.optional(name) }, (spec) => ({
    name: (spec as { name?: string }).name,
    value: (lookup) => value(spec, lookup),
  }));

const operators = {
  '+': (a: string, b: string) => `(${a} + ${b})`,
  '-': (a: string, b: string) => `(${a} - ${b})`,
  '*': (a: string, b: string) => `(${a} * ${b})`,
  '/': (a: string, b: string) => `(CASE WHEN ${b} = 0 AND ${a} IS NOT NULL THEN 0 ELSE ${a} / ${b} END)`,
  quotient: (a: string, b: string) => `(${a} / ${b})`,
  pow: (a: string, b: string) => `pow(${a}, ${b})`,
};

const extreme = (pick: string, convert: (value: Term) => Term): Reader<PostAggregator> =>
  computing({ fields: some(field) }, ({ fields }, lookup) =>
    variadic(
      pick,
      fields.map((each) => convert(each(lookup))),
    ),
  );

const finalizing = computing({ fieldName: name }, ({ fieldName }, lookup) => finalized(lookup(fieldName)));

const sqlOf = (values: readonly Term[]): string => values.map(({ sql }) => sql).join(', ');

const sized = (size: number | undefined, sketches: readonly Deferred[], lookup: Lookup): string =>
  (size ? `${size}, ` : '') + sqlOf(sketches.map((each) => each(lookup)));

const ofQuantiles = (read: string, sketch: Term, args: readonly Term[], isList = true): Term =>
  term('double', `${read}(${sqlOf([sketch, ...args])})`, isList);

export const postAggregator: Reader<PostAggregator> = variants<PostAggregator>({
  arithmetic: computing(
    { fn: v.picklist(Object.keys(operators) as (keyof typeof operators)[]), fields: some(field, 2) },
    ({ fn, fields }, lookup) =>
      fields.map((each) => asDouble(each(lookup))).reduce((a, b) => term('double', operators[fn](a.sql, b.sql))),
  ),
  fieldAccess: computing({ fieldName: name }, ({ fieldName }, lookup) => lookup(fieldName)),
  finalizingFieldAccess: finalizing,
  hyperUniqueCardinality: finalizing,
  constant: computing({ value: number }, ({ value }) => value),
  expression: computing({ expression, outputType: v.optional(druidType) }, (spec, lookup) =>
    asType(asOutput(spec.expression((wanted) => finalized(lookup(wanted)))), spec.outputType),
  ),
  doubleGreatest: extreme('greatest', asDouble),
  doubleLeast: extreme('least', asDouble),
  longGreatest: extreme('greatest', asLong),
  longLeast: extreme('least', asLong),

  HLLSketchEstimate: computing({ field, round: flag() }, (spec, lookup) =>
    finalized(sketchTerm('hll', spec.field(lookup).sql, spec.round)),
  ),
  HLLSketchUnion: computing(
    { fields: some(field, 2), lgK: v.optional(count(4)), ...inert('tgtHllType') },
    ({ fields, lgK }, lookup) => sketchTerm('hll', `hll_sketch_union(${sized(lgK, fields, lookup)})`),
  ),
  thetaSketchEstimate: computing({ field }, (spec, lookup) => finalized(sketchTerm('theta', spec.field(lookup).sql))),
  thetaSketchSetOp: computing(
    { func: word('union', 'intersect', 'not'), fields: some(field, 2), size: v.optional(count(16)) },
    ({ func, fields, size }, lookup) => sketchTerm('theta', `theta_sketch_${func}(${sized(size, fields, lookup)})`),
  ),
  quantilesDoublesSketchToQuantile: computing({ field, fraction: number }, (spec, lookup) =>
    ofQuantiles('ds_get_quantile', spec.field(lookup), [spec.fraction], false),
  ),
  quantilesDoublesSketchToQuantiles: computing({ field, fractions: numbers }, (spec, lookup) =>
    ofQuantiles('ds_get_quantiles', spec.field(lookup), spec.fractions),
  ),
  quantilesDoublesSketchToRank: computing({ field, value: number }, (spec, lookup) =>
    ofQuantiles('ds_rank', spec.field(lookup), [spec.value], false),
  ),
  quantilesDoublesSketchToCDF: computing({ field, splitPoints: numbers }, (spec, lookup) =>
    ofQuantiles('ds_cdf', spec.field(lookup), spec.splitPoints),
  ),
  quantilesDoublesSketchToHistogram: computing({ field, splitPoints: numbers }, (spec, lookup) =>
    ofQuantiles('ds_histogram', spec.field(lookup), spec.splitPoints),
  ),
});

/** Unlike a filter, it is false for NULL, and its negation is true. */
const comparing = (operator: string): Reader<Filter> =>
  shape(
    { aggregation: name, value: number },
    ({ aggregation, value }) =>
      (lookup) =>
        `coalesce(${asNumber(lookup(aggregation)).sql} ${operator} ${value.sql}, false)`,
  );

const inner = v.lazy(() => having);

const joined = (operator: 'AND' | 'OR'): Reader<Filter> =>
  shape(
    { havingSpecs: v.array(inner) },
    ({ havingSpecs }) =>
      (lookup) =>
        junction(
          operator,
          havingSpecs.map((spec) => spec(lookup)),
        ),
  );

const certain =
  (test: Filter): Filter =>
  (lookup) =>
    `coalesce(${test(lookup)}, false)`;

export const having: Reader<Filter> = variants<Filter>({
  filter: shape({ filter, finalize: v.optional(v.literal(true)) }, (spec) => certain(spec.filter)),
  equalTo: comparing('='),
  greaterThan: comparing('>'),
  lessThan: comparing('<'),
  dimSelector: shape({ dimension: name, value: v.optional(scalarText), extractionFn: v.optional(extraction) }, (spec) =>
    certain(among(spec.dimension, [spec.value ?? null], spec.extractionFn)),
  ),
  and: joined('AND'),
  or: joined('OR'),
  not: shape(
    { havingSpec: inner },
    ({ havingSpec }) =>
      (lookup) =>
        `(NOT ${havingSpec(lookup)})`,
  ),
  always: shape({}, () => () => 'true'),
  never: shape({}, () => () => 'false'),
});
