import { numberColumns, type StoredColumn, type UniqueKey } from '../../catalog/dataset';
import { alreadyExists, type Draft } from '../../catalog/draft';
import { pathName } from '../../catalog/path';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { INTEGER } from '../../core/types';
import { cast } from '../../plan/compose';
import { columnRef } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import { countRows } from '../../segments/statistics';
import { uniqueNames } from '../../sources/names';
import type { Constraint, Creation, Name, StatementOf } from '../../sql/ast';
import type { StatementContext } from '../context';
import { defineColumn } from './columns';
import { project } from './plans';
import { commit, inTurn, refuseRepeats, requireColumns } from './target';
import { writeSegments } from './writer';

type Creating = StatementOf<'createTable' | 'createTableAs' | 'createView'>;

/** Whether there is anything to do. It is asked before the work, and again at the commit. */
function isWanted({ kind, name, orReplace, ifNotExists }: Creating, snapshot: Snapshot): boolean {
  const holder = snapshot.find(name.path);
  if (!holder) return true;
  if (ifNotExists) return false;
  if (!orReplace) throw new LochanError('already_exists', alreadyExists(holder).message, name.span);
  if ((holder.kind === 'view') === (kind === 'createView')) return true;
  const [is, becomes] = holder.kind === 'view' ? ['view', 'table'] : ['table', 'view'];
  const message = `"${pathName(holder.path)}" is a ${is}, so a ${becomes} cannot replace it. Drop it first.`;
  throw new LochanError('already_exists', message, name.span);
}

function refuseTemporary({ temporary, name }: Creation): void {
  if (!temporary) return;
  const message = 'Temporary tables and views are not supported. Leave out TEMPORARY, and drop it when you are done.';
  throw new LochanError('unsupported', message, name.span);
}

/** `prepare` does the work, and gives the edit that makes it visible. */
function create<T>(
  statement: Creating,
  context: StatementContext,
  prepare: () => Promise<(draft: Draft) => T>,
): Promise<T | undefined> {
  refuseTemporary(statement);
  return inTurn(statement.name, context, async () => {
    if (!isWanted(statement, context.snapshot)) return undefined;
    const edit = await prepare();
    return commit(context, (draft) => (isWanted(statement, draft.snapshot) ? edit(draft) : undefined));
  });
}

function keysOf(constraints: readonly Constraint[], columns: readonly StoredColumn[]): UniqueKey[] {
  const second = constraints.filter(({ kind }) => kind === 'primaryKey').at(1);
  if (second) throw new LochanError('invalid_query', 'A table can have only one primary key.', second.span);
  return constraints.map((constraint) => {
    if (constraint.kind === 'check')
      throw new LochanError('unsupported', 'CHECK constraints are not supported.', constraint.span);
    const fields = requireColumns(columns, constraint.columns).map(({ field }) => field);
    return { fields, primary: constraint.kind === 'primaryKey' };
  });
}

export const createTable = (statement: StatementOf<'createTable'>, context: StatementContext): Promise<void> =>
  create(statement, context, async () => {
    refuseRepeats(statement.columns.map(({ name }) => name));
    const defined = await Promise.all(statement.columns.map((column, field) => defineColumn(column, field, context)));
    const keys = keysOf(statement.constraints, defined);
    const primary = keys.find((key) => key.primary)?.fields ?? [];
    const columns = defined.map((column) => (primary.includes(column.field) ? { ...column, notNull: true } : column));
    return (draft) => void draft.createTable(statement.name.path, { columns, keys, segments: [] }, true);
  });

/** The query's names, with the first ones replaced and repeated ones numbered. */
function columnNames(plan: Plan, aliases: readonly Name[]): string[] {
  const names = outputOf(plan).map(({ name }) => name);
  if (aliases.length > names.length) {
    const message = `There are ${aliases.length} column names, but the query has only ${names.length}.`;
    throw new LochanError('invalid_query', message, aliases[names.length].span);
  }
  return uniqueNames(names.map((name, i) => aliases.at(i)?.text ?? name));
}

export const createTableAs = (
  statement: StatementOf<'createTableAs'>,
  context: StatementContext,
): Promise<number | undefined> =>
  create(statement, context, async () => {
    const plan = await context.bind(statement.query);
    const exprs = outputOf(plan).map((column) =>
      cast(columnRef(column), column.type.kind === 'null' ? INTEGER : column.type),
    );
    const columns = numberColumns(
      columnNames(plan, statement.columns).map((name, i) => ({ name, type: exprs[i].type })),
    );
    const segments = await writeSegments(columns, context.run(project(plan, exprs, context)), context);
    return (draft) => countRows(draft.createTable(statement.name.path, { columns, segments }, true).table.segments);
  });

export const createView = (statement: StatementOf<'createView'>, context: StatementContext): Promise<void> =>
  create(statement, context, async () => {
    const plan = await context.bind(statement.query);
    const renamed = columnNames(plan, statement.columns).slice(0, statement.columns.length);
    return (draft) => void draft.createView(statement.name.path, { sql: statement.sql, columnNames: renamed }, true);
  });
