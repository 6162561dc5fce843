import type { Facts } from '../core/facts';
import { i32, type I32 } from '../wasm/expressions';
import type { FunctionBuilder } from '../wasm/function';
import type { RowField } from './layout';
import { formOf, fromParts, nullFlag, partsOf, partTypes, type Compiled } from './value';

/** A place that holds a SQL value: some locals, or a field of a row. */
export interface Slot {
  /** The value as it is now; a later `set` does not change it. */
  get(): Compiled;
  /** The value must fit the slot's facts. Text is not copied: see `Emitter.retain`. */
  set(value: Compiled): void;
}

/** Evaluates the parts of a value here, once. */
export function settle(f: FunctionBuilder, value: Compiled): Compiled {
  const parts = partsOf(value).map((part) => f.let(part));
  return { ...value, ...fromParts(value, value.form, parts, value.isNull && f.let(value.isNull)) };
}

/** Zero, or NULL where it can be, when the function starts. */
export function localSlot(f: FunctionBuilder, facts: Facts): Slot {
  const form = formOf(facts);
  const parts = partTypes[form].map((type) => f.declare(type));
  const isPresent = facts.nullable ? f.declare('i32') : undefined;
  return {
    get: () => settle(f, fromParts(facts, form, parts, isPresent?.isZero())),
    set(value) {
      partsOf(value, form).forEach((part, i) => f.set(parts[i], part));
      if (isPresent) f.set(isPresent, value.isNull?.isZero() ?? i32(1));
    },
  };
}

export function loadField(f: FunctionBuilder, row: I32, { facts, form, offset, presentAt }: RowField): Compiled {
  const parts = partTypes[form].map((type, i) => {
    if (type === 'i32') return row.loadI32(offset + 4 * i);
    return type === 'i64' ? row.loadI64(offset + 8 * i) : row.loadF64(offset);
  });
  const value = settle(
    f,
    fromParts(facts, form, parts, presentAt === undefined ? undefined : row.loadU8(presentAt).isZero()),
  );
  return value.form === 'bytes' ? { ...value, lasting: true } : value;
}

export function storeField(f: FunctionBuilder, row: I32, { form, offset, presentAt }: RowField, value: Compiled): void {
  // NULL text has no length, so that whatever moves rows need not look at their flags.
  const stored =
    value.form === 'bytes' && value.isNull ? { ...value, length: value.isNull.select(i32(0), value.length) } : value;
  partsOf(stored, form).forEach((part, i) => f.store(row, part, offset + i * (part.type === 'i32' ? 4 : 8)));
  if (presentAt !== undefined) f.storeNarrow(row, nullFlag(value).isZero(), 1, presentAt);
}

export const fieldSlot = (f: FunctionBuilder, row: I32, field: RowField): Slot => ({
  get: () => loadField(f, row, field),
  set: (value) => storeField(f, row, field, value),
});
