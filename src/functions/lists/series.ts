/** `range` and `generate_series` as lists. */
import {
  civilOfDays,
  daysInMonth,
  daysOfCivil,
  isFiniteTimestamp,
  joinTimestamp,
  splitTimestamp,
} from '../../core/calendar';
import { listType } from '../../core/nested';
import { BIGINT, INTERVAL, TIMESTAMP, TIMESTAMPTZ } from '../../core/types';
import { intervalMicros, type Interval } from '../../core/values';
import { requireZone, toInstant, toLocal, UTC, type Zone } from '../../core/zones';
import type { ScalarOverload } from '../definition';
import { hosted, prepared, refuse, scalar, takes, takesUpTo } from '../entries';
import { checkedLength } from './signatures';

function countOf(name: string, start: bigint, stop: bigint, step: bigint): number {
  const sign = step < 0n ? -1n : 1n;
  const room = (stop - start) * sign - BigInt(name === 'range');
  return step === 0n || room < 0n ? 0 : checkedLength(name, room / (step * sign) + 1n);
}

/** Months and days pass on the zone's calendar, and the rest as time. */
function advance(instant: bigint, { months, days, micros }: Interval, zone: Zone): bigint {
  if (months === 0 && days === 0) return instant + micros;
  const [date, time] = splitTimestamp(toLocal(instant, zone));
  const { year, month, day } = civilOfDays(date);
  const shifted = daysOfCivil(year, month + months, Math.min(day, daysInMonth(year, month + months)));
  return toInstant(joinTimestamp(shifted + days, time), zone) + micros;
}

function times(name: string, start: bigint, stop: bigint, step: Interval, zone: Zone): bigint[] {
  if (!isFiniteTimestamp(start) || !isFiniteTimestamp(stop)) refuse(`${name} needs ends that are not infinite.`);
  const parts = [step.months, step.days, step.micros];
  const [rises, falls] = [parts.some((part) => part > 0), parts.some((part) => part < 0)];
  if (rises && falls) refuse('The step of a series cannot mix signs.');
  if (countOf(name, start, stop, intervalMicros(step)) === 0) return [];
  const series: bigint[] = [];
  for (let at = start; at === stop ? name !== 'range' : at < stop === rises; at = advance(at, step, zone))
    series.push(at);
  return series;
}

const overloads = (name: string): ScalarOverload[] => [
  hosted(takesUpTo(1, [BIGINT, BIGINT, BIGINT], listType(BIGINT)), (...args: bigint[]) => {
    const [start, stop, step = 1n] = args.length === 1 ? [0n, ...args] : args;
    return Array.from({ length: countOf(name, start, stop, step) }, (_, i) => start + BigInt(i) * step);
  }),
  ...[TIMESTAMP, TIMESTAMPTZ].map((type) =>
    prepared(takes([type, type, INTERVAL], listType(type)), ({ session }) => {
      const zone = type === TIMESTAMP ? UTC : requireZone(session.timeZone);
      return (start: bigint, stop: bigint, step: Interval) => times(name, start, stop, step, zone);
    }),
  ),
];

export const seriesListFunctions = [
  scalar(
    'range([start, ]stop[, step])',
    'A list of integers or timestamps that ends before `stop`.',
    overloads('range'),
  ),
  scalar('generate_series([start, ]stop[, step])', 'The same, with `stop` included.', overloads('generate_series')),
];
