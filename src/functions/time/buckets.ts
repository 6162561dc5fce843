import type { Emitter } from '../../codegen/emitter';
import { exactConstant, subtract } from '../../codegen/exact';
import { asI64, integer, rangeOf, type Compiled } from '../../codegen/value';
import { daysOfCivil, joinTimestamp, MICROS_PER_MINUTE } from '../../core/calendar';
import { LochanError } from '../../core/errors';
import { formatValue } from '../../core/format';
import { DATE, HUGEINT, INTERVAL, TIMESTAMP, TIMESTAMPTZ, VARCHAR, type SqlType } from '../../core/types';
import { MICROS_PER_DAY, type Interval } from '../../core/values';
import { requireZone, toInstant, UTC } from '../../core/zones';
import { i64, type I64 } from '../../wasm/expressions';
import type { CallSite, ScalarOverload } from '../definition';
import { emitted, refuse, scalar, takes, type Emit, type Rule, type Traits } from '../entries';
import { addInterval } from './arithmetic';
import { civilOf, floorRemainder, monthNumber, monthStart } from './civil';
import {
  calendarTypes,
  checkedTimestamp,
  fieldsOf,
  instantOf,
  joinMoment,
  localOf,
  momentOf,
  nullIfInfinite,
  unlessInfinite,
} from './moment';

/** Buckets count from a Monday, and those of months from the start of its year. */
export const ORIGIN = joinTimestamp(daysOfCivil(2000, 1, 3), 0);
const MOST_DAYS = 50_000_000;

const badWidth = (width: Interval): LochanError =>
  new LochanError(
    'invalid_argument',
    `A bucket cannot be ${formatValue(width, INTERVAL)} wide. Give a positive width of either months or days and time.`,
  );

/** The start of the bucket that a timestamp is in, in microseconds. */
function bucketStart(emitter: Emitter, interval: Compiled, value: Compiled, origin: I64): Compiled {
  const { f } = emitter;
  // A constant is built into the code, where the engine divides by multiplying.
  const [least, most] = rangeOf(interval);
  const { months, days, micros } = fieldsOf(least === most ? exactConstant(least) : interval);
  const length = f.let(days.mul(MICROS_PER_DAY).add(micros));
  const isValid = months
    .isZero()
    .select(length.gt(0).and(days.add(MOST_DAYS).ltU(2 * MOST_DAYS)), months.gt(0).and(days.or(micros).isZero()));
  emitter.failIf(isValid.isZero(), [interval], badWidth);
  return emitter.choose(HUGEINT, (give) => {
    f.if(months.ne(0), () => {
      const [month, first] = [value, integer(TIMESTAMP, origin)].map((timestamp) =>
        f.let(monthNumber(civilOf(f, momentOf(emitter, timestamp, UTC).days))),
      );
      give(joinMoment(emitter, monthStart(f, month.sub(floorRemainder(f, month.sub(first), months))), i64(0)));
    });
    const lead = f.let(floorRemainder(f, asI64(value), length).sub(floorRemainder(f, origin, length)));
    const excess = f.let(lead.lt(0).select(lead.add(length), lead));
    give(subtract(emitter, value, integer(HUGEINT, excess)).value);
  });
}

/** Works on timestamps, which `fit` makes of microseconds. */
type Bucketing = (
  emitter: Emitter,
  args: readonly Compiled[],
  fit: (micros: Compiled) => Compiled,
  site: CallSite,
) => Compiled;

const plain: Bucketing = (emitter, [width, value]) => bucketStart(emitter, width, value, i64(ORIGIN));

const shifted: Bucketing = (emitter, [width, value, offset], fit, site) => {
  const start = plain(emitter, [width, fit(addInterval(emitter, '-', [value, offset], UTC))], fit, site);
  return addInterval(emitter, '+', [fit(start), offset], UTC);
};

const fromOrigin: Bucketing = (emitter, [width, value, origin], fit) =>
  bucketStart(emitter, width, value, asI64(fit(localOf(emitter, origin, UTC))));

/** Days and months follow the zone's clocks; shorter widths are time that elapses. */
const inZone: Bucketing = (emitter, [width, value], fit, site) => {
  const zone = requireZone(site.args[2].constant as string);
  return emitter.choose(HUGEINT, (give) => {
    emitter.f.if(fieldsOf(width).micros.ne(0), () =>
      give(bucketStart(emitter, width, value, i64(toInstant(ORIGIN, zone)))),
    );
    const local = fit(localOf(emitter, value, zone));
    give(instantOf(emitter, plain(emitter, [width, local], fit, site), zone));
  });
};

const bucketing =
  (bucket: Bucketing): Emit =>
  (emitter, args, site) => {
    const [width, value, ...more] = args;
    const type = value.type.kind === 'date' ? TIMESTAMP : value.type;
    const fit = (micros: Compiled): Compiled =>
      emitter.settle(checkedTimestamp(emitter, type, micros, { name: 'time_bucket', args }));
    return nullIfInfinite(emitter, bucket === fromOrigin ? more : [], value.type, () =>
      unlessInfinite(emitter, value, value.type, () => {
        const start = fit(bucket(emitter, [width, fit(localOf(emitter, value, UTC)), ...more], fit, site));
        if (value.type.kind !== 'date') return start;
        return integer(DATE, momentOf(emitter, start, UTC).days.toI32());
      }),
    );
  };

/** The origin lies on a multiple of `longest`, so the buckets' edges lie on multiples of what divides it and their width. */
const periodWithin = (longest: bigint): Traits => ({
  period([{ constant }]) {
    let [divisor, rest] = [longest, (constant as Interval | null | undefined)?.micros ?? -1n];
    if (rest < 0n) return undefined;
    while (rest > 0n) [divisor, rest] = [rest, divisor % rest];
    return divisor;
  },
});

const overloadsFor = (type: SqlType): ScalarOverload[] => [
  emitted(takes([INTERVAL, type], type), bucketing(plain), periodWithin(MICROS_PER_DAY)),
  emitted(takes([INTERVAL, type, INTERVAL], type), bucketing(shifted)),
  emitted(takes([INTERVAL, type, type], type), bucketing(fromOrigin), { givesNulls: true }),
];

const zoneRule: Rule = ([, , zone]) => {
  if (zone?.type.kind !== 'varchar') return undefined;
  if (typeof zone.constant !== 'string') refuse('The zone of time_bucket must be a constant.');
  return takes([INTERVAL, TIMESTAMPTZ, VARCHAR], TIMESTAMPTZ);
};

export const timeBucket = scalar(
  'time_bucket(width, value[, offset | origin | zone])',
  'The start of the bucket of that width that the value is in. Buckets count from 2000-01-03, or 2000-01-01 for months.',
  [...calendarTypes.flatMap(overloadsFor), emitted(zoneRule, bucketing(inZone), periodWithin(MICROS_PER_MINUTE))],
);
