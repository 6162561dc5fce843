import { less } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { add, exactConstant, fitInto, productRange } from '../../codegen/exact';
import type { Slot } from '../../codegen/slots';
import { asF64, asI32, boolean, floating, nullWhere, type Compiled } from '../../codegen/value';
import { LochanError, present } from '../../core/errors';
import { clamp, factsOfType, rangeOfType, spanOf, type Facts, type Range } from '../../core/facts';
import {
  BIGINT,
  BOOLEAN,
  decimalType,
  DOUBLE,
  HUGEINT,
  INTEGER,
  INTERVAL,
  isExact,
  isNumeric,
  MAX_PRECISION,
  TIMESTAMP,
  typeName,
  type SqlType,
} from '../../core/types';
import { i32, type I32 } from '../../wasm/expressions';
import type {
  Accumulator,
  AggregateFunction,
  AggregateOverload,
  AggregateSite,
  Argument,
  Composer,
  Signature,
} from '../definition';
import { addIntervals } from '../time/intervals';
import { bestFew } from './top';

const FLAG = factsOfType(BOOLEAN, false);
const yes = (): Compiled => boolean(i32(1));

/** Adds to a running total whose every value is proven to lie in `reach`, which may be more than its type holds. */
function addExactly(emitter: Emitter, total: Slot, value: Compiled, type: SqlType, reach: Range): void {
  const sum = add(emitter, total.get(), value, reach);
  const { value: fitted, misfit } = fitInto(type, sum);
  if (misfit)
    emitter.failIf(
      misfit,
      [],
      () =>
        new LochanError(
          'overflow',
          `Overflow in SUM: the total is out of range for ${typeName(type)}. Cast the argument to DOUBLE.`,
        ),
    );
  total.set(fitted);
}

function counter({ maxRows }: AggregateSite): Accumulator {
  const facts: Facts = { type: BIGINT, nullable: false, range: [0n, BigInt(maxRows)] };
  const reach = present(facts.range, 'a range');
  return {
    state: [facts],
    result: facts,
    update: (emitter, [count]) => addExactly(emitter, count, exactConstant(1n), BIGINT, reach),
    merge: (emitter, [count], [other]) => addExactly(emitter, count, other, BIGINT, reach),
    finish: (_, [count]) => count,
  };
}

/** A total that starts as zero. It needs a flag beside it only where a group may have no value. */
function totalOf(
  site: AggregateSite,
  total: Facts,
  addTo: (emitter: Emitter, total: Slot, value: Compiled) => void,
): Accumulator {
  return {
    state: site.mayBeEmpty ? [total, FLAG] : [total],
    result: { ...total, nullable: site.mayBeEmpty },
    update(emitter, [sum, hasValue], [value]) {
      addTo(emitter, sum, value);
      hasValue?.set(yes());
    },
    merge(emitter, [sum, hasValue], [other, otherHasValue]) {
      addTo(emitter, sum, other);
      hasValue?.set(boolean(asI32(hasValue.get()).or(asI32(otherHasValue))));
    },
    finish: (_, [sum, hasValue]) => nullWhere(sum, hasValue && asI32(hasValue).isZero()),
  };
}

function exactSum(site: AggregateSite): Accumulator {
  const { returns: type } = site;
  const reach = spanOf([
    0n,
    ...productRange(present(site.args[0].range, 'an exact argument'), [0n, BigInt(site.maxRows)]),
  ]);
  const range = clamp(reach, present(rangeOfType(type), 'an exact total'));
  return totalOf(site, { type, nullable: false, range }, (emitter, total, value) =>
    addExactly(emitter, total, value, type, reach),
  );
}

const floatingSum = (site: AggregateSite): Accumulator =>
  totalOf(site, factsOfType(DOUBLE, false), (_, total, value) =>
    total.set(floating(DOUBLE, asF64(total.get()).add(asF64(value)))),
  );

function exactSumSignature(args: readonly Argument[]): Signature | undefined {
  const type = args.length === 1 ? args[0].type : undefined;
  if (type?.kind === 'decimal') return { args: [type], returns: decimalType(MAX_PRECISION, type.scale) };
  if (type?.kind === 'null') return { args: [BIGINT], returns: HUGEINT };
  return type && (isExact(type) || type.kind === 'boolean') ? { args: [type], returns: HUGEINT } : undefined;
}

