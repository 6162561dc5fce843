/** From PARTITIONED BY and the clauses after it to the record of a datasource. */
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import { TIME_COLUMN, type Metric, type Rollup } from '../../catalog/datasource';
import { LochanError, type Span } from '../../core/errors';
import { fitsInto } from '../../core/granularity';
import {
  BIGINT,
  decimalType,
  isNumeric,
  MAX_PRECISION,
  sameType,
  TIMESTAMP,
  typeName,
  type Field,
} from '../../core/types';
import { expandAggregate, requireFunction } from '../../plan/compose';
import { columnRef } from '../../plan/expression';
import type { Name } from '../../sql/ast';
import type { Layout } from '../../sql/ast/datasources';
import { findColumn, refuseRepeats, requireColumn } from '../writes/target';
import { mergeOf, type Grouping } from './grouping';
import type { Shape } from './shape';

export const invalid = (message: string, span?: Span): LochanError => new LochanError('invalid_query', message, span);

export const timeName = (layout?: Layout): string => layout?.time?.text ?? TIME_COLUMN;

function namedMerge({ text, span }: Name, { type }: Field): string {
  const { name } = requireFunction(text.toLowerCase());
  if (name === 'count') throw invalid('To count events, store 1 in the column and merge it with sum.', span);
  const merge = mergeOf(name, type);
  if (merge) return merge;
  throw invalid(
    `The results of ${text} cannot be merged. Use sum, min, max or any_value, or store a sketch in the column.`,
    span,
  );
}

/** For each field, the aggregate that merges it. ROLLUP BY has the last word over a GROUP BY. */
export function mergesOf(fields: readonly Field[], layout?: Layout, grouping?: Grouping): (string | undefined)[] {
  if (!layout?.rollup) return fields.map((_, i) => grouping?.items[i]?.merge);
  const { metrics } = layout.rollup;
  refuseRepeats(metrics.map(({ column }) => column));
  const named = new Map(metrics.map(({ merge, column }) => [requireColumn(fields, column), merge]));
  return fields.map((field, i) => {
    const merge = named.get(field);
    return merge ? namedMerge(merge, field) : grouping?.items[i]?.merge;
  });
}

/** The type that a query's column is stored in: a sum has room to grow, and a date is a time. */
export function storedField({ name, type }: Field, merge: string | undefined, time: string): Field {
  if (merge === 'sum' && type.kind === 'integer') return { name, type: BIGINT };
  if (merge === 'sum' && type.kind === 'decimal') return { name, type: decimalType(MAX_PRECISION, type.scale) };
  return { name, type: type.kind === 'date' && name.toLowerCase() === time.toLowerCase() ? TIMESTAMP : type };
}

export function checkMetric({ name, type }: Field, merge: string): void {
  const result = expandAggregate(merge, [columnRef({ id: 0, type })], (call) => columnRef({ id: 0, type: call.type }));
  if (sameType(result.type, type) || (isNumeric(type) && isNumeric(result.type))) return;
  throw invalid(`"${name}" is ${typeName(type)}, which cannot hold the ${typeName(result.type)} that ${merge} gives.`);
}

export function metricsOf(columns: readonly StoredColumn[], merges: readonly (string | undefined)[]): Metric[] {
  return columns.flatMap((column, i) => {
    const merge = merges[i];
    if (merge) checkMetric(column, merge);
    return merge ? { field: column.field, merge } : [];
  });
}

export function refuseConstraints({ keys, checks }: Pick<StoredTable, 'keys' | 'checks'>, rollup?: Rollup): void {
  if (rollup && (keys.length > 0 || checks?.length))
    throw invalid('Rollup merges rows, so the table can have no PRIMARY KEY, UNIQUE or CHECK constraint.');
}

function timeColumn(columns: readonly StoredColumn[], layout: Layout): StoredColumn {
  const name = timeName(layout);
  const column = findColumn(columns, name);
  if (column?.type.kind === 'timestamp' || column?.type.kind === 'timestamptz') return column;
  throw invalid(
    column
      ? `"${name}" is ${typeName(column.type)}, but a datasource is partitioned by a TIMESTAMP. Convert it first.`
      : `There is no column "${name}" to partition by. Name a timestamp so, or write PARTITIONED BY FLOOR(column TO DAY).`,
    layout.span,
  );
}

/** `grouping` tells of the query that the columns come from, by position. */
export function defineShape(columns: readonly StoredColumn[], layout: Layout, grouping?: Grouping): Shape {
  const { granularity, span } = layout;
  if (!fitsInto('second', granularity)) throw invalid('An interval must be at least a SECOND long.', span);
  const time = timeColumn(columns, layout);
  const clusteredBy = layout.clusteredBy.map((name) => {
    const column =
      typeof name === 'number' ? (columns[name - 1] as StoredColumn | undefined) : requireColumn(columns, name);
    if (column) return column.field;
    throw invalid(`CLUSTERED BY takes a position from 1 to ${columns.length}.`, span);
  });
  const metrics = metricsOf(columns, mergesOf(columns, layout, grouping));
  const isTimeMerged = metrics.some(({ field }) => field === time.field);
  let rollup: Rollup | undefined;
  if (layout.rollup) {
    rollup = { granularity: layout.rollup.granularity, metrics };
    if (isTimeMerged) throw invalid(`"${time.name}" is the time of each row, so it cannot be a metric.`, span);
    if (!fitsInto(rollup.granularity, granularity))
      throw invalid('The granularity of ROLLUP BY must divide that of PARTITIONED BY.', span);
  } else if (grouping && !isTimeMerged) {
    // A query cuts a TIMESTAMPTZ in the session's zone, so cutting it again in UTC would move it.
    const cut = time.type.kind === 'timestamp' ? grouping.items[columns.indexOf(time)].granularity : undefined;
    rollup = { granularity: cut && fitsInto(cut, granularity) ? cut : 'none', metrics };
  }
  return {
    columns: columns.map((column) => (column === time ? { ...column, notNull: true } : column)),
    datasource: { time: time.field, granularity, clusteredBy, rollup, discovers: layout.discovers },
  };
}
