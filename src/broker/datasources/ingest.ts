/** The way in for events, into any stored table. */
import { appendSegments } from '../../catalog/changes';
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import { countEvents, type TimedSegment } from '../../catalog/datasource';
import type { Draft } from '../../catalog/draft';
import { pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { sameType, type Field } from '../../core/types';
import type { Batch } from '../../core/vector';
import { columnRef } from '../../plan/expression';
import { countRows } from '../../segments/statistics';
import { parseQuery } from '../../sql/parser';
import type { StatementContext } from '../context';
import { checkAdded, enclosureFor } from '../writes/constraints';
import { project } from '../writes/plans';
import { withStaged } from '../writes/staging';
import { commit, findColumn, refuseRepeats } from '../writes/target';
import { writeSegments, type Enclosed } from '../writes/writer';
import { bindEvents, eventFields, passedColumns } from './events';
import { columnsToStore, fieldsIn, newColumns, valuesFor, type NamedRows } from './matching';
import { writePartitioned } from './partition';
import { storeRows } from './store';

export { eventFields };

interface EventBatches {
  readonly fields: readonly Field[];
  readonly batches: readonly Batch[];
}

interface IngestOptions {
  /** Lists a new table in the commit that adds its first rows. */
  readonly create?: (draft: Draft) => void;
  /** Makes further edits in the commit that adds the rows. */
  readonly amend?: (table: StoredTable, draft: Draft) => StoredTable;
  /** Unknown fields become columns, also where the table does not ask for that. */
  readonly discovers?: boolean;
}

interface Ingested {
  readonly rowCount: number;
  readonly eventCount: number;
  readonly segments: readonly TimedSegment[];
}

/** The table's columns, and new ones for unknown fields. A field with the name of a computed column is left out. */
function withDiscovered(table: StoredTable, fields: readonly Field[], discovers: boolean): readonly StoredColumn[] {
  const { columns } = table.table;
  const known = eventFields(table);
  const unknown = fields.filter(({ name }) => !findColumn(known, name));
  if (unknown.length === 0) return columns;
  if (discovers) {
    const added = unknown.filter(({ name, type }) => type.kind !== 'null' && !findColumn(columns, name));
    return [...columns, ...newColumns(added, table.nextField)];
  }
  const [{ name }] = unknown;
  const hint = didYouMean(
    name,
    known.map((field) => field.name),
  );
  throw new LochanError('not_found', `Events for "${pathName(table.path)}" have no field "${name}".${hint}`);
}

async function storePlan(
  { datasource }: StoredTable,
  all: readonly StoredColumn[],
  events: NamedRows,
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<TimedSegment[]> {
  let { plan } = events;
  let given = events.names.map((name) => findColumn(all, name));
  if (datasource?.ingestion) {
    const { sql, fields, outputs } = datasource.ingestion;
    const passed = passedColumns(all, datasource.ingestion, [...fields, ...fieldsIn(events)]);
    ({ plan } = bindEvents(parseQuery(sql), { fields, passed }, events, context));
    given = [...outputs.map((id) => all.find(({ field }) => field === id)), ...passed];
  }
  const columns = columnsToStore(all, given);
  const rows = await valuesFor(columns, given, plan, context);
  if (datasource) return storeRows({ columns, datasource }, rows, context, enclosed);
  return writeSegments(columns, context.run(project(rows.plan, rows.values, context)), context, enclosed);
}

/** Events that are rows already need no query. Compaction clusters them later. */
function storeBatches(
  table: StoredTable,
  all: readonly StoredColumn[],
  { fields, batches }: EventBatches,
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<TimedSegment[]> {
  const { datasource } = table;
  const columns = fields.flatMap(({ name, type }) => {
    const column = findColumn(all, name);
    return column && sameType(column.type, type) ? column : [];
  });
  const areRows = columns.length === fields.length && columnsToStore(all, columns).length === columns.length;
  if (areRows && !datasource) return writeSegments(columns, batches, context, enclosed);
  if (areRows && datasource && !datasource.ingestion && !datasource.rollup)
    return writePartitioned({ columns, datasource }, batches, context, enclosed);
  async function* generated(): AsyncGenerator<Batch> {
    yield* batches;
  }
  return withStaged(fields, generated(), context, (read) => {
    const rows = read();
    const plan = project(rows.plan, rows.columns.map(columnRef), context);
    return storePlan(table, all, { plan, names: fields.map(({ name }) => name) }, context, enclosed);
  });
}

/** Appends events in one commit, and leaves compaction to the caller. Call it within `modify`. */
export async function ingest(
  table: StoredTable,
  events: EventBatches | NamedRows,
  context: StatementContext,
  { create, amend = (appended) => appended, discovers = false }: IngestOptions = {},
): Promise<Ingested> {
  const fields = 'plan' in events ? fieldsIn(events) : events.fields;
  refuseRepeats(fields.map(({ name }) => ({ text: name })));
  const isEmpty = 'batches' in events && events.batches.every(({ rowCount }) => rowCount === 0);
  const columns = withDiscovered(table, fields, discovers || Boolean(table.datasource?.discovers));
  const enclosed = enclosureFor(table);
  let segments: TimedSegment[] = [];
  if ('plan' in events) segments = await storePlan(table, columns, events, context, enclosed);
  else if (!isEmpty) segments = await storeBatches(table, columns, events, context, enclosed);
  await checkAdded(table, segments, context);
  await commit(
    context,
    (draft) => {
      create?.(draft);
      draft.put(amend(appendSegments(draft, table, segments, { columns }), draft));
    },
    enclosed,
  );
  return { rowCount: countRows(segments), eventCount: countEvents(segments), segments };
}
