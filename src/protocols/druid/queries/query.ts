/** What all types of query share: the rows that they read, and the time that those span. */
import * as v from 'valibot';
import type { Dataset } from '../../../catalog/dataset';
import type { Segment } from '../../../segments/segment';
import { summarize } from '../../../segments/statistics';
import { converted, invalid, only, type Reader } from '../../body';
import type { Session } from '../../session';
import { nativeContext } from '../context';
import { virtualColumns, withVirtual, type Computed } from '../dimensions';
import { filter, type Filter } from '../filters';
import { granularity } from '../granularity';
import { intervals, within, type Interval } from '../intervals';
import { dataSourceOf, lookupIn, type Opener, type Relation, type Source } from '../sources';
import { asTime, term, TIME, type Lookup } from '../terms';

export interface Query {
  readonly context: v.InferOutput<typeof nativeContext>;
  /** The response's items, each as JSON. */
  answer(session: Session): Promise<string[]>;
  /** For a query that can be the data source of another. */
  relation?(session: Session): Promise<Relation>;
}

/** The fields of a query that say which rows it reads. `query` reads the queries that are nested in it. */
export function selectionFields(query: Reader<Query>) {
  const subquery = converted(query, (nested) => {
    if (!nested.relation) throw invalid('Only a groupBy, scan, topN or timeseries query can be a dataSource.');
    return nested.relation.bind(nested);
  });
  return {
    dataSource: dataSourceOf(subquery),
    intervals,
    filter: v.optional(filter),
    virtualColumns,
    descending: only(false),
    context: nativeContext,
  };
}

/** Clients send a granularity with every type of query. */
export const unbucketed = {
  granularity: v.optional(
    v.pipe(
      granularity,
      v.check(({ floor }) => !floor, '"all"'),
    ),
  ),
};

export type SelectionFields = ReturnType<typeof selectionFields>;

interface Selecting {
  readonly dataSource: Opener;
  readonly intervals: readonly Interval[];
  readonly filter?: Filter;
  readonly virtualColumns?: readonly Computed[];
}

export interface Selection extends Source {
  readonly lookup: Lookup;
  /** SQL for a row's time. */
  readonly time: string;
  /** Where statistics tell: the part of the intervals that lies between the first and the last row. */
  readonly span?: readonly Interval[];
}

/** The times in each segment, if the dataset is stored and every row has one. */
export function timesIn(dataset?: Dataset): (Interval & { readonly segment: Segment })[] | undefined {
  if (dataset?.kind !== 'table' || dataset.origin) return undefined;
  const { columns, segments } = dataset.table;
  const { field, type } = columns.find((column) => isTimeColumn(dataset, column)) ?? {};
  if (field === undefined || !type?.kind.startsWith('timestamp') || summarize(segments, field).nullCount)
    return undefined;
  return segments.flatMap((segment) => {
    const { min, max } = segment.statistics[field] ?? {};
    return segment.rowCount > 0 ? { segment, start: min as bigint, end: (max as bigint) + 1n } : [];
  });
}

const isTimeColumn = (
  dataset: Dataset & { kind: 'table' },
  { field, name }: { field: number; name: string },
): boolean => (dataset.datasource ? field === dataset.datasource.time : name.toLowerCase() === TIME);

export const overlaps = (a: Interval, b: Interval): boolean => a.start < b.end && b.start < a.end;

const hullOf = (times: readonly Interval[]): Interval | undefined =>
  times.reduce<Interval | undefined>(
    (hull, { start, end }) => ({
      start: hull && hull.start < start ? hull.start : start,
      end: hull && hull.end > end ? hull.end : end,
    }),
    undefined,
  );

export function clipped(intervals: readonly Interval[], hull?: Interval): Interval[] {
  if (!hull) return [];
  return intervals
    .filter((interval) => overlaps(interval, hull))
    .map(({ start, end }) => ({
      start: start > hull.start ? start : hull.start,
      end: end < hull.end ? end : hull.end,
    }));
}

/** A datasource may call its time otherwise. Rows without one are all at the start of 1970, as in Druid. */
function timeOf({ columns, dataset }: Source, { intervals }: Selecting): string {
  const own =
    dataset?.kind === 'table' ? dataset.table.columns.find((column) => isTimeColumn(dataset, column)) : undefined;
  const time = lookupIn(columns)(own?.name ?? TIME);
  if (time.kind === 'string') return `time_parse(${time.sql})`;
  if (time.kind !== 'null') return asTime(time).sql;
  if (intervals.some(({ start, end }) => start <= 0n && 0n < end)) return "TIMESTAMP '1970-01-01'";
  throw invalid('The dataSource has no column __time. Give it one with a view, or query the interval "0000/3000".');
}

export async function select(spec: Selecting, session: Session): Promise<Selection> {
  const source = await spec.dataSource(session, 't');
  const time = timeOf(source, spec);
  const columns = lookupIn(source.columns);
  const lookup = withVirtual((name) => (name === TIME ? term('time', time) : columns(name)), spec.virtualColumns ?? []);
  const times = timesIn(source.dataset);
  // Without the bounds that exclude no row, a reflection can answer that does not keep the time.
  const tests = [within(time, spec.intervals, times && hullOf(times)), spec.filter?.(lookup) ?? 'true'];
  const touched = times?.filter((held) => spec.intervals.some((interval) => overlaps(interval, held)));
  return {
    ...source,
    where: [...source.where, ...tests.filter((test) => test !== 'true')],
    lookup,
    time,
    span: touched && clipped(spec.intervals, hullOf(touched)),
  };
}

/** The time of a result for the granularity `all`: where the data in the intervals begins. */
export const startOf = ({ span }: Selection, { intervals }: Selecting): bigint | undefined =>
  (span ?? intervals).at(0)?.start;

export const limitOf = (limit?: number, offset = 0): string =>
  `${limit === undefined ? '' : ` LIMIT ${limit}`}${offset ? ` OFFSET ${offset}` : ''}`;

export const orderOf = (keys: readonly string[]): string => (keys.length > 0 ? ` ORDER BY ${keys.join(', ')}` : '');
