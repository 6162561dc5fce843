/**
 * Sketches whose algorithm is TypeScript. Compiled code only decides which values matter, and saves them up with the
 * sketches that are to be merged. When there are enough, one call turns them all into one sketch.
 */
import type { Emitter } from '../../codegen/emitter';
import type { Slot } from '../../codegen/slots';
import { asBytes, asI32, integer, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { readSketch, zeros, type Sketch } from '../../core/sketch';
import { INTEGER, sketchType, type SketchKind, type SqlType } from '../../core/types';
import { i32, type F64, type I32 } from '../../wasm/expressions';
import type { Accumulator } from '../definition';
import { Buffer, FRAME_HEAD, placeOf } from './buffer';
import type { Family } from './family';

/** A batch has at least this many bytes, and more where the sketch that it is added to is large. */
const LEAST_BATCH = 1 << 15;
const BATCH_GROWTH = 3;

export interface Batch<Notes extends readonly unknown[] = []> {
  readonly values: Float64Array;
  readonly sketches: readonly Sketch[];
  /** The least of the size that was asked for and those of the sketches; 0 where there is nothing at all. */
  readonly size: number;
  readonly notes: Notes;
}

export interface Recipe<Notes extends readonly unknown[]> {
  readonly kind: SketchKind;
  readonly usualSize: number;
  /** What compiled code keeps track of beside the values. Each starts as zero. */
  readonly notes: readonly SqlType[];
  /** Looks at the arguments of a row, and calls `keep` where it matters. */
  offer(emitter: Emitter, notes: readonly Slot[], args: readonly Compiled[], keep: (value: F64) => void): void;
  /** Prepares the notes for the next batch, given the address of the sketch so far. */
  restart?(emitter: Emitter, notes: readonly Slot[], sketch: I32): void;
  build(batch: Batch<Notes>): Uint8Array;
}

export const leastSize = (sketches: readonly Sketch[], wanted = 0): number =>
  sketches.reduce((least, { size }) => (size && (!least || size < least) ? size : least), wanted);

function sketchesIn(kind: SketchKind, view: DataView, from: number, length: number): Sketch[] {
  const sketches: Sketch[] = [];
  for (let at = from; at < from + length;) {
    const start = at + FRAME_HEAD;
    at = start + view.getUint32(at, true);
    sketches.push(readSketch(kind, view, start, at));
  }
  return sketches;
}

function doublesIn(view: DataView, from: number, length: number): Float64Array {
  const values = zeros(Float64Array, length / 8);
  for (let i = 0; i < values.length; i++) values[i] = view.getFloat64(from + 8 * i, true);
  return values;
}

export function batching<Notes extends readonly unknown[]>(
  recipe: Recipe<Notes>,
): Pick<Family, 'kind' | 'ofValues' | 'ofSketches'> {
  const { kind } = recipe;
  const type = sketchType(kind);
  const finish: Accumulator['finish'] = (emitter, [values, , frames, , , ...rest]) => {
    const { memory } = emitter.program.arena;
    const build = (
      start: number,
      length: number,
      first: number,
      framed: number,
      wanted: number,
      ...notes: unknown[]
    ) => {
      const sketches = sketchesIn(kind, memory.view, first, framed);
      const size = leastSize(sketches, wanted);
      return recipe.build({
        values: doublesIn(memory.view, start, length),
        sketches,
        size,
        notes: notes as unknown as Notes,
      });
    };
    return emitter.host(build, [...placeOf(asBytes(values)), ...placeOf(asBytes(frames)), ...rest], type, false);
  };

  /** The state is two buffers, the bytes by which a batch is longer than the least, the size, and the notes. */
  function open(emitter: Emitter, state: readonly Slot[]) {
    const [values, frames] = [0, 2].map((at) => new Buffer(emitter, state.slice(at)));
    const [extra, size, ...notes] = state.slice(4);
    const flushIfFull = (buffer: Buffer): void =>
      emitter.f.rarely(buffer.length.geU(asI32(extra.get()).add(LEAST_BATCH)), () => {
        const sketch = asBytes(
          finish(
            emitter,
            state.map((slot) => slot.get()),
          ),
        );
        values.clear();
        frames.clear();
        frames.appendFrame(sketch);
        extra.set(integer(INTEGER, sketch.length.mul(BATCH_GROWTH)));
        recipe.restart?.(emitter, notes, sketch.start);
      });
    return { values, frames, size, notes, flushIfFull };
  }

  const addValue: Accumulator['update'] = (emitter, state, args) => {
    const { values, size, notes, flushIfFull } = open(emitter, state);
    size.set(args.length > 1 ? args[args.length - 1] : integer(INTEGER, i32(recipe.usualSize)));
    recipe.offer(emitter, notes, args, (value) => {
      emitter.f.store(values.extend(i32(8)), value);
      flushIfFull(values);
    });
  };
  const addSketch: Accumulator['update'] = (emitter, state, [sketch, wanted]) => {
    const { frames, size, flushIfFull } = open(emitter, state);
    if (wanted) size.set(wanted);
    frames.appendFrame(asBytes(sketch));
    flushIfFull(frames);
  };
  const accumulator = (update: Accumulator['update']) => (): Accumulator => ({
    state: [
      ...Buffer.state,
      ...Buffer.state,
      ...[INTEGER, INTEGER, ...recipe.notes].map((note) => factsOfType(note, false)),
    ],
    result: factsOfType(type, false),
    update,
    merge: (emitter, state, other) => addSketch(emitter, state, [finish(emitter, other)]),
    finish,
  });
  return { kind, ofValues: accumulator(addValue), ofSketches: accumulator(addSketch) };
}
