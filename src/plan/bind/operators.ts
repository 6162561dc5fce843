/** Small plans that several clauses are made of. */
import { BIGINT, sameType, type SqlType } from '../../core/types';
import { aggregateCall, cast } from '../compose';
import { columnRef, columnsIn, conjuncts, literal, type ColumnId, type Expr } from '../expression';
import type { Assignment, Frame, Plan, PlanOf, SortKey } from '../logical';
import { expressionsOf, nodesOf, outputOf } from '../traversal';
import type { Binder } from './binder';

export const ONE_ROW: Plan = { kind: 'values', columns: [], rows: [[]] };

export const bigint = (value: number | bigint): Expr => literal(BigInt(value), BIGINT);

export const refsOf = (plan: Plan): Expr[] => outputOf(plan).map(columnRef);

/** The columns that any expression in `plan` mentions. */
export const columnsUsedBy = (plan: Plan): Set<ColumnId> => columnsIn(nodesOf(plan).flatMap(expressionsOf));

export const hasAny = (plan: Plan, ids: ReadonlySet<ColumnId>): boolean => outputOf(plan).some(({ id }) => ids.has(id));

export const filter = (input: Plan, condition: Expr): PlanOf<'filter'> => ({
  kind: 'filter',
  input,
  conditions: conjuncts(condition),
});

export const passThrough = (plan: Plan): Assignment[] =>
  outputOf(plan).map((column) => ({ column, expr: columnRef(column) }));

/** A new column for each expression. */
export function project(
  binder: Binder,
  input: Plan,
  exprs: readonly Expr[],
  names: readonly string[],
): PlanOf<'project'> {
  const assignments = exprs.map((expr, i) => ({ column: binder.context.newColumn(names[i] ?? '', expr.type), expr }));
  return { kind: 'project', input, assignments };
}

export function firstColumns(input: Plan, count: number): Plan {
  if (outputOf(input).length === count) return input;
  return { kind: 'project', input, assignments: passThrough(input).slice(0, count) };
}

/** Casts the columns for which there is a type. */
export function castColumns(binder: Binder, input: Plan, types: readonly (SqlType | undefined)[]): Plan {
  const columns = outputOf(input);
  if (columns.every(({ type }, i) => sameType(type, types[i] ?? type))) return input;
  const exprs = columns.map((column, i) => cast(columnRef(column), types[i] ?? column.type));
  return project(
    binder,
    input,
    exprs,
    columns.map(({ name }) => name),
  );
}

export function distinct(binder: Binder, input: Plan): Plan {
  const groups = outputOf(input).map((column) => ({ column: binder.copyOf(column), expr: columnRef(column) }));
  return { kind: 'aggregate', input, groups, aggregates: [] };
}

export const unionAll = (binder: Binder, inputs: readonly Plan[]): Plan => ({
  kind: 'union',
  inputs,
  columns: outputOf(inputs[0]).map((column) => binder.copyOf(column)),
});

/** The frame of a window that names none. */
export const DEFAULT_FRAME: Frame = {
  unit: 'range',
  start: { kind: 'unbounded' },
  end: { kind: 'current' },
  exclude: 'none',
};

/** Adds a window function over the default frame for each list of arguments, and gives their columns. */
export function windowed(
  binder: Binder,
  input: Plan,
  name: string,
  argumentLists: readonly (readonly Expr[])[],
  { partitionBy = [], orderBy = [] }: { partitionBy?: readonly Expr[]; orderBy?: readonly SortKey[] },
): [Plan, ...Expr[]] {
  const calls = argumentLists.map((args) => ({
    ...aggregateCall(binder.context, name, args),
    frame: DEFAULT_FRAME,
    ignoreNulls: false,
  }));
  return [{ kind: 'window', input, partitionBy, orderBy, calls }, ...calls.map(({ column }) => columnRef(column))];
}

/** Numbers the rows of each partition from 1. */
export const numbered = (binder: Binder, input: Plan, window: Parameters<typeof windowed>[4]): [Plan, ...Expr[]] =>
  windowed(binder, input, 'row_number', [[]], window);
