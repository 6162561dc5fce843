import { quoteString } from '../../../sql/names';

export type Value = string | number | boolean;

/** Gives the SQL that stands for a value. */
export type Bind = (value: Value) => string;

/** SQL that has yet to be told how to spell its values. */
export type Sql = (bind: Bind) => string;

/** To run. Equal values share a parameter, so that an expression which comes twice is seen to be the same. */
export function parameterized(sql: Sql): { text: string; params: Value[] } {
  const places = new Map<Value, string>();
  const text = sql((value) => places.get(value) ?? places.set(value, `$${places.size + 1}`).get(value) ?? '');
  return { text, params: [...places.keys()] };
}

/** To read, and to edit. */
export const spelledOut = (sql: Sql): string =>
  sql((value) => (typeof value === 'string' ? quoteString(value) : String(value)));

export function anyOf(terms: readonly string[]): string {
  return terms.length > 1 ? `(${terms.join(' OR ')})` : (terms[0] ?? 'false');
}

/** Nothing where there are no parts. */
export const clause = (keyword: string, parts: readonly string[], separator = ', '): string =>
  parts.length > 0 ? `\n${keyword} ${parts.join(separator)}` : '';
