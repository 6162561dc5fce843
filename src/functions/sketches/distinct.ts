/** The functions that count different values by sketches, under DuckDB's names, Druid's and our own. */
import { listType, structType } from '../../core/nested';
import { emptySketch, type Sketch } from '../../core/sketch';
import { BIGINT, BLOB, BOOLEAN, DOUBLE, INTEGER, sketchType, VARCHAR } from '../../core/types';
import type { AggregateOverload, Composer, Macro, ScalarFunction } from '../definition';
import { aggregate, hosted, macro, refuse, scalar, takes, type Rule } from '../entries';
import { aggregatesOf, asSketch, checkSize, estimator, reader } from './family';
import { hllError } from './hll-format';
import { countingDistinct, hll } from './hyperloglog';
import { sift, theta, thetaBounds, unite } from './theta';

const whole = <E>({ call, cast }: Composer<E>, estimate: E): E => cast(call('round', estimate), BIGINT);

const countOfTheta = <E>(compose: Composer<E>, sketch: E): E =>
  whole(compose, compose.call('theta_sketch_estimate', sketch));

const countOfSketches: AggregateOverload = {
  signature: ([first]) =>
    first?.type.sketch && takes([first.type.sketch === 'theta' ? first.type : asSketch(hll, first)], BIGINT),
  derive: (compose, part, [sketch]) =>
    compose.typeOf(sketch).sketch === 'theta'
      ? countOfTheta(compose, part('theta_merge', sketch))
      : compose.call('hll_estimate', part('hll_merge', sketch)),
};

function checkedDeviations(deviations: number): number {
  return deviations >= 1 && deviations <= 3 ? deviations : refuse('Bounds are at 1, 2 or 3 standard deviations.');
}

/** Druid's lgK and the name of its layout, which makes no difference here, may come first. */
const hllUnion: Macro['expand'] = ({ build, cast, summarize }, args, constants) => {
  const first = constants[0]?.type.kind !== 'integer' ? 0 : constants[1]?.type.kind === 'varchar' ? 2 : 1;
  if (args.length <= first) return undefined;
  const sketches = args.slice(first).map((sketch, i) => cast(cast(sketch, asSketch(hll, constants[first + i])), BLOB));
  return summarize('hll_merge', build(listType(BLOB), sketches), ...args.slice(0, Math.min(first, 1)));
};

const operandsRule: Rule = (args) => {
  const isSized = args[0]?.type.kind === 'integer';
  if (isSized) checkSize(theta, args[0]);
  const types = args.map((arg, i) => (isSized && i === 0 ? INTEGER : asSketch(theta, arg)));
  return args.length > Number(isSized) ? takes(types, sketchType('theta')) : undefined;
};

const setOperation = (name: string, help: string, run: (all: Sketch[], size?: number) => Uint8Array): ScalarFunction =>
  scalar(`theta_sketch_${name}([size, ]sketch, …)`, `${help} NULL counts as a sketch of nothing.`, [
    hosted(
      operandsRule,
      (...args: (Uint8Array | number | null)[]) => {
        const sketches = args.flatMap((arg) =>
          typeof arg === 'number' ? [] : theta.read(arg ?? emptySketch('theta')),
        );
        return run(sketches, typeof args[0] === 'number' ? args[0] : undefined);
      },
      { takesNulls: true },
    ),
  ]);

const THETA_BOUNDS = structType([
  ...['estimate', 'highBound', 'lowBound'].map((name) => ({ name, type: DOUBLE })),
  { name: 'numStdDev', type: INTEGER },
]);

export const distinctFunctions = [
  aggregate(
    'approx_count_distinct(x)',
    'The number of different values, or of those in sketches, to within 2%.',
    [
      {
        signature: ([first]) => (first && !first.type.sketch ? takes([first.type], BIGINT) : undefined),
        accumulate: countingDistinct,
      },
      countOfSketches,
    ],
    {
      aliases: ['approx_count_distinct_builtin'],
      ignoresDuplicates: true,
      state: { name: 'hll_sketch', finish: (compose, sketch) => compose.call('hll_estimate', sketch) },
    },
  ),
  ...aggregatesOf(
    hll,
    'hll_sketch(x[, lgK])',
    'A HyperLogLog sketch of the values, of up to 2^lgK bytes. lgK is from 4 to 21, and 16 by default.',
  ),
  estimator(
    hll,
    'ds_hll(x[, lgK[, layout]])',
    "Druid's `hll_sketch`, which takes a BLOB for a sketch and a list for its elements.",
    { more: [INTEGER, VARCHAR] },
  ),
  estimator(hll, 'approx_count_distinct_ds_hll(x[, lgK[, layout]])', 'The estimate of `ds_hll`.', {
    more: [INTEGER, VARCHAR],
    returns: BIGINT,
    finish: ({ call }, sketch) => call('hll_estimate', sketch),
  }),
  scalar('hll_estimate(sketch)', 'The number of different values in a sketch, as a BIGINT.', [
    reader(hll, [], BIGINT, ({ count }) => BigInt(Math.round(count))),
  ]),
  scalar('hll_sketch_estimate(sketch[, round])', 'The number of different values in a sketch, as a DOUBLE.', [
    reader(hll, [], DOUBLE, ({ count }) => count),
    reader(hll, [BOOLEAN], DOUBLE, ({ count }, rounds: boolean) => (rounds ? Math.round(count) : count)),
  ]),
  scalar(
    'hll_sketch_estimate_with_error_bounds(sketch[, deviations])',
    'A list of the estimate and its lower and upper bound, at 1, 2 or 3 standard deviations.',
    [[], [INTEGER]].map((more) =>
      reader(hll, more, listType(DOUBLE), (sketch, deviations: number = 1) => {
        const error = checkedDeviations(deviations) * hllError(sketch);
        return [sketch.count, sketch.count / (1 + error), sketch.count / (1 - error)];
      }),
    ),
  ),
  macro('hll_sketch_union([lgK, ]sketch, …)', 'The sketch of what is in any of these.', hllUnion),
  ...aggregatesOf(
    theta,
    'theta_sketch(x[, size])',
    'A theta sketch of the values, which keeps up to 16,384 hashes of 8 bytes unless a size is given.',
  ),
  estimator(
    theta,
    'ds_theta(x[, size])',
    "Druid's `theta_sketch`, which takes a BLOB for a sketch and a list for its elements.",
    {},
  ),
  estimator(theta, 'approx_count_distinct_ds_theta(x[, size])', 'The estimate of `ds_theta`.', {
    returns: BIGINT,
    finish: countOfTheta,
  }),
  scalar('theta_sketch_estimate(sketch)', 'The number of different values in a sketch.', [
    reader(theta, [], DOUBLE, ({ count }) => count),
  ]),
  scalar(
    'theta_sketch_estimate_with_error_bounds(sketch, deviations)',
    'A struct of the estimate and its bounds, at 1, 2 or 3 standard deviations.',
    [
      reader(theta, [INTEGER], THETA_BOUNDS, (sketch, deviations: number) => {
        const [low, high] = thetaBounds(sketch, checkedDeviations(deviations));
        return [sketch.count, high, low, deviations];
      }),
    ],
  ),
  setOperation('union', 'The sketch of what is in any of these.', unite),
  setOperation('intersect', 'The sketch of what is in all of these.', (all, size) => sift(all, true, size)),
  setOperation('not', 'The sketch of what is only in the first.', (all, size) => sift(all, false, size)),
];
