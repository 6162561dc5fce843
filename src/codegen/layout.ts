import { factsOfType, type Facts } from '../core/facts';
import { childrenOf } from '../core/nested';
import type { SqlType } from '../core/types';
import type { Layout } from '../core/values';
import { formOf } from './value';

export interface RowField {
  readonly facts: Facts;
  readonly form: Layout;
  readonly offset: number;
  /** A byte that is 0 for NULL, so that a zeroed row is all NULL. Absent where the field is never NULL. */
  readonly presentAt?: number;
}

/** Fixed-width rows, as every operator keeps and exchanges them. Text is an address and a length. */
export interface RowLayout {
  readonly fields: readonly RowField[];
  readonly stride: number;
}

export const formSizes = { i32: 4, i64: 8, i128: 16, f64: 8, bytes: 8 };

/** `header` is a number of bytes, a multiple of 4, that the row's owner keeps before the fields. */
export function rowLayout(columns: readonly Facts[], header = 0): RowLayout {
  let size = header;
  const take = (byteCount: number): number => (size += byteCount) - byteCount;
  const values = columns.map((facts) => ({ facts, form: formOf(facts), offset: take(formSizes[formOf(facts)]) }));
  const fields = values.map((field) => (field.facts.nullable ? { ...field, presentAt: take(1) } : field));
  return { fields, stride: Math.max(4, Math.ceil(size / 4) * 4) };
}

/** A packed list or map starts with the number of its elements. */
export const COUNT_SIZE = 4;

/**
 * A packed nested value is one string of bytes that means the same at any address. A struct is one row of this layout;
 * a list is a count and then a row for each element. The rows' text and inner values follow, in order, each found by
 * its distance from its row. NULLs and padding are zeros, so one value has one packing, and none is empty.
 */
export const packedLayout = (type: SqlType): RowLayout =>
  rowLayout(childrenOf(type).map((child) => factsOfType(child.type)));
