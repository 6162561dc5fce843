import * as v from 'valibot';
import { intervalAround, microsOf } from '../../../core/granularity';
import { quoteString } from '../../../sql/names';
import { converted, count, read, shape, type Reader } from '../../body';
import { objectWriter } from '../../json';
import { dimension, type Dimension } from '../dimensions';
import { searchTest } from '../extraction';
import { granularity } from '../granularity';
import { ordering, sortKeys } from '../orderings';
import { asString, term } from '../terms';
import { group, pick, ROW_COUNT, stampOf } from './grouping';
import { select, startOf, type Query, type Selection, type SelectionFields } from './query';
import { listsByBucket } from './top-n';

const dimensions = v.pipe(
  converted(v.unknown(), (given) => [given].flat()),
  v.array(dimension),
);

const allDimensions = ({ columns }: Selection): Dimension[] =>
  [...columns].flatMap(([name, { kind }]) => (kind === 'string' ? read(dimension, name) : []));

/** Unlike other queries, a search dates its result by the start of the first segment's interval. */
function segmentStart({ dataset }: Selection, start: bigint, earliest: bigint): bigint {
  const partitioning = dataset?.kind === 'table' ? dataset.datasource?.granularity : undefined;
  if (!partitioning || partitioning === 'all') return earliest;
  const first = BigInt(intervalAround(microsOf(start), partitioning).start);
  return first > earliest ? first : earliest;
}

export const search = (selecting: SelectionFields): Reader<Query> =>
  shape(
    {
      ...selecting,
      granularity: v.optional(granularity, 'all'),
      searchDimensions: v.optional(dimensions, []),
      query: v.optional(searchTest, { type: 'all' }),
      limit: v.optional(count(1), 1000),
      sort: v.optional(ordering, 'lexicographic'),
    },
    (spec): Query => ({
      context: spec.context,
      async answer(session) {
        const selection = await select(spec, session);
        const searched = spec.searchDimensions.length > 0 ? spec.searchDimensions : allDimensions(selection);
        const bucket = spec.granularity.floor && 'g.b';
        const hits = searched.map((given) => {
          const value = given.value(selection.lookup);
          // The test of a single value goes before the grouping, where it is decided once for each dictionary entry.
          const where = value.isList ? selection.where : [...selection.where, spec.query(asString(value).sql)];
          const grouping = {
            ...spec,
            dimensions: [{ ...given, outputType: 'STRING' }],
            aggregations: [],
            postAggregations: [],
          };
          const groups = group({ ...selection, where }, grouping, true);
          const { sql } = groups.lookup(given.name);
          const items = [`${bucket ?? 'NULL'} AS b`, `${quoteString(given.name)} AS d`, `${sql} AS v`, ROW_COUNT];
          return pick(groups, items, { where: [`${sql} IS NOT NULL`, spec.query(sql)], order: [] });
        });
        if (hits.length === 0) return [];
        const all = { from: `(${hits.join(' UNION ALL ')}) AS g`, bucket };
        const order = [...sortKeys(term('string', 'g.v'), spec.sort), 'g.d'];
        const sql = pick(all, [stampOf(all), 'g.d', 'g.v', ROW_COUNT], { order, limit: spec.limit, isPerBucket: true });
        const start = startOf(selection, spec);
        return listsByBucket(
          await session.cells(sql),
          objectWriter(['dimension', 'value', 'count'], 1),
          spec.granularity,
          start === undefined ? start : segmentStart(selection, start, spec.intervals[0].start),
        );
      },
    }),
  );
