import * as v from 'valibot';
import { converted, count, fields, list, name, shape, variants, word, type Reader } from '../../body';
import { objectWriter } from '../../json';
import type { Session } from '../../session';
import { dimension } from '../dimensions';
import { ordering, sortKeys } from '../orderings';
import { having } from '../post-aggregators';
import { group, groupingFields, relationOf, resultsOf, SET } from './grouping';
import { select, type Query, type SelectionFields } from './query';

const sortFields = fields({
  dimension: name,
  direction: v.optional(word('ascending', 'descending', 'asc', 'desc'), 'ascending'),
  dimensionOrder: v.optional(ordering, 'lexicographic'),
});

const sortColumn = v.pipe(
  converted(v.unknown(), (given) => (typeof given === 'string' ? { dimension: given } : given)),
  sortFields,
);

const limitFields = fields({ limit: v.optional(count(1)), offset: v.optional(count()), columns: list(sortColumn) });

const limitSpec = variants<v.InferOutput<typeof limitFields>>(
  { default: limitFields, NoopLimitSpec: shape({}, () => ({ columns: [] })) },
  { usual: 'default' },
);

export const groupByQuery = (selecting: SelectionFields): Reader<Query> =>
  shape(
    {
      ...selecting,
      ...groupingFields,
      dimensions: list(dimension),
      having: v.optional(having),
      limitSpec: v.optional(limitSpec, {}),
      subtotalsSpec: v.optional(v.array(v.array(name))),
    },
    (spec): Query => {
      const { dimensions, granularity, limitSpec, context } = spec;
      const start = spec.intervals.at(0)?.start ?? 0n;

      async function translate(session: Session) {
        const groups = group(await select(spec, session), spec);
        const time = groups.bucket ? [groups.bucket] : [];
        const set = spec.subtotalsSpec ? [SET] : [];
        const keys = dimensions.flatMap(({ name }) => sortKeys(groups.lookup(name)));
        const asked = limitSpec.columns.flatMap(({ dimension, direction, dimensionOrder }) => {
          const order = dimensions.some(({ name }) => name === dimension) ? dimensionOrder : undefined;
          return sortKeys(groups.lookup(dimension), order, direction.startsWith('desc'));
        });
        const [first, last] = context.sortByDimsFirst ? [[], time] : [time, []];
        const order =
          asked.length > 0 ? [...first, ...asked, ...last, ...set, ...keys] : [...set, ...first, ...keys, ...last];
        const where = spec.having ? [spec.having(groups.lookup)] : [];
        return { groups, picking: { ...limitSpec, where, order } };
      }

      return {
        context,
        async relation(session) {
          const { groups, picking } = await translate(session);
          return relationOf(groups, picking, start);
        },
        async answer(session) {
          const { groups, picking } = await translate(session);
          const write = objectWriter([...groups.outputs.keys()], 1);
          let [stamp, head] = ['', ''];
          return session.written(await session.run(resultsOf(groups, picking)), (cells) => {
            if (cells[0] !== stamp) {
              stamp = cells[0];
              head = `{"version":"v1","timestamp":${granularity.spell(groups.bucket ? BigInt(stamp) : start)},"event":`;
            }
            return `${head}${write(cells)}}`;
          });
        },
      };
    },
  );
