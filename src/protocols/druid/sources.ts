/** Data sources: what stands in a FROM clause, and the columns that it offers. */
import * as v from 'valibot';
import type { Dataset } from '../../catalog/dataset';
import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import type { Field } from '../../core/types';
import { quoteName, quotePath, quoteString } from '../../sql/names';
import { converted, invalid, name, shape, some, variants, word, type Reader } from '../body';
import type { Session } from '../session';
import { virtualColumn } from './dimensions';
import { expression } from './expressions';
import { filter, type Filter } from './filters';
import { asList, asTest, asType, columnTerm, druidType, elementOf, NULL, numberOf, term, unify } from './terms';
import type { Lookup, Term } from './terms';

export type Columns = ReadonlyMap<string, Term>;

export interface Source {
  readonly from: string;
  readonly columns: Columns;
  /** Conditions that its rows must meet. */
  readonly where: readonly string[];
  /** Set where it is one table or view. */
  readonly dataset?: Dataset;
}

/** A query whose columns have these names, which SQL may be unable to tell apart. */
export interface Relation {
  readonly sql: string;
  readonly names: readonly string[];
}

/** The aliases that it puts in the FROM clause start with `alias`. */
export type Opener = (session: Session, alias: string) => Promise<Source>;

/** As in Druid, a column that is not there is NULL. */
export const lookupIn =
  (columns: Columns): Lookup =>
  (wanted) =>
    columns.get(wanted) ?? [...columns].find(([name]) => name.toLowerCase() === wanted.toLowerCase())?.[1] ?? NULL;

export const columnsOf = (fields: readonly Field[], alias: string): Columns =>
  new Map(fields.map(({ name, type }) => [name, columnTerm(`${alias}.${quoteName(name)}`, type)]));

/** A name with dots is a dataset of the home space if there is one, and otherwise a path. */
export function pathNamed(given: string, { scope }: Session): readonly string[] {
  const parts = given.split('.');
  return !scope.snapshot.find([given]) && scope.snapshot.findFolder(parts.slice(0, 1)) && parts.length > 1
    ? parts
    : [given];
}

export const tableNamed =
  (given: string): Opener =>
  async (session, alias) => {
    const { scope } = session;
    const path = pathNamed(given, session);
    const known = scope.snapshot.find(path);
    if (!known && path.length === 1) {
      const hint = didYouMean(given, scope.environment.datasetNames());
      throw new LochanError('not_found', `There is no dataSource named "${given}".${hint}`);
    }
    const isStored = known?.kind === 'table' && !known.origin;
    const fields = isStored ? known.table.columns : await session.columns(`FROM ${quotePath(path)}`);
    return {
      from: `${quotePath(path)} AS ${alias}`,
      columns: columnsOf(fields, alias),
      where: [],
      dataset: scope.snapshot.find(path),
    };
  };

async function derived({ sql, names }: Relation, session: Session, alias: string): Promise<Source> {
  const fields = await session.columns(sql);
  return {
    from: `(${sql}) AS ${alias}(${names.map((_, index) => `c${index}`).join(', ')})`,
    columns: new Map(names.map((name, index) => [name, columnTerm(`${alias}.c${index}`, fields[index].type)])),
    where: [],
  };
}

export const selectFrom = ({ from, where }: Pick<Source, 'from' | 'where'>, items: readonly string[]): string =>
  `SELECT ${items.join(', ')} FROM ${from}${where.length > 0 ? ` WHERE ${where.join(' AND ')}` : ''}`;

export const union =
  (openers: readonly Opener[]): Opener =>
  async (session, alias) => {
    if (openers.length === 1) return openers[0](session, alias);
    const sources: Source[] = [];
    for (const open of openers) sources.push(await open(session, `${alias}u`));
    const names = [...new Set(sources.flatMap(({ columns }) => [...columns.keys()]))];
    const columns = names.map((name) => {
      const values = unify(sources.map((source) => source.columns.get(name) ?? NULL));
      return values.some(({ isList }) => isList) ? values.map(asList) : values;
    });
    const selects = sources.map((source, index) =>
      selectFrom(
        source,
        columns.map((values) => values[index].sql),
      ),
    );
    return derived({ sql: selects.join(' UNION ALL '), names }, session, alias);
  };

