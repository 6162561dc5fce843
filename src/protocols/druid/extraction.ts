/** Extraction functions, which change a dimension's text, and the tests of a search. */
import * as v from 'valibot';
import { quoteString } from '../../sql/names';
import {
  boolean,
  converted,
  count,
  flag,
  inert,
  invalid,
  list,
  record,
  shape,
  text,
  unsupported,
  variants,
  type Reader,
} from '../body';
import { extractMatch } from './expressions/functions';
import { granularity } from './granularity';
import { asDouble, asString, asTime, junction, scalarText, term, type Term } from './terms';

export type Extraction = (value: Term, isElement?: boolean) => Term;
type TextTest = (text: string) => string;

const containing = (parts: readonly string[], isExact = false): TextTest => {
  const folded = (sql: string): string => (isExact ? sql : `lower(${sql})`);
  return (sql) =>
    junction(
      'AND',
      parts.map((part) => `contains(${folded(sql)}, ${folded(quoteString(part))})`),
    );
};

const sensitivity = { caseSensitive: flag(), case_sensitive: flag() };

export const searchTest = variants<TextTest>({
  insensitive_contains: shape({ value: text }, ({ value }) => containing([value])),
  contains: shape({ value: text, ...sensitivity }, (spec) =>
    containing([spec.value], spec.caseSensitive || spec.case_sensitive),
  ),
  fragment: shape({ values: v.array(text), ...sensitivity }, (spec) =>
    containing(spec.values, spec.caseSensitive || spec.case_sensitive),
  ),
  regex: shape(
    { pattern: text },
    ({ pattern }) =>
      (sql) =>
        `regexp_matches(${sql}, ${quoteString(pattern)})`,
  ),
  all: shape({}, () => () => 'true'),
});

const quoted = (value: string | null | undefined): string => (typeof value === 'string' ? quoteString(value) : 'NULL');

/** The time is given to a function of text in ISO 8601. */
const ofText =
  (write: (text: string) => string): Extraction =>
  (value) =>
    term(
      'string',
      `(${write(value.kind === 'time' && !value.type ? `time_format(${value.sql})` : asString(value).sql)})`,
    );

const entries = v.pipe(converted(record, Object.entries), v.array(v.tuple([text, v.nullable(scalarText)])));

export const lookupFields = {
  lookup: variants({ map: shape({ map: entries, ...inert('isOneToOne') }, ({ map }) => map) }),
  retainMissingValue: flag(),
  replaceMissingValueWith: v.optional(text),
  ...inert('injective optimize'),
};

/** A larger map is joined, which the elements of a list cannot be. */
const MOST_BRANCHES = 32;
const MOST_ELEMENT_BRANCHES = 500;

export function lookUp(spec: v.InferOutput<v.ObjectSchema<typeof lookupFields, undefined>>): Extraction {
  if (spec.retainMissingValue && spec.replaceMissingValueWith)
    throw invalid('Give retainMissingValue or replaceMissingValueWith, not both.');
  const pairs = spec.lookup.filter(([, value]) => value !== null).map((entry) => entry.map(quoted));
  function found(key: string, isElement: boolean): string {
    if (pairs.length === 0) return 'CAST(NULL AS VARCHAR)';
    if (pairs.length > MOST_BRANCHES && !isElement)
      return `(SELECT m.v FROM (VALUES ${pairs.map((pair) => `(${pair.join(', ')})`).join(', ')}) AS m(k, v) WHERE m.k = ${key})`;
    if (pairs.length > MOST_ELEMENT_BRANCHES)
      throw unsupported(
        `On a multi-value dimension, a lookup of over ${MOST_ELEMENT_BRANCHES} keys`,
        'Use an unnest dataSource.',
      );
    return `CASE ${key} ${pairs.map(([from, to]) => `WHEN ${from} THEN ${to}`).join(' ')} END`;
  }
  return (value, isElement = false) =>
    ofText((sql) => {
      const missing = spec.retainMissingValue ? sql : quoted(spec.replaceMissingValueWith || null);
      return `coalesce(${found(sql, isElement)}, ${missing})`;
    })(value);
}

