/** Druid's functions of time in their general form, where every argument may vary. A TIMESTAMP is in UTC. */
import { isFiniteTimestamp } from '../../core/calendar';
import { formatValue } from '../../core/format';
import { INTEGER, TIMESTAMP, TIMESTAMPTZ, VARCHAR, type SqlType } from '../../core/types';
import { toLocal, UTC, type Zone } from '../../core/zones';
import type { CallSite, ScalarFunction } from '../definition';
import { prepared, rememberLast, scalar, takes, takesUpTo, type Run } from '../entries';
import { overflowError } from '../overflow';
import { zoneOf } from '../time/moment';
import { formatIsoTime, jodaReader, jodaWriter } from './joda';
import { bucketsOf, parseIsoTime, requirePeriod, shifted, zoneNamed, type Span } from './periods';

type Maybe<T> = T | null;
const TIME_TYPES = [TIMESTAMP, TIMESTAMPTZ];
/** A NULL origin, pattern or zone stands for the default. */
const SEES_NULLS = { takesNulls: true, givesNulls: true };

/** Where no zone is named, an instant is seen in the session's. */
function zones(site: CallSite): (name?: Maybe<string>) => Zone {
  const own = site.args[0].type.kind === 'timestamptz' ? zoneOf(site) : UTC;
  return rememberLast((name) => (typeof name === 'string' ? zoneNamed(name) : own));
}

/** What `change` makes of a finite time. An infinity stays one. */
function changed(name: string, time: bigint, type: SqlType, change: () => bigint): bigint {
  if (!isFiniteTimestamp(time)) return time;
  const result = change();
  if (isFiniteTimestamp(result)) return result;
  throw overflowError(name, [formatValue(time, type)], type);
}

function rounding(name: string, help: string, pick: (time: bigint, bucket: Span) => bigint): ScalarFunction {
  const prepare = (site: CallSite): Run => {
    const zoneFor = zones(site);
    const buckets = rememberLast((period: string) =>
      rememberLast((zone: Zone) =>
        rememberLast((origin: Maybe<bigint>) => bucketsOf(requirePeriod(period), zone, origin ?? undefined)),
      ),
    );
    return (time: Maybe<bigint>, period: Maybe<string>, origin: Maybe<bigint> = null, zone?: Maybe<string>) =>
      time === null || period === null || (origin !== null && !isFiniteTimestamp(origin))
        ? null
        : changed(name, time, site.returns, () => pick(time, buckets(period)(zoneFor(zone))(origin)(time)));
  };
  return scalar(
    `${name}(time, period[, origin[, zone]])`,
    help,
    TIME_TYPES.map((type) => prepared(takesUpTo(2, [type, VARCHAR, type, VARCHAR], type), prepare, SEES_NULLS)),
  );
}

function shift(site: CallSite): Run {
  const [zoneFor, periodOf] = [zones(site), rememberLast(requirePeriod)];
  return (time: Maybe<bigint>, period: Maybe<string>, steps: Maybe<number>, zone?: Maybe<string>) =>
    time === null || period === null || steps === null
      ? null
      : changed('time_shift', time, site.returns, () => shifted(time, periodOf(period), BigInt(steps), zoneFor(zone)));
}

function clock(site: CallSite): Run {
  const zoneFor = zones(site);
  return (time: Maybe<bigint>, zone: Maybe<string>) =>
    time === null ? null : changed('time_in_zone', time, TIMESTAMP, () => toLocal(time, zoneFor(zone)));
}

function format(site: CallSite): Run {
  const [zoneFor, writer] = [zones(site), rememberLast(jodaWriter)];
  return (time: Maybe<bigint>, pattern?: Maybe<string>, zone?: Maybe<string>) =>
    time === null ? null : (typeof pattern === 'string' ? writer(pattern) : formatIsoTime)(time, zoneFor(zone));
}

function parse(site: CallSite): Run {
  const [zoneFor, reader] = [zones(site), rememberLast(jodaReader)];
  return (text: Maybe<string>, pattern?: Maybe<string>, zone?: Maybe<string>) => {
    const time = text === null ? undefined : (pattern ? reader(pattern) : parseIsoTime)(text, zoneFor(zone));
    return time !== undefined && isFiniteTimestamp(time) ? time : null;
  };
}

export const timestampFunctions = [
  scalar(
    'time_format(time[, pattern[, zone]])',
    "A time as text: in ISO 8601, or in a pattern of Joda's such as `'yyyy-MM-dd HH:mm'`.",
    TIME_TYPES.map((type) => prepared(takesUpTo(1, [type, VARCHAR, VARCHAR], VARCHAR), format, SEES_NULLS)),
  ),
  scalar(
    'time_parse(text[, pattern[, zone]])',
    'The TIMESTAMP in UTC that text stands for, in ISO 8601 or a pattern of `time_format`; NULL if it does not fit.',
    [prepared(takesUpTo(1, [VARCHAR, VARCHAR, VARCHAR], TIMESTAMP), parse, SEES_NULLS)],
  ),
  scalar(
    'time_in_zone(time, zone)',
    "What a zone's clocks show at a time in UTC.",
    TIME_TYPES.map((type) => prepared(takes([type, VARCHAR], TIMESTAMP), clock, SEES_NULLS)),
  ),
  rounding('timestamp_floor', 'What `time_floor` becomes where no quicker function will do.', (_, [start]) => start),
  rounding('timestamp_ceil', 'What `time_ceil` becomes where no quicker function will do.', (time, [start, end]) =>
    time === start ? start : end,
  ),
  scalar(
    'timestamp_shift(time, period, steps[, zone])',
    'What `time_shift` becomes where no quicker function will do.',
    TIME_TYPES.map((type) => prepared(takesUpTo(3, [type, VARCHAR, INTEGER, VARCHAR], type), shift, SEES_NULLS)),
  ),
];
