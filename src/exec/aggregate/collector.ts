import type { Emitter } from '../../codegen/emitter';
import { rowLayout } from '../../codegen/layout';
import { loadField, storeField, type Slot } from '../../codegen/slots';
import { asBytes, bytes, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { BLOB } from '../../core/types';
import type { Accumulator } from '../../functions/definition';
import type { Call } from '../../plan/physical/operators';
import { i32, type I32 } from '../../wasm/expressions';
import type { Query } from '../query';
import { idsOf } from '../rows/source';
import { skipsNull } from './calls';
import { reducerFor } from './reducer';

/** Lengthens a buffer, and gives the address of the new part. Its room is the next power of two above its length. */
function emitExtend(emitter: Emitter, buffer: Slot, size: I32): I32 {
  const { f } = emitter;
  const old = asBytes(buffer.get());
  const [start, length] = [f.variable(old.start), f.let(old.length.add(size))];
  f.rarely(length.leadingZeros().ne(old.length.leadingZeros()), () => {
    f.set(start, emitter.allocate(i32(-1).shrU(length.leadingZeros()), emitter.program.environment.heap));
    f.copy(start, old.start, old.length);
  });
  buffer.set(bytes(BLOB, start, length));
  return f.let(start.add(old.length));
}

/**
 * Keeps a group's arguments as rows in a buffer, and reduces them when the group is finished. `update` takes the
 * arguments and then the ORDER BY keys. A buffer travels between leaves as a blob does, so its rows must then hold no
 * text: for those, the planner brings each group's input to one leaf first.
 */
export function collector(query: Query, call: Call): Accumulator {
  const ids = [...call.args, ...idsOf(call.orderBy)];
  // Rows with a NULL that the aggregate skips never get here.
  const args = call.site.args.map((facts, i) => ({ ...facts, nullable: facts.nullable && !skipsNull(call, i) }));
  const { fields, stride } = rowLayout([...args, ...call.orderBy]);
  const output = rowLayout([call.column, factsOfType(BLOB, false)]);
  const [result, input] = output.fields;
  const cell = query.arena.allocate(output.stride);
  const reduce = reducerFor(query, { ...call, filter: undefined }, (id) => fields[ids.indexOf(id)], result);

  return {
    state: [input.facts],
    result: call.column,
    update(emitter, [buffer], values) {
      const retained = values.map((value) => emitter.retain(value));
      const row = emitExtend(emitter, buffer, i32(stride));
      retained.forEach((value, i) => storeField(emitter.f, row, fields[i], value));
    },
    merge(emitter, [buffer], [other]) {
      const { start, length } = asBytes(other);
      emitter.f.copy(emitExtend(emitter, buffer, length), start, length);
    },
    finish(emitter, [buffer]): Compiled {
      const row = emitter.parameter(cell);
      storeField(emitter.f, row, input, buffer);
      emitter.callBack(() => {
        const [start, length] = query.runtime.memory.words(cell + input.offset, 2);
        const rows = new Array<number>(length / stride);
        for (let i = 0; i < rows.length; i++) rows[i] = start + i * stride;
        reduce(rows, cell);
      });
      return loadField(emitter.f, row, result);
    },
  };
}
