/**
 * The SQL for buckets of time. A zone's buckets are made of whole hours or minutes of UTC, and the SQL says so, which lets
 * one reflection serve every zone. None of it depends on the session's zone.
 */
import type { Zone } from '../../../core/zones';
import type { Dimension } from '../model/fields';
import { clockAt, GRAINS, instantOf, roughMillis, startOf, type Grain, type Period } from '../state/calendar';
import { timeText } from './conditions';
import { valueOf } from './from';
import { plainKey, type Grouping } from './grouping';
import type { Bind, Sql } from './statement';

const [HOUR, WEEK] = [GRAINS.hour.count, roughMillis(GRAINS.week)];
/** Adding a known offset is many times as fast as asking the zone for each row, but each change is a branch. */
const MOST_CHANGES = 12;

/** From an instant on, a zone's clocks are this far ahead of UTC. */
interface Stretch {
  readonly from: number;
  readonly offset: number;
}

/** Undefined where there are too many. */
function stretchesOf([from, to]: Period, zone: Zone): Stretch[] | undefined {
  if (to - from > 1000 * WEEK) return undefined;
  const offsetAt = (instant: number): number => clockAt(instant, zone) - instant;
  const stretches = [{ from, offset: offsetAt(from) }];
  for (let week = from; week < to; week += WEEK) {
    let [low, high] = [week, Math.min(week + WEEK, to)];
    const offset = offsetAt(high);
    if (offset === offsetAt(low)) continue;
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (offsetAt(middle) === offset) high = middle;
      else low = middle;
    }
    if (stretches.push({ from: high, offset }) > MOST_CHANGES + 1) return undefined;
  }
  return stretches;
}

/** Those of a long period, to within a season. */
function seasonalOffsets([from, to]: Period, zone: Zone): number[] {
  const count = Math.min(Math.ceil((to - from) / roughMillis(GRAINS.quarter)), 1000);
  const instants = Array.from({ length: count + 1 }, (_, index) => Math.floor(from + ((to - from) * index) / count));
  return instants.map((instant) => clockAt(instant, zone) - instant);
}

const bucket = (grain: Grain, ...args: string[]): string =>
  `time_bucket(INTERVAL '${grain === 'quarter' ? '3 months' : grain.includes(' ') ? grain : `1 ${grain}`}', ${args.join(', ')})`;

const seconds = (millis: number, bind: Bind): string => `to_seconds(${bind(millis / 1000)})`;

/** For the rows of a period. */
export function bucketsOf(
  dimension: Dimension,
  grain: Grain,
  zone: Zone,
  period: Period,
): Pick<Grouping, 'sql' | 'keyOf'> {
  const [value, length] = [valueOf(dimension), GRAINS[grain]];
  const giving = (what: 'instants' | 'clocks', sql: Sql): Pick<Grouping, 'sql' | 'keyOf'> => ({
    sql,
    keyOf: (start) =>
      start instanceof Date
        ? startOf(what === 'clocks' ? instantOf(+start, zone) : +start, length, zone)
        : plainKey(start),
  });

  const stretches = zone.isUtc ? [{ from: period[0], offset: 0 }] : stretchesOf(period, zone);
  const offsets = stretches?.map(({ offset }) => offset) ?? seasonalOffsets(period, zone);
  const divides = (size: Grain): boolean => offsets.every((offset) => offset % roughMillis(GRAINS[size]) === 0);
  if (zone.isUtc || (length.unit === 'millis' && divides(grain))) return giving('instants', () => bucket(grain, value));

  const part = bucket((['hour', '15 minutes'] as const).find(divides) ?? 'second', value);
  const shifts = new Set(offsets.map((offset) => ((-offset % HOUR) + HOUR) % HOUR));
  if (length.unit === 'millis' && shifts.size === 1)
    return giving('instants', (bind) => bucket(grain, part, seconds([...shifts][0], bind)));
  if (!stretches) {
    const instant = dimension.type.kind === 'timestamptz' ? part : `make_timestamptz(epoch_us(${part}))`;
    return giving('clocks', (bind) => bucket(grain, `timezone(${bind(zone.name)}, ${instant})`));
  }
  return giving('clocks', (bind) => {
    const ahead = offsets.map((offset) => seconds(offset, bind));
    const arms = stretches
      .slice(1)
      .map(({ from }, index) => `WHEN ${value} < ${bind(timeText(dimension, from))} THEN ${ahead[index]}`);
    return bucket(grain, `${part} + ${arms.length > 0 ? `CASE ${arms.join(' ')} ELSE ${ahead.at(-1)} END` : ahead[0]}`);
  });
}
