/** A query taken apart into clauses, each in its author's own spelling, and put together again. */
import { tokenize } from '../../sql/lexer';
import { spellName } from '../../sql/names';
import { freeName } from '../names';
import { columnPathOf, sameName } from './expressions';

/** One column of the result. */
export interface Item {
  readonly name: string;
  readonly sql: string;
  /** It gets its name without AS. */
  readonly isUnnamed?: boolean;
  /** The column of the star that it came from. */
  readonly origin?: string;
}

/** A term of ORDER BY, which is one of the result's columns where it has a `name`. */
export interface Term {
  readonly name?: string;
  readonly sql: string;
  /** DESC, NULLS FIRST and their like. */
  readonly suffix: string;
}

interface Star {
  /** `t.`, or nothing. */
  readonly qualifier: string;
  readonly columns: readonly string[];
}

export interface Shape {
  /** The whole WITH clause. */
  readonly with?: string;
  readonly distinct?: boolean;
  readonly items: readonly Item[];
  readonly star?: Star;
  readonly from?: string;
  readonly where?: string;
  readonly groupBy?: string;
  readonly having?: string;
  readonly orderBy: readonly Term[];
  /** LIMIT and OFFSET, with their keywords. */
  readonly limit?: string;
  /** Its parts lean on each other's names, so that none can change. */
  readonly isClosed?: boolean;
}

const LINE_WIDTH = 80;
/** More columns than this are easier to read as a star with exceptions. */
const MOST_LISTED = 20;

export const columnItem = (name: string, qualifier = ''): Item => ({
  name,
  sql: qualifier + spellName(name),
  isUnnamed: true,
  origin: name,
});

const itemText = ({ name, sql, isUnnamed }: Item): string =>
  isUnnamed || columnPathOf(sql)?.at(-1) === name ? sql : `${sql} AS ${spellName(name)}`;

function selectList({ items, star }: Shape): string[] {
  const own = items.filter(({ origin }) => origin !== undefined);
  const first = items.indexOf(own[0]);
  if (!star || own.length === 0 || own.some((item, index) => items[first + index] !== item)) return items.map(itemText);
  const originOf = ({ origin = '' }: Item): string => spellName(origin);
  const kept = new Set(own.map(({ origin }) => origin));
  const excluded = star.columns.filter((column) => !kept.has(column));
  const replaced = own.filter((item) => item.sql !== star.qualifier + originOf(item));
  const renamed = own.filter(({ name, origin }) => name !== origin);
  const changes = excluded.length + replaced.length + renamed.length;
  const isShorter =
    own.length > MOST_LISTED && changes < own.length && !replaced.some((item) => renamed.includes(item));
  if (changes > 0 && !isShorter) return items.map(itemText);
  const exceptions = Object.entries({
    EXCLUDE: excluded.map(spellName),
    REPLACE: replaced.map((item) => `${item.sql} AS ${originOf(item)}`),
    RENAME: renamed.map((item) => `${originOf(item)} AS ${spellName(item.name)}`),
  }).flatMap(([word, parts]) => (parts.length > 0 ? ` ${word} (${parts.join(', ')})` : []));
  return items
    .toSpliced(first, own.length, { name: '', sql: `${star.qualifier}*${exceptions.join('')}`, isUnnamed: true })
    .map(itemText);
}

function list(keyword: string, parts: readonly string[]): string {
  const line = `${keyword} ${parts.join(', ')}`;
  return line.length <= LINE_WIDTH && !line.includes('\n') ? line : `${keyword}\n  ${parts.join(',\n  ')}`;
}

export function printShape(shape: Shape): string {
  const { from, where, groupBy, having, orderBy } = shape;
  return [
    shape.with,
    list(shape.distinct ? 'SELECT DISTINCT' : 'SELECT', selectList(shape)),
    from && `FROM ${from}`,
    where && `WHERE ${where}`,
    groupBy && `GROUP BY ${groupBy}`,
    having && `HAVING ${having}`,
    orderBy.length > 0 &&
      list(
        'ORDER BY',
        orderBy.map(({ sql, suffix }) => `${sql} ${suffix}`.trimEnd()),
      ),
    shape.limit,
  ]
    .filter(Boolean)
    .join('\n');
}

/** A line break within a string or a name must stay as it is. */
function indented(sql: string): string {
  const tokens = tokenize(sql);
  const isQuoted = (at: number): boolean => tokens.some(({ start, end }) => start < at && at < end);
  return `  ${sql.replace(/\n/g, (_, at: number) => (isQuoted(at) ? '\n' : '\n  '))}`;
}

/** `SELECT * FROM` a new common table that holds `sql`. Its name keeps clear of all in the query, and of `taken`. */
export function selectFrom(
  sql: string,
  names: readonly string[],
  wanted: string,
  before?: string,
  taken: readonly string[] = [],
): Shape {
  const name = freeName(wanted, [...tokenize(`${before ?? ''}\n${sql}`).map(({ text }) => text), ...taken]);
  // A result may have names that differ only in case, which a table may not.
  const columns = names.reduce<string[]>((given, next) => [...given, freeName(next, given)], []);
  const aliases = columns.every((column, index) => column === names[index])
    ? ''
    : ` (${columns.map(spellName).join(', ')})`;
  return {
    with: `${before ? `${before},\n` : 'WITH '}${name}${aliases} AS (\n${indented(sql)}\n)`,
    items: columns.map((column) => columnItem(column)),
    star: { qualifier: '', columns },
    from: name,
    orderBy: [],
  };
}

/** The same rows, from a query on which any step can be taken. Their order moves outwards where it can. */
export function wrap(shape: Shape, taken?: readonly string[]): Shape {
  const { items, orderBy, limit, groupBy, where, distinct } = shape;
  const canMove = orderBy.every(({ name }) => name !== undefined);
  const inner = printShape({ ...shape, with: undefined, orderBy: canMove && !limit ? [] : orderBy });
  const wanted = groupBy
    ? 'grouped'
    : limit
      ? 'first_rows'
      : distinct
        ? 'distinct_rows'
        : where
          ? 'filtered'
          : 'prepared';
  const outer = selectFrom(
    inner,
    items.map(({ name }) => name),
    wanted,
    shape.with,
    taken,
  );
  const moved = orderBy.map(({ name = '', suffix }) => {
    const item = outer.items[items.findIndex((other) => sameName(other.name, name))];
    return { name: item?.name, sql: item?.sql, suffix };
  });
  return { ...outer, orderBy: canMove ? moved : [] };
}