/** Takes `count` arguments of any types, and gives the first one's. */
const likeFirst =
  (count: number) =>
  (args: readonly Argument[]): Signature | undefined =>
    args.length === count ? { args: args.map(({ type }) => type), returns: args[0].type } : undefined;

/**
 * Keeps the arguments of one row. `replaces` tells whether a row's last argument beats that of the row that is kept;
 * the first row is always taken.
 */
function chooser(
  replaces: (emitter: Emitter, candidate: Compiled, kept: Compiled) => I32,
  takesNulls: readonly number[] = [],
): (site: AggregateSite) => Accumulator {
  return (site) => {
    const kept = site.args.map(({ type, range, nullable }, i) => ({
      type,
      range,
      nullable: nullable && takesNulls.includes(i),
    }));
    const update = (emitter: Emitter, [hasRow, ...slots]: readonly Slot[], values: readonly Compiled[]): void => {
      const last = values.length - 1;
      const isFirst = asI32(hasRow.get()).isZero();
      emitter.f.if(isFirst.or(replaces(emitter, values[last], slots[last].get())), () => {
        hasRow.set(yes());
        slots.forEach((slot, i) => slot.set(emitter.retain(values[i])));
      });
    };
    return {
      state: [FLAG, ...kept],
      result: { ...kept[0], nullable: kept[0].nullable || site.mayBeEmpty },
      update,
      merge: (emitter, slots, [hasRow, ...values]) => emitter.f.if(asI32(hasRow), () => update(emitter, slots, values)),
      finish: (_, [hasRow, value]) => nullWhere(value, site.mayBeEmpty ? asI32(hasRow).isZero() : undefined),
    };
  };
}

const isGreater: typeof less = (emitter, candidate, kept) => less(emitter, kept, candidate);
const least = chooser(less);
const greatest = chooser(isGreater);
const ofBooleans = { args: [BOOLEAN], returns: BOOLEAN };

function extreme(name: string, usage: string, help: string, overload: AggregateOverload): AggregateFunction {
  return { kind: 'aggregate', name, usage, help, overloads: [overload], rollUp: { name }, ignoresDuplicates: true };
}

/** The nearest whole number to the mean, for the microseconds of times. */
function meanMicros<E>(compose: Composer<E>, aggregate: (name: string, ...args: E[]) => E, time: E): E {
  const micros = compose.call('epoch_us', time);
  const [sum, count] = [aggregate('sum', micros), aggregate('count', micros)];
  const whole = compose.call('//', sum, count);
  const isNearerNext = compose.compare(
    '>',
    compose.call('*', compose.call('%', sum, count), compose.literal(2, INTEGER)),
    count,
  );
  return compose.cast(compose.call('+', whole, compose.cast(isNearerNext, INTEGER)), BIGINT);
}

const timeMean: AggregateOverload = {
  signature(args) {
    const type = args.length === 1 ? (args[0].type.kind === 'date' ? TIMESTAMP : args[0].type) : undefined;
    return type?.kind.startsWith('time') ? { args: [type], returns: type } : undefined;
  },
  derive(compose, aggregate, [time]) {
    const maker = compose.typeOf(time).kind === 'timestamptz' ? 'make_timestamptz' : 'make_timestamp';
    return compose.call(maker, meanMicros(compose, aggregate, time));
  },
};

const intervalTotal = (site: AggregateSite): Accumulator =>
  totalOf(site, factsOfType(INTERVAL, false), (emitter, total, value) =>
    total.set(emitter.host(addIntervals, [total.get(), value], INTERVAL, false)),
  );

const ofInterval = (args: readonly Argument[]): Signature | undefined =>
  args.length === 1 && args[0].type.kind === 'interval' ? { args: [INTERVAL], returns: INTERVAL } : undefined;

