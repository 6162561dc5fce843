/** CREATE, DROP and ALTER. */
import { LochanError } from '../../core/errors';
import type {
  AlterAction,
  CatalogKind,
  ColumnDefinition,
  Constraint,
  DatasetKind,
  Name,
  Query,
  Statement,
  StoredExpression,
} from '../ast';
import { unsupported, type Cursor } from '../cursor';
import { catalogAction } from './catalog';
import { datasourceAction, eventFields, layout } from './datasources';
import { expression, operand } from './expressions';
import { query, selectAll } from './queries';
import { reflectionAction } from './reflections';
import { datasetName } from './tables';
import { typeName } from './types';

const datasetKinds = { table: 'table', pds: 'table', view: 'view', vds: 'view', dataset: 'dataset' } as const;
const otherObjects = [
  'index',
  'unique index',
  'sequence',
  'macro',
  'function',
  'type',
  'secret',
  'database',
  'trigger',
];

function datasetKind(cursor: Cursor, verb: string): DatasetKind {
  for (const object of otherObjects) cursor.refuse(object, `${verb} ${object.toUpperCase()}`);
  cursor.refuse('materialized view', 'materialized views; give a view a raw reflection');
  return datasetKinds[cursor.expectOne(['table', 'view', 'dataset', 'vds', 'pds'])];
}

export const catalogKind = (cursor: Cursor, verb: string): CatalogKind =>
  cursor.acceptOne(['schema', 'space', 'folder']) ? 'schema' : datasetKind(cursor, verb);

function stored(cursor: Cursor, content = expression): StoredExpression {
  const first = cursor.token;
  return { expr: content(cursor), sql: cursor.textSince(first) };
}

/** A constraint of the table, or of `column`. */
function constraint(cursor: Cursor, column?: Name): Constraint | undefined {
  const first = cursor.token;
  cursor.refuse('references', 'foreign keys');
  cursor.refuse('foreign key', 'foreign keys');
  if (cursor.accept('check')) return { kind: 'check', ...cursor.parenthesized(stored), span: cursor.since(first) };
  const word = cursor.acceptOne(['primary key', 'unique']);
  if (!word) return undefined;
  const columns = column ? [column] : cursor.names();
  return { kind: word === 'unique' ? 'unique' : 'primaryKey', columns, span: cursor.since(first) };
}

function columnDefinition(cursor: Cursor, constraints: Constraint[]): ColumnDefinition {
  const name = cursor.name('a column name');
  const refuseGenerated = (): void => ['generated', 'as'].forEach((word) => cursor.refuse(word, 'generated columns'));
  refuseGenerated();
  let column: ColumnDefinition = { name, type: typeName(cursor), notNull: false };
  for (;;) {
    refuseGenerated();
    cursor.refuse('collate');
    if (cursor.accept('constraint')) cursor.name();
    const found = constraint(cursor, name);
    if (found) constraints.push(found);
    else if (cursor.accept('not', 'null')) column = { ...column, notNull: true };
    else if (cursor.accept('default')) column = { ...column, default: stored(cursor, operand) };
    else if (!cursor.accept('null')) return column;
  }
}

