/** Granularities: simple ones by name, durations, and periods with a zone and an origin. */
import * as v from 'valibot';
import { padded } from '../../core/format';
import { findGranularity, GRANULARITIES, granularities, type Granularity as Simple } from '../../core/granularity';
import { bucketsOf, requirePeriod, zoneNamed, type Span } from '../../functions/druid/periods';
import { quoteString } from '../../sql/names';
import { converted, count, shape, text, unsupported, variants, word, type Reader } from '../body';
import { requireTime, spellTime, timeLiteral, type Interval } from './intervals';
import { scalarText } from './terms';

export interface Granularity {
  /** Its name, where it is one of the simple ones. */
  readonly simple?: Simple;
  /** SQL for the start of a time's bucket. Absent for `all`. */
  readonly floor?: (time: string) => string;
  /** Its buckets follow a zone's clocks, which SQL has to look up for each row. */
  readonly isZoned?: boolean;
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
    isZoned: !zone.isUtc,
    around: bucketsOf(requirePeriod(period), zone, origin),
    spell: (time) => `"${spellTime(time, zone)}"`,
  };
}

/** Buckets of one length that follow each other. */
interface Run {
  readonly start: bigint;
  readonly length: bigint;
}

const MOST_RUNS = 128;

function floorInRuns(time: string, runs: readonly Run[]): string {
  const [{ start, length }] = runs;
  if (runs.length === 1) return `time_bucket(to_microseconds(${length}), ${time}, ${timeLiteral(start)})`;
  const [early, late] = [runs.slice(0, runs.length >> 1), runs.slice(runs.length >> 1)];
  return `CASE WHEN ${time} < ${timeLiteral(late[0].start)} THEN ${floorInRuns(time, early)} ELSE ${floorInRuns(time, late)} END`;
}

/**
 * `floor` by arithmetic alone, for times within a span. A zone's buckets differ in length only where its clocks change,
 * or by the month. It gives nothing where finding those places would take over `mostBuckets` steps.
 */
export function floorWithin(
  time: string,
  { around }: Granularity,
  span: readonly Interval[],
  mostBuckets: number,
): string | undefined {
  const runs: Run[] = [];
  let [at, steps] = [span.at(0)?.start ?? 0n, 0];
  while (at < (span.at(-1)?.end ?? 0n)) {
    const [start, end] = around(at);
    if (runs.at(-1)?.length !== end - start || (start - runs[runs.length - 1].start) % (end - start) !== 0n)
      runs.push({ start, length: end - start });
    if (++steps > mostBuckets || runs.length > MOST_RUNS) return undefined;
    at = end;
  }
  return runs.length > 0 ? floorInRuns(time, runs) : undefined;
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
