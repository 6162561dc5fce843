/** The aggregation under timeseries, topN, groupBy and search queries. */
import * as v from 'valibot';
import { didYouMean } from '../../../core/suggest';
import { countRows } from '../../../segments/statistics';
import { invalid, list } from '../../body';
import { aggregator, type Aggregator } from '../aggregators';
import type { Dimension } from '../dimensions';
import { floorWithin, granularity, type Granularity } from '../granularity';
import { postAggregator, type PostAggregator } from '../post-aggregators';
import { selectFrom, type Relation } from '../sources';
import { asType, elementOf, finalized, term, TIME, type Lookup, type Term } from '../terms';
import { timeLiteral } from '../intervals';
import { limitOf, orderOf, type Selection } from './query';

export const groupingFields = {
  granularity: v.optional(granularity, 'all'),
  aggregations: list(aggregator),
  postAggregations: list(postAggregator),
};

export interface Grouping {
  readonly granularity: Granularity;
  readonly dimensions?: readonly Dimension[];
  readonly aggregations: readonly Aggregator[];
  readonly postAggregations: readonly PostAggregator[];
  /** The names of the dimensions in each set of groups. The default is one set of all. */
  readonly subtotalsSpec?: readonly (readonly string[])[];
  readonly context: { readonly finalize: boolean };
}

/** The rows of an aggregation, to be read under the name `g`. */
export interface Groups {
  readonly from: string;
  /** Absent for the granularity `all`. */
  readonly bucket?: string;
  /** A group's dimensions, aggregates and post-aggregates, as the response has them. */
  readonly outputs: ReadonlyMap<string, Term>;
  /** The same before sketches become numbers. */
  readonly states: ReadonlyMap<string, Term>;
  /** Of an output, as it is compared and sorted. */
  readonly lookup: Lookup;
}

/** The number of a group's set. */
export const SET = 'g.s';
export const ROW_COUNT = 'g.n';

function keyOf({ value, outputType }: Dimension, index: number, { lookup }: Selection) {
  const given = value(lookup);
  const isExploded = given.isList && !outputType.includes('ARRAY') && !outputType.startsWith('COMPLEX');
  const scalar = isExploded ? elementOf(given, `u${index}.v`) : given;
  // Numbers that differ have texts that differ, and grouping by the numbers is quicker.
  const key = outputType === 'STRING' && scalar.kind !== 'json' ? scalar : asType(scalar, outputType);
  const grouped = { ...key, sql: `g.d${index}`, constant: undefined };
  return {
    key,
    join: isExploded ? ` LEFT JOIN UNNEST(${given.sql}) AS u${index}(v) ON true` : '',
    output: outputType === 'STRING' ? asType(grouped, outputType) : grouped,
  };
}

/** Finding a bucket's edges beforehand costs about as much as finding the buckets of this many rows. */
const ROWS_PER_BUCKET = 20;
const MOST_BUCKETS = 20_000;

function bucketOf({ time, span, dataset }: Selection, granularity: Granularity): string | undefined {
  if (!granularity.isZoned || !span || dataset?.kind !== 'table') return granularity.floor?.(time);
  const mostBuckets = Math.min(countRows(dataset.table.segments) / ROWS_PER_BUCKET, MOST_BUCKETS);
  return floorWithin(`CAST(${time} AS TIMESTAMP)`, granularity, span, mostBuckets) ?? granularity.floor?.(time);
}

function lookupAmong(values: ReadonlyMap<string, Term>, time: string | undefined): Lookup {
  return (name) => {
    const value = values.get(name) ?? (name === TIME && time ? term('time', time) : undefined);
    if (value) return value;
    throw invalid(
      `No dimension, aggregator or earlier post-aggregator is named "${name}".${didYouMean(name, values.keys())}`,
    );
  };
}

