/** Druid's filters as SQL conditions, in three-valued logic. */
import * as v from 'valibot';
import { quoteString } from '../../sql/names';
import { boolean, flag, inert, name, shape, some, text, variants, type Reader } from '../body';
import { dimension, extracted } from './dimensions';
import { expression } from './expressions';
import { extraction, searchTest, type Extraction } from './extraction';
import { intervals, timeLiteral, within } from './intervals';
import { compare, ordering, type Ordering } from './orderings';
import { asList, asNumber, asString, asTest, asTime, asType, druidType, junction, keep, numberOf } from './terms';
import { scalarText, stringTerm, term, valuesOf, type Lookup, type Term } from './terms';

/** Only where it `isNegated` must a filter tell false from unknown. The simpler forms are those that indexes serve. */
export type Filter = (lookup: Lookup, isNegated?: boolean) => string;
type Test = (value: Term) => string;

/** A multi-value dimension matches where any of its values does. */
function any(value: Term, test: Test, isNegated = false): string {
  if (!value.isList) return test(value);
  const some = (list: Term, holds: Test): string => `len(${keep(list, holds).sql}) > 0`;
  if (!isNegated) return `(${some(value, test)})`;
  const isUnknown = some(valuesOf(value), (element) => `(${test(element)} IS NULL)`);
  return `(CASE WHEN ${some(value, test)} THEN true WHEN NOT ${isUnknown} THEN false END)`;
}

const testing =
  (column: string, test: Test, extract?: Extraction, matchesNull = false): Filter =>
  (lookup, isNegated) => {
    const value = extracted(lookup(column), extract);
    return any(matchesNull && value.isList ? valuesOf(value) : value, test, isNegated);
  };

/** The SQL of the value of a term's kind that a text stands for, if there is one. */
function literalFor({ kind, type }: Term, given: string): string | undefined {
  if (kind === 'long' || kind === 'double') return numberOf(given);
  if (kind === 'boolean') return /^(true|1)$/i.test(given) ? 'true' : /^(false|0)$/i.test(given) ? 'false' : undefined;
  if (kind !== 'time') return quoteString(given);
  if (/^-?\d+$/.test(given)) return timeLiteral(BigInt(given) * 1000n);
  return type && `TRY_CAST(${quoteString(given)} AS TIMESTAMP)`;
}

const comparable = (value: Term): Term => (['json', 'sketch', 'null'].includes(value.kind) ? asString(value) : value);

function isAmong(given: Term, values: readonly (string | null)[]): string {
  const value = comparable(given);
  const literals = values.flatMap((item) => (item === null ? [] : (literalFor(value, item) ?? [])));
  const tests = literals.length > 0 ? [`${value.sql} IN (${literals.join(', ')})`] : [];
  if (values.includes(null)) return junction('OR', [...tests, `${value.sql} IS NULL`]);
  return `(${tests[0] ?? `${value.sql} IS NULL AND NULL`})`;
}

export const among = (
  column: string,
  values: readonly (string | null)[],
  extract?: Extraction,
  type?: string,
): Filter => testing(column, (value) => isAmong(asMatched(value, type), values), extract, values.includes(null));

/** Text is compared with a number as the number that it spells. */
const asMatched = (value: Term, type = 'STRING'): Term =>
  value.kind === 'string' && type !== 'STRING' ? asNumber(value) : value;

interface Bounds {
  readonly lower?: string;
  readonly upper?: string;
}

function isBetween(value: Term, { lower, upper }: Bounds, open: readonly boolean[], order: Ordering): string {
  const side = (bound: string | undefined, operator: string): string[] => {
    if (bound === undefined) return [];
    const time = value.kind === 'time' && order === 'numeric' && literalFor(value, bound);
    return [time ? `${value.sql} ${operator} ${time}` : compare(value, operator, bound, order)];
  };
  const sides = [...side(lower, open[0] ? '>' : '>='), ...side(upper, open[1] ? '<' : '<=')];
  return junction('AND', sides.length > 0 ? sides : [`${value.sql} IS NOT NULL`]);
}

const nullableText = v.nullable(scalarText);
const matchValue = v.union([scalarText, v.array(nullableText)]);

function arrayLiteral(values: readonly (string | null)[], type: string): string {
  const items = values.map((item) => (item === null ? 'NULL' : quoteString(item)));
  return asType(term('string', `CAST([${items.join(', ')}] AS VARCHAR[])`, true), type).sql;
}

const tuning = inert('filterTuning');
const legacy = { dimension: name, extractionFn: v.optional(extraction), ...tuning };
const typed = { column: name, matchValueType: druidType, ...tuning };
const bounds = { lower: v.optional(scalarText), upper: v.optional(scalarText) };
const nested = v.lazy(() => filter);

const selector = shape({ ...legacy, value: v.optional(scalarText) }, ({ dimension, value = null, extractionFn }) =>
  among(dimension, [value], extractionFn),
);

