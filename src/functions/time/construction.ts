/** Dates and times from numbers, and back. */
import { comparable } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { asF64, asI32, asI64, integer, type Compiled } from '../../codegen/value';
import { isFiniteTimestamp, joinTimestamp, timeOfClock, validDate } from '../../core/calendar';
import { LochanError } from '../../core/errors';
import {
  BIGINT,
  DATE,
  DOUBLE,
  INTEGER,
  INTERVAL,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  VARCHAR,
  type SqlType,
} from '../../core/types';
import { MICROS_PER_DAY } from '../../core/values';
import { requireZone, toInstant, UTC, type Zone } from '../../core/zones';
import type { I64 } from '../../wasm/expressions';
import { wholeToExact } from '../casts/numbers';
import type { Decline, ScalarOverload, Shortcut } from '../definition';
import { emitted, hosted, macro, prepared, scalar, takes, takesUpTo, taking, type Emit } from '../entries';
import { rescale } from '../numbers/division';
import { checked, overflowIf } from '../overflow';
import { checkedDay, civilOf, monthNumber, monthStart } from './civil';
import { calendarTypes, checkedDate, checkedTimestamp, localOf, momentOf, nullIfInfinite, zoneOf } from './moment';

function outOfRange(what: string, fields: readonly (bigint | number)[]): never {
  throw new LochanError('conversion', `There is no ${what} with the fields ${fields.join(', ')}: it is out of range.`);
}

const makeDate = (year: bigint, month: bigint, day: bigint): number =>
  validDate(Number(year), Number(month), Number(day)) ?? outOfRange('date', [year, month, day]);

function makeTime(hour: bigint, minute: bigint, seconds: number): number {
  const second = Math.floor(seconds);
  const time = timeOfClock({
    hour: Number(hour),
    minute: Number(minute),
    second,
    micro: Math.round((seconds - second) * 1e6),
  });
  const isValid = hour >= 0n && minute >= 0n && minute < 60n && seconds >= 0 && seconds < 61 && time <= MICROS_PER_DAY;
  return isValid ? time : outOfRange('time', [hour, minute, seconds]);
}

type Fields = [year: bigint, month: bigint, day: bigint, hour: bigint, minute: bigint, seconds: number];
const FIELD_TYPES = [BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE];

function makeTimestamp(zone: Zone, ...fields: Fields): bigint {
  const [year, month, day, hour, minute, seconds] = fields;
  const micros = toInstant(joinTimestamp(makeDate(year, month, day), makeTime(hour, minute, seconds)), zone);
  return isFiniteTimestamp(micros) ? micros : outOfRange('timestamp', fields);
}

/** Up to the year 16383. */
function usualDay({ f }: Emitter, fields: readonly Compiled[], decline: Decline): I64 {
  const [year, month, day] = fields;
  decline(
    asI64(year)
      .or(asI64(month))
      .or(asI64(day))
      .geU(1 << 14),
  );
  return checkedDay(f, asI32(year), asI32(month), asI32(day), decline);
}

function usualTime({ f }: Emitter, [hour, minute, given]: readonly Compiled[], decline: Decline): I64 {
  const seconds = asF64(given);
  decline(
    asI64(hour)
      .geU(24)
      .or(asI64(minute).geU(60))
      .or(seconds.ge(0).and(seconds.lt(60)).isZero()),
  );
  const exact = f.let(seconds.sub(seconds.floor()).mul(1e6));
  const micros = exact.toI64().add(exact.sub(exact.floor()).ge(0.5).toI64U());
  return f.let(asI64(hour).mul(60).add(asI64(minute)).mul(60).add(seconds.toI64()).mul(1e6).add(micros));
}

const usualDate: Shortcut = (emitter, fields, decline) => integer(DATE, usualDay(emitter, fields, decline));

const usualTimestamp: Shortcut = (emitter, fields, decline) =>
  integer(
    TIMESTAMP,
    usualDay(emitter, fields, decline)
      .mul(MICROS_PER_DAY)
      .add(usualTime(emitter, fields.slice(3), decline)),
  );

/** From a count of units of 10^`digits` microseconds since 1970. */
const sinceEpoch = (name: string, digits: number, returns: SqlType = TIMESTAMP): ScalarOverload =>
  emitted(takes([BIGINT], returns), (emitter, args) =>
    checkedTimestamp(emitter, returns, rescale(emitter, args[0], digits, 'trunc').value, { name, args }),
  );

