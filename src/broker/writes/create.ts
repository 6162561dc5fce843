import { numberColumns, type Dataset, type StoredColumn, type UniqueKey } from '../../catalog/dataset';
import { alreadyExists, type Draft } from '../../catalog/draft';
import { pathName } from '../../catalog/path';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { INTEGER } from '../../core/types';
import { cast } from '../../plan/compose';
import { columnRef } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import { uniqueNames } from '../../sources/names';
import type { Constraint, Creation, Name, StatementOf } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import type { Rows, StatementContext } from '../context';
import { reportOf } from '../datasources/report';
import { reportsIn } from '../statements/reports';
import { defineCheck } from './checks';
import { defineColumn } from './columns';
import { project } from './plans';
import { commit, inTurn, refuseRepeats, requireColumns } from './target';
import { writeSegments } from './writer';

type Creating = StatementOf<'createTable' | 'createTableAs' | 'createView'>;

/** Whether there is anything to do. It is asked before the work, and again at the commit. */
function isWanted({ kind, name, orReplace, ifNotExists, temporary }: Creating, snapshot: Snapshot): boolean {
  const holder = snapshot.find(name.path);
  if (!holder) return true;
  if (temporary && !holder.lease) {
    const message = `"${pathName(holder.path)}" already exists and is not temporary. Choose another name.`;
    throw new LochanError('already_exists', message, name.span);
  }
  if (ifNotExists) return false;
  if (!orReplace) throw new LochanError('already_exists', alreadyExists(holder).message, name.span);
  if ((holder.kind === 'view') === (kind === 'createView')) return true;
  const [is, becomes] = holder.kind === 'view' ? ['view', 'table'] : ['table', 'view'];
  const message = `"${pathName(holder.path)}" is a ${is}, so a ${becomes} cannot replace it. Drop it first.`;
  throw new LochanError('already_exists', message, name.span);
}

/** Keeps an id until this tab closes. The next tab to open drops the datasets whose ids nobody keeps. */
async function takeLease({ name }: Creation, { store }: StatementContext): Promise<string> {
  if (!store.locks) throw unsupported('temporary datasets in a browser without Web Locks', name.span);
  const id = newId();
  await store.locks.keep([id]);
  return id;
}

/** `prepare` does the work, and gives the edit that makes it visible. */
function create<D extends Dataset>(
  statement: Creating,
  context: StatementContext,
  prepare: () => Promise<(draft: Draft) => D>,
): Promise<D | undefined> {
  return inTurn(statement.name, context, async () => {
    if (!isWanted(statement, context.snapshot)) return undefined;
    const edit = await prepare();
    const lease = statement.temporary ? await takeLease(statement, context) : undefined;
    return commit(context, (draft) => {
      if (!isWanted(statement, draft.snapshot)) return undefined;
      return lease ? draft.put({ ...edit(draft), lease }) : edit(draft);
    });
  });
}

function keysOf(constraints: readonly Constraint[], columns: readonly StoredColumn[]): UniqueKey[] {
  const second = constraints.filter(({ kind }) => kind === 'primaryKey').at(1);
  if (second) throw new LochanError('invalid_query', 'A table can have only one primary key.', second.span);
  return constraints.flatMap((constraint) => {
    if (constraint.kind === 'check') return [];
    const fields = requireColumns(columns, constraint.columns).map(({ field }) => field);
    return { fields, primary: constraint.kind === 'primaryKey' };
  });
}

export const createTable = async (statement: StatementOf<'createTable'>, context: StatementContext): Promise<void> =>
  void (await create(statement, context, async () => {
    refuseRepeats(statement.columns.map(({ name }) => name));
    const defined = await Promise.all(statement.columns.map((column, field) => defineColumn(column, field, context)));
    const keys = keysOf(statement.constraints, defined);
    const primary = keys.find((key) => key.primary)?.fields ?? [];
    const columns = defined.map((column) => (primary.includes(column.field) ? { ...column, notNull: true } : column));
    const checks = statement.constraints.flatMap((check) =>
      check.kind === 'check' ? defineCheck(check, columns, context) : [],
    );
    const plain = { columns, keys, checks, segments: [] };
    const { layout } = statement;
    const contents = layout ? (await import('../datasources/create')).withLayout(plain, layout) : plain;
    return (draft) => draft.createTable(statement.name.path, contents, true);
  }));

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
): Promise<Rows | number | undefined> =>
  create(statement, context, async () => {
    if (statement.layout) {
      const contents = await (await import('../datasources/create')).contentsOf(statement, statement.layout, context);
      return (draft) => draft.createTable(statement.name.path, contents, true);
    }
    const plan = await context.bind(statement.query);
    const exprs = outputOf(plan).map((column) =>
      cast(columnRef(column), column.type.kind === 'null' ? INTEGER : column.type),
    );
    const columns = numberColumns(
      columnNames(plan, statement.columns).map((name, i) => ({ name, type: exprs[i].type })),
    );
    const segments = await writeSegments(columns, context.run(project(plan, exprs, context)), context);
    return (draft) => draft.createTable(statement.name.path, { columns, segments }, true);
  }).then((created) => created && reportOf(created.table.segments, created.datasource?.rollup));

export const createView = async (statement: StatementOf<'createView'>, context: StatementContext): Promise<void> =>
  void (await create(statement, context, async () => {
    const report = reportsIn(statement.query).at(0);
    if (report) throw unsupported('DESCRIBE, SUMMARIZE or SHOW in a view', report.span);
    const plan = await context.bind(statement.query);
    const renamed = columnNames(plan, statement.columns).slice(0, statement.columns.length);
    return (draft) => draft.createView(statement.name.path, { sql: statement.sql, columnNames: renamed }, true);
  }));
