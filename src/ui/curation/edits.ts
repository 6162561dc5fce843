/**
 * The ways in which a step changes a query. Each goes into the SELECT that is there where that gives the same rows as
 * working on its result would, and otherwise into a new one around it. Columns are given by their position.
 */
import { LochanError } from '../../core/errors';
import { spellName } from '../../sql/names';
import { parseQuery } from '../../sql/parser';
import { partsOf } from '../catalog/paths';
import { freeName } from '../names';
import { columnPathOf, conjoin, isSteady, namesIn, operand, sameName } from './expressions';
import { columnItem, wrap, type Item, type Shape, type Term } from './shape';

export type Edit = (shape: Shape) => Shape;

/** A new column. */
export interface Made {
  readonly name: string;
  readonly sql: string;
}

/** An expression that is longer reads better under its name than written out again. */
const LONGEST_REPEATED = 70;

const isColumn = ({ sql }: Item): boolean => columnPathOf(sql) !== undefined;
const canRepeat = ({ sql }: Item): boolean => sql.length <= LONGEST_REPEATED && isSteady(sql);
const areSteady = (items: readonly Item[]): boolean => items.every(({ sql }) => isSteady(sql));

/** With DISTINCT or GROUP BY ALL, the columns decide which rows there are. */
const canChoose = ({ isClosed, distinct, groupBy = '' }: Shape): boolean =>
  !isClosed && !distinct && !sameName(groupBy, 'all');

/** Without a plain column beside them, its calls may be aggregates. */
const mayAggregate = ({ groupBy, items }: Shape): boolean => !groupBy && !items.some(isColumn);

/** It has a row for each row of its tables that passes WHERE. */
const isRowByRow = (shape: Shape): boolean =>
  canChoose(shape) && !shape.groupBy && !shape.having && !shape.limit && !mayAggregate(shape) && areSteady(shape.items);

const fitting = (shape: Shape, fits: boolean): Shape => (fits ? shape : wrap(shape));

/** In ORDER BY and HAVING, a new alias would take the place of a column of the table. */
function wouldCapture({ orderBy, having }: Shape, names: readonly string[]): boolean {
  const used = [having, ...orderBy.map(({ name, sql }) => (name === undefined ? sql : ''))].flatMap((sql) =>
    namesIn(sql),
  );
  return names.some((name) => used.includes(name.toLowerCase()));
}

function withItems(shape: Shape, items: readonly Item[]): Shape {
  const names = new Set<string>();
  for (const { name } of items) {
    if (!name.trim()) throw new LochanError('invalid_argument', 'Give the column a name.');
    if (names.has(name.toLowerCase()))
      throw new LochanError('invalid_argument', `There is a column named "${name}" already.`);
    names.add(name.toLowerCase());
  }
  if (items.length === 0) throw new LochanError('invalid_argument', 'A result needs at least one column.');
  return { ...shape, items };
}

/** The terms that sorted by columns which are gone go on sorting by their expressions. */
const withoutNames = (orderBy: readonly Term[], gone: readonly Item[]): Term[] =>
  orderBy.map((term) => {
    const item = gone.find(({ name }) => name === term.name);
    return item ? { sql: item.sql, suffix: term.suffix } : term;
  });

const sortsBy = ({ orderBy }: Shape, { name }: Item): boolean => orderBy.some((term) => term.name === name);

export const rename =
  (column: number, name: string): Edit =>
  (given) => {
    const shape = fitting(given, !given.isClosed && !wouldCapture(given, [name]));
    const old = shape.items[column];
    const orderBy = shape.orderBy.map((term) =>
      term.name === old.name ? { ...term, name, sql: spellName(name) } : term,
    );
    return { ...withItems(shape, shape.items.with(column, { ...old, name, isUnnamed: false })), orderBy };
  };

export const drop =
  (columns: readonly number[]): Edit =>
  (given) => {
    const goneFrom = ({ items }: Shape): Item[] => columns.map((column) => items[column]);
    const isLoose = (item: Item): boolean =>
      !sortsBy(given, item) || (isColumn(item) && sameName(item.sql, spellName(item.name)));
    const shape = fitting(
      given,
      canChoose(given) && !mayAggregate(given) && areSteady(goneFrom(given)) && goneFrom(given).every(isLoose),
    );
    const kept = shape.items.filter((_, column) => !columns.includes(column));
    return { ...withItems(shape, kept), orderBy: withoutNames(shape.orderBy, goneFrom(shape)) };
  };

/** Puts columns that `make` writes from one column in its place, or with `keep`, after it. */
export const derive =
  (column: number, make: (x: string) => readonly Made[], keep = false): Edit =>
  (given) => {
    const old = given.items[column];
    const trial = make(operand(old.sql));
    const fits =
      canChoose(given) &&
      canRepeat(old) &&
      (keep || !sortsBy(given, old)) &&
      (areSteady(trial) || isRowByRow(given)) &&
      !wouldCapture(
        given,
        trial.map(({ name }) => name),
      );
    const shape = fitting(
      given,
      fits || (isRowByRow(given) && isColumn(old) && given.orderBy.every(({ name }) => name !== undefined)),
    );
    const source = shape.items[column];
    const made: Item[] = [...make(operand(source.sql))];
    if (!keep && made.length === 1) made[0] = { ...made[0], origin: source.origin };
    const isGone = !keep && !made.some(({ name }) => name === source.name);
    const items = shape.items.toSpliced(keep ? column + 1 : column, keep ? 0 : 1, ...made);
    const orderBy = shape.orderBy.map((term) =>
      term.name === source.name && !keep ? { ...term, sql: spellName(source.name) } : term,
    );
    return { ...withItems(shape, items), orderBy: isGone ? withoutNames(orderBy, [source]) : orderBy };
  };