function valueTerm(value: unknown): Term {
  if (value === null) return NULL;
  if (typeof value === 'boolean') return term('long', String(Number(value)));
  if (typeof value === 'number') return term(Number.isInteger(value) ? 'long' : 'double', numberOf(value) ?? 'NULL');
  if (!Array.isArray(value))
    return term('string', quoteString(typeof value === 'string' ? value : JSON.stringify(value)));
  const items = unify(value.map(valueTerm));
  return term(items[0]?.kind ?? 'null', `[${items.map(({ sql }) => sql).join(', ')}]`, true);
}

const inline = shape(
  {
    columnNames: some(name),
    columnTypes: v.optional(v.array(v.nullable(druidType))),
    rows: v.array(v.array(v.unknown())),
  },
  ({ columnNames: names, columnTypes, rows }): Opener => {
    const odd = rows.findIndex((row) => row.length !== names.length);
    if (odd >= 0) throw invalid(`rows[${odd}] must have ${names.length} values, one for each of columnNames.`);
    const given = rows.length > 0 ? rows : [names.map(() => null)];
    const columns = names.map((_, at) =>
      unify(given.map((row) => asType(valueTerm(row[at]), columnTypes?.[at] ?? undefined))),
    );
    const values = given.map((_, row) => `(${columns.map((column) => column[row].sql).join(', ')})`);
    const sql = `FROM (VALUES ${values.join(', ')})${rows.length > 0 ? '' : ' LIMIT 0'}`;
    return (session, alias) => derived({ sql, names }, session, alias);
  },
);

const restricted = (source: Source, test?: Filter): Source =>
  test ? { ...source, where: [...source.where, test(lookupIn(source.columns))] } : source;

/** `subquery` reads a query that may stand for a table. */
export function dataSourceOf(subquery: Reader<(session: Session) => Promise<Relation>>): Reader<Opener> {
  const inner = v.lazy(() => dataSource);

  /** A side of a join is one item of a FROM clause, with its conditions inside. */
  async function side(source: Source, session: Session, alias: string): Promise<Source> {
    const sql = selectFrom(
      source,
      [...source.columns.values()].map((value) => value.sql),
    );
    return derived({ sql, names: [...source.columns.keys()] }, session, alias);
  }

  const join = shape(
    {
      left: inner,
      right: inner,
      rightPrefix: name,
      condition: expression,
      joinType: word('INNER', 'LEFT', 'RIGHT', 'FULL'),
      leftFilter: v.optional(filter),
    },
    (spec): Opener =>
      async (session, alias) => {
        const left = await side(restricted(await spec.left(session, 't'), spec.leftFilter), session, `${alias}l`);
        const right = await side(await spec.right(session, 't'), session, `${alias}r`);
        const prefixed = [...right.columns].map(([name, value]) => [spec.rightPrefix + name, value] as const);
        const columns = new Map([...left.columns, ...prefixed]);
        const condition = spec.condition(lookupIn(columns));
        if (condition.isList) throw invalid('The condition of a join cannot use a multi-value dimension.');
        return {
          from: `${left.from} ${spec.joinType} JOIN ${right.from} ON ${asTest(condition).sql}`,
          columns,
          where: [],
        };
      },
  );

  const unnest = shape(
    { base: inner, virtualColumn, unnestFilter: v.optional(filter) },
    (spec): Opener =>
      async (session, alias) => {
        const base = await spec.base(session, `${alias}b`);
        const list = asList(spec.virtualColumn.value(lookupIn(base.columns)));
        const columns = new Map([...base.columns, [spec.virtualColumn.name, elementOf(list, `${alias}.v`)]]);
        const from = `${base.from} CROSS JOIN UNNEST(${list.sql}) AS ${alias}(v)`;
        return restricted({ from, columns, where: base.where }, spec.unnestFilter);
      },
  );

  const dataSource: Reader<Opener> = variants<Opener>(
    {
      table: shape({ name }, (spec) => tableNamed(spec.name)),
      union: shape({ dataSources: some(inner) }, (spec) => union(spec.dataSources)),
      inline,
      query: shape(
        { query: subquery },
        ({ query }) =>
          async (session, alias) =>
            derived(await query(session), session, alias),
      ),
      join,
      unnest,
      filter: shape(
        { base: inner, filter },
        (spec) => async (session, alias) => restricted(await spec.base(session, alias), spec.filter),
      ),
    },
    { short: converted(name, tableNamed) },
  );
  return dataSource;
}
