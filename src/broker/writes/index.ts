import { LochanError } from '../../core/errors';
import { BIGINT } from '../../core/types';
import type { Statement, StatementOf } from '../../sql/ast';
import type { Rows, StatementContext } from '../context';
import { rowsOf } from '../rows';
import { alter, type TableAlteration } from './alter';
import { annotate } from './annotate';
import { createTable, createTableAs, createView } from './create';
import { drop } from './drop';
import { createFolder } from './folders';
import { insert } from './insert';
import { move } from './move';
import { deleteRows, update } from './update';

const writeKinds = [
  'createTable',
  'createTableAs',
  'createView',
  'createSchema',
  'drop',
  'move',
  'annotate',
  'insert',
  'insertEvents',
  'load',
  'update',
  'delete',
] as const;
const alterations = ['addColumn', 'dropColumn', 'renameColumn', 'setType', 'setDefault', 'setNotNull'];

type Write = StatementOf<(typeof writeKinds)[number]> | TableAlteration;

const isWrite = (statement: Statement): statement is Write =>
  statement.kind === 'alter'
    ? alterations.includes(statement.action.kind)
    : writeKinds.some((kind) => kind === statement.kind);

async function perform(statement: Write, context: StatementContext): Promise<number | Rows | void> {
  switch (statement.kind) {
    case 'createTable':
      return createTable(statement, context);
    case 'createTableAs':
      return createTableAs(statement, context);
    case 'createView':
      return createView(statement, context);
    case 'createSchema':
      return createFolder(statement, context);
    case 'move':
      return move(statement, context);
    case 'annotate':
      return annotate(statement, context);
    case 'drop':
      return drop(statement, context);
    case 'alter':
      return alter(statement, context);
    case 'insert':
      return insert(statement, context);
    case 'insertEvents':
    case 'load':
      return (await import('../datasources/statements')).executeIngestion(statement, context);
    case 'update':
      return update(statement, context);
    case 'delete':
      return deleteRows(statement, context);
  }
}

/** Runs a statement that changes the catalog, atomically. One that writes rows gives their count, or its RETURNING. */
export async function executeWrite(statement: Statement, context: StatementContext): Promise<Rows | undefined> {
  if (!isWrite(statement)) throw new LochanError('unsupported', 'This form of ALTER is not supported.', statement.span);
  const result = await perform(statement, context);
  if (typeof result === 'number') return rowsOf([{ name: 'Count', type: BIGINT }], [[BigInt(result)]]);
  return result || undefined;
}