const toEpoch = (name: string, digits: number): ScalarOverload[] =>
  [...calendarTypes, TIME, INTERVAL].map((type) => {
    const emit: Emit = (emitter, args) =>
      nullIfInfinite(emitter, args, BIGINT, () => {
        const micros = comparable(emitter, localOf(emitter, args[0], UTC));
        return checked(emitter, BIGINT, rescale(emitter, micros, -digits, 'trunc'), { name, args });
      });
    return emitted(takes([type], BIGINT), emit, { givesNulls: true });
  });

const toTimestamp: Emit = (emitter, args) => {
  const operation = { name: 'to_timestamp', args };
  const { value, overflowed } = wholeToExact(emitter, emitter.f.let(asF64(args[0]).mul(1e6).nearest()));
  overflowIf(emitter, overflowed, TIMESTAMPTZ, operation);
  return checkedTimestamp(emitter, TIMESTAMPTZ, value, operation);
};

const lastDay: Emit = (emitter, args, site) =>
  nullIfInfinite(emitter, args, DATE, () => {
    const { f } = emitter;
    const month = monthNumber(civilOf(f, momentOf(emitter, args[0], zoneOf(site)).days));
    return checkedDate(emitter, monthStart(f, month.add(1)).sub(1), { name: 'last_day', args });
  });

export const constructionFunctions = [
  scalar('make_date(year, month, day)', 'The date with these fields, or with one number of days since 1970.', [
    hosted(takes([BIGINT, BIGINT, BIGINT], DATE), makeDate, { shortcut: () => usualDate }),
    emitted(takes([INTEGER], DATE), (emitter, args) =>
      checkedDate(emitter, asI64(args[0]), { name: 'make_date', args }),
    ),
  ]),
  macro(
    'date(value)',
    'The value, cast to a DATE.',
    taking(1, ({ cast }, [value]) => cast(value, DATE)),
  ),
  scalar('make_time(hour, minute, seconds)', 'The time with these fields.', [
    hosted(takes([BIGINT, BIGINT, DOUBLE], TIME), (hour: bigint, minute: bigint, seconds: number) =>
      BigInt(makeTime(hour, minute, seconds)),
    ),
  ]),
  scalar(
    'make_timestamp(year, month, day, hour, minute, seconds)',
    'The timestamp with these fields, or with one number of microseconds since 1970.',
    [
      hosted(takes(FIELD_TYPES, TIMESTAMP), (...fields: Fields) => makeTimestamp(UTC, ...fields), {
        shortcut: () => usualTimestamp,
      }),
      sinceEpoch('make_timestamp', 0),
    ],
  ),
  scalar(
    'make_timestamptz(year, month, day, hour, minute, seconds[, zone])',
    "The instant with these fields in a zone or the session's, or with one number of microseconds since 1970.",
    [
      prepared(
        takesUpTo(FIELD_TYPES.length, [...FIELD_TYPES, VARCHAR], TIMESTAMPTZ),
        ({ session }) =>
          (...args: [...Fields, zone?: string]) =>
            makeTimestamp(requireZone(args[6] ?? session.timeZone), ...(args.slice(0, 6) as Fields)),
      ),
      sinceEpoch('make_timestamptz', 0, TIMESTAMPTZ),
    ],
  ),
  scalar('make_timestamp_ms(count)', 'The timestamp that many milliseconds after 1970.', [
    sinceEpoch('make_timestamp_ms', 3),
  ]),
  scalar('make_timestamp_ns(count)', 'The timestamp that many nanoseconds after 1970, cut to microseconds.', [
    sinceEpoch('make_timestamp_ns', -3),
  ]),
  scalar('to_timestamp(seconds)', 'The instant that many seconds after 1970.', [
    emitted(takes([DOUBLE], TIMESTAMPTZ), toTimestamp),
  ]),
  scalar('epoch_ms(value)', 'The milliseconds since 1970, or for an integer, the timestamp that many after.', [
    ...toEpoch('epoch_ms', 3),
    sinceEpoch('epoch_ms', 3),
  ]),
  scalar('epoch_us(value)', 'The microseconds since 1970.', toEpoch('epoch_us', 0)),
  scalar('epoch_ns(value)', 'The nanoseconds since 1970.', toEpoch('epoch_ns', -3)),
  macro(
    'nanosecond(value)',
    'The nanoseconds since the minute began.',
    taking(1, ({ call, literal }, [value]) => call('*', call('microsecond', value), literal(1000n, BIGINT))),
  ),
  scalar(
    'last_day(value)',
    'The last day of the month.',
    calendarTypes.map((type) => emitted(takes([type], DATE), lastDay, { givesNulls: true })),
  ),
  macro(
    'days_in_month(value)',
    'The number of days in the month.',
    taking(1, ({ call }, [value]) => call('day', call('last_day', value))),
  ),
];
