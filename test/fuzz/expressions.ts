import type { Choices } from './choices';
import { COMMON, type Column, type Family } from './schema';

/** What an expression may use. `subquery` makes a query that can see these columns, with outputs of the given families. */
export interface Scope {
  choices: Choices;
  columns: Column[];
  outer: Column[];
  subquery?: (families: Family[], oneRow: boolean) => string;
}

/** Each `$family` is an operand. */
const FORMS: Record<Family, string[]> = {
  integer: [
    '($integer + $integer)',
    '($integer - $integer)',
    '($integer * $integer)',
    '($integer % 3)',
    '($integer // 2)',
    '(- $integer)',
    'abs($integer)',
    'length($text)',
    'year($date)',
    'month($date)',
    'CAST($integer AS BIGINT)',
    'CAST($decimal AS BIGINT)',
    'TRY_CAST($text AS INTEGER)',
    'TRY_CAST($integer AS TINYINT)',
    'CAST($boolean AS INTEGER)',
    '($date - $date)',
    'strpos($text, $text)',
  ],
  decimal: [
    '($decimal + $decimal)',
    '($decimal - $integer)',
    '($decimal * 1.5)',
    'abs($decimal)',
    'round($decimal, 1)',
    'floor($decimal)',
    'TRY_CAST($integer AS DECIMAL(9,2))',
  ],
  double: [
    '($double + $double)',
    '($double * 2)',
    '($integer / 4)',
    'abs($double)',
    'ceil($double)',
    'CAST($integer AS DOUBLE)',
  ],
  text: [
    '($text || $text)',
    'upper($text)',
    'lower($text)',
    'substring($text, 2)',
    'left($text, 1)',
    'trim($text)',
    'concat($text, $integer)',
    "replace($text, 'a', $text)",
    'CAST($integer AS VARCHAR)',
    'CAST($date AS VARCHAR)',
    'CAST($boolean AS VARCHAR)',
  ],
  date: [
    '($date + 1)',
    "CAST(date_trunc('month', $date) AS DATE)",
    'CAST($date + INTERVAL 1 MONTH AS DATE)',
    'last_day($date)',
  ],
  boolean: [
    '($boolean AND $boolean)',
    '($boolean OR $boolean)',
    '($boolean AND $boolean)',
    '($boolean OR $boolean)',
    '(NOT $boolean)',
    '($boolean IS NOT TRUE)',
    "($text LIKE 'a%')",
    "($text NOT LIKE '%_b%')",
    'contains($text, $text)',
    '($integer < $decimal)',
    '($integer >= $double)',
    '($integer = $decimal)',
    "($date < TIMESTAMP '2024-02-29 12:00:00')",
  ],
};

const COMPARISONS = ['=', '=', '=', '<', '<>', '>=', '>', '<=', 'IS DISTINCT FROM', 'IS NOT DISTINCT FROM'];
/** No decimal is here: DuckDB forgets the type of decimal arithmetic on a constant NULL. */
const NULLS = { integer: 'INTEGER', double: 'DOUBLE', text: 'VARCHAR', date: 'DATE', boolean: 'BOOLEAN' };

export const someFamily = ({ choices, columns }: Scope): Family =>
  columns.length ? choices.pick(columns).family : 'integer';

const constant = (choices: Choices, family: Family) =>
  choices.chance(8) && family in NULLS
    ? `NULL::${NULLS[family]}`
    : `(${choices.pick(COMMON[family])})`.replace(/^\(([^-]*)\)$/, '$1');

/** A column where there is one of the family, mostly. */
export function operand({ choices, columns, outer }: Scope, family: Family, constants = 20) {
  const [own, outside] = [columns, outer].map((list) => list.filter((column) => column.family === family));
  const candidates = choices.chance(20) && outside.length ? outside : own;
  return choices.chance(constants) || candidates.length === 0
    ? constant(choices, family)
    : choices.pick(candidates).sql;
}

export function expression(scope: Scope, family: Family, depth: number): string {
  const { choices, subquery } = scope;
  const part = (of = family) => expression(scope, of, depth - 1);
  const deep = Number(depth > 0);
  return choices.weighted(
    [family === 'boolean' ? 1 : 12, () => operand(scope, family)],
    [family === 'boolean' ? 12 : 0, () => test(scope, depth)],
    [6 * deep, () => choices.pick(FORMS[family]).replace(/\$(\w+)/g, (_, of) => part(of))],
    [deep, () => `CASE WHEN ${part('boolean')} THEN ${part()}${choices.chance(70) ? ` ELSE ${part()}` : ''} END`],
    [deep, () => `${choices.pick(['coalesce', 'coalesce', 'nullif', 'greatest', 'least'])}(${part()}, ${part()})`],
    [subquery ? 2 * deep : 0, () => `(${subquery([family], true)})`],
  );
}

/** A comparison between a column of the scope and one of `others`, as joins and correlations have. */
export function link(scope: Scope, others: Column[]) {
  const { choices, columns } = scope;
  const pairs = columns.flatMap((a) => others.filter((b) => a.family === b.family).map((b) => [a.sql, b.sql]));
  return pairs.length ? choices.pick(pairs).join(` ${choices.chance(30) ? choices.pick(COMPARISONS) : '='} `) : 'true';
}

