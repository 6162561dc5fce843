/** How a learner's rows differ from the reference's. Columns go by position, and numbers by value. */
import type { SqlType } from '../../../client';
import { formatValue } from '../../../core/format';
import { childrenOf, isNested } from '../../../core/nested';
import { isNumeric } from '../../../core/types';
import type { Value } from '../../../core/values';
import type { Result } from '../result';

type Row = readonly Value[];

/** Floating-point sums differ in their last digits with the order of the rows. */
const DIGITS = { float: 6, double: 11 };
const MOST_SWAPPED = 8;

export interface Difference {
  /** The reference's rows that the answer lacks. A row counts as often as it occurs. */
  readonly missing: readonly Row[];
  readonly extra: readonly Row[];
  /** Where the rows are the same: the first position from 0 that has another row than the reference has. */
  readonly misplaced?: number;
}

const digitsOf = (type: SqlType): number =>
  type.kind === 'float' || type.kind === 'double'
    ? DIGITS[type.kind]
    : Math.min(...childrenOf(type).map((child) => digitsOf(child.type)));

/** In two steps, or a number that ends in 5 and one a hair below it would go different ways. */
const rounded = (value: number, digits: number): string => Number(value.toPrecision(digits + 1)).toPrecision(digits);

/** Equal for equal values, whatever the width of a number, and for a date and its midnight. */
function keyOf(value: Value, type: SqlType, digits: number): unknown {
  if (value === null) return null;
  if (isNested(type)) {
    const children = childrenOf(type);
    return (value as Row).map((item, index) => keyOf(item, children[type.kind === 'struct' ? index : 0].type, digits));
  }
  const text = formatValue(value, type);
  if (isNumeric(type))
    return {
      number: digits < Infinity ? rounded(Number(text), digits) : text.replace(/(\.\d*?[1-9])0+$|\.0+$/, '$1'),
    };
  return /^(date|timestamp)/.test(type.kind) ? { time: text.replace(/\+00$/, '').replace(/ 00:00:00$/, '') } : text;
}

/** The rows that are left when each of the others has cancelled one. */
function without(rows: readonly Row[], keys: readonly string[], others: readonly string[]): Row[] {
  const counts = new Map<string, number>();
  for (const key of others) counts.set(key, (counts.get(key) ?? 0) + 1);
  return rows.filter((_, index) => {
    const left = counts.get(keys[index]) ?? 0;
    counts.set(keys[index], left - 1);
    return left <= 0;
  });
}

/** Rows that are equal in the columns of `sortKeys` may come in any order. */
export function compare(answer: Result, reference: Result, sortKeys?: readonly number[]): Difference {
  const digits = (column: number): number =>
    Math.min(...[answer, reference].flatMap(({ fields }) => (fields[column] ? digitsOf(fields[column].type) : [])));
  const keysBy = (columns?: readonly number[]): string[][] =>
    [answer, reference].map(({ fields, rows }) => {
      const parts = (columns ?? [...fields.keys()]).map((at) => ({ at, type: fields[at].type, digits: digits(at) }));
      return rows.map((row) => JSON.stringify(parts.map(({ at, type, digits }) => keyOf(row[at], type, digits))));
    });
  const [given, wanted] = keysBy();
  const [missing, extra] = [without(reference.rows, wanted, given), without(answer.rows, given, wanted)];
  if (missing.length + extra.length > 0 || given.length === 0) return { missing, extra };
  const [order, wantedOrder] = keysBy(sortKeys);
  const misplaced = order.findIndex((key, index) => key !== wantedOrder[index]);
  return { missing, extra, misplaced: misplaced < 0 ? undefined : misplaced };
}

const withColumns = (result: Result, columns: readonly number[]): Result => ({
  ...result,
  fields: columns.map((at) => result.fields[at]),
  rows: result.rows.map((row) => columns.map((at) => row[at])),
});

function haveSameRows(answer: Result, reference: Result): boolean {
  const { missing, extra } = compare(answer, reference);
  return missing.length + extra.length === 0;
}

/** Whether a wrong answer would be right with its columns in another order. Past a few columns, it does not look. */
export function hasColumnsSwapped(answer: Result, reference: Result): boolean {
  if (answer.rows.length !== reference.rows.length || answer.fields.length > MOST_SWAPPED) return false;
  const order: number[] = [];
  for (const wanted of reference.fields.keys()) {
    const column = withColumns(reference, [wanted]);
    const found = answer.fields.findIndex(
      (_, at) => !order.includes(at) && haveSameRows(withColumns(answer, [at]), column),
    );
    if (found < 0) return false;
    order.push(found);
  }
  return haveSameRows(withColumns(answer, order), reference);
}
