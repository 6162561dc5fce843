import { alterTable } from '../../catalog/changes';
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import type { Draft, TableContents } from '../../catalog/draft';
import { inheritEvents } from '../../catalog/datasource';
import { LochanError } from '../../core/errors';
import { bindType } from '../../plan/bind';
import type { Segment } from '../../segments/segment';
import type { AlterAction, Expression, Name, StatementOf } from '../../sql/ast';
import type { StatementContext } from '../context';
import { whatBreaks } from '../lineage/breakage';
import { describeColumn } from './annotate';
import { checksWithout } from './checks';
import { bindDefault, defineColumn } from './columns';
import { checkNotNull } from './constraints';
import { dropWithDependents, requireKind } from './drop';
import { runDirectly } from './plans';
import { writeTableRows } from './table-rows';
import { commit, findColumn, modify, requireColumn } from './target';

type ActionOf<Kind extends AlterAction['kind']> = Extract<AlterAction, { kind: Kind }>;
type ColumnAction = ActionOf<'addColumn' | 'dropColumn' | 'renameColumn' | 'setType' | 'setDefault' | 'setNotNull'>;

export type TableAlteration = StatementOf<'alter'> & { readonly action: ColumnAction };

/** What an action changes, if anything. */
type Alteration = Partial<TableContents> | undefined;

const withColumn = ({ table }: StoredTable, before: StoredColumn, after: StoredColumn): StoredColumn[] =>
  table.columns.map((column) => (column === before ? after : column));

function refuseTaken(columns: readonly StoredColumn[], { text, span }: Name): void {
  if (findColumn(columns, text))
    throw new LochanError('already_exists', `The table already has a column named "${text}".`, span);
}

function refuseTimeColumn({ datasource }: StoredTable, column: StoredColumn, change: string, { span }: Name): void {
  if (column.field !== datasource?.time) return;
  const message = `The table is partitioned by "${column.name}", so that cannot ${change}. Copy the rows into a new table instead.`;
  throw new LochanError('constraint', message, span);
}

function refuseKeyColumn(keys: StoredTable['keys'], column: StoredColumn, change: string, { span }: Name): void {
  if (!keys.some(({ fields }) => fields.includes(column.field))) return;
  const message = `"${column.name}" is part of a key, so it cannot ${change}. Copy the rows into a new table instead.`;
  throw new LochanError('constraint', message, span);
}

/** Writes all rows anew, with `value` in the one column that is not the table's already. */
async function fillColumn(
  table: StoredTable,
  columns: readonly StoredColumn[],
  value: Expression,
  context: StatementContext,
): Promise<Segment[]> {
  const { span } = value;
  const items = columns.map((column) => ({
    expr: column.field === table.nextField ? value : { kind: 'column' as const, path: [column.name], span },
  }));
  const from = { kind: 'table' as const, name: { path: table.path, span }, span };
  const targets = columns.map(({ type }) => ({ type }));
  const plan = await context.bind({ kind: 'query', span, body: { kind: 'select', span, items, from } }, targets);
  const filled = { ...table, table: { ...table.table, columns } };
  return inheritEvents(await writeTableRows(filled, runDirectly(plan, context), context), table.table.segments);
}

async function addColumn(
  table: StoredTable,
  action: ActionOf<'addColumn'>,
  context: StatementContext,
): Promise<Alteration> {
  const { name, default: initial } = action.column;
  if (action.ifNotExists && findColumn(table.table.columns, name.text)) return undefined;
  refuseTaken(table.table.columns, name);
  const column = await defineColumn(action.column, table.nextField, context);
  const columns = [...table.table.columns, column];
  // Segments that lack a field read as NULL, so only a default has to be written.
  const segments = initial && (await fillColumn(table, columns, initial.expr, context));
  checkNotNull(table, [column], segments ?? table.table.segments);
  return { columns, segments };
}

