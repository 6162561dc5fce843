import type { Zone } from '../../../core/zones';
import type { Dimension } from '../model/fields';
import { GRAIN_NAMES, GRAINS, moved, roughMillis, startOf, type Grain, type Period } from '../state/calendar';
import type { Key } from '../state/view';
import { bucketsOf } from './buckets';
import { during, isAmong } from './conditions';
import { valueOf } from './from';
import { plainKey, type Grouping } from './grouping';
import type { Comparison } from './scope';
import { anyOf, type Bind } from './statement';

const HOUR = GRAINS.hour.count;

export const grainsFor = ({ type }: Dimension): Grain[] =>
  GRAIN_NAMES.filter((grain) => type.kind !== 'date' || GRAINS[grain].unit !== 'millis');

/** Parts of an hour are noisy, and have too many groups for a reflection, so only short ranges get them. */
const MOST_SHORT_BUCKETS = 150;

/** The finest with at most about `most` buckets. */
export function automaticGrain(dimension: Dimension, [from, to]: Period, most: number): Grain {
  const fits = (millis: number): boolean =>
    (to - from) / millis <= (millis < HOUR ? Math.min(most, MOST_SHORT_BUCKETS) : most);
  return grainsFor(dimension).find((grain) => fits(roughMillis(GRAINS[grain]))) ?? 'year';
}

const isInstant = (key: Key): key is number => typeof key === 'number';

/** Ranges of the column itself, which let a scan skip segments. */
function inPeriods(dimension: Dimension, periods: readonly Period[], others: readonly Key[], bind: Bind): string {
  const joined: [number, number][] = [];
  for (const [from, to] of periods.toSorted(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  const terms = joined.map((period) => during(dimension, valueOf(dimension), period, bind));
  return anyOf(others.length > 0 ? [...terms, isAmong(valueOf(dimension), others, bind)] : terms);
}

export interface TimeGrouping extends Grouping {
  /** The same groups, with the rows of the period that is compared with. */
  earlier(comparison: Comparison, keys: readonly Key[]): Grouping & { counterpart(key: Key): Key | undefined };
}

/** `period` is what the filters leave, and `known` where the dataset has times, if it has any. */
export function byTime(dimension: Dimension, grain: Grain, zone: Zone, period: Period, known?: Period): TimeGrouping {
  const length = GRAINS[grain];
  const start = (instant: number): number => startOf(instant, length, zone);
  const end = (key: number): number => {
    const next = moved(key, length, 1, zone);
    return start(next) > key ? start(next) : next;
  };
  const grouping: Grouping = {
    dimension,
    ...bucketsOf(dimension, grain, zone, period),
    among: (keys, bind) =>
      inPeriods(
        dimension,
        keys.filter(isInstant).map((key) => [key, end(key)]),
        keys.filter((key) => !isInstant(key)),
        bind,
      ),
    bins: {
      size: grain,
      count: (period[1] - period[0]) / roughMillis(length) + 1,
      end,
      known,
      extent: [start(period[0]), end(start(period[1] - 1))],
    },
  };

  const earlier: TimeGrouping['earlier'] = ({ back, period: before }, keys) => {
    // The 30th of March has no day in February.
    const starts = keys.filter(isInstant).filter((key) => back(key) < back(end(key)));
    const isAligned = starts.every((key) => start(back(key)) === back(key));
    const rangeOf = (key: number): Period => [back(key), isAligned ? end(back(key)) : back(end(key))];
    const among: Grouping['among'] = (some, bind) =>
      inPeriods(dimension, some.filter(isInstant).map(rangeOf), [], bind);
    const matched = new Set<Key>(starts);
    if (isAligned) {
      const counterpart = (key: Key): Key | undefined => (matched.has(key) ? back(Number(key)) : undefined);
      return { ...grouping, ...bucketsOf(dimension, grain, zone, before), among, counterpart };
    }
    // Weeks a month ago, for one, start on another day, so each bucket is spelled out.
    const arm = (key: number, bind: Bind): string => `WHEN ${among([key], bind)} THEN ${bind(key)}`;
    return {
      dimension,
      sql: (bind) => `CASE ${starts.map((key) => arm(key, bind)).join(' ')} END`,
      keyOf: plainKey,
      among,
      counterpart: (key) => (matched.has(key) ? key : undefined),
    };
  };
  return { ...grouping, earlier };
}
