import type { Emitter } from '../../codegen/emitter';
import type { Compiled } from '../../codegen/value';
import type { ColumnId } from '../../plan/expression';
import type { I32 } from '../../wasm/expressions';
import type { Bound } from './bounds';

/**
 * What an operator has learnt, at run time, of the values that a column must have to matter to it. It travels down
 * to the scan of that column, which may drop other rows early but need not.
 */
export interface Hint {
  readonly id: ColumnId;
  /** Asked for each segment, since they may tighten. No bound lets NULL pass. */
  readonly bounds: () => readonly Bound[];
  readonly set?: {
    /** Gives 1 or 0. */
    emitContains(emitter: Emitter, value: Compiled): I32;
    /** Bit `i` of the bitmap stands for `least + i`. Bit `size` is clear. */
    readonly bitmap: number;
    readonly least: bigint;
    readonly size: number;
    /** Whether it may have a value from one place in the bitmap to another, which may lie outside of it. */
    mayHave(first: number, last: number): boolean;
    /** The share of its range that it fills. */
    readonly density: number;
  };
}
