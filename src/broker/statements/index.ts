import type { Statement, StatementOf } from '../../sql/ast';
import type { Rows } from '../context';
import { lookUpInSource } from '../names';
import type { Scope } from '../scope';
import { changeOf } from '../settings';
import { executeWrite } from '../writes';
import { explainStatement } from './explain';
import { report } from './reports';

async function alter(statement: StatementOf<'alter'>, scope: Scope): Promise<Rows | void> {
  await lookUpInSource(statement.name.path, scope);
  switch (statement.action.kind) {
    case 'refreshMetadata':
    case 'forgetMetadata':
      return (await import('../ingest/hosts')).alterMetadata(await scope.sources.hosts(), statement, scope);
    case 'refreshReflections':
      scope.engine.sources.distrust();
      return scope.engine.reflections.execute(statement, scope);
    case 'createReflection':
    case 'exportReflection':
    case 'renameReflection':
    case 'dropReflection':
    case 'enableReflection':
    case 'disableReflection':
    case 'setRefreshPolicy':
      return scope.engine.reflections.execute(statement, scope);
    case 'setLayout':
    case 'setRetention':
    case 'compact':
      return (await import('../datasources/statements')).alterDatasource(statement, statement.action, scope);
    default:
      return executeWrite(statement, scope);
  }
}

/** A query's batches are made as they are read. Any other statement has done its work when this resolves. */
export async function execute(statement: Statement, scope: Scope): Promise<Rows | void> {
  const { engine } = scope;
  switch (statement.kind) {
    case 'query':
      return scope.query(statement);
    case 'explain':
      return explainStatement(statement, scope);
    case 'describe':
    case 'summarize':
    case 'show':
      return report(statement, scope);
    case 'copy':
      return (await import('../export/copy')).copyTo(statement, scope);
    case 'set':
      engine.settings = { ...engine.settings, ...changeOf(statement, scope.environment) };
      return engine.page.keepSettings(engine.settings);
    case 'alter':
      return alter(statement, scope);
    case 'source':
      return (await import('../ingest/hosts')).executeOnSource(await scope.sources.hosts(), statement, scope);
    case 'createStream':
    case 'controlStream':
      return (await engine.streams.load()).execute(statement, scope);
    case 'sourceRefresh':
      engine.sources.distrust();
      return engine.reflections.execute(statement, scope);
    case 'suggestReflections':
    case 'optimizeReflections':
      return engine.reflections.execute(statement, scope);
    default:
      return executeWrite(statement, scope);
  }
}
