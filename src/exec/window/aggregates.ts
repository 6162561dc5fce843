import { fieldReader } from '../../codegen/fields';
import { intervalMicros, type Value } from '../../core/values';
import type { FramedCall } from '../../plan/physical/operators';
import { accumulatorOf } from '../aggregate/calls';
import { reducerFor } from '../aggregate/reducer';
import { States } from '../aggregate/states';
import { copyField } from './functions';
import { frameOf, type Window } from './frame';
import type { Position } from './partition';

const FAN_OUT = 8;

/** States of ever larger blocks of a partition's rows, so that any stretch takes a few merges. */
class SegmentTree {
  /** Level `i` has a state for every `FAN_OUT ** (i + 1)` rows. */
  readonly #levels: number[] = [];

  constructor(
    private readonly states: States,
    private readonly position: Position,
  ) {
    for (let count = Math.floor(position.size / FAN_OUT); count > 0; count = Math.floor(count / FAN_OUT)) {
      const nodes = states.allocate(count);
      for (let i = 0; i < count * FAN_OUT; i++)
        this.#take(nodes + Math.floor(i / FAN_OUT) * states.size, this.#levels.length, i);
      this.#levels.push(nodes);
    }
  }

  /** Takes the rows from `from` up to `to` into a state, in their order. */
  aggregate(state: number, from: number, to: number): void {
    for (let row = from; row < to;) {
      let [height, width] = [0, 1];
      while (row % (width * FAN_OUT) === 0 && row + width * FAN_OUT <= to)
        [height, width] = [height + 1, width * FAN_OUT];
      this.#take(state, height, row / width);
      row += width;
    }
  }

  release(): void {
    for (const nodes of this.#levels) this.states.free(nodes);
  }

  #take(state: number, height: number, index: number): void {
    if (height === 0) this.states.update(state, this.position.addressOf(index));
    else this.states.merge(state, this.#levels[height - 1] + index * this.states.size);
  }
}

const keyOf = (value: Value): string =>
  Array.isArray(value)
    ? `[${value.map(keyOf).join(';')}]`
    : typeof value === 'object' && value && 'months' in value
      ? String(intervalMicros(value))
      : JSON.stringify(value === null ? null : String(value));

/** Tells whether a row is the first, since `forget`, to pass the call's FILTER with its arguments. */
function distinctTracker(
  { query, fieldOf }: Window,
  { args, filter }: FramedCall,
): { isNew(row: number): boolean; forget(): void } {
  const readers = args.map((id) => fieldReader(query.runtime.memory, fieldOf(id)));
  const passes = filter === undefined ? undefined : fieldReader(query.runtime.memory, fieldOf(filter));
  const seen = new Set<string>();
  return {
    isNew: (row) =>
      (!passes || passes(row) === true) && seen.size < seen.add(readers.map((read) => keyOf(read(row))).join()).size,
    forget: () => seen.clear(),
  };
}

/** Computes the aggregate afresh from the frame's rows, unless the row before had the same frame. */
function byReducing(window: Window, call: FramedCall): () => void {
  const { query, position, fieldOf } = window;
  const result = fieldOf(call.column.id);
  const [frame, reduce] = [frameOf(window, call.frame), reducerFor(query, call, fieldOf, result)];
  const distinct = call.distinct ? distinctTracker(window, call) : undefined;
  let previous: readonly number[] = [];
  return () => {
    const [edges, target] = [frame(), position.addressOf(position.row)];
    if (position.row > 0 && edges.every((edge, i) => edge === previous[i])) {
      return copyField(query.runtime.memory, position.addressOf(position.row - 1), result, target, result);
    }
    previous = [...edges];
    const rows: number[] = [];
    distinct?.forget();
    for (let i = 0; i < edges.length; i += 2) {
      for (let row = edges[i]; row < edges[i + 1]; row++) {
        if (distinct?.isNew(position.addressOf(row)) ?? true) rows.push(position.addressOf(row));
      }
    }
    reduce(rows, target);
  };
}

/** Gives a function that writes the call's value for the current row. */
export function windowAggregate(window: Window, call: FramedCall): () => void {
  const { query, position, fieldOf } = window;
  const accumulator = call.orderBy.length ? undefined : accumulatorOf(call);
  if (!accumulator) return byReducing(window, call);

  const states = new States(query, call, accumulator, fieldOf, fieldOf(call.column.id));
  const [frame, state] = [frameOf(window, call.frame), states.allocate(1)];
  const distinct = call.distinct ? distinctTracker(window, call) : undefined;
  let tree: SegmentTree | undefined;
  // The stretch that `state` holds, which is extended where the next frame starts in the same place.
  let [heldFrom, heldTo] = [-1, 0];

  const take = (from: number, to: number, mayUseTree: boolean): void => {
    if (mayUseTree && !distinct && to - from > 2 * FAN_OUT)
      return (tree ??= new SegmentTree(states, position)).aggregate(state, from, to);
    for (let row = from; row < to; row++) {
      if (distinct?.isNew(position.addressOf(row)) ?? true) states.update(state, position.addressOf(row));
    }
  };
  return () => {
    if (position.row === 0) {
      tree?.release();
      [tree, heldFrom] = [undefined, -1];
    }
    const edges = frame();
    if (edges.length === 2 && edges[0] === heldFrom && edges[1] >= heldTo) take(heldTo, edges[1], false);
    else {
      states.clear(state);
      distinct?.forget();
      for (let i = 0; i < edges.length; i += 2) take(edges[i], edges[i + 1], position.row > 0);
    }
    heldFrom = edges[0];
    heldTo = edges[1];
    states.finish(state, position.addressOf(position.row));
  };
}
