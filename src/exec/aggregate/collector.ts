import { LARGEST_CHUNK, type Heap } from '../../codegen/arena';
import type { Emitter } from '../../codegen/emitter';
import { rowLayout, type RowField } from '../../codegen/layout';
import { storeField, type Slot } from '../../codegen/slots';
import { asBytes, bytes } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { BLOB } from '../../core/types';
import { STEP_ROWS, type Work } from '../../core/work';
import type { Accumulator } from '../../functions/definition';
import type { ColumnId } from '../../plan/expression';
import type { Call } from '../../plan/physical/operators';
import { i32, type I32 } from '../../wasm/expressions';
import type { Query } from '../query';
import type { Run, Stretch } from '../rows/rows';
import { idsOf, type Relation } from '../rows/source';
import { accumulatorOf, skipsNull } from './calls';
import { rankingReducer, reducerFor } from './reducer';

/** A group costs about as much as this many of its rows do. */
const GROUP_ROWS = 8;

/** Lengthens a buffer, and gives the address of the new part. Its room is the next power of two above its length. */
function emitExtend(emitter: Emitter, buffer: Slot, size: I32): I32 {
  const { f } = emitter;
  const old = asBytes(buffer.get());
  const [start, length] = [f.variable(old.start), f.let(old.length.add(size))];
  f.rarely(length.leadingZeros().ne(old.length.leadingZeros()), () => {
    const { heap } = emitter.program.environment;
    f.set(start, emitter.allocate(i32(-1).shrU(length.leadingZeros()), heap));
    f.copy(start, old.start, old.length);
    f.rarely(old.length.geU(LARGEST_CHUNK), () => emitter.callBack((address) => heap.freeWhole(address), old.start));
  });
  buffer.set(bytes(BLOB, start, length));
  return f.let(start.add(old.length));
}

/** Fills in the results of those of some groups that are wanted. */
type Finisher = (groups: Stretch, isWanted: (group: number) => number) => Work;

export interface Collector extends Accumulator {
  /** `state` is where its state lies in rows of `groupStride` bytes. The results' text goes to `heap`. */
  finisher(state: readonly RowField[], groupStride: number, heap: Heap): Finisher;
}

/**
 * Keeps a group's arguments as rows in a buffer. Before groups are read, the finisher reduces each buffer to a result,
 * outside compiled code, so that it can take turns. `update` takes the arguments and then the ORDER BY keys. A buffer
 * travels between leaves as a blob does, so its rows must then hold no text: for those, the planner brings each group's
 * input to one leaf first.
 */
export function collector(query: Query, call: Call): Collector {
  const keepsConstants = accumulatorOf(call) !== undefined;
  const isKept = (_: unknown, i: number): boolean => keepsConstants || call.site.args[i]?.constant === undefined;
  const ids = [...call.args, ...idsOf(call.orderBy)].filter(isKept);
  // Rows with a NULL that the aggregate skips never get here.
  const args = call.site.args.map((facts, i) => ({ ...facts, nullable: facts.nullable && !skipsNull(call, i) }));
  const { fields, stride } = rowLayout([...args, ...call.orderBy].filter(isKept));

  return {
    state: [factsOfType(BLOB, false), call.column],
    result: call.column,
    update(emitter, [buffer], values) {
      const retained = values.filter(isKept).map((value) => emitter.retain(value));
      const row = emitExtend(emitter, buffer, i32(stride));
      retained.forEach((value, i) => storeField(emitter.f, row, fields[i], value));
    },
    merge(emitter, [buffer], [other]) {
      const { start, length } = asBytes(other);
      emitter.f.copy(emitExtend(emitter, buffer, length), start, length);
    },
    finish: (_, [, result]) => result,
    finisher([buffer, result], groupStride, heap) {
      const { memory } = query.runtime;
      const fieldOf = (id: ColumnId): RowField => fields[ids.indexOf(id)];
      const stored = { call: { ...call, filter: undefined }, fieldOf, stride, result };
      const reduce = rankingReducer(query, stored, heap) ?? reducerFor(query, stored, heap);
      let unyielded = 0;
      return function* (groups, isWanted) {
        for (let i = 0, group = groups.address; i < groups.count; i++, group += groupStride) {
          if (!isWanted(group)) continue;
          const address = memory.view.getUint32(group + buffer.offset, true);
          const count = memory.view.getUint32(group + buffer.offset + 4, true) / stride;
          yield* reduce([{ address, count }], group);
          if ((unyielded += count + GROUP_ROWS) < STEP_ROWS) continue;
          unyielded = 0;
          yield;
        }
      };
    },
  };
}

/** The groups with their results. Fleeting ones get them as they pass. */
export async function finishGroups(
  query: Query,
  groups: Relation,
  finishers: readonly Finisher[],
  isWanted: (group: number) => number,
): Promise<Relation> {
  async function* finished(): AsyncGenerator<Run> {
    for await (const run of groups.runs) {
      for (const finish of finishers) await query.inTurns(finish(run, isWanted));
      yield run;
    }
  }
  if (groups.isFleeting) return { ...groups, runs: { [Symbol.asyncIterator]: finished } };
  const runs: Run[] = [];
  for await (const run of finished()) runs.push(run);
  return { layout: groups.layout, runs };
}
