import { compareValues, type Value } from '../../core/values';

const lessNumber = (a: Value, b: Value): boolean => (a as number) < (b as number);
const lessBigInt = (a: Value, b: Value): boolean => (a as bigint) < (b as bigint);
const lessValue = (a: Value, b: Value): boolean => compareValues(a, b) < 0;

/** Plain numbers are by far the commonest, and need none of the care that other values do. */
const lessFor = (values: readonly Value[]): typeof lessValue =>
  typeof values[0] === 'number' && !values.includes(NaN)
    ? lessNumber
    : typeof values[0] === 'bigint'
      ? lessBigInt
      : lessValue;

/** Moves the numbers below a limit, or up to it, to the front of a range, with no branch that could be guessed wrong. */
function partition(values: number[], from: number, to: number, limit: number, takesEqual: boolean): number {
  let end = from;
  for (let i = from; i < to; i++) {
    const value = values[i];
    values[i] = values[end];
    values[end] = value;
    end += takesEqual ? +(value <= limit) : +(value < limit);
  }
  return end;
}

const SAMPLE = 63;

/** A pivot a little past rank `k`, on the side with more values, so that most of them are ruled out. */
function pivotNear(values: readonly number[], from: number, to: number, k: number): number {
  const draw = (): number => values[from + Math.floor(Math.random() * (to - from))];
  if (to - from < 32 * SAMPLE) return draw();
  const share = (k - from) / (to - from);
  return Float64Array.from({ length: SAMPLE }, draw).sort()[Math.floor(share * SAMPLE) + (share < 0.5 ? 4 : -4)];
}

function selectNumber(values: number[], k: number): number {
  let [from, to] = [0, values.length];
  while (to - from > 1) {
    const pivot = pivotNear(values, from, to, k);
    const below = partition(values, from, to, pivot, false);
    if (k < below) to = below;
    else if (below > from) from = below;
    else if ((from = partition(values, from, to, pivot, true)) > k) break;
  }
  return values[k];
}

/**
 * Puts the value of rank `k` at index `k`, with none greater before it and none less after it, and gives it.
 * Pivots are random, so no input makes this take more than linear time on average.
 */
export function select<T extends Value>(values: T[], k: number): T {
  const isLess = lessFor(values);
  if (isLess === lessNumber) return selectNumber(values as number[], k) as T;
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))];
    let [i, j] = [low, high];
    while (i <= j) {
      while (isLess(values[i], pivot)) i++;
      while (isLess(pivot, values[j])) j--;
      if (i > j) break;
      const kept = values[i];
      values[i++] = values[j];
      values[j--] = kept;
    }
    if (k <= j) high = j;
    else if (k >= i) low = i;
    else break;
  }
  return values[k];
}

/** Rounded first, so that 7% of 100 values is 7 of them, though 0.07 * 100 is a little more. */
export const valuesWithin = (count: number, fraction: number): number =>
  Math.max(1, Math.ceil(Number((count * fraction).toPrecision(15))));

/** The least value after index `k`, which after `select` is that of the next rank. */
export function successor<T extends Value>(values: readonly T[], k: number): T {
  const isLess = lessFor(values);
  let least = values[k + 1];
  for (let i = k + 2; i < values.length; i++) if (isLess(values[i], least)) least = values[i];
  return least;
}