function dropColumn(stored: StoredTable, { column: name, ifExists }: ActionOf<'dropColumn'>): Alteration {
  const { table, keys } = stored;
  if (ifExists && !findColumn(table.columns, name.text)) return undefined;
  const column = requireColumn(table.columns, name);
  refuseKeyColumn(keys, column, 'be dropped', name);
  refuseTimeColumn(stored, column, 'be dropped', name);
  const checks = checksWithout(stored, column, name);
  if (table.columns.length > 1) return { columns: table.columns.filter((other) => other !== column), checks };
  throw new LochanError('invalid_query', 'A table must keep at least one column. Use DROP TABLE.', name.span);
}

export async function alterColumns(
  table: StoredTable,
  action: ColumnAction,
  context: StatementContext,
): Promise<Alteration> {
  if (action.kind === 'addColumn') return addColumn(table, action, context);
  if (action.kind === 'dropColumn') return dropColumn(table, action);
  const column = requireColumn(table.table.columns, action.column);
  switch (action.kind) {
    case 'renameColumn':
      refuseTaken(
        table.table.columns.filter((other) => other !== column),
        action.to,
      );
      return { columns: withColumn(table, column, { ...column, name: action.to.text }) };
    case 'setDefault':
      if (action.default) await bindDefault(action.default.expr, { type: column.type }, context);
      return { columns: withColumn(table, column, { ...column, default: action.default?.sql }) };
    case 'setNotNull': {
      if (!action.notNull) refuseTimeColumn(table, column, 'allow NULL', action.column);
      if (!action.notNull)
        refuseKeyColumn(
          table.keys.filter(({ primary }) => primary),
          column,
          'allow NULL',
          action.column,
        );
      const changed = { ...column, notNull: action.notNull };
      checkNotNull(table, [changed], table.table.segments);
      return { columns: withColumn(table, column, changed) };
    }
    case 'setType': {
      refuseKeyColumn(table.keys, column, 'change its type', action.column);
      refuseTimeColumn(table, column, 'change its type', action.column);
      checksWithout(table, column, action.column, true);
      const changed = { ...column, field: table.nextField, type: bindType(action.type) };
      const columns = withColumn(table, column, changed);
      const value = action.using ?? { kind: 'column', path: [column.name], span: action.column.span };
      const segments = await fillColumn(table, columns, value, context);
      checkNotNull(table, [changed], segments);
      return { columns, segments };
    }
  }
}

/** A column's description follows it, and the views that need a dropped one go with it. */
function followColumn(draft: Draft, table: StoredTable, action: ColumnAction, { environment }: StatementContext): void {
  if (action.kind !== 'dropColumn' && action.kind !== 'renameColumn') return;
  const { snapshot } = draft;
  const { text, span } = action.column;
  const description = snapshot.notes.get(table.id)?.columns?.get(text.toLowerCase());
  describeColumn(draft, table, text, undefined);
  if (action.kind === 'renameColumn') return describeColumn(draft, table, action.to.text, description);
  const columns = table.table.columns.filter(({ name }) => name.toLowerCase() !== text.toLowerCase());
  const views = whatBreaks(table, columns, { snapshot, environment }).flatMap(
    ({ id }) => snapshot.datasets.get(id) ?? [],
  );
  dropWithDependents(draft, [], views, { subject: text, cascade: action.cascade, span });
}

export async function alter(
  { what, name, ifExists, action }: TableAlteration,
  context: StatementContext,
): Promise<void> {
  if (ifExists && !context.snapshot.find(name.path)) return;
  return modify(name, context, async (table) => {
    requireKind(table, 'ALTER', what, name);
    const contents = await alterColumns(table, action, context);
    if (!contents) return;
    const datasource =
      table.datasource &&
      (await import('../datasources/columns')).followColumns(
        table,
        table.datasource,
        contents.columns ?? table.table.columns,
      );
    await commit(context, (draft) => {
      alterTable(draft, table, { ...contents, datasource });
      followColumn(draft, table, action, context);
    });
  });
}
