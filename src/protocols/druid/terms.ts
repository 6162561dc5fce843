/**
 * SQL expressions with Druid's types and conversions. Names and values become SQL text only through `quoteName`,
 * `quoteString` and `numberOf`. A conversion is written only where it changes something, so that reflections and
 * indexes see plain columns.
 */
import * as v from 'valibot';
import { LochanError } from '../../core/errors';
import { isFloating, type SqlType } from '../../core/types';
import { quoteString } from '../../sql/names';
import { converted, unsupported, word } from '../body';

/** To Druid a boolean is the long 1 or 0, and a time is the long of its milliseconds. */
export type Kind = 'null' | 'long' | 'double' | 'string' | 'boolean' | 'time' | 'json' | 'sketch';

export interface Term {
  /** It needs no parentheses to be an operand. */
  readonly sql: string;
  readonly kind: Kind;
  /** A list of that kind: a multi-value dimension, or an array. */
  readonly isList?: boolean;
  /** Set where the value is a column's own, or a part of one. */
  readonly type?: SqlType;
  /** Set for a literal. */
  readonly constant?: string;
  /** For a sketch: its estimate is a long. */
  readonly isRounded?: boolean;
}

/** What the names in one place stand for. */
export type Lookup = (name: string) => Term;
/** A part of a request that can be translated once its names are known. */
export type Deferred<T = Term> = (lookup: Lookup) => T;

/** A virtual column is written out at each use, so that a short request could make a text of any length. */
const LONGEST_SQL = 2 ** 23;

export function term(kind: Kind, sql: string, isList = false): Term {
  if (sql.length <= LONGEST_SQL) return { sql, kind, isList };
  throw new LochanError('limit_exceeded', 'An expression is too large once the names in it are written out.');
}

export const NULL = term('null', 'NULL');
export const TIME = '__time';

function kindOf(type: SqlType): Kind {
  if (type.isJson) return 'json';
  if (type.kind === 'decimal' || isFloating(type)) return 'double';
  const kinds: Partial<Record<SqlType['kind'], Kind>> = {
    null: 'null',
    integer: 'long',
    boolean: 'boolean',
    date: 'time',
    timestamp: 'time',
    timestamptz: 'time',
    blob: 'sketch',
    list: 'json',
    struct: 'json',
    map: 'json',
  };
  return kinds[type.kind] ?? 'string';
}

export function columnTerm(sql: string, type: SqlType): Term {
  const isList = type.kind === 'list';
  const element = isList ? type.element : type;
  const kind = kindOf(element);
  if (kind !== 'string' || element.kind === 'varchar') return { sql, kind, isList, type };
  return term(kind, `CAST(${sql} AS VARCHAR${isList ? '[]' : ''})`, isList);
}

/** The SQL of the number that a value spells, if it spells one. */
export function numberOf(value: unknown): string | undefined {
  const spelled = String(value).replace(/^\+/, '');
  if (!/^-?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(spelled) || !Number.isFinite(+spelled)) return undefined;
  return spelled.startsWith('-') ? `(${spelled})` : spelled;
}

export const stringTerm = (constant: string): Term => ({ ...term('string', quoteString(constant)), constant });

export function numberTerm(constant: string): Term {
  const sql = numberOf(constant);
  if (!sql) throw new LochanError('invalid_argument', `"${constant}" is not a number.`);
  if (/^-?\d+$/.test(constant) && BigInt.asIntN(64, BigInt(constant)) === BigInt(constant))
    return { ...term('long', sql), constant };
  return { ...term('double', `CAST(${sql} AS DOUBLE)`), constant };
}

export const elementOf = ({ kind, type }: Term, sql: string): Term => ({
  ...term(kind, sql),
  type: type?.kind === 'list' ? type.element : undefined,
});

/** The parameter of lambdas that use no other lambda's, and so may hide each other's. */
const ELEMENT = 'e';

/** Changes a value, or each element of a list. */
export function each(value: Term, change: (scalar: Term) => Term): Term {
  if (!value.isList) return change(value);
  const { sql, kind } = change(elementOf(value, ELEMENT));
  return sql === ELEMENT ? value : term(kind, `list_transform(${value.sql}, lambda ${ELEMENT}: ${sql})`, true);
}

export const keep = (list: Term, test: (element: Term) => string): Term => ({
  ...list,
  sql: `list_filter(${list.sql}, lambda ${ELEMENT}: ${test(elementOf(list, ELEMENT))})`,
});

/** To Druid, a multi-value dimension without values has the one value NULL. */
export const valuesOf = (list: Term): Term => ({
  ...term(list.kind, `(CASE WHEN len(${list.sql}) > 0 THEN ${list.sql} ELSE [NULL] END)`, true),
  type: list.type,
});

const cast = (kind: Kind, sql: string, type: string, how = 'CAST'): Term => term(kind, `${how}(${sql} AS ${type})`);

/** The number that stands for a sketch in a response. Any other value stands for itself. */
export function finalized(value: Term): Term {
  const sketch = value.type?.sketch;
  if (sketch === 'quantile') return term('long', `quantile_count(${value.sql})`);
  if (sketch !== 'hll' && sketch !== 'theta') return value;
  const estimate = `${sketch}_sketch_estimate(${value.sql})`;
  return value.isRounded ? cast('long', estimate, 'BIGINT') : term('double', estimate);
}

export const isJsonText = ({ kind, isList, type }: Term): boolean =>
  kind === 'json' && !isList && (!type || !!type.isJson);

