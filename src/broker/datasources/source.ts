/** The query of a statement that makes or fills a datasource. */
import type { TimedSegment } from '../../catalog/datasource';
import type { Field } from '../../core/types';
import { outputOf } from '../../plan/traversal';
import type { Name, Query } from '../../sql/ast';
import type { Layout } from '../../sql/ast/datasources';
import type { StatementContext } from '../context';
import { findColumn, refuseRepeats } from '../writes/target';
import type { Enclosed } from '../writes/writer';
import { groupingOf, withRowCounts, type Grouping } from './grouping';
import { defineShape, invalid, mergesOf, storedField, timeName } from './layout';
import { columnsToStore, fieldsIn, newColumns, valuesFor, type NamedRows } from './matching';
import type { Shape } from './shape';
import { storeRows } from './store';

export interface Source extends NamedRows {
  readonly grouping?: Grouping;
}

export async function bindSource(
  query: Query,
  renamed: readonly Name[] | undefined,
  context: StatementContext,
): Promise<Source> {
  const counted = withRowCounts(query);
  const plan = await context.bind(counted ?? query);
  const own = outputOf(plan).slice(0, counted ? -1 : undefined);
  if (renamed && renamed.length !== own.length)
    throw invalid(`There are ${renamed.length} column names, but the query has ${own.length}.`, query.span);
  return { plan, names: own.map(({ name }, i) => renamed?.[i].text ?? name), grouping: groupingOf(query, own) };
}

export function storedFields(source: Source, layout: Layout | undefined): Field[] {
  refuseRepeats(source.names.map((text) => ({ text })));
  const fields = fieldsIn(source);
  const merges = mergesOf(fields, layout, source.grouping);
  return fields.map((field, i) => storedField(field, merges[i], timeName(layout)));
}

export const shapeFor = (source: Source, layout: Layout): Shape =>
  defineShape(newColumns(storedFields(source, layout), 0), layout, source.grouping);

export async function storeSource(
  { columns: all, datasource }: Shape,
  source: Source,
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<TimedSegment[]> {
  const given = source.names.map((name) => findColumn(all, name));
  const columns = columnsToStore(all, given);
  return storeRows({ columns, datasource }, await valuesFor(columns, given, source.plan, context), context, enclosed);
}
