/** The statements that tell of datasets, on their own or within a query. */
import type { Dataset, Environment } from '../../plan/bind';
import type { Query, Statement, StatementOf } from '../../sql/ast';
import { walk } from '../../sql/traversal';
import type { Rows, StatementContext } from '../context';
import { collectValues } from '../rows';
import { describe } from './describe';
import { show } from './show';
import { summarizeQuery } from './summarize';

type Report = StatementOf<'describe' | 'summarize' | 'show'>;

export async function report(statement: Report, context: StatementContext): Promise<Rows> {
  if (statement.kind === 'show') return show(statement, context.snapshot);
  return statement.kind === 'describe' ? describe(statement, context) : summarizeQuery(statement.query, context);
}

export function reportsIn(query: Query): Report[] {
  const found: Report[] = [];
  walk(query, (node) => {
    if (node.kind === 'report') found.push(node.statement as Report);
    return node.kind !== 'report';
  });
  return found;
}

/** A report sees the common tables that `outer` defines before it. */
function within(outer: Query, statement: Report): Report {
  const tables = outer.with?.tables.filter(({ query }) => query.span.end <= statement.span.start);
  if (!outer.with || !tables?.length || statement.kind === 'show') return statement;
  const { query } = statement;
  const common = { ...outer.with, tables };
  return { ...statement, table: undefined, query: { kind: 'query', with: common, body: query, span: query.span } };
}

/** Runs the reports within a query, and gives what the query is to be bound in. */
export async function withReports(query: Query, context: StatementContext): Promise<Environment> {
  const reports = new Map<Statement, Dataset & { kind: 'rows' }>();
  for (const statement of reportsIn(query)) {
    const { fields, batches } = await report(within(query, statement), context);
    reports.set(statement, { kind: 'rows', columns: fields, rows: await collectValues(batches) });
  }
  return { ...context.environment, reports };
}