export const asJson = (value: Term): Term => (isJsonText(value) ? value : term('json', `to_json(${value.sql})`));

export const asString = (value: Term): Term =>
  each(value, (scalar) => {
    const { sql, kind, type } = scalar;
    if (kind === 'string') return scalar;
    if (kind === 'json') return term('string', `json_extract_string(${asJson(scalar).sql}, '$')`);
    if (kind === 'sketch') return term('string', `base64(${sql})`);
    // Druid has no columns of booleans or further times, so those keep the text that they have in SQL.
    const isNumber = !type && (kind === 'boolean' || kind === 'time');
    return cast('string', isNumber ? asLong(scalar).sql : sql, 'VARCHAR');
  });

/** Text that is no number gives NULL, and a fraction is cut off. */
export const asLong = (value: Term): Term =>
  each(value, (scalar) => {
    const { sql, kind } = finalized(scalar);
    if (kind === 'long') return finalized(scalar);
    if (kind === 'time') return term('long', `epoch_ms(${sql})`);
    if (kind === 'boolean' || kind === 'null') return cast('long', sql, 'BIGINT');
    const number = kind === 'double' ? sql : `TRY_CAST(${asString(scalar).sql} AS DECIMAL(38, 18))`;
    return cast('long', `trunc(${number})`, 'BIGINT', 'TRY_CAST');
  });

/** A long or a double, whichever takes less to make. */
export function asNumber(given: Term): Term {
  const value = finalized(given);
  if (value.kind === 'double') return value;
  if (['long', 'time', 'boolean', 'null'].includes(value.kind)) return asLong(value);
  return each(asString(value), ({ sql }) => cast('double', sql, 'DOUBLE', 'TRY_CAST'));
}

export const asDouble = (value: Term): Term =>
  each(asNumber(value), (scalar) => {
    const isDouble = scalar.kind === 'double' && (scalar.type?.kind ?? 'double') === 'double';
    return isDouble ? scalar : cast('double', scalar.sql, 'DOUBLE');
  });

export const asFloat = (value: Term): Term =>
  each(asNumber(value), ({ sql }) => ({ ...cast('double', sql, 'FLOAT'), type: { kind: 'float' } }));

export const asTime = (value: Term): Term =>
  each(value, (scalar) =>
    scalar.kind === 'time' ? scalar : term('time', `make_timestamp_ms(CAST(${asLong(scalar).sql} AS BIGINT))`),
  );

export function asTest(value: Term): Term {
  if (value.kind === 'boolean') return value;
  return term('boolean', value.kind === 'string' ? `(lower(${value.sql}) = 'true')` : `(${asNumber(value).sql} > 0)`);
}

/** A computed value as a response has it. */
export const asOutput = (value: Term): Term =>
  !value.type && (value.kind === 'time' || value.kind === 'boolean') ? asLong(value) : value;

export const asList = (value: Term): Term =>
  value.isList ? value : term(value.kind, `(CASE WHEN ${value.sql} IS NOT NULL THEN [${value.sql}] END)`, true);

const scalars = { STRING: asString, LONG: asLong, DOUBLE: asDouble, FLOAT: asFloat };

const conversions: Readonly<Record<string, (value: Term) => Term>> = {
  ...scalars,
  ...Object.fromEntries(
    Object.entries(scalars).flatMap(([name, convert]) =>
      [`ARRAY<${name}>`, `${name}_ARRAY`].map((array) => [array, (value: Term) => asList(convert(value))]),
    ),
  ),
  'COMPLEX<json>': asJson,
};

/** The name of one of Druid's types. */
export const druidType = word(...Object.keys(conversions));

export function asType(value: Term, type: string | undefined): Term {
  if (type === undefined) return value;
  const known = v.safeParse(druidType, type);
  if (!known.success) throw unsupported(`The type ${type}`);
  return conversions[known.output](value);
}

/** Converts values to the one kind that holds them all. */
export function unify(values: readonly Term[]): Term[] {
  const kinds = new Set(values.map(({ kind }) => kind).filter((kind) => kind !== 'null'));
  const [first = 'null'] = kinds;
  if (kinds.size <= 1) return values.map((value) => ({ ...value, kind: first }));
  return values.map(kinds.has('string') || kinds.has('json') ? asString : kinds.has('double') ? asDouble : asLong);
}

const sketchNames = {
  hll: 'HLLSketch',
  theta: 'thetaSketch',
  quantile: 'quantilesDoublesSketch',
  histogram: 'fixedBucketsHistogram',
};

export function typeNameOf({ kind, isList, type }: Term): string {
  const names: Partial<Record<Kind, string>> = {
    null: 'STRING',
    string: 'STRING',
    double: type?.kind === 'float' ? 'FLOAT' : 'DOUBLE',
    json: 'COMPLEX<json>',
    sketch: `COMPLEX<${type?.sketch ? sketchNames[type.sketch] : 'blob'}>`,
  };
  const name = names[kind] ?? 'LONG';
  return isList && kind !== 'string' && kind !== 'json' ? `ARRAY<${name}>` : name;
}

export const junction = (operator: 'AND' | 'OR', tests: readonly string[]): string =>
  tests.length > 0 ? `(${tests.join(` ${operator} `)})` : String(operator === 'AND');

/** A value to compare with, as its text. */
export const scalarText = converted(v.union([v.string(), v.number(), v.boolean()]), String);
