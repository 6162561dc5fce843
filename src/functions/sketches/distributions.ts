/** The functions that tell how values are distributed, by quantile sketches and histograms. */
import { listType, structType } from '../../core/nested';
import { emptySketch, type Sketch } from '../../core/sketch';
import { BIGINT, DOUBLE, INTEGER, NULL } from '../../core/types';
import type { Value } from '../../core/values';
import { discreteOverload } from '../aggregates/quantiles';
import type { AggregateOverload, ScalarFunction } from '../definition';
import { aggregate, hosted, refuse, scalar, takes, type Rule } from '../entries';
import { aggregatesOf, asSketch, estimator, reader, sketchOf } from './family';
import { Histogram, histogram } from './histogram';
import { Distribution, quantile } from './quantile';

const checkedFraction = (fraction: Value): number =>
  typeof fraction === 'number' && fraction >= 0 && fraction <= 1
    ? fraction
    : refuse(`An approximate quantile must be from 0 to 1, not ${fraction as number | null}.`);

/** Takes a sketch, and then numbers one by one or as a list. */
function ofNumbers(usage: string, help: string, run: (sketch: Sketch, numbers: Value[]) => number[]): ScalarFunction {
  const rule: Rule = ([sketch, ...rest]) => {
    const types = rest.map(({ type }) => (type.kind === 'list' ? listType(DOUBLE) : DOUBLE));
    return rest.length ? takes([asSketch(quantile, sketch), ...types], listType(DOUBLE)) : undefined;
  };
  return scalar(usage, help, [
    hosted(rule, (bytes: Uint8Array, ...rest: Value[]) => run(quantile.read(bytes), rest.flat())),
  ]);
}

/** The share of the values up to each split, and last of all of them. */
function shares(sketch: Sketch, splits: readonly Value[]): number[] {
  if (
    splits.some(
      (split, i) => split === null || Number.isNaN(split) || (i > 0 && Number(split) <= Number(splits[i - 1])),
    )
  )
    refuse('The splits of a distribution must be numbers in rising order.');
  const distribution = new Distribution(sketch);
  return [...splits, Infinity].map((split) => distribution.rank(Number(split)));
}

/** Of plain values `approx_quantile` is exact, so that no way of reading them can change it. */
const quantileOfSketches: AggregateOverload = {
  signature([value, fraction]) {
    if (!value?.type.sketch) return undefined;
    const type = fraction?.type.kind === 'list' ? listType(DOUBLE) : DOUBLE;
    return takes([value.type, type], type);
  },
  derive(compose, part, [value, fractions]) {
    const { call, compare, literal, typeOf, when } = compose;
    const sketch = sketchOf(quantile, compose, part, value);
    const result = call(typeOf(fractions).kind === 'list' ? 'ds_get_quantiles' : 'ds_get_quantile', sketch, fractions);
    return when(compare('=', sketch, literal(emptySketch('quantile'), typeOf(sketch))), literal(null, NULL), result);
  },
};

const fixedBuckets: AggregateOverload = {
  signature: ([value]) =>
    value && takes([value.type.kind === 'blob' ? value.type : DOUBLE, DOUBLE, INTEGER, DOUBLE, DOUBLE], DOUBLE),
  derive: (compose, part, [value, fraction, buckets, low, high]) =>
    compose.call(
      'histogram_quantile',
      compose.typeOf(value).kind === 'blob'
        ? part('histogram_merge', value)
        : part('histogram_sketch', value, low, high, buckets),
      fraction,
    ),
};

const BUCKET = structType([
  { name: 'low', type: DOUBLE },
  { name: 'high', type: DOUBLE },
  { name: 'count', type: BIGINT },
]);

function bucketsOf(sketch: Sketch): Value[] {
  const counted = Histogram.of(sketch);
  if (!counted) return [];
  return Array.from(counted.counts).flatMap((count, i) => {
    const [isBelow, isAbove] = [i === 0, i > counted.size];
    const ends = [isBelow ? -Infinity : counted.edge(i), isAbove ? Infinity : counted.edge(i + 1)];
    return count || !(isBelow || isAbove) ? [[...ends, BigInt(count)]] : [];
  });
}

export const distributionFunctions = [
  aggregate(
    'approx_quantile(x, fraction)',
    'The exact quantile of values, or an estimate from quantile sketches. A list of fractions gives a list.',
    [quantileOfSketches, discreteOverload],
    { aliases: ['reservoir_quantile'] },
  ),
  ...aggregatesOf(
    quantile,
    'quantile_sketch(x[, k])',
    'A sketch of how numbers are distributed, whose ranks err by up to about 2.5 / k. k is 256 by default.',
  ),
  estimator(quantile, 'ds_quantiles_sketch(x[, k])', "Druid's `quantile_sketch`, which takes a BLOB for a sketch.", {
    aliases: ['tdigest_generate_sketch'],
  }),
  estimator(
    quantile,
    'approx_quantile_ds(x, fraction[, k])',
    'A quantile of `ds_quantiles_sketch`; NaN for no values.',
    {
      before: [DOUBLE],
      returns: DOUBLE,
      finish: ({ call }, sketch, fraction) => call('ds_get_quantile', sketch, fraction),
      aliases: ['tdigest_quantile'],
    },
  ),
  scalar('ds_get_quantile(sketch, fraction)', 'The first value that about this fraction of the values reaches.', [
    reader(quantile, [DOUBLE], DOUBLE, (sketch, fraction: number) =>
      new Distribution(sketch).quantile(checkedFraction(fraction)),
    ),
  ]),
  ofNumbers('ds_get_quantiles(sketch, fraction, …)', 'A list of quantiles.', (sketch, fractions) => {
    const distribution = new Distribution(sketch);
    return fractions.map((fraction) => distribution.quantile(checkedFraction(fraction)));
  }),
  scalar('quantile_count(sketch)', 'The exact number of values that a sketch was made of.', [
    reader(quantile, [], BIGINT, ({ count }) => BigInt(Math.round(count))),
  ]),
  scalar('ds_rank(sketch, x)', 'About the fraction of the values that are at most x.', [
    reader(quantile, [DOUBLE], DOUBLE, (sketch, value: number) => new Distribution(sketch).rank(value)),
  ]),
  ofNumbers('ds_cdf(sketch, split, …)', 'A list of the `ds_rank` of each split, and then 1.', shares),
  ofNumbers(
    'ds_histogram(sketch, split, …)',
    'A list of about how many values lie up to the first split, from there up to the next, and so on.',
    (sketch, splits) =>
      shares(sketch, splits).map((share, i, all) => share * sketch.count - (all[i - 1] ?? 0) * sketch.count),
  ),
  ...aggregatesOf(
    histogram,
    'histogram_sketch(x, low, high, buckets)',
    'Exact counts of the numbers in buckets of one width, and of those outside them.',
  ),
  scalar(
    'histogram_buckets(sketch)',
    'A list of structs with the `low`, `high` and `count` of each bucket. Values outside get a bucket with an infinite end.',
    [reader(histogram, [], listType(BUCKET), bucketsOf)],
  ),
  scalar('histogram_quantile(sketch, fraction)', 'A quantile, interpolated within its bucket; NaN for no values.', [
    reader(
      histogram,
      [DOUBLE],
      DOUBLE,
      (sketch, fraction: number) => Histogram.of(sketch)?.quantile(checkedFraction(fraction)) ?? NaN,
    ),
  ]),
  aggregate('approx_quantile_fixed_buckets(x, fraction, buckets, low, high)', 'A quantile of `histogram_sketch`.', [
    fixedBuckets,
  ]),
];
