import { copyField, fieldReader } from '../../codegen/fields';
import { intervalMicros, type Value } from '../../core/values';
import { inSteps, type Work } from '../../core/work';
import type { Accumulator } from '../../functions/definition';
import type { FramedCall } from '../../plan/physical/operators';
import { accumulatorOf } from '../aggregate/calls';
import { countedRows, reducerFor } from '../aggregate/reducer';
import { States, type StoredCall } from '../aggregate/states';
import type { Stretch } from '../rows/rows';
import { frameOf, type Filler, type Window } from './frame';
import { canSlide, slidingRanks } from './ranks';
import { SegmentTree } from './segment-tree';

/** So many rows are taken one by one, and at once. */
const FEW_ROWS = 24;

const keyOf = (value: Value): string =>
  Array.isArray(value)
    ? `[${value.map(keyOf).join(';')}]`
    : typeof value === 'object' && value && 'months' in value
      ? String(intervalMicros(value))
      : JSON.stringify(value === null ? null : String(value));

/** Tells whether a row is the first, since `forget`, to count for the call with its arguments. */
function distinctTracker(
  { query, fieldOf }: Window,
  call: FramedCall,
): { isNew: (row: number) => boolean; forget(): void } {
  const readers = call.args.map((id) => fieldReader(query.runtime.memory, fieldOf(id)));
  const counts = countedRows(query, call, fieldOf);
  const seen = new Set<string>();
  return {
    isNew: (row) =>
      (!counts || counts(row)) && seen.size < seen.add(readers.map((read) => keyOf(read(row))).join()).size,
    forget: () => seen.clear(),
  };
}

/** Computes the aggregate from the frame's rows, unless the row before had the same frame. */
function byReducing(window: Window, call: FramedCall, stored: StoredCall): Filler {
  const { query, position, fieldOf } = window;
  const { result } = stored;
  const [frame, reduce] = [frameOf(window, call.frame), reducerFor(query, stored, query.heap)];
  const distinct = call.distinct ? distinctTracker(window, call) : undefined;
  const keeps = distinct?.isNew ?? countedRows(query, call, fieldOf);
  const slide = canSlide(call) ? slidingRanks(window, stored) : undefined;
  const previous: number[] = [];

  function* afresh(target: number): Work {
    const stretches: Stretch[] = [];
    for (let i = 0; i < previous.length; i += 2)
      stretches.push({ address: position.addressOf(previous[i]), count: previous[i + 1] - previous[i] });
    distinct?.forget();
    yield* reduce(stretches, target, keeps);
    if (stretches.some(({ count }) => count > FEW_ROWS)) yield;
  }
  return () => {
    const [edges, target] = [frame(), position.addressOf(position.row)];
    let isSame = position.row > 0;
    for (let i = 0; i < edges.length; i++) {
      isSame &&= edges[i] === previous[i];
      previous[i] = edges[i];
    }
    if (!isSame) return slide && position.row > 0 ? slide(edges[0], edges[1], target) : afresh(target);
    const { view } = query.runtime.memory;
    return void copyField(view, position.addressOf(position.row - 1), result, view, target, result);
  };
}

function byAccumulating(window: Window, call: FramedCall, stored: StoredCall, accumulator: Accumulator): Filler {
  const { query, position } = window;
  const states = new States(query, stored, accumulator);
  const [frame, state] = [frameOf(window, call.frame), states.allocate(1)];
  const distinct = call.distinct ? distinctTracker(window, call) : undefined;
  const tree = new SegmentTree(states, position);
  // The stretch that `state` holds, which is extended where the next frame starts in the same place.
  let [heldFrom, heldTo] = [-1, 0];

  function take(from: number, to: number): void {
    if (!distinct) return states.update(state, position.addressOf(from), position.addressOf(to));
    for (let row = from; row < to; row++) {
      const address = position.addressOf(row);
      if (distinct.isNew(address)) states.update(state, address, address + stored.stride);
    }
  }
  function* takeMany(edges: readonly number[], mayUseTree: boolean): Work {
    for (let i = 0; i < edges.length; i += 2) {
      const [first, count] = [edges[i], edges[i + 1] - edges[i]];
      if (count <= FEW_ROWS) take(first, first + count);
      else if (mayUseTree) {
        if (!tree.isBuilt) yield* tree.build();
        tree.aggregate(state, first, first + count);
      } else {
        yield* inSteps(count, (from, to) => take(first + from, first + to));
        yield;
      }
    }
    states.finish(state, position.addressOf(position.row));
  }
  return () => {
    if (position.row === 0) {
      tree.release();
      heldFrom = -1;
    }
    const edges = frame();
    const isExtended = edges.length === 2 && edges[0] === heldFrom && edges[1] >= heldTo;
    const from = isExtended ? heldTo : edges[0];
    if (!isExtended) {
      states.clear(state);
      distinct?.forget();
    }
    heldFrom = edges[0];
    heldTo = edges[1];
    const mayUseTree = !isExtended && !distinct && position.row > 0;
    if (edges.length > 2) return takeMany(edges, mayUseTree);
    if (heldTo - from <= FEW_ROWS) take(from, heldTo);
    else if (mayUseTree && tree.isBuilt) tree.aggregate(state, from, heldTo);
    else return takeMany([from, heldTo], mayUseTree);
    return void states.finish(state, position.addressOf(position.row));
  };
}

export function windowAggregate(window: Window, call: FramedCall): Filler {
  const { fieldOf, position } = window;
  const stored = { call, fieldOf, stride: position.stride, result: fieldOf(call.column.id) };
  const accumulator = call.orderBy.length ? undefined : accumulatorOf(call);
  return accumulator ? byAccumulating(window, call, stored, accumulator) : byReducing(window, call, stored);
}
