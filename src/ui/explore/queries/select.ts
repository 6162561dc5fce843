/** The one shape of query that views send: some measures for some groups. */
import { quoteName } from '../../../sql/names';
import { freeName } from '../../names';
import type { Measure, Model } from '../model/fields';
import type { Amount } from '../model/formats';
import type { FilterOf, Key } from '../state/view';
import { fromClause } from './from';
import type { Grouping } from './grouping';
import { clause, type Sql } from './statement';

/** Which groups of the last grouping to keep, within each of those before it. */
export interface Ranking {
  /** Without one, groups are in the order of their keys. */
  readonly by?: Measure;
  readonly descending: boolean;
  readonly limit: number;
  readonly having: readonly (Pick<FilterOf<'measure'>, 'op' | 'value'> & { readonly measure: Measure })[];
}

export interface Selection {
  readonly groupings: readonly Grouping[];
  readonly measures: readonly Measure[];
  readonly where: readonly Sql[];
  readonly ranking?: Ranking;
}

export interface Found {
  readonly keys: readonly Key[];
  readonly amounts: readonly Amount[];
}

export function select(
  model: Model,
  selection: Selection,
): { sql: Sql; read: (row: Record<string, unknown>) => Found } {
  const { groupings, measures, where, ranking } = selection;
  const dimensions = groupings.map(({ dimension }) => dimension);
  const names: string[] = [];
  for (const { label } of [...dimensions, ...measures]) names.push(freeName(label.toWellFormed() || 'value', names));

  const sql: Sql = (bind) => {
    const keys = groupings.map((grouping) => grouping.sql(bind));
    const outputs = [...keys, ...measures.map((measure) => measure.sql)];
    const places = keys.map((_, index) => String(index + 1));
    const conditions = where.map((condition) => condition(bind));
    const tests = ranking?.having.map(({ measure, op, value }) => `${measure.sql} ${op} ${bind(value)}`) ?? [];
    const grouped =
      `SELECT ${outputs.map((output, index) => `${output} AS ${quoteName(names[index])}`).join(', ')}\n` +
      fromClause(model, dimensions) +
      clause('WHERE', conditions, '\n  AND ') +
      clause('GROUP BY', places) +
      clause('HAVING', tests, ' AND ');
    if (!ranking) return grouped;

    const { by, descending, limit } = ranking;
    const way = descending ? ' DESC' : '';
    // Ties go by key, so that the same groups come every time.
    const order = (key: string): string => (by ? `${by.sql}${way}, ${key}` : key + way);
    if (keys.length === 1) return `${grouped}\nORDER BY ${order('1')}\nLIMIT ${limit}`;
    const window = `PARTITION BY ${keys.slice(0, -1).join(', ')} ORDER BY ${order(keys[keys.length - 1])}`;
    const sorted = [...places.slice(0, -1), order(String(keys.length))].join(', ');
    return `${grouped}\nQUALIFY row_number() OVER (${window}) <= ${limit}\nORDER BY ${sorted}`;
  };

  const read = (row: Record<string, unknown>): Found => ({
    keys: groupings.map((grouping, index) => grouping.keyOf(row[names[index]])),
    amounts: names.slice(groupings.length).map((name) => row[name] as Amount),
  });
  return { sql, read };
}