export function create(cursor: Cursor): Statement {
  const first = cursor.next();
  const orReplace = cursor.accept('or', 'replace');
  const temporary = cursor.acceptOne(['temporary', 'temp']) !== undefined;
  const what = catalogKind(cursor, 'CREATE');
  const ifNotExists = cursor.accept('if', 'not', 'exists');
  const name = datasetName(cursor);
  if (what === 'schema') return { kind: 'createSchema', name, ifNotExists, span: cursor.since(first) };
  if (orReplace && ifNotExists)
    throw new LochanError('syntax', 'Use either OR REPLACE or IF NOT EXISTS, not both.', cursor.since(first));
  const creation = { name, orReplace, ifNotExists, temporary };

  if (what !== 'view' && cursor.at('(') && cursor.peekPast(0).key !== 'as') {
    const constraints: Constraint[] = [];
    const columns = cursor.parenthesizedList(() => {
      if (cursor.accept('constraint')) cursor.name();
      const found = constraint(cursor);
      if (found) constraints.push(found);
      return found ? [] : [columnDefinition(cursor, constraints)];
    });
    const contents = { columns: columns.flat(), constraints, layout: layout(cursor) };
    return { kind: 'createTable', ...creation, ...contents, span: cursor.since(first) };
  }
  const columns = cursor.at('(') ? cursor.names() : [];
  const fields = what === 'view' || columns.length > 0 ? undefined : eventFields(cursor);
  cursor.expect('as');
  const body = query(cursor);
  const events = fields && { fields, sql: cursor.textSince(body.span) };
  if (what === 'view')
    return {
      kind: 'createView',
      ...creation,
      columns,
      query: body,
      sql: cursor.textSince(body.span),
      span: cursor.since(first),
    };
  const { span } = body;
  const rows: Query =
    cursor.acceptOne(['with data', 'with no data']) === 'with no data'
      ? {
          kind: 'query',
          body: selectAll({ kind: 'derived', query: body, span }),
          limit: { kind: 'number', text: '0', span },
          span,
        }
      : body;
  const contents = { columns, query: rows, events, layout: layout(cursor) };
  if (events && !contents.layout) throw cursor.fail('PARTITIONED BY');
  return { kind: 'createTableAs', ...creation, ...contents, span: cursor.since(first) };
}

export function drop(cursor: Cursor): Statement {
  const first = cursor.next();
  const what = catalogKind(cursor, 'DROP');
  const ifExists = cursor.accept('if', 'exists');
  const name = datasetName(cursor);
  cursor.refuse(',', 'dropping several datasets in one statement');
  const cascade = cursor.acceptOne(['cascade', 'restrict']) === 'cascade';
  return { kind: 'drop', what, name, ifExists, cascade, span: cursor.since(first) };
}

export function alter(cursor: Cursor): Statement {
  const first = cursor.next();
  const what = catalogKind(cursor, 'ALTER');
  const ifExists = cursor.accept('if', 'exists');
  const name = datasetName(cursor);
  const arranging = catalogAction(cursor, first, { what, name, ifExists });
  if (arranging) return arranging;
  if (what === 'schema') throw cursor.fail('RENAME TO, MOVE TO or SET TAGS');
  const action = datasourceAction(cursor) ?? reflectionAction(cursor) ?? tableAction(cursor);
  cursor.refuse(',', 'several changes in one ALTER statement');
  return { kind: 'alter', what, name, ifExists, action, span: cursor.since(first) };
}

function tableAction(cursor: Cursor): AlterAction {
  const verb = cursor.expectOne(['add', 'drop', 'rename', 'alter']);
  for (const word of ['constraint', 'primary', 'unique', 'check', 'foreign'])
    cursor.refuse(word, 'changing the constraints of a table');
  cursor.accept('column');
  if (verb === 'add') {
    const ifNotExists = cursor.accept('if', 'not', 'exists');
    const constraints: Constraint[] = [];
    const column = columnDefinition(cursor, constraints);
    if (constraints.length) throw unsupported('adding a column with this constraint', constraints[0].span);
    return { kind: 'addColumn', column, ifNotExists };
  }
  const ifExists = verb === 'drop' && cursor.accept('if', 'exists');
  const column = cursor.name('a column name');
  if (verb === 'rename') return { kind: 'renameColumn', column, to: (cursor.expect('to'), cursor.name()) };
  if (verb === 'alter') return columnChange(cursor, column);
  return { kind: 'dropColumn', column, ifExists, cascade: cursor.acceptOne(['cascade', 'restrict']) === 'cascade' };
}

function columnChange(cursor: Cursor, column: Name): AlterAction {
  const change = cursor.expectOne([
    'type',
    'set data type',
    'set default',
    'drop default',
    'set not null',
    'drop not null',
  ]);
  switch (change) {
    case 'set default':
    case 'drop default':
      return { kind: 'setDefault', column, default: change === 'set default' ? stored(cursor) : undefined };
    case 'set not null':
    case 'drop not null':
      return { kind: 'setNotNull', column, notNull: change === 'set not null' };
    default:
      return {
        kind: 'setType',
        column,
        type: typeName(cursor),
        using: cursor.accept('using') ? expression(cursor) : undefined,
      };
  }
}
