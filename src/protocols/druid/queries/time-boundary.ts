import * as v from 'valibot';
import { shape, type Reader } from '../../body';
import { ALL } from '../granularity';
import { ETERNITY, intervals } from '../intervals';
import { selectFrom } from '../sources';
import { select, unbucketed, type Query, type SelectionFields } from './query';

export const timeBoundary = (selecting: SelectionFields): Reader<Query> =>
  shape(
    {
      ...selecting,
      ...unbucketed,
      intervals: v.optional(intervals, ETERNITY),
      bound: v.optional(v.picklist(['minTime', 'maxTime'])),
    },
    (spec): Query => ({
      context: spec.context,
      async answer(session) {
        const selection = await select(spec, session);
        const bounds = spec.bound ? [spec.bound] : ['minTime', 'maxTime'];
        const items = bounds.map((bound) => `epoch_us(${bound.slice(0, 3)}(${selection.time}))`);
        const [times] = await session.values(selectFrom(selection, items));
        if (times[0] === null) return [];
        const spelled = times.map((time) => ALL.spell(time as bigint));
        const result = bounds.map((bound, index) => `"${bound}":${spelled[index]}`).join(',');
        return [`{"timestamp":${spelled[0]},"result":{${result}}}`];
      },
    }),
  );
