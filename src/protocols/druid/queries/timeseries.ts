import * as v from 'valibot';
import { LochanError } from '../../../core/errors';
import { count, flag, shape, type Reader } from '../../body';
import { objectWriter, type Cells } from '../../json';
import { ALL, type Granularity } from '../granularity';
import type { Interval } from '../intervals';
import { group, groupingFields, relationOf, resultsOf, ROW_COUNT, type Groups, type Picking } from './grouping';
import { clipped, select, startOf, type Query, type SelectionFields } from './query';

const MOST_BUCKETS = 1_000_000;

/** The starts of the buckets that the intervals touch, in order. */
function bucketsIn(span: readonly Interval[], { around }: Granularity, isDescending: boolean, limit: number): bigint[] {
  const starts: bigint[] = [];
  for (const { start, end } of isDescending ? span.toReversed() : span) {
    for (let time = isDescending ? end - 1n : start; start <= time && time < end && starts.length < limit;) {
      const [first, next] = around(time);
      if (starts.at(-1) !== first && starts.push(first) > MOST_BUCKETS)
        throw new LochanError(
          'limit_exceeded',
          `The timeseries has over ${MOST_BUCKETS.toLocaleString('en')} buckets. Use a coarser granularity, a limit or skipEmptyBuckets.`,
        );
      time = isDescending ? first - 1n : next;
    }
  }
  return starts;
}

/** The part of the intervals from the first to the last bucket that has rows. */
function spanOf(rows: readonly Cells[], intervals: readonly Interval[], { around }: Granularity): Interval[] {
  if (rows.length === 0) return [];
  const [a, b] = [rows[0], rows[rows.length - 1]].map(([stamp]) => BigInt(stamp));
  return clipped(intervals, { start: a < b ? a : b, end: around(a < b ? b : a)[1] });
}

export const timeseries = (selecting: SelectionFields): Reader<Query> =>
  shape({ ...selecting, ...groupingFields, descending: flag(), limit: v.optional(count(1)) }, (spec): Query => {
    const { granularity, descending, limit, context } = spec;
    const picking = ({ bucket }: Groups): Picking => ({
      where: !bucket && context.skipEmptyBuckets ? [`${ROW_COUNT} > 0`] : [],
      order: bucket ? [`${bucket}${descending ? ' DESC' : ''}`] : [],
      limit,
    });

    return {
      context,
      async relation(session) {
        const selection = await select(spec, session);
        const groups = group(selection, spec);
        return relationOf(groups, picking(groups), startOf(selection, spec));
      },

      async answer(session) {
        const selection = await select(spec, session);
        if (spec.intervals.length === 0) return [];
        const groups = group(selection, spec);
        const write = objectWriter([...groups.outputs.keys()], 1);
        const item = (time: bigint | undefined, cells: Cells): string =>
          `{"timestamp":${time === undefined ? null : granularity.spell(time)},"result":${write(cells)}}`;
        const totalOf = async (where: readonly string[]): Promise<Cells> =>
          (
            await session.cells(resultsOf(group({ ...selection, where }, { ...spec, granularity: ALL }), { order: [] }))
          )[0];
        const fills = groups.bucket && !context.skipEmptyBuckets;
        const starts = (span: readonly Interval[]): bigint[] =>
          bucketsIn(span, granularity, descending, limit ?? Infinity);
        // Before the query runs, so that too many are refused at once.
        const known = fills && selection.span && starts(selection.span);

        const rows = await session.cells(resultsOf(groups, picking(groups)));
        let items: string[];
        if (fills) {
          const found = new Map(rows.map((cells) => [cells[0], cells]));
          const buckets = known || starts(spanOf(rows, spec.intervals, granularity));
          const empty = buckets.every((start) => found.has(String(start))) ? [] : await totalOf(['false']);
          items = buckets.map((start) => item(start, found.get(String(start)) ?? empty));
        } else if (groups.bucket) items = rows.map((cells) => item(BigInt(cells[0]), cells));
        else items = rows.map((cells) => item(startOf(selection, spec) ?? spec.intervals.at(0)?.start, cells));

        if (context.grandTotal) items.push(item(undefined, await totalOf(selection.where)));
        return items;
      },
    };
  });
