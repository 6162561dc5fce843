/** The operators and functions of Druid's expressions that take single values. */
import { quoteString } from '../../../sql/names';
import { unsupported } from '../../body';
import { asDouble, asOutput, asString, asTest, asTime, NULL, term, unify, type Term } from '../terms';
import { asInteger, asWide, constantOf, taking, typed, type Definition } from './signature';

/** Two longs stay longs, and any other pair is doubles. */
function numbers(a: Term, b: Term): [Term, Term] {
  const [x, y] = [asWide(a), asWide(b)];
  return x.kind === y.kind ? [x, y] : [asDouble(x), asDouble(y)];
}

const areStrings = (...values: Term[]): boolean =>
  values.some(({ kind }) => kind === 'string') && values.every(({ kind }) => kind === 'string' || kind === 'null');

const numeric = (write: (a: string, b: string, isLong: boolean) => string): Definition =>
  taking(2, 2, (a, b) => {
    const [x, y] = numbers(a, b);
    return term(x.kind, `(${write(x.sql, y.sql, x.kind === 'long')})`);
  });

const comparison = (operator: string): Definition =>
  taking(2, 2, (a, b) => {
    const isPlain = areStrings(a, b) || (a.kind === b.kind && a.kind !== 'json' && a.kind !== 'double');
    const [x, y] = isPlain ? [a, b] : numbers(a, b);
    return term('boolean', `(${x.sql} ${operator} ${y.sql})`);
  });

const logical = (operator: string): Definition =>
  taking(2, 2, (a, b) => term('boolean', `(${asTest(a).sql} ${operator} ${asTest(b).sql})`));

const sameKind = (write: (value: string) => string): Definition =>
  taking(1, 1, (value) => term(asWide(value).kind, `(${write(asWide(value).sql)})`));

export function variadic(name: string, values: readonly Term[]): Term {
  const alike = unify(values);
  if (alike.length === 0) return NULL;
  return term(alike[0].kind, `${name}(${alike.map(({ sql }) => sql).join(', ')})`);
}

/** Tests and results by turns, and perhaps a last result. */
function branches(args: readonly Term[], test: (arg: Term) => Term): Term {
  const tests = args.filter((_, index) => index % 2 === 0 && index < args.length - 1).map(test);
  const results = unify(args.filter((_, index) => index % 2 === 1 || index === args.length - 1));
  const arms = results.map(({ sql }, index) => (tests[index] ? `WHEN ${tests[index].sql} THEN ${sql}` : `ELSE ${sql}`));
  return term(results[0].kind, `(CASE ${arms.join(' ')} END)`);
}

const concat = (...args: Term[]): Term => term('string', `(${args.map((arg) => asString(arg).sql).join(' || ')})`);

/** Outside its domain a function of Java's gives NaN, where SQL's fails. */
const partial = (write: (x: string) => string, domain: (x: string) => string, edge = ''): Definition =>
  typed('double', 'd', (x) => {
    const infinite = edge && `WHEN ${x} = ${edge} THEN '-inf'::DOUBLE `;
    return `CASE WHEN ${domain(x)} THEN ${write(x)} ${infinite}WHEN ${x} IS NOT NULL THEN 'nan'::DOUBLE END`;
  });

const named = (names: string, define: (name: string) => Definition): Record<string, Definition> =>
  Object.fromEntries(names.split(' ').map((name) => [name, define(name)]));

export const extractMatch = (text: string, pattern: string, group = '0'): string =>
  `(CASE WHEN regexp_matches(${text}, ${pattern}) THEN regexp_extract(${text}, ${pattern}, ${group}) END)`;

/** Java writes a group as `$1`, and takes the character after a backslash as it is. */
const replacementOf = (java: string): string =>
  java.replace(/\$(\d)|\\(.)/gs, (_, group?: string, plain?: string) =>
    group ? `\\${group}` : plain === '\\' ? '\\\\' : (plain ?? ''),
  );

/** Its origin and its zone may each be null or empty for the usual one. */
const bucket = (name: string): Definition =>
  taking(2, 4, (time, period, origin = NULL, zone = NULL) => {
    const from =
      origin.kind === 'null' || origin.constant === '' ? NULL : origin.kind === 'string' ? origin : asTime(origin);
    const rest = zone.constant ? [from, zone] : from === NULL ? [] : [from];
    return term('time', `${name}(${[asTime(time), asString(period), ...rest].map(({ sql }) => sql).join(', ')})`);
  });

