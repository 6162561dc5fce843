/** Puts events into a table, all or none. It makes the table, and widens the columns that events made. */
import { alterTable } from '../../catalog/changes';
import { numberColumns, type StoredTable } from '../../catalog/dataset';
import { Draft } from '../../catalog/draft';
import { LochanError } from '../../core/errors';
import { countEvents, type Events } from '../../core/events';
import { typeName } from '../../core/types';
import type { Batch } from '../../core/vector';
import { parse } from '../../sql/parser';
import { quotePath } from '../../sql/printer';
import type { StatementContext } from '../context';
import { followColumns } from '../datasources/columns';
import { eventFields, ingest } from '../datasources/ingest';
import { alterColumns, type TableAlteration } from '../writes/alter';
import { commit, findColumn, requireTable } from '../writes/target';
import { batchOf } from './batches';
import { findMisfits, isFaultInData, type Misfits } from './faults';
import { columnsFor, type EventColumn } from './schema';

/** What is committed with the rows. */
export type Amend = (table: StoredTable, draft: Draft) => StoredTable;

const tableAt = (path: readonly string[], { snapshot }: StatementContext): StoredTable | undefined =>
  snapshot.find(path) && requireTable(snapshot, { path });

/** A table that no commit lists yet. With `__time`, it is a datasource. */
function newTable(path: readonly string[], given: readonly EventColumn[], { snapshot }: StatementContext): StoredTable {
  if (given.length === 0)
    throw new LochanError('invalid_argument', 'The events have no fields, so no table can be made of them.');
  const columns = numberColumns(given.map(({ name, type, notNull }) => ({ name, type, notNull })));
  const time = given.findIndex(({ isTime }) => isTime);
  const datasource = time < 0 ? undefined : { time, granularity: 'day' as const, clusteredBy: [], discovers: true };
  return { ...new Draft(snapshot).createTable(path, { columns, segments: [], datasource }), discovers: !datasource };
}

function listTable(draft: Draft, table: StoredTable): void {
  if (draft.snapshot.find(table.path))
    throw new LochanError('conflict', 'Another tab made the table meanwhile. Try again.');
  draft.put({ ...table, path: draft.pathFor(table.path), rewrittenAt: draft.commit });
}

async function widenColumn(
  table: StoredTable,
  { name, type }: EventColumn,
  context: StatementContext,
): Promise<StoredTable> {
  // Text is widened only while it has no values.
  const using = findColumn(table.table.columns, name)?.type.kind === 'varchar' ? ' USING NULL' : '';
  const [statement] = parse(`ALTER TABLE t ALTER ${quotePath([name])} TYPE ${typeName(type)}${using}`);
  const contents = await alterColumns(table, (statement as TableAlteration).action, context);
  const { columns = table.table.columns } = contents ?? {};
  const datasource = table.datasource && followColumns(table, table.datasource, columns);
  const inferred = [...(table.inferred ?? []), table.nextField];
  await commit(context, (draft) => {
    alterTable(draft, table, { ...contents, datasource });
    draft.put({ ...(draft.datasets.get(table.id) as StoredTable), inferred });
  });
  await context.refresh();
  return requireTable(context.snapshot, table);
}

function withInferred(table: StoredTable, columns: readonly EventColumn[]): StoredTable {
  const fields = columns.flatMap(({ name, isInferred }) =>
    isInferred ? (findColumn(table.table.columns, name)?.field ?? []) : [],
  );
  return fields.length ? { ...table, inferred: [...(table.inferred ?? []), ...fields] } : table;
}

/** Call it in the table's turn. Where it gives misfits, it has changed nothing. */
async function tryWriting(
  path: readonly string[],
  parts: readonly Events[],
  context: StatementContext,
  amend: Amend,
): Promise<Misfits> {
  const found = tableAt(path, context);
  const byKey = columnsFor(found, parts);
  const names = found ? eventFields(found).map(({ name }) => name) : [];
  const misfits = new Map<number, string>();
  const batches: Batch[] = [];
  let first = 0;
  for (const part of parts) {
    const reject = (row: number, reason: string): unknown =>
      misfits.has(first + row) || misfits.set(first + row, reason);
    if (part.count) batches.push(await batchOf(part, byKey, names, context, reject));
    first += part.count;
  }
  if (misfits.size) return misfits;

  const columns = [...byKey.values()];
  let table = found ?? newTable(path, columns, context);
  for (const column of columns) if (column.isWidened) table = await widenColumn(table, column, context);
  const fields = columns.map(({ name, type }) => ({ name, type }));
  await ingest(table, { fields, batches }, context, {
    create: found ? undefined : (draft) => listTable(draft, table),
    discovers: table.discovers,
    amend: (stored, draft) => amend(withInferred(stored, columns), draft),
  });
  return misfits;
}

async function rehearse(
  path: readonly string[],
  parts: readonly Events[],
  context: StatementContext,
): Promise<LochanError | undefined> {
  const passed = new LochanError('cancelled', 'The events would have been stored.');
  const giveUp: Amend = () => {
    throw passed;
  };
  try {
    // A write that fails has its segments swept.
    await context.catalog.writing(() => tryWriting(path, parts, context, giveUp));
  } catch (error) {
    if (isFaultInData(error)) return error;
    if (error !== passed) throw error;
  }
  return undefined;
}

/** Call it in the table's turn. It gives misfits, of which it may stop at the `most`, or else has stored every event. */
export async function writeEvents(
  path: readonly string[],
  parts: readonly Events[],
  context: StatementContext,
  { amend, most }: { readonly amend: Amend; readonly most: number },
): Promise<{ misfits: Misfits; code: LochanError['code'] }> {
  try {
    return { misfits: await tryWriting(path, parts, context, amend), code: 'conversion' };
  } catch (error) {
    const table = tableAt(path, context);
    if (!isFaultInData(error) || !table || countEvents(parts) === 0) throw error;
    const search = {
      rehearse: (tried: readonly Events[]) => rehearse(path, tried, context),
      hasKeys: table.keys.length > 0,
      most,
    };
    return { misfits: await findMisfits(parts, error, search), code: error.code };
  }
}
