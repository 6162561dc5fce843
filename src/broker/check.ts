/** Finds the mistakes in SQL without running it. It reads no data and asks no host, so it is safe on every keystroke. */
import type { Snapshot } from '../catalog/catalog';
import { bindQueryWithPivots, datasetsIn } from '../plan/bind';
import type { Expression, Query, Select, Statement, StatementOf, TableExpression } from '../sql/ast';
import { parse } from '../sql/parser';
import { referencesOf } from './lineage/dependencies';
import type { Scope } from './scope';
import { reportsIn } from './statements/reports';

/** After any other statement, names may stand for something else than they do now. */
const KEEPING_NAMES = new Set([
  'query',
  'explain',
  'describe',
  'summarize',
  'show',
  'copy',
  'update',
  'delete',
  'insert',
]);

/** Only running tells the columns of a PIVOT that does not list them. */
class NeedsData extends Error {}

/** A query of the table that a statement changes, with the expressions that the statement has. */
function overTarget(statement: StatementOf<'insert' | 'update' | 'delete'>): Query {
  const { table: name, alias, span } = statement;
  const target: TableExpression = {
    kind: 'table',
    name,
    alias: alias && { name: alias, columns: [] },
    span: name.span,
  };
  const right = 'from' in statement ? statement.from : 'using' in statement ? statement.using : undefined;
  const values = 'set' in statement ? statement.set.map(({ value }) => value) : [];
  const items: Expression[] = [{ kind: 'null', span }, ...values.filter(({ kind }) => kind !== 'default')];
  const body: Select = {
    kind: 'select',
    items: items.map((expr) => ({ expr })),
    from: right ? { kind: 'join', type: 'cross', left: target, right, span } : target,
    where: 'where' in statement ? statement.where : undefined,
    span,
  };
  return { kind: 'query', with: statement.with, body, span };
}

function queriesIn(statement: Statement): Query[] {
  if (statement.kind === 'query') return [statement];
  if (statement.kind === 'explain') return queriesIn(statement.statement);
  if (statement.kind === 'update' || statement.kind === 'delete') return [overTarget(statement)];
  if (statement.kind !== 'insert') return 'query' in statement && statement.query ? [statement.query] : [];
  // VALUES take their types and defaults from the table.
  const { query, span } = statement;
  if (!query || query.body.kind === 'values') return [overTarget(statement)];
  return [overTarget(statement), { kind: 'query', with: statement.with, body: query, span }];
}

/** Whether the catalog has all the columns of what a query reads, through views too. */
function isKnown(query: Query, snapshot: Snapshot): boolean {
  const references = datasetsIn(query);
  const seen = new Set<string>();
  for (const reference of references) {
    if (reference.kind === 'url') return false;
    const dataset = snapshot.find(reference.path);
    if (!dataset && snapshot.findFolder(reference.path.slice(0, 1))?.source) return false;
    if (!dataset || seen.has(dataset.id)) continue;
    seen.add(dataset.id);
    if (dataset.kind === 'view') references.push(...referencesOf(dataset));
    else if (dataset.table.segments.some(({ unopened }) => unopened)) return false;
  }
  return reportsIn(query).length === 0;
}

/** Throws the first mistake that it finds. */
export async function check(text: string, { snapshot, environment }: Scope): Promise<void> {
  for (const statement of parse(text)) {
    for (const query of queriesIn(statement).filter((query) => isKnown(query, snapshot))) {
      await bindQueryWithPivots(query, environment, () => Promise.reject(new NeedsData())).catch((error: unknown) => {
        if (!(error instanceof NeedsData)) throw error;
      });
    }
    if (!KEEPING_NAMES.has(statement.kind)) return;
  }
}