function test(scope: Scope, depth: number) {
  const { choices, subquery } = scope;
  const family = someFamily(scope);
  const subject = () =>
    depth > 0 && family !== 'boolean' ? expression(scope, family, depth - 1) : operand(scope, family, 0);
  const not = () => choices.pick(['', 'NOT ']);
  const nested = Number(depth > 0 && subquery !== undefined);
  const branch = () => `(${test(scope, 0)} AND ${test(scope, 0)})`;
  const text = choices.weighted(
    [3, () => `${subject()} IS ${not()}NULL`],
    [8, () => `${subject()} ${choices.pick(COMPARISONS)} ${operand(scope, family, 60)}`],
    [3 * nested, () => `${subject()} ${choices.pick(COMPARISONS)} (${subquery([family], true)})`],
    [2, () => `${subject()} ${not()}IN (${choices.several(1, 4, () => operand(scope, family, 90)).join(', ')})`],
    [1, () => `${subject()} ${not()}BETWEEN ${operand(scope, family, 70)} AND ${operand(scope, family, 70)}`],
    [Number(depth > 0), () => `${branch()} OR ${branch()}`],
    [3 * nested, () => `${not()}EXISTS (${subquery([family], false)})`],
    [4 * nested, () => `${subject()} ${not()}IN (${subquery([family], false)})`],
    [
      2 * nested,
      () =>
        `${subject()} ${choices.pick(['<', '>=', '<>', '='])} ${choices.pick(['ANY', 'ALL'])} (${subquery([family], false)})`,
    ],
  );
  return `(${text})`;
}

/** Sums are of exact numbers, so that the order of the rows cannot show. */
const AGGREGATES: Record<Family, string[]> = {
  integer: ['count(*)', 'count($any)', 'sum($integer)', 'count(DISTINCT $any)', 'sum(DISTINCT $integer)', 'count(*)'],
  // DuckDB rounds what it compares with a DECIMAL(38,0), so sums get the largest scale in use.
  decimal: ['sum($decimal + 0.0000)'],
  double: ['avg($integer % 64)'],
  text: [],
  date: [],
  boolean: ['bool_and($boolean)', 'bool_or($boolean)'],
};

export function aggregate(scope: Scope, family: Family, inWindow = false) {
  const { choices } = scope;
  // An aggregate of outer columns alone would belong to the outer query.
  const own = { ...scope, outer: [], subquery: undefined };
  const text = family === 'text' && !inWindow && choices.chance(30) && operand(own, 'text', 0);
  if (text && !/^('|NULL)/.test(text)) return `string_agg(${text}, '|' ORDER BY ${text})`;
  const call = choices
    .pick([...AGGREGATES[family], `min($${family})`, `max($${family})`])
    .replace(/\$(\w+)/g, (_, of) => expression(own, of === 'any' ? someFamily(own) : of, 1));
  return choices.chance(12) ? `${call} FILTER (WHERE ${expression(own, 'boolean', 0)})` : call;
}

export const direction = (choices: Choices) => choices.pick(['', ' DESC', ' NULLS FIRST', ' DESC NULLS FIRST']);

/** What depends on the position of a row is ordered by all columns, so that rows that tie cannot be told apart. */
export function windowCall(scope: Scope, family: Family) {
  const { choices, columns } = scope;
  const keys = (least: number) => choices.several(least, 2, () => choices.pick(columns).sql);
  const partition = keys(0);
  const over = (order: string[], frame = '') =>
    `OVER (${partition.length ? `PARTITION BY ${partition.join(', ')} ` : ''}${order.length ? `ORDER BY ${order.map((key) => key + direction(choices)).join(', ')}` : ''}${frame})`;
  const totalOrder = () => [...keys(0), ...columns.map(({ sql }) => sql)];
  const frame = (unit: string, offsets: boolean) => {
    const start = choices.pick([
      'UNBOUNDED PRECEDING',
      'CURRENT ROW',
      ...(offsets ? ['2 PRECEDING', '1 PRECEDING'] : []),
    ]);
    const end = choices.pick(['CURRENT ROW', 'UNBOUNDED FOLLOWING', ...(offsets ? ['1 FOLLOWING'] : [])]);
    return ` ${unit} BETWEEN ${start} AND ${end}${choices.pick(['', '', '', ' EXCLUDE CURRENT ROW', ' EXCLUDE GROUP', ' EXCLUDE TIES'])}`;
  };
  const summary = () => aggregate(scope, family, true);
  const ranks = Number(family === 'integer');
  return choices.weighted(
    [2, () => `${summary()} ${over(keys(0))}`],
    [2 * ranks, () => `${choices.pick(['rank()', 'dense_rank()'])} ${over(keys(1))}`],
    [2 * ranks, () => `${choices.pick(['row_number()', 'ntile(3)'])} ${over(totalOrder())}`],
    [
      1,
      () =>
        `${choices.pick(['lag', 'lead', 'first_value', 'last_value'])}(${operand(scope, family)}) ${over(totalOrder())}`,
    ],
    [1, () => `${summary()} ${over(totalOrder(), frame('ROWS', true))}`],
    [1, () => `${summary()} ${over(keys(1), choices.chance(50) ? frame('GROUPS', true) : frame('RANGE', false))}`],
  );
}
