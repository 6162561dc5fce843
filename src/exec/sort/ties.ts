import type { Emitter } from '../../codegen/emitter';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { inSteps, STEP_ROWS, type Work } from '../../core/work';
import { i32, type I32 } from '../../wasm/expressions';
import type { Variable } from '../../wasm/function';
import type { Query } from '../query';
import { copyEntry, ENTRY, ROW } from './entries';
import { emitOrder, type SortField } from './order';

/** The entries that are being sorted, and as much room again. Places in both are byte offsets. */
export interface Workspace {
  entries: number;
  spare: number;
}

/** Two sorted stretches of `source` that lie side by side, with how far each has been taken into `target`. */
interface Merge {
  readonly source: I32;
  readonly target: I32;
  readonly left: Variable<I32>;
  readonly middle: I32;
  readonly right: Variable<I32>;
  readonly last: I32;
}

/** Emits the part of a merge that fills the target from `from` up to `to`. */
function emitMerge(emitter: Emitter, keys: readonly SortField[], merge: Merge, from: I32, to: I32): void {
  const { f } = emitter;
  const { source, target, left, middle, right, last } = merge;
  f.for(from, to, ENTRY, (out) => {
    const takesRight = f.variable(left.eq(middle));
    f.if(left.ne(middle).and(right.ne(last)), () => {
      const [a, b] = [right, left].map((offset) => f.let(source.add(offset).loadI32(ROW)));
      const order = emitOrder(
        emitter,
        keys,
        (i) => loadField(f, a, keys[i].field),
        (i) => loadField(f, b, keys[i].field),
      );
      f.set(takesRight, order.lt(0));
    });
    copyEntry(f, f.let(target.add(out)), f.let(source.add(takesRight.select(right, left))));
    f.set(right, right.add(takesRight.mul(ENTRY)));
    f.set(left, left.add(takesRight.isZero().mul(ENTRY)));
  });
}

/** Sorts entries whose prefixes are equal, by comparing their rows. */
export class Ties {
  /** A stretch of up to this many bytes is sorted in one call. */
  readonly #longest: number;
  /** Where a call leaves the end of a stretch that is longer, or else zero. */
  readonly #longEndAt: number;
  readonly #sortShort: (from: number, to: number, bound: number) => number;
  #merger?: { readonly state: number; readonly merge: (from: number, to: number) => void };

  constructor(
    private readonly query: Query,
    private readonly program: Program,
    private readonly keys: readonly SortField[],
    private readonly workspace: Readonly<Workspace>,
  ) {
    this.#longest = ENTRY * (query.tuning.batchRows ?? STEP_ROWS);
    this.#longEndAt = program.arena.zeroed(4);
    this.#sortShort = program.define('ties', (...args) => this.#emitShort(...args));
  }

  /** Sorts a few entries, whatever their prefixes. */
  sortAll(from: number, to: number): void {
    this.#sortShort(from, to, 0);
  }

  /** Sorts each stretch of equal prefixes from `start` up to `bound` that starts before `end`, but hands over the long ones. */
  *settle(start: number, end: number, bound: number, sortLong: (start: number, end: number) => Work): Work {
    const { memory } = this.query.runtime;
    for (let at = start; at < end;) {
      at = this.#sortShort(at, Math.min(end, at + this.#longest), bound);
      const longEnd = memory.view.getUint32(this.#longEndAt, true);
      if (longEnd > 0) {
        memory.view.setUint32(this.#longEndAt, 0, true);
        yield* sortLong(at, longEnd);
        at = longEnd;
      }
      if (at < end) yield;
    }
  }

  /** Sorts any number of entries, whatever their prefixes. */
  *sortMany(start: number, end: number): Work {
    const { memory } = this.query.runtime;
    const { entries, spare } = this.workspace;
    const { state, merge } = (this.#merger ??= this.#defineMerger());
    const step = this.#longest;
    yield* inSteps(end - start, (from, to) => this.sortAll(start + from, start + to), step);
    let [source, target] = [entries, spare];
    for (let width = step; width < end - start; width *= 2) {
      for (let first = start; first < end; first += 2 * width) {
        const [middle, last] = [Math.min(end, first + width), Math.min(end, first + 2 * width)];
        memory.words(state, 6).set([source, target, first, middle, middle, last]);
        yield* inSteps(last - first, (from, to) => merge(first + from, first + to), step);
      }
      [source, target] = [target, source];
    }
    if (source === entries) return;
    const copyBack = (from: number, to: number): unknown =>
      memory.bytes.copyWithin(entries + start + from, spare + start + from, spare + start + to);
    yield* inSteps(end - start, copyBack, step);
  }

  /** A merge that keeps its place between calls, as six words in the order of `Merge`. Few sorts need it. */
  #defineMerger(): { state: number; merge: (from: number, to: number) => void } {
    const state = this.program.arena.allocate(24);
    const program = new Program({ ...this.program.environment, arena: this.program.arena });
    const merge = program.define('merge', (emitter, from, to) => {
      const { f } = emitter;
      const at = emitter.parameter(state);
      const [source, target, left, middle, right, last] = [0, 4, 8, 12, 16, 20].map((i) => f.variable(at.loadI32(i)));
      emitMerge(emitter, this.keys, { source, target, left, middle, right, last }, from, to);
      f.store(at, left, 8);
      f.store(at, right, 16);
    });
    return { state, merge };
  }

  /** Sorts the stretches that start from `from` up to `to`, until it meets a long one, and gives how far it came. Without a `bound`, all is one stretch. */
  #emitShort(emitter: Emitter, from: I32, to: I32, bound: I32): I32 {
    const { f } = emitter;
    const entries = emitter.parameter(() => this.workspace.entries);
    const start = f.variable(from);
    f.while(start.ltU(to), (stop) => {
      const prefix = f.let(entries.add(start).loadI64());
      const end = f.variable(to);
      f.if(bound, () => {
        f.set(end, start.add(ENTRY));
        f.while(end.ltU(bound).and(entries.add(end).loadI64().eq(prefix)), () => f.set(end, end.add(ENTRY)));
        f.rarely(end.sub(start).gtU(emitter.parameter(this.#longest)), () => {
          f.store(emitter.parameter(this.#longEndAt), end);
          f.jump(stop);
        });
      });
      this.#emitMergeSort(emitter, entries, start, end);
      f.set(start, end);
    });
    return start;
  }

  #emitMergeSort(emitter: Emitter, entries: I32, start: I32, end: I32): void {
    const { f } = emitter;
    const atMostEnd = (offset: I32): I32 => f.let(offset.ltU(end).select(offset, end));
    const [source, target] = [f.variable(entries), f.variable(emitter.parameter(() => this.workspace.spare))];
    const width = f.variable(i32(ENTRY));
    f.while(width.ltU(end.sub(start)), () => {
      f.for(start, end, width.shl(1), (first) => {
        const middle = atMostEnd(first.add(width));
        const last = atMostEnd(middle.add(width));
        const [left, right] = [f.variable(first), f.variable(middle)];
        emitMerge(emitter, this.keys, { source, target, left, middle, right, last }, first, last);
      });
      const merged = f.let(target);
      f.set(target, source);
      f.set(source, merged);
      f.set(width, width.shl(1));
    });
    f.if(source.ne(entries), () =>
      f.for(start, end, ENTRY, (at) => copyEntry(f, f.let(entries.add(at)), f.let(source.add(at)))),
    );
  }
}
