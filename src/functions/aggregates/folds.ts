/** Aggregates that fold their values with one operation, or are made of others. */
import type { Emitter } from '../../codegen/emitter';
import type { Slot } from '../../codegen/slots';
import { asF64, floating, notNull, nullFlag, nullWhere, type Compiled } from '../../codegen/value';
import { factsOfType, type Facts } from '../../core/facts';
import { BOOLEAN, DOUBLE, HUGEINT, INTEGER, NULL } from '../../core/types';
import { f64, type F64 } from '../../wasm/expressions';
import type { Accumulator, AggregateFunction, AggregateOverload } from '../definition';
import { aggregate, takes } from '../entries';
import { bitRange, combineBits, type BitOperation } from '../numbers/bits';
import { binary, integerTypes, storedRange, unary } from '../numbers/signatures';

function fold(facts: Facts, combine: (a: Compiled, b: Compiled) => Compiled): Accumulator {
  const absorb = (emitter: Emitter, [slot]: readonly Slot[], [value]: readonly Compiled[]): void =>
    emitter.f.if(nullFlag(value).isZero(), () => {
      const own = slot.get();
      emitter.f.if(
        nullFlag(own),
        () => slot.set(notNull(value)),
        () => slot.set(emitter.settle(combine(notNull(own), notNull(value)))),
      );
    });
  return { state: [facts], result: facts, update: absorb, merge: absorb, finish: (_, [value]) => value };
}

const bitAggregate = (op: BitOperation, help: string): AggregateFunction =>
  aggregate(
    `bit_${op}(x)`,
    help,
    integerTypes.map((type) => ({
      signature: unary(type),
      accumulate: ({ args }) =>
        fold({ type, nullable: true, range: bitRange(storedRange(args[0])) }, (a, b) => combineBits(op, a, b)),
    })),
    { rollUp: { name: `bit_${op}` }, ignoresDuplicates: op !== 'xor' },
  );

/** Keeps, beside the sum, what rounding took from it (Knuth's two-sum). */
function addCompensated({ f }: Emitter, [sum, error]: readonly Slot[], value: F64, valueError: F64): void {
  const own = sum.get();
  const before = f.let(nullFlag(own).select(f64(0), asF64(own)));
  const after = f.let(before.add(value));
  const taken = f.let(after.sub(before));
  const lost = before.sub(after.sub(taken)).add(value.sub(taken));
  error.set(floating(DOUBLE, asF64(error.get()).add(lost).add(valueError)));
  sum.set(floating(DOUBLE, after));
}

const compensatedSum: AggregateOverload = {
  signature: unary(DOUBLE),
  accumulate: () => ({
    state: [factsOfType(DOUBLE), factsOfType(DOUBLE, false)],
    result: factsOfType(DOUBLE),
    update: (emitter, state, [value]) => addCompensated(emitter, state, asF64(value), f64(0)),
    merge: (emitter, state, [sum, error]) =>
      emitter.f.if(nullFlag(sum).isZero(), () => addCompensated(emitter, state, asF64(sum), asF64(error))),
    finish(_, [sum, error]) {
      const isFinite = asF64(sum).abs().lt(Infinity);
      return nullWhere(floating(DOUBLE, asF64(sum).add(isFinite.select(asF64(error), f64(0)))), sum.isNull);
    },
  }),
};

export const foldAggregates = [
  aggregate(
    'count_if(condition)',
    'The number of rows where the condition is true.',
    [
      {
        signature: takes([BOOLEAN], HUGEINT),
        derive: ({ cast }, part, [condition]) => part('sum', cast(condition, INTEGER)),
      },
    ],
    { aliases: ['countif'] },
  ),
  aggregate(
    'product(x)',
    'The product of the values.',
    [
      {
        signature: unary(DOUBLE),
        accumulate: () => fold(factsOfType(DOUBLE), (a, b) => floating(DOUBLE, asF64(a).mul(asF64(b)))),
      },
    ],
    { rollUp: { name: 'product' } },
  ),
  aggregate('fsum(x)', 'A sum of doubles that makes up for rounding.', [compensatedSum], {
    aliases: ['kahan_sum', 'sumkahan'],
  }),
  aggregate('favg(x)', 'A mean of doubles that makes up for rounding.', [
    { signature: unary(DOUBLE), derive: ({ call }, part, [x]) => call('/', part('fsum', x), part('count', x)) },
  ]),
  aggregate(
    'geomean(x)',
    'The geometric mean.',
    [{ signature: unary(DOUBLE), derive: ({ call }, part, [x]) => call('exp', part('avg', call('ln', x))) }],
    { aliases: ['geometric_mean'] },
  ),
  aggregate(
    'weighted_avg(x, weight)',
    'The mean, with each value counting as its weight says.',
    [
      {
        signature: binary(DOUBLE),
        derive: ({ call, when, isNull, literal }, part, [x, weight]) =>
          call('/', part('sum', call('*', x, weight)), part('sum', when(isNull(x), literal(null, NULL), weight))),
      },
    ],
    { aliases: ['wavg'] },
  ),
  bitAggregate('and', 'The bits that are set in every value.'),
  bitAggregate('or', 'The bits that are set in any value.'),
  bitAggregate('xor', 'The bits that are set in an odd number of values.'),
];
