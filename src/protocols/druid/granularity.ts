/** Granularities: simple ones by name, durations, and periods with a zone and an origin. */
import * as v from 'valibot';
import { padded } from '../../core/format';
import { findGranularity, GRANULARITIES, granularities, type Granularity as Simple } from '../../core/granularity';
import { bucketsOf, requirePeriod, zoneNamed, type Span } from '../../functions/druid/periods';
import { quoteString } from '../../sql/names';
import { converted, count, shape, text, unsupported, variants, word, type Reader } from '../body';
import { requireTime, spellTime, timeLiteral } from './intervals';
import { scalarText } from './terms';

export interface Granularity {
  /** Its name, where it is one of the simple ones. */
  readonly simple?: Simple;
  /** SQL for the start of a time's bucket. Absent for `all`. */
  readonly floor?: (time: string) => string;
  readonly around: (time: bigint) => Span;
  /** A bucket's start as JSON. */
  readonly spell: (time: bigint) => string;
}

export const ALL: Granularity = {
  simple: 'all',
  around: (time) => [time, time + 1n],
  spell: (time) => `"${spellTime(time)}"`,
};

function periodic(period: string, timeZone = 'UTC', from?: string): Granularity {
  const zone = zoneNamed(timeZone);
  const origin =
    from === undefined ? from : /^-?\d{5,}$|^0$/.test(from) ? BigInt(from) * 1000n : requireTime(from, zone);
  const args = [quoteString(period), origin === undefined ? 'NULL' : timeLiteral(origin), quoteString(timeZone)];
  const given = zone.isUtc ? args.slice(0, origin === undefined ? 1 : 2) : args;
  return {
    simple: given.length === 1 ? findGranularity(period) : undefined,
    floor: (time) => `time_floor(${time}, ${given.join(', ')})`,
    around: bucketsOf(requirePeriod(period), zone, origin),
    spell: (time) => `"${spellTime(time, zone)}"`,
  };
}

export function granularityNamed(name: Simple): Granularity {
  if (name === 'all') return ALL;
  return { ...periodic(granularities[name === 'none' ? 'millisecond' : name].period), simple: name };
}

const origin = v.optional(scalarText);

export const granularity: Reader<Granularity> = variants<Granularity>(
  {
    period: shape({ period: text, timeZone: v.optional(text), origin }, (spec) =>
      periodic(spec.period, spec.timeZone, spec.origin),
    ),
    duration: shape({ duration: count(1), origin }, ({ duration, origin }) =>
      periodic(`PT${Math.floor(duration / 1000)}.${padded(duration % 1000, 3)}S`, 'UTC', origin),
    ),
    all: shape({}, () => ALL),
    none: shape({}, () => granularityNamed('none')),
  },
  { short: converted(word(...GRANULARITIES), granularityNamed) },
);

/** Those that a datasource can be partitioned or rolled up by. */
export const simpleGranularity: Reader<Simple> = converted(granularity, ({ simple }) => {
  if (simple) return simple;
  throw unsupported('In a task, a granularity without a name', 'Use one such as "hour" or "day", in UTC.');
});
