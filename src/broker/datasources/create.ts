/** CREATE TABLE with PARTITIONED BY. */
import type { TableContents } from '../../catalog/draft';
import { bindType } from '../../plan/bind';
import type { StatementOf } from '../../sql/ast';
import type { Layout } from '../../sql/ast/datasources';
import type { StatementContext } from '../context';
import { refuseRepeats } from '../writes/target';
import { bindEvents, checkEventsQuery, eventsGrouping } from './events';
import { defineShape, invalid, refuseConstraints } from './layout';
import { fieldsIn } from './matching';
import { bindSource, shapeFor, storeSource } from './source';

export function withLayout(contents: TableContents, layout: Layout): TableContents {
  const shape = defineShape(contents.columns, layout);
  refuseConstraints({ keys: [], ...contents }, shape.datasource.rollup);
  return { ...contents, ...shape };
}

export async function contentsOf(
  { query, columns, events }: StatementOf<'createTableAs'>,
  layout: Layout,
  context: StatementContext,
): Promise<TableContents> {
  if (!events) {
    const source = await bindSource(query, columns.length > 0 ? columns : undefined, context);
    const shape = shapeFor(source, layout);
    return { ...shape, segments: await storeSource(shape, source, context) };
  }
  checkEventsQuery(query);
  refuseRepeats(events.fields.map(({ name }) => name));
  const fields = events.fields.map(({ name, type }) => ({ name: name.text, type: bindType(type) }));
  const none = { plan: { kind: 'values', columns: [], rows: [] }, names: [] } as const;
  const rows = bindEvents(query, { fields, passed: [] }, none, context);
  const grouping = eventsGrouping(query, fieldsIn(rows));
  const shape = shapeFor({ ...rows, grouping }, layout);
  if (grouping && !shape.datasource.rollup) throw invalid('The time must be one of the groups.', query.span);
  const ingestion = { fields, sql: events.sql, outputs: shape.columns.map(({ field }) => field) };
  return { columns: shape.columns, datasource: { ...shape.datasource, ingestion }, segments: [] };
}
