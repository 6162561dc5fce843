/**
 * Histograms with buckets of one width, whose counts are exact. The size in the header is the number of buckets.
 *
 * The body is the low and the high end as doubles, and then for each bucket that is not empty its number in 4 bytes and
 * its count as a double. Bucket 0 has what lies below the low end, and the one after the last what lies at or above the
 * high end.
 */
import { asF64 } from '../../codegen/value';
import { BODY_AT, damagedSketch, emptySketch, readSketch, viewOf, writeSketch, type Sketch } from '../../core/sketch';
import { DOUBLE } from '../../core/types';
import { refuse } from '../entries';
import { batching, type Batch } from './batching';
import type { Family } from './family';

const SIZE = { name: 'number of buckets', least: 1, most: 10_000 };
const ENDS = 16;
const BUCKET_BYTES = 12;

export class Histogram {
  readonly counts: Float64Array;

  constructor(
    readonly low: number,
    readonly high: number,
    readonly size: number,
  ) {
    if (!(low < high && Number.isFinite((high - low) * size)))
      refuse(`A histogram's low end must be below its high end, and both finite, which ${low} and ${high} are not.`);
    this.counts = new Float64Array(size + 2);
  }

  /** Gives nothing for a sketch of no values. */
  static of(sketch: Sketch): Histogram | undefined {
    const { view, start, end, size } = sketch;
    if (start === end) return undefined;
    if (end - start < ENDS || size > SIZE.most) throw damagedSketch('histogram');
    const histogram = new Histogram(view.getFloat64(start, true), view.getFloat64(start + 8, true), size);
    histogram.merge(sketch);
    return histogram;
  }

  /** Where a bucket starts. */
  edge(bucket: number): number {
    const { low, high, size } = this;
    return bucket === size + 1 ? high : low + ((high - low) * (bucket - 1)) / size;
  }

  add(value: number): void {
    const { low, high, size } = this;
    let bucket = Math.min(size + 1, Math.max(0, Math.floor(((value - low) * size) / (high - low)) + 1));
    // Rounding may have put a value on the wrong side of an edge.
    if (bucket > 0 && value < this.edge(bucket)) bucket--;
    else if (bucket <= size && value >= this.edge(bucket + 1)) bucket++;
    this.counts[bucket]++;
  }

  merge({ view, start, end, size }: Sketch): void {
    if (end - start < ENDS || (end - start - ENDS) % BUCKET_BYTES) throw damagedSketch('histogram');
    const [low, high] = [view.getFloat64(start, true), view.getFloat64(start + 8, true)];
    if (low !== this.low || high !== this.high || size !== this.size)
      refuse(
        `Histograms with different buckets cannot be merged: ${size} from ${low} to ${high}, and ${this.size} from ${this.low} to ${this.high}.`,
      );
    for (let at = start + ENDS; at < end; at += BUCKET_BYTES) {
      const bucket = view.getUint32(at, true);
      const count = view.getFloat64(at + 4, true);
      if (bucket > size + 1 || !Number.isSafeInteger(count)) throw damagedSketch('histogram');
      this.counts[bucket] += count;
    }
  }

  /** Takes the values of a bucket to be spread evenly, and those outside to lie at the ends. */
  quantile(fraction: number): number {
    const { counts, size } = this;
    let rest = fraction * counts.reduce((sum, count) => sum + count);
    const last = counts.findLastIndex(Boolean);
    let bucket = 0;
    while (bucket < last && (counts[bucket] === 0 || counts[bucket] < rest)) rest -= counts[bucket++];
    if (bucket === 0 || bucket > size) return bucket ? this.high : this.low;
    return this.edge(bucket) + ((this.edge(bucket + 1) - this.edge(bucket)) * rest) / counts[bucket];
  }

  write(): Uint8Array {
    const { counts, size } = this;
    const used: number[] = [];
    for (let bucket = 0; bucket < counts.length; bucket++) if (counts[bucket]) used.push(bucket);
    const count = used.reduce((sum, bucket) => sum + counts[bucket], 0);
    return writeSketch('histogram', { count, size }, ENDS + BUCKET_BYTES * used.length, (view) => {
      view.setFloat64(BODY_AT, this.low, true);
      view.setFloat64(BODY_AT + 8, this.high, true);
      used.forEach((bucket, i) => {
        view.setUint32(BODY_AT + ENDS + BUCKET_BYTES * i, bucket, true);
        view.setFloat64(BODY_AT + ENDS + BUCKET_BYTES * i + 4, counts[bucket], true);
      });
    });
  }
}

function build({ values, sketches: given, size, notes: [low, high] }: Batch<[number, number]>): Uint8Array {
  const sketches = given.filter(({ start, end }) => start < end);
  const first = values.length ? undefined : sketches.shift();
  const total = first ? Histogram.of(first) : values.length ? new Histogram(low, high, size) : undefined;
  if (!total) return emptySketch('histogram');
  for (const sketch of sketches) total.merge(sketch);
  for (let i = 0; i < values.length; i++) total.add(values[i]);
  return total.write();
}

export const histogram: Family = {
  values: DOUBLE,
  settings: [DOUBLE, DOUBLE],
  size: SIZE,
  read: (bytes) => readSketch('histogram', viewOf(bytes)),
  ...batching({
    kind: 'histogram',
    usualSize: 0,
    notes: [DOUBLE, DOUBLE],
    offer({ f }, ends, [argument, ...given], keep) {
      const value = asF64(argument);
      ends.forEach((end, i) => end.set(given[i]));
      f.if(value.eq(value), () => keep(value));
    },
    build,
  }),
};
