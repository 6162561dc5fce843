/** From a cell of an answer back to its rows. */
import type { Filter, Key } from '../state/view';
import type { Answer } from './answer';
import { fromClause } from './from';
import type { Path } from './groups';
import type { Level } from './levels';
import { clause, type Sql } from './statement';

export interface Place {
  readonly row: Path;
  readonly column: Path;
}

export const keysOf = ({ rows, columns }: Answer, { row, column }: Place): (readonly [Level, Key])[] => [
  ...row.map((key, depth) => [rows.levels[depth], key] as const),
  ...column.map((key, depth) => [columns.levels[depth], key] as const),
];

export const rowsBehind =
  (answer: Answer, place: Place): Sql =>
  (bind) => {
    const { source, scope } = answer.inquiry;
    const keys = keysOf(answer, place);
    const from = fromClause(
      source.model,
      keys.map(([{ grouping }]) => grouping.dimension),
    );
    const where = [
      ...scope.where.map((condition) => condition(bind)),
      ...keys.map(([{ grouping }, key]) => grouping.among([key], bind)),
    ];
    return `SELECT *\n${from}${clause('WHERE', where, '\n  AND ')}`;
  };

/** A stretch of a binned split. It takes the place of the view's own range, so it keeps within that. */
export function rangeFilter({ inquiry }: Answer, { grouping }: Level, from: number, to: number): Filter {
  const { name: dimension, kind } = grouping.dimension;
  const [least, most] = inquiry.scope.ranges.get(dimension) ?? [from, to];
  return { kind: kind === 'time' ? 'fixed' : 'range', dimension, from: Math.max(from, least), to: Math.min(to, most) };
}

/** Those that keep just the rows of a cell. */
export const filtersFor = (answer: Answer, place: Place): Filter[] =>
  keysOf(answer, place).map(([level, key]) => {
    const { bins, dimension } = level.grouping;
    return bins && typeof key === 'number'
      ? rangeFilter(answer, level, key, bins.end(key))
      : { kind: 'values', dimension: dimension.name, values: [key] };
  });
