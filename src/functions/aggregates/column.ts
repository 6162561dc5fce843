import { zeros } from '../../core/sketch';
import { compareValues, type Value } from '../../core/values';
import { inSteps, type Work } from '../../core/work';
import { tallies } from '../lists/identity';
import { checkLength } from '../text/length-limit';
import { selectionOf, selectionOfNumbers, type Selection } from './selection';

/** The different values of a column, in the order in which they first occur, and how often each does. */
export interface Tallies<T extends Value> {
  readonly values: Column<T>;
  readonly counts: Column<number>;
}

/** Values as doubles that sort as they do. `revive` gives the value that one stands for. */
export interface Numbers<T extends Value> {
  readonly numbers: Float64Array;
  readonly revive: (number: number) => T;
}

/** So few are sorted sooner than a selection is set up. */
const FEW_ROWS = 16;

export type Ranking = Pick<Selection<Value>, 'length' | 'nth'>;

/** One argument of an aggregate, in all rows of a group. The executor has quicker ways to some of these answers. */
export class Column<T extends Value = Value> {
  #sorted?: T[];
  #selection?: Ranking;
  #revive?: Numbers<T>['revive'];

  constructor(
    readonly length: number,
    readonly at: (row: number) => T,
    /** Whether it is known that all rows have one value. */
    readonly isConstant = false,
  ) {}

  each(visit: (value: T, row: number) => unknown): Work {
    return inSteps(this.length, (from, to) => {
      for (let row = from; row < to; row++) visit(this.at(row), row);
    });
  }

  *all(): Work<T[]> {
    const values: T[] = [];
    yield* this.each((value) => values.push(value));
    return values;
  }

  /** The value that would have this index if they were sorted. */
  *nth(rank: number): Work<T> {
    if (this.length <= FEW_ROWS) return (this.#sorted ??= this.#sortFew())[rank];
    const selection = (this.#selection ??= yield* this.select());
    const value = rank < selection.length ? yield* selection.nth(rank) : NaN;
    return this.#revive ? this.#revive(value as number) : (value as T);
  }

  *tallies(): Work<Tallies<T>> {
    const counted = tallies(yield* this.all());
    return {
      values: new Column(counted.length, (i) => counted[i].value as T),
      counts: new Column(counted.length, (i) => counted[i].count),
    };
  }

  /** The result of `list`. */
  *listed(): Work<Value> {
    return this.length > 0 ? yield* this.all() : null;
  }

  /** The result of `string_agg`. */
  *joined(separators?: Column): Work<Value> {
    let length = 0;
    const textAt = (row: number): string => {
      const text = (row > 0 ? ((separators?.at(row) as string | undefined) ?? ',') : '') + (this.at(row) as string);
      checkLength('string_agg', (length += text.length));
      return text;
    };
    return this.length > 0 ? yield* joinTexts(this.length, textAt) : null;
  }

  protected *numbers(): Work<Numbers<T> | undefined> {
    if (typeof this.at(0) !== 'number') return undefined;
    const numbers = zeros(Float64Array, this.length);
    yield* this.each((value, row) => (numbers[row] = value as number));
    return { numbers, revive: (number) => number as T };
  }

  #sortFew(): T[] {
    const sorted: T[] = [];
    for (let row = 0; row < this.length; row++) {
      const value = this.at(row);
      let place = row;
      for (; place > 0 && compareValues(sorted[place - 1], value) > 0; place--) sorted[place] = sorted[place - 1];
      sorted[place] = value;
    }
    return sorted;
  }

  /** Leaves out NaNs, which sort last. */
  protected *select(): Work<Ranking> {
    const plain = yield* this.numbers();
    if (!plain) return selectionOf(yield* this.all());
    const { numbers } = plain;
    this.#revive = plain.revive;
    let count = 0;
    yield* inSteps(numbers.length, (from, to) => (count = withoutNaN(numbers, from, to, count)));
    return selectionOfNumbers(count < numbers.length ? numbers.subarray(0, count) : numbers);
  }
}

function withoutNaN(numbers: Float64Array, from: number, to: number, end: number): number {
  for (let i = from; i < to; i++) if (!Number.isNaN(numbers[i])) numbers[end++] = numbers[i];
  return end;
}

/** The texts of `count` rows, one after another. */
export function* joinTexts(count: number, textAt: (row: number) => string, separator = ''): Work<string> {
  const pieces: string[] = [];
  yield* inSteps(count, (from, to) => {
    const texts: string[] = [];
    for (let row = from; row < to; row++) texts.push(textAt(row));
    pieces.push(texts.join(separator));
  });
  return pieces.join(separator);
}