/** With `countsRows`, ROW_COUNT tells how many rows each group has. */
export function group(selection: Selection, spec: Grouping, countsRows = false): Groups {
  const { dimensions = [], aggregations, subtotalsSpec } = spec;
  const keys = dimensions.map((dimension, index) => keyOf(dimension, index, selection));
  const bucket = bucketOf(selection, spec.granularity);
  const from = selection.from + keys.map(({ join }) => join).join('');
  const aggregatesOf = (grouped: readonly string[]): Term[] =>
    aggregations.map(({ value }) => value({ lookup: selection.lookup, grouped }));

  const all = dimensions.map(({ name }) => name);
  const selects = (subtotalsSpec?.length ? subtotalsSpec : [all]).map((names, set) => {
    const unknown = names.find((name) => !all.includes(name));
    if (unknown !== undefined) throw invalid(`subtotalsSpec names "${unknown}", which is not among the dimensions.`);
    const kept = keys.flatMap(({ key }, index) => (names.includes(all[index]) ? `${key.sql} AS d${index}` : []));
    const groupedBy = bucket ? [`${bucket} AS b`, ...kept] : kept;
    const items = [
      ...groupedBy,
      ...keys.flatMap((_, index) => (names.includes(all[index]) ? [] : `NULL AS d${index}`)),
      ...aggregatesOf(names).map(({ sql }, index) => `${sql} AS a${index}`),
      ...(countsRows || groupedBy.length === 0 ? ['count(*) AS n'] : []),
      ...(subtotalsSpec ? [`${set} AS s`] : []),
    ];
    const clause = groupedBy.length > 0 ? ` GROUP BY ${groupedBy.map((_, index) => index + 1).join(', ')}` : '';
    return selectFrom({ from, where: selection.where }, items) + clause;
  });

  const [states, outputs] = [new Map<string, Term>(), new Map<string, Term>()];
  function add(name: string | undefined, value: Term, staysRaw = false): void {
    if (name === undefined) throw invalid('Each of the postAggregations needs a name.');
    if (states.has(name))
      throw invalid(`Two of the dimensions, aggregations and postAggregations are named "${name}".`);
    states.set(name, value);
    outputs.set(name, staysRaw || !spec.context.finalize ? value : finalized(value));
  }
  keys.forEach(({ output }, index) => add(all[index], output));
  aggregatesOf(all).forEach((value, index) =>
    add(aggregations[index].name, { ...value, sql: `g.a${index}` }, aggregations[index].staysRaw),
  );
  const lookup = lookupAmong(states, bucket && 'g.b');
  for (const { name, value } of spec.postAggregations) add(name, value(lookup));

  return {
    from: `(${selects.join(' UNION ALL BY NAME ')}) AS g`,
    bucket: bucket && 'g.b',
    outputs,
    states,
    lookup: (name) => finalized(lookup(name)),
  };
}

export interface Picking {
  readonly where?: readonly string[];
  readonly order: readonly string[];
  readonly limit?: number;
  readonly offset?: number;
  /** The limit and the order hold within each bucket. */
  readonly isPerBucket?: boolean;
}

/** Selects from some groups, in order. */
export function pick(groups: Pick<Groups, 'from' | 'bucket'>, items: readonly string[], picking: Picking): string {
  const { from, bucket } = groups;
  const { where = [], order, limit, offset, isPerBucket } = picking;
  const select = selectFrom({ from, where: bucket ? [`${bucket} IS NOT NULL`, ...where] : where }, items);
  if (!bucket || !isPerBucket) return select + orderOf(order) + limitOf(limit, offset);
  return `${select} QUALIFY row_number() OVER (PARTITION BY ${bucket}${orderOf(order)}) <= ${limit}${orderOf([bucket, ...order])}`;
}

export const stampOf = ({ bucket }: Pick<Groups, 'bucket'>): string => (bucket ? `epoch_us(${bucket})` : 'NULL');

/** The bucket's time in microseconds, or NULL, and then the outputs. */
export const resultsOf = (groups: Groups, picking: Picking): string =>
  pick(groups, [stampOf(groups), ...[...groups.outputs.values()].map(({ sql }) => sql)], picking);

/** `start` is the time of the rows where there are no buckets. */
export function relationOf(groups: Groups, picking: Picking, start = 0n): Relation {
  const columns = new Map([[TIME, groups.bucket ?? timeLiteral(start)]]);
  for (const [name, { sql }] of groups.states) columns.set(name, sql);
  return { sql: pick(groups, [...columns.values()], picking), names: [...columns.keys()] };
}
