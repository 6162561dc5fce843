import { LochanError } from '../../core/errors';
import { VARCHAR } from '../../core/types';
import { explain } from '../../plan/explain';
import type { Plan } from '../../plan/logical';
import { trinoTablesIn } from '../../plan/traversal';
import type { StatementOf } from '../../sql/ast';
import type { Rows } from '../context';
import { MOST_SPANS } from '../history/profiles';
import { profileQuery } from '../history/query-profile';
import { fieldsOf, rowsOf } from '../rows';
import type { Scope } from '../scope';

const fields = fieldsOf({ explain_key: VARCHAR, explain_value: VARCHAR });

async function analysisOf(plan: Plan, scope: Scope): Promise<string[][]> {
  let rowCount = 0;
  for await (const batch of scope.dispatch(plan)) rowCount += batch.rowCount;
  const { timings, rowsScanned, segmentsScanned, bytesFetched, bytesRead } = scope.job.profile();
  const { began, executions } = scope.job;
  const profile = profileQuery(executions[executions.length - 1], { origin: began, mostSpans: MOST_SPANS });
  const totals = [
    `Rows: ${rowCount}`,
    `Rows scanned: ${rowsScanned}`,
    `Segments scanned: ${segmentsScanned}`,
    `Segments skipped: ${profile.operators.reduce((sum, { scan }) => sum + (scan?.segmentsSkipped ?? 0), 0)}`,
    `Bytes fetched: ${bytesFetched}`,
    `Bytes read: ${bytesRead}`,
    `Planning: ${timings.planning.toFixed(1)} ms`,
    `Execution: ${timings.execution.toFixed(1)} ms`,
  ];
  return [...(await import('./analysis')).analysisRows(profile), ['analysis', totals.join('\n')]];
}

export async function explainStatement({ statement, analyze }: StatementOf<'explain'>, scope: Scope): Promise<Rows> {
  if (statement.kind !== 'query') {
    throw new LochanError(
      'unsupported',
      'EXPLAIN takes only a query. Explain the query within this statement.',
      statement.span,
    );
  }
  const earlier = scope.job.reflections.length;
  const plan = await scope.optimize(await scope.bind(statement));
  const divided =
    trinoTablesIn(plan).length > 0
      ? (await import('../ingest/trino/push-down')).divide(plan, scope.settings.trino_pushdown)
      : undefined;
  const rows = [['plan', explain(divided?.plan ?? plan)]];
  for (const { table, sql } of divided?.pieces ?? []) rows.push([table.name, sql]);
  const outcomes = scope.job.reflections
    .slice(earlier)
    .map(
      ({ name, outcome, reason, ageMillis }) =>
        `${name}: ${outcome}. ${reason}` +
        (analyze && ageMillis !== undefined ? ` It was built ${Math.round(ageMillis / 1000)} s ago.` : ''),
    );
  if (outcomes.length) rows.push(['reflections', outcomes.join('\n')]);
  if (analyze) rows.push(...(await analysisOf(plan, scope)));
  return rowsOf(fields, rows);
}
