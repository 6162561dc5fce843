import type { Emitter } from '../../codegen/emitter';
import type { Expr } from '../../plan/expression';
import type { I32, V128 } from '../../wasm/expressions';
import type { Lookup } from './lookup';

export interface Test {
  /** Gives 1 if the row passes, and 0 if not. */
  readonly row: (row: I32) => I32;
  /** Tests the sixteen rows from `row` on, and gives a byte of ones for each that passes. */
  readonly vector?: (row: I32) => V128;
  /** It evaluates a condition, where others only look at codes. */
  readonly isCostly?: boolean;
}

export type Evaluate = (condition: Expr) => Test;

/** Conditions of a scan that cannot fail, and so may be decided in any order and for any row. */
export interface Filter {
  /** Takes up the current segment, and tells whether any of its rows may pass. */
  enter(): boolean;
  /** Sets to false the zones in which no row passes. */
  strike(zones: boolean[]): void;
  /** A row must pass all of these. They are specialized to the current segment's encodings. */
  tests(emitter: Emitter, evaluate: Evaluate): Test[];
  lookUp(rowCount: number): Lookup | undefined;
}
