import { appendSegments } from '../../catalog/changes';
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import { pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { cast } from '../../plan/compose';
import { columnRef } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import type { Segment } from '../../segments/segment';
import { countRows } from '../../segments/statistics';
import type { Query, StatementOf } from '../../sql/ast';
import type { Rows, StatementContext } from '../context';
import { reportOf } from '../datasources/report';
import { defaultOf, targetOf } from './columns';
import { compact } from './compaction';
import { firstOfEachKey, replacedRows, withNewKeys } from './conflicts';
import { checkAdded, enclosureFor } from './constraints';
import { project, runDirectly, sortBy } from './plans';
import { Returned } from './returning';
import { commitRewrite, rewriteRows } from './rewrite';
import { withStaged } from './staging';
import { writeNewRows, writeTableRows } from './table-rows';
import { commit, modify, requireColumns } from './target';
import { settledKeys, updatedRows } from './upsert';
import type { Enclosed } from './writer';

/** Checks the table's constraints, commits stored segments as its last rows, and compacts. Call it within `modify`. */
export async function appendChecked(
  table: StoredTable,
  segments: readonly Segment[],
  context: StatementContext,
  enclosed?: ReadonlyMap<string, ArrayBuffer>,
  amend = (appended: StoredTable, _: Draft): StoredTable => appended,
): Promise<void> {
  if (segments.length === 0) return;
  await checkAdded(table, segments, context);
  await commit(context, (draft) => draft.put(amend(appendSegments(draft, table, segments), draft)), enclosed);
  await compact(table, context);
}

async function appendRows(
  table: StoredTable,
  write: (enclosed?: Enclosed) => Promise<Segment[]>,
  context: StatementContext,
  returned?: Returned,
): Promise<Rows | number> {
  // RETURNING is computed by leaves too.
  const enclosed = returned ? undefined : enclosureFor(table);
  const segments = await write(enclosed);
  await returned?.addSegments(segments);
  await appendChecked(table, segments, context, enclosed);
  return reportOf(segments, table.datasource?.rollup);
}

/** The rows that a statement gives, and the columns that they are for. */
async function bindSource(
  statement: StatementOf<'insert'>,
  { table, path }: StoredTable,
  context: StatementContext,
): Promise<{ plan: Plan; given: readonly StoredColumn[] }> {
  if (!statement.query) return { plan: { kind: 'values', columns: [], rows: [[]] }, given: [] };
  const { span } = statement.query;
  const query: Query = statement.with
    ? { kind: 'query', span, with: statement.with, body: statement.query }
    : statement.query;
  if (statement.byName) {
    const plan = await context.bind(query);
    return {
      plan,
      given: requireColumns(
        table.columns,
        outputOf(plan).map(({ name }) => ({ text: name, span })),
      ),
    };
  }
  const given = statement.columns ? requireColumns(table.columns, statement.columns) : table.columns;
  const plan = await context.bind(query, given.map(targetOf));
  const width = outputOf(plan).length;
  if (width === given.length) return { plan, given };
  const wanted = statement.columns ? 'The INSERT names' : `The table "${pathName(path)}" has`;
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
  throw new LochanError(
    'invalid_query',
    `${wanted} ${counted(given.length, 'column')}, but each row has ${counted(width, 'value')}.`,
    span,
  );
}

/**
 * OR IGNORE leaves out rows whose key is taken. OR REPLACE gives their `given` values to the rows that have it, and DO
 * UPDATE those of its SET.
 */
function insertAroundKeys(
  statement: StatementOf<'insert'>,
  table: StoredTable,
  { rows, given }: { readonly rows: Plan; readonly given: readonly StoredColumn[] },
  context: StatementContext,
  returned?: Returned,
): Promise<Rows | number> {
  const { onConflict } = statement;
  const keyed = { ...table, keys: settledKeys(statement, table) };
  const [key] = keyed.keys;
  const { columns } = table.table;
  return withStaged(columns, runDirectly(rows, context), context, async (read) => {
    const fresh = firstOfEachKey(keyed, () => withNewKeys(keyed, read(), context), context);
    const ordered = project(sortBy(fresh.plan, fresh.rowNumber), fresh.columns.map(columnRef), context);
    const write = (enclosed?: Enclosed): Promise<Segment[]> =>
      writeTableRows(table, runDirectly(ordered, context), context, enclosed);
    if (onConflict === 'ignore') return appendRows(table, write, context, returned);

    const update = typeof onConflict === 'object' ? onConflict : undefined;
    const updated = update
      ? requireColumns(
          columns,
          update.set.map(({ column }) => column),
        )
      : given.filter(({ field }) => !key.fields.includes(field));
    const firsts = firstOfEachKey(keyed, read, context);
    const changes = update
      ? updatedRows(statement, update, { table, key, columns: updated }, firsts, context)
      : replacedRows(table, key, firsts, updated, context);
    const rewrite = await rewriteRows(table, changes, updated, context, returned);
    if (rewrite.rowCount === 0) return appendRows(table, write, context, returned);
    const appended = await write();
    await returned?.addSegments(appended);
    await commitRewrite(table, rewrite, updated, context, appended);
    return rewrite.rowCount + countRows(appended);
  });
}

export const insert = (statement: StatementOf<'insert'>, context: StatementContext): Promise<number | Rows> =>
  modify(statement.table, context, async (table) => {
    const { plan, given } = await bindSource(statement, table, context);
    const values = new Map(outputOf(plan).map((column, i) => [given[i], columnRef(column)]));
    const exprs = [];
    for (const column of table.table.columns) {
      exprs.push(cast(values.get(column) ?? (await defaultOf(column, context)), column.type));
    }
    const rows = project(plan, exprs, context);
    const returned = Returned.of(statement, table, context);
    const count = await (statement.onConflict
      ? insertAroundKeys(statement, table, { rows, given }, context, returned)
      : appendRows(table, (enclosed) => writeNewRows(table, rows, context, enclosed), context, returned));
    return returned ?? count;
  });