const add = numeric((a, b) => `${a} + ${b}`);
const equals = comparison('=');

export const scalarFunctions: Readonly<Record<string, Definition>> = {
  '+': taking(2, 2, (a, b) => (areStrings(a, b) ? concat(a, b) : add.translate(a, b))),
  '-': numeric((a, b) => `${a} - ${b}`),
  '*': numeric((a, b) => `${a} * ${b}`),
  '/': numeric((a, b, isLong) => `${a} ${isLong ? '//' : '/'} ${b}`),
  '%': numeric((a, b) => `${a} % ${b}`),
  '^': numeric((a, b, isLong) => (isLong ? `CAST(trunc(pow(${a}, ${b})) AS BIGINT)` : `pow(${a}, ${b})`)),
  negate: sameKind((x) => `- ${x}`),
  ...named('< <= > >= !=', comparison),
  '==': equals,
  '&&': logical('AND'),
  '||': logical('OR'),
  '!': taking(1, 1, (value) => term('boolean', `(NOT ${asTest(value).sql})`)),

  if: taking(3, 3, (...args) => branches(args, asTest)),
  case_searched: taking(2, Infinity, (...args) => branches(args, asTest)),
  case_simple: taking(3, Infinity, (value, ...args) => branches(args, (arg) => equals.translate(value, arg))),
  nvl: taking(2, 2, (...args) => variadic('coalesce', args)),
  ...named('coalesce greatest least', (name) => taking(0, Infinity, (...args) => variadic(name, args))),
  isnull: taking(1, 1, ({ sql }) => term('boolean', `(${sql} IS NULL)`)),
  notnull: taking(1, 1, ({ sql }) => term('boolean', `(${sql} IS NOT NULL)`)),

  concat: taking(1, Infinity, concat),
  format: taking(1, Infinity, (...args) =>
    term('string', `printf(${args.map((arg) => asOutput(arg).sql).join(', ')})`),
  ),
  like: typed(
    'boolean',
    'ss?s',
    (text, pattern, escape) => `${text} LIKE ${pattern}${escape ? ` ESCAPE ${escape}` : ''}`,
  ),
  parse_long: taking(1, 2, (text, radix) => {
    const prefix = radix && { 2: '0b', 16: '0x' }[constantOf(radix, 'The radix of parse_long')];
    if (radix && !prefix && radix.constant !== '10') throw unsupported(`The radix ${radix.constant} of parse_long`);
    const { sql } = asString(text);
    const digits = prefix
      ? `'${prefix}' || regexp_replace(${sql}, '^${prefix}', '', 'i')`
      : extractMatch(sql, `'^[-+]?\\d+$'`);
    return term('long', `TRY_CAST(${digits} AS BIGINT)`);
  }),
  regexp_extract: typed('string', 'ss?i', extractMatch),
  regexp_like: typed('boolean', 'ss', 'regexp_matches'),
  regexp_replace: taking(3, 3, (text, pattern, replacement) => {
    const replacing = quoteString(replacementOf(constantOf(replacement, 'The replacement of regexp_replace')));
    return term('string', `regexp_replace(${asString(text).sql}, ${asString(pattern).sql}, ${replacing}, 'g')`);
  }),
  contains_string: typed('boolean', 'ss', 'contains'),
  icontains_string: typed('boolean', 'ss', (text, part) => `contains(lower(${text}), lower(${part}))`),
  replace: typed('string', 'sss', 'replace'),
  substring: typed('string', 'sll', (text, start, length) => {
    const count = `CASE WHEN ${length} < 0 THEN length(${text}) ELSE ${length} END`;
    return `CASE WHEN ${start} < length(${text}) THEN substring(${text}, ${start} + 1, ${count}) END`;
  }),
  ...named('left right repeat', (name) => typed('string', 'sl', name)),
  ...named('lpad rpad', (name) => typed('string', 'sis', name)),
  ...named('trim ltrim rtrim', (name) => typed('string', 's?s', name)),
  ...named('lower upper reverse', (name) => typed('string', 's', name)),
  strlen: typed('long', 's', 'length'),
  strpos: typed('long', 'ss?l', (text, part, from) => {
    if (!from) return `strpos(${text}, ${part}) - 1`;
    const found = `strpos(substring(${text}, greatest(${from}, 0) + 1), ${part})`;
    return `CASE WHEN ${found} = 0 THEN -1 ELSE ${found} - 1 + greatest(${from}, 0) END`;
  }),

  timestamp: typed('time', 's?s', 'time_parse'),
  unix_timestamp: typed('long', 's?s', (...args) => `epoch_ms(time_parse(${args.join(', ')})) // 1000`),
  timestamp_floor: bucket('time_floor'),
  timestamp_ceil: bucket('time_ceil'),
  timestamp_shift: typed('time', 'tsi?s', 'time_shift'),
  timestamp_extract: typed('long', 'ts?s', 'time_extract'),
  timestamp_parse: typed('time', 's?ss', 'time_parse'),
  timestamp_format: typed('string', 't?ss', 'time_format'),

  ...named('atan cbrt ceil cos cosh cot exp floor sin sinh tan tanh', (name) => typed('double', 'd', name)),
  ...named('atan2 nextafter pow', (name) => typed('double', 'dd', name)),
  ...named('acos asin', (name) =>
    partial(
      (x) => `${name}(${x})`,
      (x) => `abs(${x}) <= 1`,
    ),
  ),
  sqrt: partial(
    (x) => `sqrt(${x})`,
    (x) => `${x} >= 0`,
  ),
  log: partial(
    (x) => `ln(${x})`,
    (x) => `${x} > 0`,
    '0',
  ),
  log10: partial(
    (x) => `log10(${x})`,
    (x) => `${x} > 0`,
    '0',
  ),
  log1p: partial(
    (x) => `ln(1 + ${x})`,
    (x) => `${x} > -1`,
    '-1',
  ),
  expm1: typed('double', 'd', (x) => `exp(${x}) - 1`),
  abs: sameKind((x) => `abs(${x})`),
  copysign: typed('double', 'dd', (x, sign) => `abs(${x}) * (1 - 2 * CAST(signbit(${sign}) AS INTEGER))`),
  div: taking(2, 2, (a, b) => asInteger(scalarFunctions['/'].translate(a, b))),
  safe_divide: numeric((a, b, isLong) => `${a} ${isLong ? '//' : '/'} nullif(${b}, 0)`),
  hypot: typed('double', 'dd', (x, y) => `sqrt(${x} * ${x} + ${y} * ${y})`),
  max: numeric((a, b) => `CASE WHEN ${a} >= ${b} THEN ${a} WHEN ${a} < ${b} THEN ${b} END`),
  min: numeric((a, b) => `CASE WHEN ${a} <= ${b} THEN ${a} WHEN ${a} > ${b} THEN ${b} END`),
  nextup: typed('double', 'd', (x) => `nextafter(${x}, 'inf'::DOUBLE)`),
  pi: typed('double', '', 'pi'),
  remainder: typed('double', 'dd', (x, y) => `${x} - ${y} * round_even(${x} / ${y}, 0)`),
  rint: typed('double', 'd', (x) => `round_even(${x}, 0)`),
  round: taking(1, 2, (value, digits) =>
    term(asWide(value).kind, `round(${asWide(value).sql}, CAST(${digits ? asInteger(digits).sql : 0} AS INTEGER))`),
  ),
  scalb: typed('double', 'dl', (x, power) => `${x} * pow(2, ${power})`),
  signum: typed('double', 'd', (x) => `CAST(sign(${x}) AS DOUBLE)`),
  todegrees: typed('double', 'd', 'degrees'),
  toradians: typed('double', 'd', 'radians'),
  bitwiseand: typed('long', 'll', (a, b) => `${a} & ${b}`),
  bitwiseor: typed('long', 'll', (a, b) => `${a} | ${b}`),
  bitwisexor: typed('long', 'll', 'xor'),
  bitwisecomplement: typed('long', 'l', (a) => `xor(${a}, -1)`),
  bitwiseshiftleft: typed('long', 'll', (a, b) => `${a} << ${b}`),
  bitwiseshiftright: typed('long', 'll', (a, b) => `${a} >> ${b}`),
};