const english = v.optional(v.custom((locale) => /^(en|root)([-_].*)?$/i.test(String(locale)), 'English, as in "en"'));

const timeFormat = shape(
  {
    format: v.optional(text),
    timeZone: v.optional(text, 'UTC'),
    locale: english,
    granularity: v.optional(granularity),
    asMillis: flag(),
  },
  ({ format, timeZone, granularity, asMillis }): Extraction =>
    (value) => {
      const { sql } = value.kind === 'string' && !asMillis ? term('time', `time_parse(${value.sql})`) : asTime(value);
      const time = granularity?.floor?.(sql) ?? sql;
      if (asMillis && format === undefined) return asString(term('time', time));
      return term('string', `time_format(${time}, ${quoted(format)}, ${quoteString(timeZone)})`);
    },
);

const finite = v.pipe(v.number(), v.finite());

const bucket = shape(
  { size: v.optional(finite, 1), offset: v.optional(finite, 0) },
  ({ size, offset }): Extraction =>
    (value) => {
      const start = `floor((${asDouble(value).sql} - (${offset})) / (${size})) * (${size}) + (${offset})`;
      return term('string', `regexp_replace(CAST(${start} AS VARCHAR), '\\.0$', '')`);
    },
);

export const extraction: Reader<Extraction> = variants<Extraction>({
  regex: shape(
    {
      expr: text,
      index: v.optional(count(), 1),
      replaceMissingValue: flag(),
      replaceMissingValueWith: v.optional(text),
    },
    ({ expr, index, replaceMissingValue, replaceMissingValueWith }) =>
      ofText((sql) => {
        const missing = replaceMissingValue ? quoted(replaceMissingValueWith) : sql;
        return `coalesce(${extractMatch(sql, quoteString(expr), String(index))}, ${missing})`;
      }),
  ),
  partial: shape({ expr: text }, ({ expr }) =>
    ofText((sql) => `CASE WHEN regexp_matches(${sql}, ${quoteString(expr)}) THEN ${sql} END`),
  ),
  searchQuery: shape({ query: searchTest }, ({ query }) => ofText((sql) => `CASE WHEN ${query(sql)} THEN ${sql} END`)),
  substring: shape({ index: count(), length: v.optional(count(1)) }, ({ index, length }) =>
    ofText((sql) => `nullif(substring(${sql}, ${index + 1}${length ? `, ${length}` : ''}), '')`),
  ),
  strlen: shape({}, () => ofText((sql) => `CAST(length(${sql}) AS VARCHAR)`)),
  upper: shape({ locale: english }, () => ofText((sql) => `upper(${sql})`)),
  lower: shape({ locale: english }, () => ofText((sql) => `lower(${sql})`)),
  stringFormat: shape(
    { format: text, nullHandling: v.optional(v.picklist(['nullString', 'emptyString', 'returnNull']), 'nullString') },
    ({ format, nullHandling }) => {
      const inPlaceOfNull = { nullString: "'null'", emptyString: "''", returnNull: 'NULL' }[nullHandling];
      return ofText((sql) => `printf(${quoteString(format)}, coalesce(${sql}, ${inPlaceOfNull}))`);
    },
  ),
  timeFormat,
  time: shape({ timeFormat: text, resultFormat: text, joda: v.optional(boolean) }, (spec) =>
    ofText((sql) => {
      const time = `time_parse(${sql}, ${quoteString(spec.timeFormat)})`;
      return `coalesce(time_format(${time}, ${quoteString(spec.resultFormat)}), ${sql})`;
    }),
  ),
  lookup: shape(lookupFields, lookUp),
  bucket,
  cascade: shape(
    { extractionFns: list(v.lazy(() => extraction)) },
    ({ extractionFns }) =>
      (value, isElement) =>
        extractionFns.reduce((result, extract) => extract(result, isElement), value),
  ),
  identity: shape({}, () => asString),
});
