import type { Heap } from '../../codegen/arena';
import type { Emitter } from '../../codegen/emitter';
import type { RowField } from '../../codegen/layout';
import type { ColumnId } from '../../plan/expression';
import type { I32 } from '../../wasm/expressions';
import type { Label, Variable } from '../../wasm/function';
import type { Run } from '../rows/rows';
import type { Scope } from './scope';

/** A stretch of a source that one specialization of the code serves: a segment, or a run of rows. */
export interface Morsel {
  /** Its place in the order of all rows, across leaves. */
  readonly sequence: number;
  readonly rowCount: number;
  /** For a segment: whether each zone needs reading at all. Those that are read count as scanned. */
  readonly zones?: readonly boolean[];
}

/** Emits the rest of the pipeline for the row in scope. Jumping to `next` drops the row. */
export type Downstream = (next: Label) => void;

/** How many rows a loop gives its body, where it knows that without counting them. */
export interface Place {
  /** Before the current one. */
  readonly before: () => I32;
  readonly total: () => I32;
}

export const placeIn = (from: I32, to: I32, row: I32): Place => ({
  before: () => row.sub(from),
  total: () => to.sub(from),
});

export type LoopBody = (row: I32, next: Label, place?: Place) => void;

export interface Source {
  /** No morsel of it has a lower one. */
  readonly sequence: number;
  /** Work that other leaves wait for, so it is done even if no row is wanted. */
  readonly prepare?: () => Promise<void>;
  /** The generated code reads whichever morsel was yielded last. */
  morsels(): AsyncIterable<Morsel> | Iterable<Morsel>;
  /** Emits the loop over some rows of the morsel, with their columns bound in `scope`. */
  loop(scope: Scope, from: I32, to: I32, body: LoopBody): void;
}

/** The function that is being generated, as its steps see it. */
export interface Stage {
  readonly emitter: Emitter;
  readonly scope: Scope;
  /** Work left for this call. A step that loops uses it up, and the call returns before the next row. */
  fuel(): Variable<I32>;
  /** A variable that keeps its value while a row is suspended, and is zero otherwise. */
  bookmark(): Variable<I32>;
  /** Returns from the call, so that the next one starts the current row again. */
  suspend(): void;
  /** Emits `rest`, and adds the rows that reach it to the 64-bit number at an address. */
  count(address: I32, rest: () => void): void;
  /** Emits code that runs whenever the call returns. */
  atExit(emit: () => void): void;
}

/** A step drops a row only by jumping to `next`, and takes a bookmark before it makes many of one. */
export type Step = (stage: Stage, next: Label, downstream: Downstream) => void;

export interface Sink {
  emit(stage: Stage, next: Label): void;
  /** No row that follows has a lower sequence. */
  begin?(sequence: number): void;
  /** Called after each batch. */
  settle?(): Promise<void> | undefined;
  /** Called after each morsel, which is when it may spill. */
  rest?(): Promise<void> | undefined;
  /** Where its text goes, if it frees that before the query ends. */
  readonly heap?: Heap;
  /** Whether it wants no more rows. */
  isFull?(): boolean;
}

/** Rows that flow from a source through steps without being stored. With a sink, it becomes one Wasm function. */
export interface Pipeline {
  readonly source: Source;
  readonly steps: readonly Step[];
  /** For the profile: the node of the logical plan at which it starts. */
  readonly node?: number;
  /** Where it only reads stored rows, so that a sink may take those without any code. */
  readonly stored?: Stored;
}

export interface Stored {
  readonly stride: number;
  readonly fields: ReadonlyMap<ColumnId, RowField>;
  /** The nodes whose rows these are. */
  readonly counts: readonly number[];
  /** Each is good until the next is asked for. */
  runs(): AsyncIterable<Run>;
}

/** `keep` tells what a step that only renames or counts makes of stored rows. */
export const extend = (
  pipelines: readonly Pipeline[],
  step: Step,
  keep?: (stored: Stored) => Stored | undefined,
): Pipeline[] =>
  pipelines.map(({ source, steps, node, stored }) => ({
    source,
    steps: [...steps, step],
    node,
    stored: stored && keep?.(stored),
  }));