const joined = (operator: 'AND' | 'OR'): Reader<Filter> =>
  shape(
    { fields: some(nested) },
    ({ fields }) =>
      (lookup, isNegated) =>
        junction(
          operator,
          fields.map((field) => field(lookup, isNegated)),
        ),
  );

const truth = (test: string): Reader<Filter> =>
  shape(
    { field: nested },
    ({ field }) =>
      (lookup) =>
        `(${field(lookup, true)} IS ${test})`,
  );

export const filter: Reader<Filter> = variants<Filter>({
  selector,
  extraction: selector,
  in: shape({ ...legacy, values: v.array(nullableText) }, (spec) =>
    among(spec.dimension, spec.values, spec.extractionFn),
  ),
  inType: shape(
    { ...typed, values: v.optional(v.array(nullableText), []), sortedValues: v.optional(v.array(nullableText), []) },
    (spec) => among(spec.column, [...spec.values, ...spec.sortedValues], undefined, spec.matchValueType),
  ),
  null: shape({ column: name, ...tuning }, ({ column }) => among(column, [null])),
  equals: shape({ ...typed, matchValue }, ({ column, matchValue, matchValueType: type }): Filter => {
    if (!Array.isArray(matchValue)) return among(column, [matchValue], undefined, type);
    return (lookup) => `(${asType(lookup(column), type).sql} = ${arrayLiteral(matchValue, type)})`;
  }),
  arrayContainsElement: shape(
    { column: name, elementMatchValueType: druidType, elementMatchValue: v.optional(scalarText), ...tuning },
    ({ column, elementMatchValue: value = null, elementMatchValueType: type }) =>
      (lookup) =>
        any(asList(lookup(column)), (element) => isAmong(asMatched(element, type), [value])),
  ),
  bound: shape(
    {
      ...legacy,
      ...bounds,
      lowerStrict: flag(),
      upperStrict: flag(),
      ordering: v.optional(ordering),
      alphaNumeric: v.optional(boolean),
    },
    (spec) => {
      const order = spec.ordering ?? (spec.alphaNumeric ? 'alphanumeric' : 'lexicographic');
      const test: Test = (value) => isBetween(value, spec, [spec.lowerStrict, spec.upperStrict], order);
      return testing(spec.dimension, test, spec.extractionFn);
    },
  ),
  range: shape({ ...typed, ...bounds, lowerOpen: flag(), upperOpen: flag() }, (spec) =>
    testing(spec.column, (value) => {
      const isText = spec.matchValueType === 'STRING' && value.kind === 'string';
      return isBetween(value, spec, [spec.lowerOpen, spec.upperOpen], isText ? 'lexicographic' : 'numeric');
    }),
  ),
  like: shape(
    { ...legacy, pattern: text, escape: v.optional(text) },
    ({ dimension, pattern, escape, extractionFn }) => {
      const rest = `${quoteString(pattern)}${escape ? ` ESCAPE ${quoteString(escape)}` : ''}`;
      return testing(dimension, (value) => `(${asString(value).sql} LIKE ${rest})`, extractionFn);
    },
  ),
  regex: shape({ ...legacy, pattern: text }, ({ dimension, pattern, extractionFn }) =>
    testing(dimension, (value) => `regexp_matches(${asString(value).sql}, ${stringTerm(pattern).sql})`, extractionFn),
  ),
  search: shape({ ...legacy, query: searchTest }, ({ dimension, query, extractionFn }) =>
    testing(dimension, (value) => query(asString(value).sql), extractionFn),
  ),
  interval: shape({ ...legacy, intervals }, (spec) =>
    testing(spec.dimension, (value) => within(asTime(value).sql, spec.intervals), spec.extractionFn),
  ),
  columnComparison: shape({ dimensions: some(dimension, 2) }, ({ dimensions }) => (lookup) => {
    const [first, ...rest] = dimensions.map(({ value }) => asString(value(lookup)));
    const agrees = (other: Term): string =>
      first.isList || other.isList
        ? `list_has_any(${asList(first).sql}, ${asList(other).sql})`
        : `${first.sql} IS NOT DISTINCT FROM ${other.sql}`;
    return junction('AND', rest.map(agrees));
  }),
  expression: shape(
    { expression, ...tuning },
    (spec) => (lookup, isNegated) => any(spec.expression(lookup), (value) => asTest(value).sql, isNegated),
  ),
  and: joined('AND'),
  or: joined('OR'),
  not: shape(
    { field: nested },
    ({ field }) =>
      (lookup, isNegated) =>
        `(NOT ${field(lookup, !isNegated)})`,
  ),
  istrue: truth('TRUE'),
  isfalse: truth('FALSE'),
  true: shape({}, () => () => 'true'),
  false: shape({}, () => () => 'false'),
});
