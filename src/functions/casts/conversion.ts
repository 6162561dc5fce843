import type { Emitter } from '../../codegen/emitter';
import type { Compiled } from '../../codegen/value';
import type { Range } from '../../core/facts';
import type { Session } from '../../core/session';
import type { Value } from '../../core/values';
import type { I32 } from '../../wasm/expressions';
import type { ScalarOverload } from '../definition';

export interface Converted {
  readonly value: Compiled;
  /** 1 where there is no such value of the new type; absent where there always is. */
  readonly misfit?: I32;
}

/** How one type becomes another. It only says where it fails: CAST makes an error of that, and TRY_CAST a NULL. */
export type Conversion = {
  readonly total?: boolean;
  readonly range?: (range: Range) => Range | undefined;
  readonly period?: bigint;
  readonly shortcut?: ScalarOverload['shortcut'];
} & (
  | { readonly emit: (emitter: Emitter, value: Compiled, session: Session) => Converted }
  | { readonly prepare: (session: Session) => (value: never) => Value | undefined }
);
