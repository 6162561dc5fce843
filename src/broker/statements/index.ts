import type { Statement } from '../../sql/ast';
import type { Rows } from '../context';
import type { Scope } from '../scope';
import { changeOf } from '../settings';
import { executeWrite } from '../writes';
import { describe } from './describe';
import { explainStatement } from './explain';
import { show } from './show';
import { summarizeQuery } from './summarize';

const isAboutReflections = (statement: Statement): boolean =>
  statement.kind === 'optimizeReflections' ||
  (statement.kind === 'alter' && statement.action.kind.includes('Reflection'));

/** A query's batches are made as they are read. Any other statement has done its work when this resolves. */
export async function execute(statement: Statement, scope: Scope): Promise<Rows | undefined> {
  const { engine } = scope;
  if (isAboutReflections(statement)) return void (await engine.reflections.execute(statement, scope));
  switch (statement.kind) {
    case 'query':
      return scope.query(statement);
    case 'explain':
      return explainStatement(statement, scope);
    case 'describe':
      return describe(statement, scope);
    case 'summarize':
      return summarizeQuery(statement.query, scope);
    case 'show':
      return show(statement, scope.snapshot);
    case 'set':
      engine.settings = { ...engine.settings, ...changeOf(statement, scope.environment) };
      return undefined;
    default:
      return executeWrite(statement, scope);
  }
}
