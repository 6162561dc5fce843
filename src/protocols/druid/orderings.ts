/** The orders in which Druid compares the values of a dimension. */
import { quoteString } from '../../sql/names';
import { fields, converted, variants, word, type Reader } from '../body';
import { asDouble, asNumber, asString, numberOf, term, type Term } from './terms';

/** Runs of digits are filled up to this length, so that they compare as their numbers do. */
const DIGITS = 40;

const filled = (text: string): string =>
  `regexp_replace(regexp_replace(lower(${text}), '\\d+', '${'0'.repeat(DIGITS)}\\0', 'g'), '0*(\\d{${DIGITS}})', '\\1', 'g')`;

/** Each gives the keys to sort by. */
const orderings = {
  lexicographic: (value: Term) => [asString(value).sql],
  alphanumeric: (value: Term) => [filled(asString(value).sql), asString(value).sql],
  strlen: (value: Term) => [`length(${asString(value).sql})`, asString(value).sql],
  numeric: (value: Term) => (value.kind === 'string' ? [asDouble(value).sql, value.sql] : [value.sql]),
};

export type Ordering = keyof typeof orderings;

const names = Object.keys(orderings) as Ordering[];

export const ordering: Reader<Ordering> = variants(
  Object.fromEntries(names.map((name) => [name, converted(fields({}), () => name)])),
  { short: word(...names) },
);

/** NULL is below every value. Without an ordering, a value is in the order of its type. */
export const sortKeys = (value: Term, order?: Ordering, isDescending = false): string[] =>
  (order && !value.isList ? orderings[order](value) : [value.sql]).map(
    (key) => `${key} ${isDescending ? 'DESC NULLS LAST' : 'NULLS FIRST'}`,
  );

/** `operator` is one of SQL's comparisons. */
export function compare(value: Term, operator: string, bound: string, order: Ordering): string {
  const number = order === 'numeric' && numberOf(bound);
  if (number) return `(${asNumber(value).sql} ${operator} ${number})`;
  const [left, right] = [value, term('string', quoteString(bound))].map((side) => {
    const keys = orderings[order](asString(side));
    return keys.length > 1 ? `row(${keys.join(', ')})` : keys[0];
  });
  const test = `(${left} ${operator} ${right})`;
  return order === 'lexicographic' ? test : `(CASE WHEN ${value.sql} IS NOT NULL THEN ${test} END)`;
}
