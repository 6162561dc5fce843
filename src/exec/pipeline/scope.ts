import type { Emitter } from '../../codegen/emitter';
import type { Compiled } from '../../codegen/value';
import type { Lazy } from '../../codegen/views';
import { present } from '../../core/errors';
import type { Range } from '../../core/facts';
import type { ColumnId } from '../../plan/expression';
import type { I32 } from '../../wasm/expressions';
import type { Region } from '../../wasm/function';

/**
 * A small number that decides a column's value: a dictionary code, or the place of a row in a small join table. Work
 * that depends only on such columns is done once for each code.
 */
export interface Origin {
  code(): I32;
  /** Codes lie below this, in the current morsel. */
  count(): number;
  /** Whether codes mean something else in each morsel. */
  readonly perMorsel: boolean;
}

/** A column's value is put off until it is needed, which may be never. */
export interface Binding extends Lazy {
  /** Absent where no codes decide the value. */
  readonly origins?: readonly Origin[];
  /** Bounds an integer's values in the current segment. */
  readonly span?: () => Range;
  /** For a struct that lies in stripes: one of its fields, without emitting any code. */
  readonly field?: (index: number) => Binding;
  /** The value lies in the current segment, which does not change. */
  readonly inStripe?: boolean;
  /** How many expression nodes `load` emits, where that is more than one. */
  readonly weight?: number;
}

/** The current row, while a pipeline's code is written. */
export class Scope {
  /** False once the code has done something that would come out differently if the row were started again. */
  repeatable = true;

  /** True within code that runs once for each code of one origin, where a memo of a part would gain nothing. */
  isMemoized = false;

  readonly #bindings = new Map<ColumnId, Binding>();
  readonly #computed = new Map<unknown, { value: unknown; region: Region }>();

  constructor(readonly emitter: Emitter) {}

  bind(id: ColumnId, binding: Binding): void {
    this.#bindings.set(id, binding);
  }

  bindValue(id: ColumnId, value: Compiled): void {
    this.bind(id, { load: () => value });
  }

  binding(id: ColumnId): Binding {
    return present(this.#bindings.get(id), `column #${id} to be in scope`);
  }

  column(id: ColumnId): Compiled {
    const binding = this.binding(id);
    return this.once(binding, () => this.emitter.settle(binding.load()));
  }

  /** Reuses what was emitted for `key`, if every path to here has run that code. */
  once<T>(key: unknown, emit: () => T): T {
    const known = this.#computed.get(key);
    if (known?.region.open) return known.value as T;
    const value = emit();
    this.#computed.set(key, { value, region: this.emitter.f.region });
    return value;
  }

  /** The codes that together decide these columns, if some do. */
  originsOf(ids: Iterable<ColumnId>): Origin[] | undefined {
    const found = new Set<Origin>();
    for (const id of ids) {
      const { origins } = this.binding(id);
      if (!origins) return undefined;
      for (const origin of origins) found.add(origin);
    }
    return [...found];
  }
}
