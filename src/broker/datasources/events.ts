/** The query of FROM EVENTS, which turns events into a datasource's rows. */
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import type { Ingestion } from '../../catalog/datasource';
import { LochanError, type Span } from '../../core/errors';
import type { Field } from '../../core/types';
import { columnRef, literal } from '../../plan/expression';
import { outputOf } from '../../plan/traversal';
import type { ColumnName, Query, SelectItem } from '../../sql/ast';
import { walk } from '../../sql/traversal';
import type { StatementContext } from '../context';
import { bindOver, GivenRows } from '../writes/over';
import { project } from '../writes/plans';
import { findColumn } from '../writes/target';
import { groupingOf, spansRows, withRowCounts, type Grouping } from './grouping';
import { converted, type NamedRows } from './matching';

const isComputed = ({ field }: StoredColumn, ingestion?: Ingestion): boolean =>
  Boolean(ingestion?.outputs.includes(field));

/** The fields that events for a table may have. Without a query over them, they are its columns. */
export function eventFields({ table, datasource }: StoredTable): readonly Field[] {
  const { fields = [] } = datasource?.ingestion ?? {};
  const isOwn = (column: StoredColumn): boolean =>
    !isComputed(column, datasource?.ingestion) && !findColumn(fields, column.name);
  return [...fields, ...table.columns.filter(isOwn)];
}

const refusal = (why: string, span: Span): LochanError =>
  new LochanError('invalid_query', `The query over events runs on each batch by itself, so ${why}.`, span);

/** The query must give the same rows, once they are rolled up, however the events are cut into batches. */
export function checkEventsQuery(query: Query): void {
  const { body, span } = query;
  const from = body.kind === 'select' ? body.from : undefined;
  if (body.kind !== 'select' || from?.kind !== 'table' || from.name.path.join('.').toLowerCase() !== 'events')
    throw refusal('it must be one SELECT … FROM events', span);
  const clauses = [query.with, query.orderBy, query.limit, query.offset, body.distinct, body.having, body.qualify];
  if ([...clauses, body.sample, from.sample, from.alias].some(Boolean))
    throw refusal('it can have no alias, and no clause but WHERE and GROUP BY', span);
  walk(body, (node) => {
    if (['query', 'parameter', 'columns'].includes(node.kind))
      throw refusal('it cannot hold a subquery, a parameter or COLUMNS', node.span);
  });
}

/** `fields` are the query's columns. */
export function eventsGrouping(query: Query, fields: readonly Field[]): Grouping | undefined {
  const { body, span } = query;
  const grouping = groupingOf(query, fields);
  if (grouping || body.kind !== 'select' || !(body.groupBy || spansRows(body.items))) return grouping;
  throw refusal('its aggregates need a GROUP BY, and must be plain calls that merge, such as count, sum or max', span);
}

/**
 * Binds the query over some events, which may lack any field. The fields that are `passed` join its columns, and its
 * groups.
 */
export function bindEvents(
  query: Query,
  { fields, passed }: { readonly fields: readonly Field[]; readonly passed: readonly Field[] },
  events: NamedRows,
  context: StatementContext,
): NamedRows {
  const { body, span } = query;
  if (body.kind !== 'select') throw refusal('it must be a SELECT', span);
  const others = passed.filter(({ name }) => !findColumn(fields, name));
  const given = outputOf(events.plan).map((column, i) => ({ ...column, name: events.names[i] }));
  const values = [...fields, ...others].map((field) => {
    const column = findColumn(given, field.name);
    return column ? converted(columnRef(column), field) : literal(null, field.type);
  });
  const names = [...fields, ...others].map(({ name }) => name);
  const rows = new GivenRows({ text: 'events', span }, project(events.plan, values, context), names);
  const reference = ({ name }: Field): ColumnName => ({ kind: 'column', path: ['events', name], span });
  const withoutOthers = ({ expr, alias }: SelectItem): SelectItem => ({
    alias,
    expr: expr.kind === 'star' ? { ...expr, exclude: [...(expr.exclude ?? []), ...others.map(reference)] } : expr,
  });
  const items = [...body.items.map(withoutOthers), ...passed.map((field) => ({ expr: reference(field) }))];
  const groupBy = typeof body.groupBy === 'object' ? [...body.groupBy, ...passed.map(reference)] : body.groupBy;
  const whole: Query = { ...query, body: { ...body, from: rows.table, items, groupBy } };
  const counted = withRowCounts(whole);
  const bound = bindOver(counted ?? whole, [rows], context);
  return { plan: bound.plan, names: counted ? bound.names.slice(0, -1) : bound.names };
}

/** The columns that take a field of these events as it is. */
export const passedColumns = (
  columns: readonly StoredColumn[],
  ingestion: Ingestion,
  fields: readonly Field[],
): StoredColumn[] => columns.filter((column) => !isComputed(column, ingestion) && findColumn(fields, column.name));
