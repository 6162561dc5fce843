/** Dimension specs and virtual columns. */
import * as v from 'valibot';
import { LochanError } from '../../core/errors';
import { quoteString } from '../../sql/names';
import { converted, flag, invalid, list, name, only, shape, text, variants, type Reader } from '../body';
import { expression } from './expressions';
import { plainValue } from './expressions/arrays';
import { extraction, lookUp, lookupFields, type Extraction } from './extraction';
import { atPath, parsePath } from './paths';
import { asJson, asList, asOutput, asString, asType, druidType, each, keep, valuesOf } from './terms';
import type { Deferred, Lookup, Term } from './terms';

export interface Dimension {
  readonly name: string;
  readonly outputType: string;
  /** Before it is converted to its output type. */
  readonly value: Deferred;
  /** It leaves out some of a row's values. */
  readonly isFiltered?: boolean;
}

const common = { dimension: name, outputName: v.optional(name), outputType: v.optional(druidType, 'STRING') };

export const extracted = (value: Term, extract?: Extraction): Term =>
  extract ? each(value.isList ? valuesOf(value) : value, (scalar) => extract(scalar, value.isList)) : value;

const dimensionOf = (
  {
    dimension,
    outputName = dimension,
    outputType = 'STRING',
  }: { dimension: string; outputName?: string; outputType?: string },
  extract?: Extraction,
): Dimension => ({ name: outputName, outputType, value: (lookup) => extracted(lookup(dimension), extract) });

function filtered(value: Term, test: (text: string) => string): Term {
  const passes = (scalar: Term): string => test(asString(scalar).sql);
  return value.isList ? keep(value, passes) : { ...value, sql: `(CASE WHEN ${passes(value)} THEN ${value.sql} END)` };
}

const filteredBy = (delegate: Dimension, test: (text: string) => string): Dimension => ({
  ...delegate,
  value: (lookup) => filtered(delegate.value(lookup), test),
  isFiltered: true,
});

const listed = (values: readonly string[], isAllowed: boolean) => (sql: string) =>
  values.length > 0
    ? `(${sql} ${isAllowed ? '' : 'NOT '}IN (${values.map(quoteString).join(', ')}))`
    : String(!isAllowed);
const matching = (pattern: string) => (sql: string) => `regexp_full_match(${sql}, ${quoteString(pattern)})`;
const prefixed = (prefix: string) => (sql: string) => `starts_with(${sql}, ${quoteString(prefix)})`;

const delegate = v.lazy(() => dimension);

export const dimension: Reader<Dimension> = variants<Dimension>(
  {
    default: shape(common, (spec) => dimensionOf(spec)),
    extraction: shape({ ...common, extractionFn: extraction }, (spec) => dimensionOf(spec, spec.extractionFn)),
    lookup: shape({ ...common, ...lookupFields }, (spec) => dimensionOf(spec, lookUp(spec))),
    listFiltered: shape({ delegate, values: v.array(text), isWhitelist: flag(true) }, (spec) =>
      filteredBy(spec.delegate, listed(spec.values, spec.isWhitelist)),
    ),
    regexFiltered: shape({ delegate, pattern: text }, (spec) => filteredBy(spec.delegate, matching(spec.pattern))),
    prefixFiltered: shape({ delegate, prefix: text }, (spec) => filteredBy(spec.delegate, prefixed(spec.prefix))),
  },
  { usual: 'default', short: converted(name, (given) => dimensionOf({ dimension: given })) },
);

export interface Computed {
  readonly name: string;
  readonly value: Deferred;
}

const filteredColumn = (name: string, delegate: Dimension, test: (text: string) => string): Computed => ({
  name,
  value: (lookup) => asList(filteredBy(delegate, test).value(lookup)),
});

/** A time stays one where a long is asked for, so that grouping by it is still grouping by a time. */
const typed = (value: Term, type?: string): Term =>
  value.kind === 'time' && (type ?? 'LONG') === 'LONG' ? { ...value, type: undefined } : asType(asOutput(value), type);

export const virtualColumn = variants<Computed>(
  {
    expression: shape({ name, expression, outputType: v.optional(druidType) }, (spec) => ({
      name: spec.name,
      value: (lookup) => typed(spec.expression(lookup), spec.outputType),
    })),
    'nested-field': shape(
      {
        columnName: name,
        outputName: name,
        path: converted(text, parsePath),
        expectedType: v.optional(druidType),
        processFromRaw: flag(),
        useJqSyntax: only(false),
      },
      ({ columnName, outputName, path, expectedType, processFromRaw }) => ({
        name: outputName,
        value(lookup) {
          const part = atPath(lookup(columnName), path);
          return processFromRaw || expectedType === 'COMPLEX<json>' ? asJson(part) : plainValue(part, expectedType);
        },
      }),
    ),
    'mv-filtered': shape({ name, delegate, values: v.array(text), isAllowList: flag(true) }, (spec) =>
      filteredColumn(spec.name, spec.delegate, listed(spec.values, spec.isAllowList)),
    ),
    'mv-regex-filtered': shape({ name, delegate, pattern: text }, (spec) =>
      filteredColumn(spec.name, spec.delegate, matching(spec.pattern)),
    ),
    'mv-prefix-filtered': shape({ name, delegate, prefix: text }, (spec) =>
      filteredColumn(spec.name, spec.delegate, prefixed(spec.prefix)),
    ),
  },
  { usual: 'expression' },
);

export const virtualColumns = list(virtualColumn);

const LONGEST_CHAIN = 100;

/** A virtual column hides a column of its name, and may use other virtual columns. */
export function withVirtual(columns: Lookup, virtual: readonly Computed[]): Lookup {
  const known = new Map<string, Term | undefined>();
  let depth = 0;
  return function lookup(wanted) {
    const column = virtual.find(({ name }) => name === wanted);
    if (!column) return columns(wanted);
    if (known.has(wanted) && !known.get(wanted)) throw invalid(`The virtual column "${wanted}" depends on itself.`);
    if (++depth > LONGEST_CHAIN)
      throw new LochanError(
        'limit_exceeded',
        `Virtual columns can be built on each other ${LONGEST_CHAIN} deep at most.`,
      );
    const value = known.get(wanted) ?? (known.set(wanted, undefined), column.value(lookup));
    depth--;
    known.set(wanted, value);
    return value;
  };
}
