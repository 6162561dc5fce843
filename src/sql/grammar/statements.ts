import type { Expression, Statement } from '../ast';
import { unsupported, type Cursor } from '../cursor';
import { comment } from './catalog';
import { copy } from './copy';
import { replace } from './datasources';
import { alter, catalogKind, create, drop } from './definitions';
import { expression } from './expressions';
import { deletion, insert, update } from './modifications';
import { atQuery, query, queryAfter, selectAll, withClause } from './queries';
import { sourceRefresh } from './refresh';
import { sourceStatement } from './sources';
import { streamStatement } from './streams';
import { datasetName, tablePrimary } from './tables';

const transactionWords = new Set(['begin', 'start', 'commit', 'rollback', 'abort', 'end', 'savepoint']);
const otherStatements = new Set(
  `analyze attach call checkpoint deallocate detach execute export grant import install load merge pragma
   prepare revoke use vacuum`.split(/\s+/),
);

export function statement(cursor: Cursor): Statement {
  const first = cursor.token;
  const aboutSource = sourceStatement(cursor) ?? streamStatement(cursor);
  if (aboutSource) return aboutSource;
  switch (first.key) {
    case 'create':
      return create(cursor);
    case 'replace':
      return replace(cursor);
    case 'copy':
      return copy(cursor);
    case 'drop':
      return drop(cursor);
    case 'alter':
      return cursor.peek(1).key === 'session' ? setting(cursor) : (sourceRefresh(cursor) ?? alter(cursor));
    case 'comment':
      return comment(cursor, catalogKind);
    case 'explain':
      return explain(cursor);
    case 'describe':
    case 'desc':
    case 'summarize':
    case 'show':
      return inspection(cursor);
    case 'set':
    case 'reset':
      return setting(cursor);
    case 'suggest': {
      cursor.expect('suggest', 'reflections');
      const isFor = cursor.accept('for');
      const subject =
        isFor && (cursor.at('(') || atQuery(cursor) ? { query: query(cursor) } : { name: datasetName(cursor) });
      return { kind: 'suggestReflections', ...subject, span: cursor.since(first) };
    }
    case 'optimize':
      cursor.expect('optimize', 'reflections');
      return { kind: 'optimizeReflections', span: cursor.since(first) };
  }
  if (transactionWords.has(first.key)) throw unsupported('transactions; each statement is atomic by itself', first);
  if (otherStatements.has(first.key)) throw unsupported(`the statement ${first.key.toUpperCase()}`, first);
  const common = withClause(cursor);
  if (cursor.at('insert')) return insert(cursor, first, common);
  if (cursor.at('update')) return update(cursor, first, common);
  if (cursor.at('delete') || cursor.at('truncate')) return deletion(cursor, first, common);
  if (!common && !atQuery(cursor) && !cursor.at('(')) throw cursor.fail('a statement', ['set']);
  return queryAfter(cursor, first, common);
}

function explain(cursor: Cursor): Statement {
  const first = cursor.next();
  const option = cursor.acceptOne(['analyze', 'analyse', '( analyze )', 'plan for']);
  const analyze = option !== undefined && option !== 'plan for';
  return { kind: 'explain', analyze, statement: cursor.nested(1, () => statement(cursor)), span: cursor.since(first) };
}

export function inspection(cursor: Cursor): Statement {
  const first = cursor.next();
  const kind = first.key === 'summarize' ? 'summarize' : 'describe';
  const what = first.key === 'show' && cursor.acceptOne(['tables', 'all tables', 'views', 'schemas', 'databases']);
  if (what) {
    const within = cursor.acceptOne(['from', 'in']) && datasetName(cursor);
    return { kind: 'show', what: what === 'databases' ? 'schemas' : what, within, span: cursor.since(first) };
  }
  cursor.accept('table');
  if (atQuery(cursor) || cursor.at('(')) return { kind, query: query(cursor), span: cursor.since(first) };
  const source = tablePrimary(cursor);
  const table = source.kind === 'table' ? source.name : undefined;
  return {
    kind,
    query: { kind: 'query', body: selectAll(source), span: source.span },
    table,
    span: cursor.since(first),
  };
}

function settingValue(cursor: Cursor): Expression | undefined {
  const first = cursor.token;
  if (cursor.accept('default')) return undefined;
  if (cursor.accept('on')) return { kind: 'string', value: 'on', span: cursor.since(first) };
  const value = expression(cursor);
  return value.kind === 'column' ? { kind: 'string', value: value.path.join('.'), span: value.span } : value;
}

function setting(cursor: Cursor): Statement {
  const first = cursor.token;
  cursor.accept('alter', 'session');
  const isReset = cursor.expectOne(['set', 'reset']) === 'reset';
  cursor.refuse('variable', 'SET VARIABLE');
  cursor.acceptOne(['session', 'global', 'local']);
  const start = cursor.token;
  const isZone = cursor.accept('time', 'zone');
  const name = isZone ? { text: 'TimeZone', span: cursor.since(start) } : cursor.name('a setting');
  if (!isReset && !isZone) cursor.expectOne(['=', 'to']);
  return { kind: 'set', name, value: isReset ? undefined : settingValue(cursor), span: cursor.since(first) };
}
