import { rowLayout } from '../../codegen/layout';
import { loadField, storeField } from '../../codegen/slots';
import { asI32, integer, type Compiled } from '../../codegen/value';
import { assert } from '../../core/errors';
import { factsOfType } from '../../core/facts';
import { INTEGER } from '../../core/types';
import type { Accumulator } from '../../functions/definition';
import type { Call } from '../../plan/physical/operators';
import type { Query } from '../query';
import { Rows } from '../rows/rows';
import { idsOf } from '../rows/source';
import { reducerFor } from './reducer';

/**
 * Keeps a group's arguments as a linked list, and reduces them when the group is finished. `update` takes the
 * arguments and then the ORDER BY keys. Lists cannot travel, so the planner brings a group's rows to one leaf first.
 */
export function chainAccumulator(query: Query, call: Call): Accumulator {
  const { memory } = query.runtime;
  const ids = [...call.args, ...idsOf(call.orderBy)];
  const layout = rowLayout([...call.site.args, ...call.orderBy], 4);
  const links = new Rows(query.arena, layout);
  const {
    fields: [result],
    stride,
  } = rowLayout([call.column]);
  const cell = query.arena.allocate(stride);
  const reduce = reducerFor(query, { ...call, filter: undefined }, (id) => layout.fields[ids.indexOf(id)], result);

  return {
    state: [factsOfType(INTEGER, false)],
    result: call.column,
    update(emitter, [newest], values) {
      const link = links.emitAppend(emitter);
      emitter.f.store(link, asI32(newest.get()));
      values.forEach((value, i) => storeField(emitter.f, link, layout.fields[i], emitter.retain(value)));
      newest.set(integer(INTEGER, link));
    },
    merge: () => assert(false, 'no list of rows to be merged'),
    finish(emitter, [newest]): Compiled {
      emitter.callBack((first) => {
        const rows: number[] = [];
        for (let link = first; link !== 0; link = memory.view.getUint32(link, true)) rows.push(link);
        reduce(rows.reverse(), cell);
      }, asI32(newest));
      return loadField(emitter.f, emitter.parameter(cell), result);
    },
  };
}
