/**
 * Theta sketches (Dasgupta and others, 2016) keep the hashes, as fractions of 1, that lie below a threshold called
 * theta. Those are a uniform sample of the different values, so sets of them can be intersected and subtracted too.
 * Theta is lowered to the first hash that there is no room for, so the bytes depend only on the set of values.
 *
 * The body is doubles: theta, and then the hashes in order.
 */
import { asF64, floating } from '../../codegen/value';
import {
  BODY_AT,
  damagedSketch,
  emptySketch,
  readSketch,
  SIZE_AT,
  viewOf,
  writeSketch,
  zeros,
  type Sketch,
} from '../../core/sketch';
import { DOUBLE } from '../../core/types';
import { f64 } from '../../wasm/expressions';
import { batching, leastSize, type Batch } from './batching';
import type { Family } from './family';
import { evenHash } from './hash';

const SIZE = { name: 'size', least: 16, most: 1 << 22, usual: 16_384 };

function thetaOf({ view, start, end, size }: Sketch): number {
  const theta = start === end ? 1 : (end - start) % 8 === 0 && size > 0 ? view.getFloat64(start, true) : NaN;
  if (!(theta > 0 && theta <= 1)) throw damagedSketch('theta');
  return theta;
}

const leastTheta = (sketches: readonly Sketch[]): number =>
  sketches.reduce((least, sketch) => Math.min(least, thetaOf(sketch)), 1);

const retained = ({ start, end }: Sketch): number => Math.max(0, (end - start) / 8 - 1);

/** The different hashes below theta, in order. They are spread evenly, so each is put near its final place at once. */
function sortedSet(values: Float64Array, sketches: readonly Sketch[], theta: number): Float64Array {
  const count = sketches.reduce((sum, sketch) => sum + retained(sketch), values.length);
  const table = zeros(Float64Array, 3 * count + 1);
  const scale = (2 * count) / theta;
  const add = (given: number): void => {
    let hash = given;
    let at = Math.floor(hash * scale);
    for (let met = table[at]; met !== 0; met = table[++at]) {
      if (met === hash) return;
      if (met < hash) continue;
      table[at] = hash;
      hash = met;
    }
    table[at] = hash;
  };
  for (const { view, start, end } of sketches)
    for (let at = start + 8; at < end; at += 8) {
      const hash = view.getFloat64(at, true);
      if (hash >= theta) break;
      if (!(hash > 0)) throw damagedSketch('theta');
      add(hash);
    }
  for (let i = 0; i < values.length; i++) if (values[i] < theta) add(values[i]);
  let length = 0;
  for (let at = 0; at < table.length; at++) {
    table[length] = table[at];
    length += Number(table[at] !== 0);
  }
  return table.subarray(0, length);
}

function write(hashes: Float64Array, ceiling: number, size: number): Uint8Array {
  if (hashes.length === 0 && ceiling === 1) return emptySketch('theta');
  const [length, theta] = hashes.length > size ? [size, hashes[size]] : [hashes.length, ceiling];
  return writeSketch('theta', { count: length / theta, size }, 8 + 8 * length, (view) => {
    view.setFloat64(BODY_AT, theta, true);
    for (let i = 0; i < length; i++) view.setFloat64(BODY_AT + 8 + 8 * i, hashes[i], true);
  });
}

function build({ values, sketches, size }: Omit<Batch, 'notes'>): Uint8Array {
  const theta = leastTheta(sketches);
  return write(sortedSet(values, sketches, theta), theta, size);
}

const NO_VALUES = new Float64Array();

export const unite = (sketches: readonly Sketch[], size?: number): Uint8Array =>
  build({ values: NO_VALUES, sketches, size: leastSize(sketches, size) });

/** What the first has that all the others have, or that none has. */
export function sift(sketches: readonly Sketch[], keepsShared: boolean, size?: number): Uint8Array {
  const theta = leastTheta(sketches);
  const [first, ...others] = sketches.map((sketch) => sortedSet(NO_VALUES, [sketch], theta));
  const kept = others.reduce((hashes, other) => {
    let at = 0;
    return hashes.filter((hash) => {
      while (at < other.length && other[at] < hash) at++;
      return (other[at] === hash) === keepsShared;
    });
  }, first);
  return write(kept, theta, leastSize(sketches, size));
}

/** How far the count of a sketch may be off, at some standard deviations: the bounds of a binomial sample. */
export function thetaBounds(sketch: Sketch, deviations: number): [low: number, high: number] {
  const [theta, count] = [thetaOf(sketch), retained(sketch)];
  const spread = deviations ** 2 * (1 - theta);
  const [middle, reach] = [count + spread / 2, Math.sqrt(spread * (count + spread / 4))];
  return [Math.max(count, (middle - reach) / theta), (middle + reach) / theta];
}

export const theta: Family = {
  size: SIZE,
  read: (bytes) => readSketch('theta', viewOf(bytes)),
  ...batching({
    kind: 'theta',
    usualSize: SIZE.usual,
    // The share of all hashes that lies above theta.
    notes: [DOUBLE],
    offer(emitter, [excluded], [value], keep) {
      const odd = evenHash(emitter, [value]).shrU(11).or(1);
      const hash = emitter.f.let(odd.toF64().mul(2 ** -53));
      emitter.f.if(hash.lt(f64(1).sub(asF64(excluded.get()))), () => keep(hash));
    },
    restart: (_, [excluded], sketch) =>
      excluded.set(floating(DOUBLE, sketch.loadI32(SIZE_AT).select(f64(1).sub(sketch.loadF64(BODY_AT)), f64(0)))),
    build,
  }),
};
