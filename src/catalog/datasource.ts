import { LochanError } from '../core/errors';
import { intervalAround, microsOf, type Granularity, type TimeInterval } from '../core/granularity';
import { groupBy } from '../core/lists';
import type { Field } from '../core/types';
import type { Interval } from '../core/values';
import type { FieldId, Segment } from '../segments/segment';
import { countRows } from '../segments/statistics';

/** A column whose values are combined by the aggregate `merge` when rows are rolled up. */
export interface Metric {
  readonly field: FieldId;
  readonly merge: string;
}

/** Rows are merged where they agree in their cut time and in all columns but the metrics. */
export interface Rollup {
  readonly granularity: Granularity;
  readonly metrics: readonly Metric[];
}

/** How events become rows. A column that the query does not give takes the events' field of its name. */
export interface Ingestion {
  readonly fields: readonly Field[];
  /** The text of a SELECT from `events`. */
  readonly sql: string;
  /** The column for each of the query's. It may have been dropped. */
  readonly outputs: readonly FieldId[];
}

/** `last` reaches from that long ago into the future, and `older` is all before. Times are microseconds since 1970. */
export type RetentionRule = { readonly keep: boolean } & (
  | { readonly kind: 'all' }
  | { readonly kind: 'last' | 'older'; readonly period: Interval }
  | { readonly kind: 'between'; readonly start: bigint; readonly end: bigint }
);

/** What makes a stored table a datasource: each of its segments holds rows of one interval of time. */
export interface Datasource {
  /** A timestamp that is never NULL. */
  readonly time: FieldId;
  readonly granularity: Granularity;
  readonly clusteredBy: readonly FieldId[];
  readonly rollup?: Rollup;
  readonly ingestion?: Ingestion;
  /** A field of an event that has no column gets one. */
  readonly discovers?: boolean;
  /** The first that matches an interval decides. */
  readonly retention?: readonly RetentionRule[];
}

export interface TimedSegment extends Segment {
  readonly interval?: TimeInterval;
  /** Milliseconds since 1970. Set by the commit that first lists it. */
  readonly version?: number;
  /** How many events were rolled up into its rows. */
  readonly eventCount?: number;
  /** Shared by segments whose rows were rolled up and sorted together. */
  readonly run?: string;
}

/** The name of a datasource's time, unless its layout gives another. */
export const TIME_COLUMN = '__time';

const MOST_INTERVALS = 10_000;

export function checkIntervalCount(count: number, granularity: Granularity): void {
  if (count <= MOST_INTERVALS) return;
  throw new LochanError(
    'limit_exceeded',
    `Partitioning by ${granularity.toUpperCase()} makes more than ${MOST_INTERVALS.toLocaleString('en')} intervals. ` +
      'Partition by a coarser granularity, or drop old intervals. Queries skip by time within a segment too.',
  );
}

/** The intervals of the datasource's granularity that a segment's rows lie in, as one. */
export function hullOf({ statistics }: Segment, { time, granularity }: Datasource): TimeInterval {
  const { min, max } = statistics[time];
  const [first, last] = [min, max].map((bound) => intervalAround(microsOf(bound as bigint), granularity));
  return { start: first.start, end: last.end };
}

export const intervalOf = (segment: TimedSegment, datasource: Datasource): TimeInterval =>
  segment.interval ?? hullOf(segment, datasource);

export const countEvents = (segments: readonly TimedSegment[]): number =>
  segments.reduce((count, { eventCount, rowCount }) => count + (eventCount ?? rowCount), 0);

/** How many events there are to a row. */
export const reductionOf = (segments: readonly TimedSegment[]): number | undefined =>
  segments.length > 0 ? countEvents(segments) / countRows(segments) : undefined;

/** Spreads a count of events over segments by their rows. */
export function withEvents(segments: readonly TimedSegment[], eventCount: number): TimedSegment[] {
  let [events, rows] = [eventCount, countRows(segments)];
  return segments.map((segment) => {
    const own = Math.round((events * segment.rowCount) / rows);
    [events, rows] = [events - own, rows - segment.rowCount];
    return { ...segment, eventCount: own };
  });
}

/** Which rows remain is not known, so they are taken to hold as many events each as those of their interval did. */
export function inheritEvents(after: TimedSegment[], before: readonly TimedSegment[]): TimedSegment[] {
  if (!before.some(({ eventCount }) => eventCount)) return after;
  const [olds, news] = [before, after].map((segments) => groupBy(segments, ({ interval }) => interval?.start));
  const overall = countEvents(before) / countRows(before);
  const isAlike = [...news.keys()].every((start) => olds.has(start));
  if (!isAlike) return withEvents(after, Math.round(overall * countRows(after)));
  return [...news].flatMap(([start, own]) =>
    withEvents(own, Math.round((reductionOf(olds.get(start) ?? []) ?? overall) * countRows(own))),
  );
}

/** New segments take the version of those that stay in their interval. Where none does, they get a higher one. */
export function withVersions(
  segments: readonly TimedSegment[],
  before: readonly TimedSegment[],
  { granularity }: Datasource,
): readonly Segment[] {
  const next = before.reduce((latest, { version = 0 }) => Math.max(latest, version + 1), Date.now());
  const versions = new Map<number | undefined, number>();
  for (const { interval, version } of segments) if (version) versions.set(interval?.start, version);
  const stamped = segments.map((segment) => {
    if (segment.version) return segment;
    const version = versions.get(segment.interval?.start) ?? next;
    versions.set(segment.interval?.start, version);
    return { ...segment, version };
  });
  checkIntervalCount(versions.size, granularity);
  return stamped;
}