export const basicAggregates: readonly AggregateFunction[] = [
  {
    kind: 'aggregate',
    name: 'count',
    aliases: ['count_star'],
    usage: 'count(*), count(x)',
    help: 'The number of rows, or of rows where x is not NULL.',
    overloads: [
      { signature: { args: [], returns: BIGINT }, accumulate: counter },
      {
        signature: (args) => (args.length === 1 ? { args: [args[0].type], returns: BIGINT } : undefined),
        accumulate: counter,
      },
    ],
    rollUp: { name: 'sum', empty: 0n },
  },
  {
    kind: 'aggregate',
    name: 'sum',
    usage: 'sum(x)',
    help: 'The total, which is exact for integers and decimals.',
    overloads: [
      { signature: exactSumSignature, accumulate: exactSum },
      { signature: { args: [DOUBLE], returns: DOUBLE }, accumulate: floatingSum },
      { signature: ofInterval, accumulate: intervalTotal },
    ],
    rollUp: { name: 'sum' },
  },
  {
    kind: 'aggregate',
    name: 'avg',
    aliases: ['mean'],
    usage: 'avg(x)',
    help: 'The arithmetic mean.',
    overloads: [
      {
        signature: ([arg, ...rest]) =>
          arg && rest.length === 0 && (isNumeric(arg.type) || arg.type.kind === 'null')
            ? { args: [arg.type], returns: DOUBLE }
            : undefined,
        derive: (compose, aggregate, [x]) =>
          compose.call('/', compose.cast(aggregate('sum', x), DOUBLE), compose.cast(aggregate('count', x), DOUBLE)),
      },
      timeMean,
      {
        signature: ofInterval,
        derive: ({ call }, aggregate, [x]) => call('/', aggregate('sum', x), aggregate('count', x)),
      },
    ],
  },
  extreme('min', 'min(x)', 'The least value.', { signature: likeFirst(1), accumulate: least }),
  extreme('max', 'max(x)', 'The greatest value.', { signature: likeFirst(1), accumulate: greatest }),
  extreme('bool_and', 'bool_and(condition)', 'Whether every value is true.', {
    signature: ofBooleans,
    accumulate: least,
  }),
  extreme('bool_or', 'bool_or(condition)', 'Whether any value is true.', {
    signature: ofBooleans,
    accumulate: greatest,
  }),
  ...(['min', 'max'] as const).map((end): AggregateFunction => ({
    kind: 'aggregate',
    name: `arg_${end}`,
    aliases: [`arg${end}`, `${end}_by`],
    usage: `arg_${end}(x, key)`,
    help: `The x of the row with the ${end === 'min' ? 'least' : 'greatest'} key.`,
    overloads: [{ signature: likeFirst(2), accumulate: end === 'min' ? least : greatest }],
    ignoresDuplicates: true,
  })),
  ...(['min', 'max'] as const).map((end): AggregateFunction => ({
    kind: 'aggregate',
    name: `arg_${end}_null`,
    usage: `arg_${end}_null(x, key)`,
    help: `As \`arg_${end}\`, but the x may be NULL.`,
    overloads: [
      { signature: likeFirst(2), takesNulls: [0], accumulate: chooser(end === 'min' ? less : isGreater, [0]) },
    ],
    ignoresDuplicates: true,
  })),
  ...(['min', 'max'] as const).map((end): AggregateFunction => ({
    kind: 'aggregate',
    name: `${end}_n`,
    usage: `${end}_n([x, ]key, n)`,
    help: `A list for the n rows with the ${end === 'min' ? 'least' : 'greatest'} keys. \`${end}(key, n)\` and \`arg_${end}(x, key, n)\` are the same.`,
    overloads: ([1, 2] as const).map((width) => bestFew(width, end === 'min' ? 1 : -1)),
  })),
  {
    kind: 'aggregate',
    name: 'any_value',
    usage: 'any_value(x)',
    help: 'Some value that is not NULL: the first, under an ORDER BY.',
    overloads: [{ signature: likeFirst(1), accumulate: chooser(() => i32(0)) }],
    rollUp: { name: 'any_value' },
    ordered: true,
  },
  {
    kind: 'aggregate',
    name: 'first',
    aliases: ['arbitrary'],
    usage: 'first(x)',
    help: 'The first value, even if it is NULL.',
    overloads: [{ signature: likeFirst(1), takesNulls: [0], accumulate: chooser(() => i32(0), [0]) }],
    ordered: true,
  },
  {
    kind: 'aggregate',
    name: 'last',
    usage: 'last(x)',
    help: 'The last value, even if it is NULL.',
    overloads: [{ signature: likeFirst(1), takesNulls: [0], accumulate: chooser(() => i32(1), [0]) }],
    ordered: true,
  },
];
