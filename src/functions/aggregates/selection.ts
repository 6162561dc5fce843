import { compareValues, type Value } from '../../core/values';
import { STEP_ROWS, type Work } from '../../core/work';

/** Moves the values from `from` up to `to` that are below a limit, or up to it, to `end` and on. Gives the new end. */
type Partition<T> = (from: number, to: number, end: number, limit: T, takesEqual: boolean) => number;

const SAMPLE = 63;

/**
 * Finds values by their rank, and orders no more of them than it must. Pivots are random, so no input makes that take
 * more than linear time on average.
 */
export class Selection<T extends Value> {
  /** No value before one of these places is greater than any from there on. */
  readonly #cuts: number[] = [];

  constructor(
    readonly length: number,
    private readonly at: (index: number) => T,
    private readonly partition: Partition<T>,
  ) {}

  *nth(rank: number): Work<T> {
    let from = 0;
    let to = this.length;
    for (const cut of this.#cuts) {
      if (cut <= rank) from = Math.max(from, cut);
      else to = Math.min(to, cut);
    }
    let pivot = this.at(from);
    // A pivot that nothing is below goes round again, to take the values that equal it.
    for (let takesEqual = false; to - from > 1;) {
      if (!takesEqual) pivot = this.#pivotNear(from, to, rank);
      let cut = from;
      for (let at = from; at < to; at += STEP_ROWS) {
        cut = this.partition(at, Math.min(to, at + STEP_ROWS), cut, pivot, takesEqual);
        if (to - from > STEP_ROWS) yield;
      }
      takesEqual = takesEqual ? false : cut === from;
      if (takesEqual) continue;
      this.#cuts.push(cut);
      if (rank >= cut) from = cut;
      else if (compareValues(this.at(from), pivot) === 0) break;
      else to = cut;
    }
    return this.at(rank);
  }

  /** A pivot a little past the rank, on the side with more values, so that most of them are ruled out. */
  #pivotNear(from: number, to: number, rank: number): T {
    if (to - from < 32 * SAMPLE) return this.#draw(from, to);
    const share = (rank - from) / (to - from);
    const sample = Array.from({ length: SAMPLE }, () => this.#draw(from, to)).sort(compareValues);
    return sample[Math.floor(share * SAMPLE) + (share < 0.5 ? 4 : -4)];
  }

  #draw(from: number, to: number): T {
    return this.at(from + Math.floor(Math.random() * (to - from)));
  }
}

/** It has no branch that could be guessed wrong, and its arithmetic stays in integers wherever it is inlined. */
function partitionNumbers(
  values: Float64Array,
  from: number,
  to: number,
  end: number,
  limit: number,
  takesEqual: boolean,
): number {
  const [bound, tie] = [+limit, takesEqual ? 1 : 0];
  for (let i = from; i < to; i++) {
    const value = values[i];
    values[i] = values[end];
    values[end] = value;
    end = (end + (+(value < bound) | (+(value === bound) & tie))) | 0;
  }
  return end;
}

/** None may be NaN. */
export const selectionOfNumbers = (values: Float64Array): Selection<number> =>
  new Selection(
    values.length,
    (i) => values[i],
    (from, to, end, limit, takesEqual) => partitionNumbers(values, from, to, end, limit, takesEqual),
  );

export const selectionOf = <T extends Value>(values: T[]): Selection<T> =>
  new Selection(
    values.length,
    (i) => values[i],
    (from, to, end, limit, takesEqual) => {
      for (let i = from; i < to; i++) {
        const value = values[i];
        if (compareValues(value, limit) >= Number(takesEqual)) continue;
        values[i] = values[end];
        values[end++] = value;
      }
      return end;
    },
  );

/** Rounded first, so that 7% of 100 values is 7 of them, though 0.07 * 100 is a little more. */
export function valuesWithin(count: number, fraction: number): number {
  const share = count * fraction;
  return Math.max(1, Math.ceil(share - share * 2 ** -50));
}
