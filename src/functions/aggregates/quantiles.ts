import { listType } from '../../core/nested';
import { DOUBLE, INTERVAL, isFloating, TIMESTAMP, type SqlType } from '../../core/types';
import { compareValues, MICROS_PER_DAY, type Interval, type Value } from '../../core/values';
import type { Work } from '../../core/work';
import type { AggregateOverload } from '../definition';
import { aggregate, refuse, takes, type Rule } from '../entries';
import { magnitude } from '../numbers/division';
import { Column } from './column';
import { valuesWithin } from './selection';

type Quantile = (values: Column, fraction: number, type: SqlType) => Work<Value>;

/** The type in which values are interpolated, if they can be. */
function continuousType(type: SqlType): SqlType | undefined {
  if (type.kind === 'integer' || type.kind === 'null') return DOUBLE;
  if (type.kind === 'date') return TIMESTAMP;
  return isFloating(type) || /^(decimal|time)/.test(type.kind) ? type : undefined;
}

/** Wide integers are converted only once they are chosen, since DISTINCT must tell apart those that share a double. */
const rankedType = (given: SqlType, result: SqlType): SqlType =>
  given.kind === 'integer' && given.bits >= 64 ? given : result;

const daysAndTime = (micros: bigint): Interval => ({
  months: 0,
  days: Number(micros / MICROS_PER_DAY),
  micros: micros % MICROS_PER_DAY,
});

/** The step from `start` is cut short for a decimal, and a time is rounded, with halves away from zero. */
function interpolate(start: Value, end: Value, share: number, type: SqlType): Value {
  if (typeof start === 'bigint') {
    const step = Number((end as bigint) - start) * share;
    if (type.kind === 'decimal') return start + BigInt(Math.trunc(step));
    const rounded = start + BigInt(Math.round(step));
    return rounded > 0n ? rounded : start - BigInt(Math.round(-step));
  }
  const value = Number(start) * (1 - share) + Number(end) * share;
  return start === end ? start : type.kind === 'float' ? Math.fround(value) : value;
}

function* continuous(values: Column, fraction: number, type: SqlType): Work<Value> {
  const last = values.length - 1;
  const rank = last * Math.abs(fraction);
  const share = rank % 1;
  const index = fraction < 0 ? last - Math.ceil(rank) : Math.floor(rank);
  const convert = isFloating(type) ? Number : (value: Value): Value => value;
  const low = convert(yield* values.nth(index));
  if (share === 0) return low;
  const high = convert(yield* values.nth(index + 1));
  return fraction < 0 ? interpolate(high, low, share, type) : interpolate(low, high, share, type);
}

const discrete: Quantile = (values, fraction) => {
  const count = valuesWithin(values.length, Math.abs(fraction));
  return values.nth(fraction < 0 ? values.length - count : count - 1);
};

const checkedFraction = (fraction: Value): number =>
  typeof fraction === 'number' && Math.abs(fraction) <= 1
    ? fraction
    : refuse(`A quantile must be from -1 to 1, not ${fraction}.`);

function quantileOverload(quantile: Quantile, typeFor: (type: SqlType) => SqlType | undefined): AggregateOverload {
  return {
    signature([value, fraction]) {
      const type = value && typeFor(value.type);
      if (!type) return undefined;
      const ranked = rankedType(value.type, type);
      if (fraction?.type.kind === 'list') return takes([ranked, listType(DOUBLE)], listType(type));
      return takes([ranked, DOUBLE], type);
    },
    collect({ args }) {
      const type = typeFor(args[0].type) ?? args[0].type;
      return function* (values: Column, fractions: Column) {
        if (values.length === 0) return null;
        const wanted = fractions.at(0);
        if (!fractions.isConstant)
          yield* fractions.each((other) => compareValues(other, wanted) && refuse('A quantile must be a constant.'));
        if (!Array.isArray(wanted)) return yield* quantile(values, checkedFraction(wanted), type);
        const results: Value[] = [];
        for (const fraction of wanted as Value[])
          results.push(yield* quantile(values, checkedFraction(fraction), type));
        return results;
      };
    },
    isByRank: true,
  };
}

export const discreteOverload = quantileOverload(discrete, (type) => type);

const median: AggregateOverload = {
  signature([value]) {
    const type = value && (continuousType(value.type) ?? value.type);
    return type && takes([rankedType(value.type, type)], type);
  },
  collect({ returns }) {
    const quantile = continuousType(returns) ? continuous : discrete;
    return function* (values: Column) {
      return values.length ? yield* quantile(values, 0.5, returns) : null;
    };
  },
  isByRank: true,
};

const deviationRule: Rule = ([value]) => {
  const type = value && continuousType(value.type);
  return type ? takes([type], type.kind.startsWith('time') ? INTERVAL : type) : undefined;
};

const medianDeviation: AggregateOverload = {
  signature: deviationRule,
  collect: ({ args: [{ type }], returns }) =>
    function* (values: Column) {
      if (values.length === 0) return null;
      const middle = yield* continuous(values, 0.5, type);
      const distances = new Column(values.length, (row) => {
        const value = values.at(row);
        return typeof value === 'bigint'
          ? magnitude(value - (middle as bigint))
          : Math.abs(Number(value) - Number(middle));
      });
      const result = yield* continuous(distances, 0.5, type);
      if (returns.kind === 'interval') return daysAndTime(result as bigint);
      return type.kind === 'float' ? Math.fround(result as number) : result;
    },
};

export const quantileAggregates = [
  aggregate('median(x)', 'The middle value, or for numbers and times, halfway between the middle two.', [median]),
  aggregate(
    'quantile_cont(x, fraction)',
    'The value that this fraction of the values lies below, interpolated. A negative fraction counts from the top. A list of fractions gives a list.',
    [quantileOverload(continuous, continuousType)],
  ),
  aggregate(
    'quantile_disc(x, fraction)',
    'The first value that at least this fraction of the values reaches.',
    [discreteOverload],
    {
      aliases: ['quantile'],
    },
  ),
  aggregate('mad(x)', 'The median distance from the median.', [medianDeviation]),
];
