/** The plans that bring rows into the shape that a datasource keeps them in. */
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import type { Datasource } from '../../catalog/datasource';
import { pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { granularities, type Granularity } from '../../core/granularity';
import { isNested } from '../../core/nested';
import { BIGINT, INTERVAL } from '../../core/types';
import { call, cast, expandAggregate } from '../../plan/compose';
import { columnRef, literal, type Expr } from '../../plan/expression';
import type { AggregateCall, Assignment, Plan } from '../../plan/logical';
import { SEGMENT_ROWS } from '../../segments/limits';
import type { StatementContext } from '../context';

/** The columns that a write stores. They may be fewer than the table has, but the time is among them. */
export interface Shape {
  readonly columns: readonly StoredColumn[];
  readonly datasource: Datasource;
}

/** Rows that have a value for each column of a shape, and may have one more: the number of events in each. */
export interface Relation {
  readonly plan: Plan;
  readonly values: readonly Expr[];
}

export function shapeOf({ table, datasource, path }: StoredTable): Shape {
  if (datasource) return { columns: table.columns, datasource };
  const message = `"${pathName(path)}" is not partitioned by time. Begin with ALTER TABLE … SET PARTITIONED BY.`;
  throw new LochanError('invalid_query', message);
}

export const timePosition = ({ columns, datasource }: Shape): number =>
  columns.findIndex(({ field }) => field === datasource.time);

/** About how many rows one sort should take. */
export const sortRows = ({ options }: StatementContext): number => 8 * (options.segmentRows ?? SEGMENT_ROWS);

/** Cuts a list into parts of about `most` rows. An item with more is a part of its own. */
export function inParts<T>(items: readonly T[], rowsOf: (item: T) => number, most: number): T[][] {
  const parts: T[][] = [];
  let room = 0;
  for (const item of items) {
    if (rowsOf(item) > room || parts.length === 0) [parts[parts.length], room] = [[], most];
    parts[parts.length - 1].push(item);
    room -= rowsOf(item);
  }
  return parts;
}

export function floorTime(time: Expr, granularity: Granularity): Expr {
  if (granularity === 'none') return time;
  if (granularity === 'all') return literal(0n, time.type);
  const { months = 0, micros = 0 }: { period: string; months?: number; micros?: number } = granularities[granularity];
  return call('time_bucket', [literal({ months, days: 0, micros: BigInt(micros) }, INTERVAL), time]);
}

/** Cuts the times and merges equal rows, where the datasource asks for that. */
export function rolledUp(shape: Shape, rows: Relation, { planContext }: StatementContext): Relation {
  const { rollup, time } = shape.datasource;
  if (!rollup) return rows;
  const groups: Assignment[] = [];
  const aggregates: AggregateCall[] = [];
  const merged = (merge: string, value: Expr): Expr =>
    expandAggregate(merge, [value], ({ type, ...resolved }) => {
      const column = planContext.newColumn(merge, type);
      aggregates.push({ ...resolved, column, distinct: false, orderBy: [] });
      return columnRef(column);
    });
  const values = rows.values.map((value, i) => {
    if (i === shape.columns.length) return cast(merged('sum', value), BIGINT);
    const { field, name, type } = shape.columns[i];
    const metric = rollup.metrics.find((other) => other.field === field);
    if (metric) return cast(merged(metric.merge, value), type);
    const column = planContext.newColumn(name, type);
    groups.push({ column, expr: field === time ? floorTime(value, rollup.granularity) : value });
    return columnRef(column);
  });
  return { plan: { kind: 'aggregate', input: rows.plan, groups, aggregates }, values };
}

/** Within each interval: by the clustering columns, by time, and after rollup by the dimensions. */
export function sorted(shape: Shape, { plan, values }: Relation): Relation {
  const { granularity, clusteredBy, rollup } = shape.datasource;
  const time = values[timePosition(shape)];
  const valuesOf = (test: (column: StoredColumn) => unknown): Expr[] =>
    shape.columns.flatMap((column, i) => (test(column) ? values[i] : []));
  const clusters = clusteredBy.flatMap((id) => valuesOf(({ field }) => field === id));
  const dimensions = valuesOf(
    ({ field, type }) => rollup && !isNested(type) && !rollup.metrics.some((metric) => metric.field === field),
  );
  const interval = clusters.length > 0 && granularity !== 'all' ? [floorTime(time, granularity)] : [];
  const exprs = new Set([...interval, ...clusters, time, ...dimensions]);
  const keys = Array.from(exprs, (expr) => ({ expr, descending: false, nullsFirst: false }));
  return { plan: { kind: 'sort', input: plan, keys }, values };
}
