import type { Emitter } from '../../codegen/emitter';
import { Variants } from '../../codegen/program';
import { ZONE_ROWS } from '../../segments/stripe';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label, Variable } from '../../wasm/function';
import type { Query } from '../query';
import { Counting } from './counting';
import { Pace } from './pace';
import type { Morsel, Pipeline, Sink, Stage } from './pipeline';
import { Scope } from './scope';

/** How many rounds of a step's inner loops one call may make, for each row that a batch may have. */
const FUEL_PER_ROW = 16;

/** Emits a function that takes the rows from `from` up to `to`, and gives the first one that it did not finish. */
function emitPipeline(
  emitter: Emitter,
  { source, steps }: Pipeline,
  sink: Sink,
  from: I32,
  to: I32,
  firstFuel: I32,
): I32 {
  const { f } = emitter;
  const scope = new Scope(emitter);
  const stoppedAt = f.variable(to);
  const exits: (() => void)[] = [];

  let counted: Counting | undefined;

  f.block((exit) => {
    source.loop(scope, from, to, (row, nextRow, place) => {
      const counting = (counted = new Counting(emitter, place));
      let fuel: Variable<I32> | undefined;
      const rowStart = f.reserve();
      const stage: Stage = {
        emitter,
        scope,
        fuel: () => (fuel ??= f.atEntry(() => f.variable(firstFuel))),
        bookmark() {
          counting.multiply();
          const offset = emitter.program.reserve(4);
          const variable = f.atEntry(() => f.variable(emitter.frame.loadI32(offset)));
          exits.push(() => f.store(emitter.frame, stoppedAt.eq(to).select(i32(0), variable), offset));
          return variable;
        },
        count: (address, rest) => counting.count(address, rest),
        suspend() {
          counting.suspend();
          f.set(stoppedAt, row);
          f.jump(exit);
        },
        atExit: (emit) => void exits.push(emit),
      };
      const emitFrom = (index: number, next: Label): void =>
        index < steps.length
          ? counting.step(next, (drop) =>
              steps[index](stage, drop, (label) => emitFrom(index + 1, label === drop ? next : label)),
            )
          : sink.emit(stage, next);
      emitFrom(0, nextRow);
      if (fuel) f.fill(rowStart, () => f.rarely(stage.fuel().lt(0), stage.suspend));
    });
    counted?.finish();
  });
  counted?.store();
  for (const emit of exits) emit();
  return stoppedAt;
}

type Call = (from: number, to: number) => number;

/** How far a morsel has come: the rows from `from` up to `to` are what is left of its current batch. */
interface Cursor {
  from: number;
  to: number;
  isSuspended: boolean;
  call: Call | undefined;
}

/** A pipeline with its sink, which can be run again and again. */
export class Runner {
  readonly #batchRows: number;
  readonly #pace: Pace;
  readonly #variants: Variants<Call>;

  constructor(
    private readonly query: Query,
    private readonly pipeline: Pipeline,
    private readonly sink: Sink,
  ) {
    this.#batchRows = Math.min(query.tuning.batchRows ?? ZONE_ROWS, ZONE_ROWS);
    const pace = (this.#pace = new Pace(this.#batchRows));
    const { runtime, arena, session, constantHash, onLink, heap: constants } = query;
    const environment = sink.heap
      ? { runtime, arena, session, constantHash, onLink, heap: sink.heap, constants }
      : query;
    this.#variants = new Variants(environment, (program) => {
      const call = program.define('pipeline', (emitter, from, to, fuel) =>
        emitPipeline(emitter, pipeline, sink, from, to, fuel),
      );
      if (program.mayBeSlow) pace.beCautious();
      return (from, to) => (program.scratch.reset(), call(from, to, pace.rows * FUEL_PER_ROW));
    });
  }

  async run(): Promise<void> {
    const { query, sink } = this;
    const { source } = this.pipeline;
    sink.begin?.(source.sequence);
    if (source.prepare) await source.prepare();
    if (sink.isFull?.()) return;
    for await (const morsel of source.morsels()) {
      sink.begin?.(morsel.sequence);
      const cursor: Cursor = { from: 0, to: 0, isSuspended: false, call: undefined };
      while (cursor.from < morsel.rowCount) {
        const settling = this.#advance(morsel, cursor);
        if (settling) await settling;
        if (sink.isFull?.()) return;
        if (query.mustPause) await query.pause();
      }
      const resting = sink.rest?.();
      if (resting) await resting;
      query.signal.throwIfAborted();
    }
  }

  /**
   * Goes on through a morsel until there is something to wait for. It makes one call for each batch, since the engine
   * swaps in optimized code only between calls.
   */
  #advance({ rowCount, zones }: Morsel, cursor: Cursor): Promise<void> | undefined {
    const { query, sink } = this;
    const pace = this.#pace;
    while (cursor.from < rowCount) {
      const { from } = cursor;
      if (from === cursor.to) {
        const zone = Math.floor(from / ZONE_ROWS);
        cursor.to = Math.min(rowCount, from + this.#batchRows, (zone + 1) * ZONE_ROWS);
        if (zones?.[zone] === false) {
          cursor.from = cursor.to;
          continue;
        }
        if (zones) query.progress.rowsScanned += cursor.to - from;
      }
      cursor.call ??= this.#variants.current();
      // A suspended row is finished alone, so that its bookmarks can never pass to another.
      const count = cursor.isSuspended ? 1 : Math.min(pace.rows, cursor.to - from);
      pace.beginCall();
      cursor.from = cursor.call(from, from + count);
      cursor.isSuspended = cursor.from < from + count;
      const wasWatched = pace.endCall(cursor.isSuspended || count === pace.rows);
      const settling = sink.settle?.();
      if (settling || sink.isFull?.() || (wasWatched && query.mustPause)) return settling;
    }
    return undefined;
  }

  release(): void {
    this.#variants.release();
  }
}

export async function drain(query: Query, pipelines: readonly Pipeline[], sink: Sink): Promise<void> {
  for (const pipeline of pipelines) {
    const runner = new Runner(query, pipeline, sink);
    const outer = query.meter.runPipeline(pipeline.node);
    await runner.run();
    query.meter.turnTo(outer);
    runner.release();
  }
}
