/**
 * Statistics from central moments. A state holds a count, means, and sums of powers of the distances from those
 * means, and two states merge by the formulas of Chan and Pébay, which stay accurate where the mean is far from zero.
 * One row is a state with a count of 1.
 */
import type { Emitter } from '../../codegen/emitter';
import type { Slot } from '../../codegen/slots';
import { asBytes, asF64, bytes, floating, nullWhere, type Compiled } from '../../codegen/value';
import { LochanError } from '../../core/errors';
import { factsOfType } from '../../core/facts';
import { BLOB, DOUBLE, UINTEGER, VARCHAR, type SqlType } from '../../core/types';
import { f64, i32, type F64, type I32 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import type { Accumulator, AggregateFunction, AggregateOverload } from '../definition';
import { aggregate, emitted, refuse, scalar, takes } from '../entries';

/** A state of doubles. The first is the count, and one mean for each argument follows it. */
interface Moments {
  readonly arity: number;
  readonly size: number;
  merge(f: FunctionBuilder, a: readonly F64[], b: readonly F64[]): F64[];
}

/** The merged count, and the shares that the two states have in it. */
function shares(f: FunctionBuilder, a: F64, b: F64): [n: F64, shareA: F64, shareB: F64] {
  const n = f.let(a.add(b));
  return [n, f.let(a.div(n)), f.let(b.div(n))];
}

/** The count, the mean, and the sums of squares, and if `order` is 4, of cubes and fourth powers. */
const univariate = (order: 2 | 4): Moments => ({
  arity: 1,
  size: order + 1,
  merge(f, [count, mean, a2, a3, a4], [otherCount, otherMean, b2, b3, b4]) {
    const [n, p, q] = shares(f, count, otherCount);
    const gap = f.let(otherMean.sub(mean));
    const spread = f.let(gap.mul(count.mul(q)).mul(gap));
    const second = [n, mean.add(gap.mul(q)), a2.add(b2).add(spread)];
    if (order === 2) return second;
    const crossed = (a: F64, b: F64, weightA: F64, weightB: F64): F64 => b.mul(weightA).add(a.mul(weightB));
    const [pp, qq] = [p.mul(p), q.mul(q)];
    const third = spread.mul(p.sub(q)).add(crossed(a2, b2, p, q.neg()).mul(3));
    const fourth = spread
      .mul(pp.sub(p.mul(q)).add(qq))
      .add(crossed(a2, b2, pp, qq).mul(6))
      .mul(gap)
      .add(crossed(a3, b3, p, q.neg()).mul(4));
    return [...second, a3.add(b3).add(third.mul(gap)), a4.add(b4).add(fourth.mul(gap))];
  },
});

/** The count, the means of y and x, and the sums of y², x² and xy. */
const bivariate: Moments = {
  arity: 2,
  size: 6,
  merge(f, [count, meanY, meanX, ...sums], [otherCount, otherY, otherX, ...otherSums]) {
    const [n, , q] = shares(f, count, otherCount);
    const [y, x, weight] = [otherY.sub(meanY), otherX.sub(meanX), count.mul(q)].map((value) => f.let(value));
    const products = [y.mul(weight).mul(y), x.mul(weight).mul(x), x.mul(weight).mul(y)];
    return [
      n,
      meanY.add(y.mul(q)),
      meanX.add(x.mul(q)),
      ...sums.map((sum, i) => sum.add(otherSums[i]).add(products[i])),
    ];
  },
};

type Finish = (emitter: Emitter, state: readonly F64[]) => Compiled;

function accumulatorOf({ arity, size, merge }: Moments, finish: Finish, returns: SqlType): Accumulator {
  const absorb = ({ f }: Emitter, state: readonly Slot[], other: readonly F64[]): void => {
    const own = state.map((slot) => asF64(slot.get()));
    merge(f, own, other).forEach((value, i) => state[i].set(floating(DOUBLE, value)));
  };
  return {
    state: Array.from({ length: size }, () => factsOfType(DOUBLE, false)),
    result: factsOfType(returns),
    update: (emitter, state, args) =>
      absorb(emitter, state, [f64(1), ...args.map(asF64), ...Array<F64>(size - arity - 1).fill(f64(0))]),
    merge: (emitter, state, other) =>
      emitter.f.if(asF64(other[0]).gt(0), () => absorb(emitter, state, other.map(asF64))),
    finish: (emitter, state) => finish(emitter, state.map(asF64)),
  };
}

const overloadOf = (moments: Moments, finish: Finish, returns: SqlType = DOUBLE): AggregateOverload => ({
  signature: takes(Array<SqlType>(moments.arity).fill(DOUBLE), returns),
  accumulate: () => accumulatorOf(moments, finish, returns),
});

/** A stored state is a BLOB of the five doubles of `univariate(4)`, or NULL for no rows. */
const STORED = univariate(4);

function pack(emitter: Emitter, state: readonly F64[]): Compiled {
  const length = i32(8 * STORED.size);
  const start = emitter.allocate(length);
  state.forEach((value, i) => emitter.f.store(start, value, 8 * i));
  return nullWhere(bytes(BLOB, start, length), state[0].eq(0));
}

function unpack(emitter: Emitter, state: Compiled): F64[] {
  const { start, length } = asBytes(state);
  emitter.failIf(length.ne(8 * STORED.size), [], () => refuse('This BLOB holds no moments. moments(x) makes them.'));
  return Array.from({ length: STORED.size }, (_, i) => emitter.f.let(start.loadF64(8 * i)));
}

const finishes = new Map<unknown, Finish>();

/** A statistic of one value, which can also be had from stored moments. */
function ofMoments(name: string, help: string, order: 2 | 4, finish: Finish, aliases?: string[]): AggregateFunction {
  finishes.set(name, finish);
  return aggregate(`${name}(x)`, help, [overloadOf(univariate(order), finish)], {
    aliases,
    state: {
      name: 'moments',
      finish: (compose, state) => compose.call('from_moments', compose.literal(name, VARCHAR), state),
    },
  });
}

const mergingStates: AggregateOverload = {
  signature: takes([BLOB], BLOB),
  accumulate() {
    const accumulator = accumulatorOf(STORED, pack, BLOB);
    return {
      ...accumulator,
      update: (emitter, state, [other]) =>
        accumulator.merge(
          emitter,
          state,
          unpack(emitter, other).map((value) => floating(DOUBLE, value)),
        ),
    };
  },
};

const storedMoments = [
  aggregate(
    'moments(x)',
    'The count, mean and central moments of the values, as a BLOB that can be stored and merged.',
    [overloadOf(STORED, pack, BLOB)],
    { rollUp: { name: 'merge_moments' } },
  ),
  aggregate(
    'merge_moments(moments)',
    'The moments of all the values that some moments were made of.',
    [mergingStates],
    { rollUp: { name: 'merge_moments' } },
  ),
  scalar(
    'make_moments(count, mean, variance)',
    'Moments from a population variance. They hold no skewness or kurtosis.',
    [
      emitted(
        takes([DOUBLE, DOUBLE, DOUBLE], BLOB),
        (emitter, args) => {
          const [n, mean, variance] = args.map(asF64);
          return pack(emitter, [n, mean, variance.mul(n), f64(0), f64(0)]);
        },
        { givesNulls: true, total: true },
      ),
    ],
  ),
  scalar('from_moments(name, moments)', "A statistic of one value, such as `'stddev_samp'`, from its moments.", [
    emitted(
      takes([VARCHAR, BLOB], DOUBLE),
      (emitter, [, state], { args }) => {
        const finish =
          finishes.get(args[0].constant) ??
          refuse(`from_moments needs one of these names as a constant: ${[...finishes.keys()].join(', ')}.`);
        return finish(emitter, unpack(emitter, state));
      },
      { givesNulls: true },
    ),
  ]),
];

/** A statistic's value, and where it has none. */
type Formula = (state: readonly F64[]) => [value: F64, isNull: I32];

const finishOf =
  (formula: Formula): Finish =>
  (_, state) => {
    const [value, isNull] = formula(state);
    return nullWhere(floating(DOUBLE, value), isNull);
  };

/** `lost` is the number of degrees of freedom that the mean takes: 1 for a sample. */
function dispersion(
  name: string,
  help: string,
  lost: number,
  shape: (variance: F64, n: F64) => F64,
  aliases?: string[],
): AggregateFunction {
  const finish: Finish = (emitter, [n, , squares]) => {
    const isNull = n.le(lost);
    emitter.failIf(
      squares.lt(Infinity).or(isNull).isZero(),
      [],
      () => new LochanError('overflow', `${name} is out of range: its values are too large, infinite or NaN.`),
    );
    return nullWhere(floating(DOUBLE, shape(squares.div(n.sub(lost)), n)), isNull);
  };
  return ofMoments(name, help, 2, finish, aliases);
}

const shape = (name: string, help: string, formula: Formula): AggregateFunction =>
  ofMoments(name, help, 4, finishOf(formula));

const relation = (name: string, help: string, formula: Formula): AggregateFunction =>
  aggregate(`${name}(y, x)`, help, [overloadOf(bivariate, finishOf(formula))]);

const peakedness = ([n, , squares, , fourths]: readonly F64[]): F64 => n.mul(fourths.div(squares).div(squares));
const correlation = ([, , , yy, xx, xy]: readonly F64[]): F64 => xy.div(xx.sqrt().mul(yy.sqrt()));
const slope = ([, , , , xx, xy]: readonly F64[]): F64 => xy.div(xx);
const field =
  (index: number): Formula =>
  (state) => [state[index], state[0].eq(0)];

export const momentAggregates = [
  dispersion('var_samp', 'The variance of a sample.', 1, (variance) => variance, ['variance']),
  dispersion('var_pop', 'The variance of a population.', 0, (variance) => variance),
  dispersion('stddev_samp', 'The standard deviation of a sample.', 1, (variance) => variance.sqrt(), ['stddev']),
  dispersion('stddev_pop', 'The standard deviation of a population.', 0, (variance) => variance.sqrt()),
  dispersion('sem', 'The standard error of the mean.', 0, (variance, n) => variance.sqrt().div(n.sqrt())),
  shape('skewness', 'The skewness of a sample.', ([n, , squares, cubes]) => [
    n.mul(n.sub(1).sqrt()).div(n.sub(2)).mul(cubes.div(squares).div(squares.sqrt())),
    n.le(2),
  ]),
  shape('kurtosis', 'The excess kurtosis of a sample.', (state) => {
    const [n, , squares] = state;
    const excess = n.add(1).mul(peakedness(state)).sub(n.sub(1).mul(3));
    return [
      n
        .sub(1)
        .mul(excess)
        .div(n.sub(2).mul(n.sub(3))),
      n.le(3).or(squares.eq(0)),
    ];
  }),
  shape('kurtosis_pop', 'The excess kurtosis of a population.', (state) => [peakedness(state).sub(3), state[2].eq(0)]),
  relation('covar_samp', 'The covariance of a sample.', ([n, , , , , xy]) => [xy.div(n.sub(1)), n.le(1)]),
  relation('covar_pop', 'The covariance of a population.', ([n, , , , , xy]) => [xy.div(n), n.eq(0)]),
  relation('corr', "Pearson's correlation coefficient.", (state) => [correlation(state), state[0].eq(0)]),
  relation('regr_slope', 'The slope of the least-squares line.', (state) => [slope(state), state[0].eq(0)]),
  relation('regr_intercept', 'Where the least-squares line meets x = 0.', (state) => {
    const [, meanY, meanX, , xx] = state;
    return [meanY.sub(slope(state).mul(meanX)), xx.eq(0)];
  }),
  relation('regr_r2', "The share of y's variance that the line explains.", (state) => {
    const [, , , yy, xx] = state;
    return [yy.eq(0).select(f64(1), correlation(state).mul(correlation(state))), xx.eq(0)];
  }),
  relation('regr_avgy', 'The mean of y where neither is NULL.', field(1)),
  relation('regr_avgx', 'The mean of x where neither is NULL.', field(2)),
  relation('regr_syy', "The sum of the squares of y's distances from its mean.", field(3)),
  relation('regr_sxx', "The sum of the squares of x's distances from its mean.", field(4)),
  relation('regr_sxy', 'The sum of the products of the distances from the means.', field(5)),
  aggregate('regr_count(y, x)', 'The number of rows where neither is NULL.', [
    {
      signature: takes([DOUBLE, DOUBLE], UINTEGER),
      derive: ({ when, isNull }, part, [y, x]) => part('count', when(isNull(y), y, x)),
    },
  ]),
  ...storedMoments,
];