/** `sql` is in the names of the result. */
export const calculate =
  ({ name, sql }: Made): Edit =>
  (given) => {
    const used = namesIn(sql);
    const isOwnName = (item: Item): boolean =>
      !used.includes(item.name.toLowerCase()) || sameName(columnPathOf(item.sql)?.join('.') ?? '', item.name);
    const fits = canChoose(given) && given.items.every(isOwnName) && (isSteady(sql) || isRowByRow(given));
    const shape = fitting(given, fits && !wouldCapture(given, [name]));
    return withItems(shape, [...shape.items, { name, sql }]);
  };

export const filter =
  (column: number, condition: (x: string) => string): Edit =>
  (given) => {
    const { isClosed, limit, items } = given;
    const shape = fitting(
      given,
      !isClosed && !limit && !mayAggregate(given) && areSteady(items) && canRepeat(items[column]),
    );
    const item = shape.items[column];
    const clause = shape.groupBy && !isColumn(item) ? 'having' : 'where';
    return { ...shape, [clause]: conjoin(shape[clause], condition(operand(item.sql))) };
  };

export const sort =
  (column: number, descending: boolean): Edit =>
  (given) => {
    const shape = fitting(given, !given.limit);
    const { name, sql, isUnnamed } = shape.items[column];
    return { ...shape, orderBy: [{ name, sql: isUnnamed ? sql : spellName(name), suffix: descending ? 'DESC' : '' }] };
  };

export interface Measure {
  readonly name: string;
  readonly column: number;
  readonly write: (x: string) => string;
}

/** The largest groups by the first measure come first. */
export const group =
  (keys: readonly number[], measures: readonly Measure[]): Edit =>
  (given) => {
    const fits =
      isRowByRow(given) &&
      keys.every((key) => isColumn(given.items[key])) &&
      measures.every(({ column }) => canRepeat(given.items[column]));
    const shape = fitting(given, fits);
    const grouped = keys.map((key): Item => ({ ...shape.items[key], origin: undefined }));
    const items = [...grouped];
    for (const { name, column, write } of measures) {
      items.push({
        name: freeName(
          name,
          items.map((item) => item.name),
        ),
        sql: write(shape.items[column].sql),
      });
    }
    const leading = measures.length > 0 ? [items[keys.length]] : grouped;
    const orderBy = leading.map(({ name }) => ({
      name,
      sql: spellName(name),
      suffix: measures.length > 0 ? 'DESC' : '',
    }));
    return {
      ...withItems(shape, items),
      star: undefined,
      groupBy: grouped.map(({ sql }) => sql).join(', '),
      orderBy: keys.length > 0 ? orderBy : [],
    };
  };

export interface Joining {
  readonly type: 'INNER' | 'LEFT' | 'RIGHT' | 'FULL';
  /** As SQL spells it. */
  readonly path: string;
  readonly columns: readonly string[];
  /** A column of the result, and one of the dataset. With `asText`, they are compared as text. */
  readonly keys: readonly { readonly left: number; readonly right: string; readonly asText?: boolean }[];
}

/** The name of the only table of a query that selects all of it. */
function soleTable({ from, where, orderBy, items, star, ...rest }: Shape): string | undefined {
  const isWhole = items.length === star?.columns.length && items.every(({ name, sql }) => sql === spellName(name));
  if (!from || where || !isWhole || !isRowByRow({ ...rest, items, orderBy })) return undefined;
  const { body } = parseQuery(`FROM ${from}`);
  const table = body.kind === 'select' && body.from?.kind === 'table' ? body.from : undefined;
  return table && !table.alias?.columns.length ? (table.alias?.name.text ?? table.name.path.at(-1)) : undefined;
}

export const join =
  ({ type, path, columns, keys }: Joining): Edit =>
  (given) => {
    const parts = partsOf(path);
    const short = parts[parts.length - 1];
    const shape = soleTable(given) ? given : wrap(given, [short]);
    const leftName = soleTable(shape) ?? '';
    const rightName = freeName(short, [leftName]);
    const [left, right] = [`${spellName(leftName)}.`, `${spellName(rightName)}.`];
    const items = shape.items.map(({ name }) => columnItem(name, left));
    for (const column of columns) {
      // Where every row has a left side, a key of the right says nothing new.
      if ((type === 'INNER' || type === 'LEFT') && keys.some((key) => key.right === column)) continue;
      const taken = items.map(({ name }) => name);
      const name = taken.some((other) => sameName(other, column))
        ? freeName(`${rightName}_${column}`, [...taken, ...columns])
        : column;
      items.push({ name, sql: right + spellName(column) });
    }
    const conditions = keys.map((key) =>
      [items[key.left].sql, right + spellName(key.right)]
        .map((sql) => (key.asText ? `CAST(${sql} AS VARCHAR)` : sql))
        .join(' = '),
    );
    const table = rightName === short ? path : `${path} AS ${spellName(rightName)}`;
    return {
      ...shape,
      items,
      star: { qualifier: left, columns: shape.items.map(({ name }) => name) },
      from: `${shape.from}\n${type === 'INNER' ? '' : `${type} `}JOIN ${table} ON ${conditions.join(' AND ')}`,
      orderBy: shape.orderBy.filter(({ name }) => name !== undefined),
    };
  };
