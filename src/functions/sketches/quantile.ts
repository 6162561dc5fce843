/**
 * Quantile sketches after Karnin, Lang and Liberty (2016). A value on level h stands for 2^h of those that were seen. A
 * level that is too full passes every other value up and drops the rest, which moves no rank by more than 2^h. Lower
 * levels matter less and get less room, and the lowest are replaced by sampling. The least and the greatest values of a
 * level stay on it, so that the ends of a distribution are sharper than its middle.
 *
 * The body is the least and the greatest value as doubles, and then each level from 0 on: its length in 4 bytes, and
 * its doubles in order.
 */
import { asF64, asI64, integer } from '../../codegen/value';
import {
  BODY_AT,
  COUNT_AT,
  damagedSketch,
  emptySketch,
  readSketch,
  SIZE_AT,
  viewOf,
  writeSketch,
  zeros,
  type Sketch,
} from '../../core/sketch';
import { BIGINT, DOUBLE } from '../../core/types';
import { i64 } from '../../wasm/expressions';
import { valuesWithin } from '../aggregates/selection';
import { batching, type Batch, type Recipe } from './batching';
import type { Family } from './family';
import { scrambled } from './hash';

const SIZE = { name: 'k', least: 2, most: 32_768, usual: 256 };
const ENDS = 16;
const MOST_LEVELS = 64;
const NONE: Float64Array = new Float64Array();

/** Of one batch: how many values were seen, the least and the greatest, and the level that its sample is on. */
type Notes = readonly [seen: bigint, least: number, most: number, level: bigint];

/** Tells where in its view each level of a sketch lies. */
function eachLevel({ view, start, end }: Sketch, visit: (level: number, at: number, length: number) => void): void {
  if (start < end && start + ENDS >= end) throw damagedSketch('quantile');
  for (let level = 0, at = start + ENDS; at < end; level++) {
    const length = view.getUint32(at, true);
    if (level >= MOST_LEVELS || at + 4 + 8 * length > end) throw damagedSketch('quantile');
    if (length) visit(level, at + 4, length);
    at += 4 + 8 * length;
  }
}

function levelsOf(sketches: readonly Sketch[]): (Float64Array | undefined)[] {
  const lengths: number[] = [];
  for (const sketch of sketches)
    eachLevel(sketch, (level, _, length) => (lengths[level] = (lengths[level] ?? 0) + length));
  const levels = lengths.map((length) => zeros(Float64Array, length));
  for (const sketch of sketches)
    eachLevel(sketch, (level, at, length) => {
      const [values, first] = [levels[level], (lengths[level] -= length)];
      for (let i = 0; i < length; i++) values[first + i] = sketch.view.getFloat64(at + 8 * i, true);
    });
  return sketches.length > 1 ? levels.map((values) => values.sort()) : levels;
}

function merged(a: Float64Array, b: Float64Array | undefined): Float64Array {
  if (!b?.length || !a.length) return b?.length ? b : a;
  const all = zeros(Float64Array, a.length + b.length);
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length) all[i + j] = a[i] <= b[j] ? a[i++] : b[j++];
  all.set(i < a.length ? a.subarray(i) : b.subarray(j), i + j);
  return all;
}

/** Takes the place of a coin, so that the same input gives the same sketch. */
function toss(values: Float64Array, count: number): number {
  const [low, high] = new Int32Array(values.buffer, values.byteOffset + 8 * (values.length >> 1), 2);
  const mixed = Math.imul(low ^ Math.imul(high + count, 0x85ebca77) ^ values.length, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae3d) >>> 31;
}

/** Gives what stays on a level, which is `spared` values at each end and any odd one, and what goes up. */
function halve(values: Float64Array, spared: number, count: number): [kept: Float64Array, raised: Float64Array] {
  const raised = zeros(Float64Array, (values.length >> 1) - spared);
  const first = spared + toss(values, count);
  for (let i = 0; i < raised.length; i++) raised[i] = values[first + 2 * i];
  return [merged(values.subarray(0, spared), values.subarray(spared + 2 * raised.length)), raised];
}

