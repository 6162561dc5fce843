import * as v from 'valibot';
import { groupBy } from '../../../core/lists';
import { converted, count, name, shape, variants, type Reader } from '../../body';
import { arrayOf, objectWriter, type Cells } from '../../json';
import type { Session } from '../../session';
import { dimension } from '../dimensions';
import type { Granularity } from '../granularity';
import { compare, ordering, sortKeys, type Ordering } from '../orderings';
import { scalarText, type Lookup, type Term } from '../terms';
import { group, groupingFields, relationOf, resultsOf, type Picking } from './grouping';
import { select, startOf, type Query, type SelectionFields } from './query';

/** How the values of a dimension are ranked. */
type Metric = (dimension: Term, lookup: Lookup, isInverted: boolean) => Pick<Required<Picking>, 'where' | 'order'>;

const byOutput =
  (output: string): Metric =>
  (dimension, lookup, isInverted) => ({
    where: [],
    order: [...sortKeys(lookup(output), undefined, !isInverted), ...sortKeys(dimension)],
  });

const byDimension =
  (order: Ordering, previousStop?: string): Metric =>
  (dimension, _, isInverted) => ({
    where: previousStop ? [compare(dimension, isInverted ? '<' : '>', previousStop, order)] : [],
    order: sortKeys(dimension, order, isInverted),
  });

const previousStop = v.optional(scalarText);

const metric: Reader<Metric> = variants<Metric>(
  {
    numeric: shape({ metric: name }, (spec) => byOutput(spec.metric)),
    dimension: shape({ ordering: v.optional(ordering, 'lexicographic'), previousStop }, (spec) =>
      byDimension(spec.ordering, spec.previousStop),
    ),
    lexicographic: shape({ previousStop }, (spec) => byDimension('lexicographic', spec.previousStop)),
    alphaNumeric: shape({ previousStop }, (spec) => byDimension('alphanumeric', spec.previousStop)),
    inverted: shape(
      { metric: v.lazy(() => metric) },
      (spec) => (dimension, lookup, isInverted) => spec.metric(dimension, lookup, !isInverted),
    ),
  },
  { usual: 'numeric', short: converted(name, byOutput) },
);

/** An item for each bucket, with a list of its rows. `start` is the time of the one bucket of `all`, if it has data. */
export function listsByBucket(
  rows: readonly Cells[],
  write: (cells: Cells) => string,
  { floor, spell }: Granularity,
  start: bigint | undefined,
): string[] {
  const item = (time: bigint, cells: readonly Cells[]): string =>
    `{"timestamp":${spell(time)},"result":${arrayOf(cells.map(write))}}`;
  if (!floor) return start === undefined ? [] : [item(start, rows)];
  return Array.from(
    groupBy(rows, ([stamp]) => stamp),
    ([stamp, cells]) => item(BigInt(stamp), cells),
  );
}

export const topN = (selecting: SelectionFields): Reader<Query> =>
  shape({ ...selecting, ...groupingFields, dimension, metric, threshold: count(1) }, (spec): Query => {
    async function translate(session: Session) {
      const selection = await select(spec, session);
      const groups = group(selection, { ...spec, dimensions: [spec.dimension] });
      const key = groups.lookup(spec.dimension.name);
      const { where, order } = spec.metric(key, groups.lookup, false);
      const kept = spec.dimension.isFiltered ? [`${key.sql} IS NOT NULL`] : [];
      const picking = { where: [...where, ...kept], order, limit: spec.threshold, isPerBucket: true };
      return { groups, picking, start: startOf(selection, spec) };
    }

    return {
      context: spec.context,
      async relation(session) {
        const { groups, picking, start } = await translate(session);
        return relationOf(groups, picking, start);
      },
      async answer(session) {
        const { groups, picking, start } = await translate(session);
        const rows = await session.cells(resultsOf(groups, picking));
        return listsByBucket(rows, objectWriter([...groups.outputs.keys()], 1), spec.granularity, start);
      },
    };
  });
