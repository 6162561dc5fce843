/** Quantiles of a moving frame. The partition is ranked once, and the frame is the set of its rows' ranks. */
import { fieldReader, fieldWriter } from '../../codegen/fields';
import { zeros } from '../../core/sketch';
import type { Value } from '../../core/values';
import { inSteps, type Work } from '../../core/work';
import { Column } from '../../functions/aggregates/column';
import { aggregateOverload } from '../../functions/registry';
import type { FramedCall } from '../../plan/physical/operators';
import { collectOf, countedRows } from '../aggregate/reducer';
import type { StoredCall } from '../aggregate/states';
import { Sorter } from '../sort/sorter';
import type { Window } from './frame';

const FAN_BITS = 4;
/** A frame that moves no further than this does so at once. */
const SHORT_MOVE = 32;

/** A set of the integers below a bound. Level `i` counts its members in each block of `2 ** (i * FAN_BITS)`. */
class RankSet {
  size = 0;
  readonly #levels: Int32Array[] = [];

  constructor(bound: number) {
    for (let shift = 0; shift < 31 && bound >> shift > 0; shift += FAN_BITS)
      this.#levels.push(zeros(Int32Array, (bound >> shift) + 1));
  }

  change(member: number, by: number): void {
    this.size += by;
    for (let i = 0; i < this.#levels.length; i++) this.#levels[i][member >> (i * FAN_BITS)] += by;
  }

  nth(n: number): number {
    let block = 0;
    for (let i = this.#levels.length - 1; i >= 0; i--) {
      const counts = this.#levels[i];
      for (block <<= FAN_BITS; n >= counts[block]; block++) n -= counts[block];
    }
    return block;
  }
}

/** Its rows come in the order of their values. */
class SortedColumn extends Column {
  // eslint-disable-next-line require-yield -- the answer is at hand
  override *nth(rank: number): Work<Value> {
    return this.at(rank);
  }
}

export function canSlide({ name, overload: index, site, distinct, frame }: FramedCall): boolean {
  const overload = aggregateOverload(name, index);
  const isByRank = 'collect' in overload && overload.isByRank === true;
  const restIsConstant = site.args.slice(1).every(({ constant }) => constant !== undefined);
  return isByRank && restIsConstant && !distinct && frame.exclude === 'none';
}

/** Gives a function that writes the aggregate of some of the partition's rows into the row at `target`. */
export function slidingRanks(
  { query, position }: Window,
  { call, fieldOf, stride, result }: StoredCall,
): (from: number, to: number, target: number) => Work {
  const { memory } = query.runtime;
  const field = fieldOf(call.args[0]);
  const [read, write] = [fieldReader(memory, field), fieldWriter(memory, result, query.heap)];
  const [collect, counts] = [collectOf(query, call), countedRows(query, call, fieldOf)];
  const sorter = new Sorter(query, stride, [{ field, descending: false, nullsFirst: false }]);
  const constants = call.site.args.slice(1).map(({ constant }) => new Column(1, () => constant ?? null, true));
  let [ranked, held, heldFrom, heldTo] = [0, new RankSet(0), 0, 0];
  /** Of each row of the partition that starts at `ranked`, or -1 for one that does not count. */
  let ranks = zeros(Int32Array, 0);
  const valueAt = (n: number): Value => read(sorter.rowAt(held.nth(n)));

  function* rank(): Work {
    const { size } = position;
    [ranked, held, ranks] = [position.addressOf(0), new RankSet(size), zeros(Int32Array, size)];
    heldFrom = heldTo = 0;
    yield* sorter.order([{ address: ranked, count: size }]);
    yield* inSteps(size, (from, to) => {
      for (let i = from; i < to; i++) {
        const row = sorter.rowAt(i);
        ranks[(row - ranked) / stride] = !counts || counts(row) ? i : -1;
      }
    });
  }
  /** An edge that moves on adds `by` of each row that it passes, and one that moves back takes as much away. */
  function pass(from: number, to: number, by: number): void {
    for (let row = Math.min(from, to); row < Math.max(from, to); row++)
      if (ranks[row] >= 0) held.change(ranks[row], from < to ? by : -by);
  }
  function* passFar(start: number, end: number, by: number): Work {
    const first = Math.min(start, end);
    yield* inSteps(Math.abs(end - start), (from, to) => pass(first + from, first + to, start < end ? by : -by));
    yield;
  }
  return function* (from, to, target) {
    if (ranked !== position.addressOf(0)) yield* rank();
    if (Math.abs(to - heldTo) > SHORT_MOVE) yield* passFar(heldTo, to, 1);
    else pass(heldTo, to, 1);
    if (Math.abs(from - heldFrom) > SHORT_MOVE) yield* passFar(heldFrom, from, -1);
    else pass(heldFrom, from, -1);
    heldFrom = from;
    heldTo = to;
    write(target, yield* collect(new SortedColumn(held.size, valueAt), ...constants));
  };
}