function build({ values, sketches: given, size, notes: [seen, ...notes] }: Batch<Notes>): Uint8Array {
  const sketches = given.filter(({ start, end }) => start < end);
  const count = sketches.reduce((sum, sketch) => sum + sketch.count, Number(seen));
  if (count === 0) return emptySketch('quantile');
  if (!size || !Number.isFinite(count)) throw damagedSketch('quantile');
  const [stored, levels] = [levelsOf(sketches), new Array<Float64Array>()];
  let [least, most] = seen ? notes.slice(0, 2).map(Number) : [Infinity, -Infinity];
  for (const { view, start } of sketches) {
    least = Math.min(least, view.getFloat64(start, true));
    most = Math.max(most, view.getFloat64(start + 8, true));
  }

  const [top, spared, sampled] = [Math.floor(Math.log2(count / size)), size >> 5, Number(notes[2])];
  let raised = NONE;
  for (let level = 0; level < stored.length || level <= sampled || raised.length; level++) {
    const all = merged(merged(raised, stored[level]), level === sampled ? values.sort() : undefined);
    const room = level < top ? 2 * spared + Math.max(1, size * (2 / 3) ** (top - level - 1)) : Infinity;
    [levels[level], raised] = all.length > room ? halve(all, spared, count) : [all, NONE];
  }

  const bodyLength = levels.reduce((sum, { length }) => sum + 4 + 8 * length, ENDS);
  return writeSketch('quantile', { count, size }, bodyLength, (view) => {
    view.setFloat64(BODY_AT, least, true);
    view.setFloat64(BODY_AT + 8, most, true);
    let at = BODY_AT + ENDS;
    for (const level of levels) {
      view.setUint32(at, level.length, true);
      for (let i = 0; i < level.length; i++) view.setFloat64(at + 4 + 8 * i, level[i], true);
      at += 4 + 8 * level.length;
    }
  });
}

/** The values that a sketch stands for. A sketch of none gives NaN. */
export class Distribution {
  readonly #levels: (Float64Array | undefined)[];
  readonly #weight: number;

  constructor(private readonly sketch: Sketch) {
    this.#levels = levelsOf([sketch]);
    this.#weight = this.#weightUpTo(Infinity);
  }

  /** The share of the values that are at most this. */
  rank(value: number): number {
    return this.#weightUpTo(value) / this.#weight;
  }

  /** The first value that at least this share of them reaches. */
  quantile(fraction: number): number {
    const { view, start, end } = this.sketch;
    if (start === end) return NaN;
    if (fraction === 0 || fraction === 1) return view.getFloat64(start + 8 * fraction, true);
    const wanted = valuesWithin(this.#weight, fraction);
    const reaches = (value: number): boolean => this.#weightUpTo(value) >= wanted;
    return this.#levels.reduce(
      (best, values) => Math.min(best, values?.[firstThat(values, reaches)] ?? best),
      Infinity,
    );
  }

  #weightUpTo(limit: number): number {
    const exceeds = (value: number): boolean => value > limit;
    return this.#levels.reduce((sum, values, level) => sum + (values ? firstThat(values, exceeds) : 0) * 2 ** level, 0);
  }
}

/** The index of the first value that passes a test which all later ones pass too. */
function firstThat(values: Float64Array, passes: (value: number) => boolean): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(values[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

const recipe: Recipe<Notes> = {
  kind: 'quantile',
  usualSize: SIZE.usual,
  notes: [BIGINT, DOUBLE, DOUBLE, BIGINT],
  offer(emitter, [seen, least, most, sampled], [argument], keep) {
    const { f } = emitter;
    const value = asF64(argument);
    f.if(value.eq(value), () => {
      const [index, level] = [asI64(seen.get()), asI64(sampled.get())];
      f.rarely(index.isZero().or(value.lt(asF64(least.get()))), () => least.set(argument));
      f.rarely(index.isZero().or(value.gt(asF64(most.get()))), () => most.set(argument));
      seen.set(integer(BIGINT, index.add(1)));
      // Of each run of 2^level values, one is taken, at a place that looks random.
      const place = scrambled(emitter, index.shrU(level).add(level));
      f.if(place.xor(index).and(i64(1).shl(level).sub(1)).isZero(), () => keep(value));
    });
  },
  restart({ f }, [seen, , , sampled], sketch) {
    // A sample of k² / 2 values errs no more than the levels do.
    const size = f.let(sketch.loadI32(SIZE_AT).toI64U());
    const times = sketch.loadF64(COUNT_AT).toI64().shl(1).divU(size.mul(size).add(1));
    seen.set(integer(BIGINT, i64(0)));
    sampled.set(integer(BIGINT, i64(63).sub(times.or(1).leadingZeros())));
  },
  build,
};

export const quantile: Family = {
  values: DOUBLE,
  size: SIZE,
  read: (bytes) => readSketch('quantile', viewOf(bytes)),
  ...batching(recipe),
};
