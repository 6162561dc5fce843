import { numberColumns, type View } from '../../../catalog/dataset';
import type { Table } from '../../../catalog/table';
import { LochanError } from '../../../core/errors';
import { bindQuery } from '../../../plan/bind';
import type { Plan } from '../../../plan/logical';
import { normalize } from '../../../plan/optimize';
import { outputOf } from '../../../plan/traversal';
import { patternsIn, type Pattern } from '../../../reflections/advice/pattern';
import { Hints } from '../../../reflections/hints';
import type { Hint, Query } from '../../../sql/ast';
import type { StatementContext } from '../../context';
import type { Job } from '../../job';
import { bindAnchor } from '../binding';

/** A view as a table of unknown contents, so that a pattern is in the view's own columns. */
function asTable(view: View, rowCount: number, statement: StatementContext): Table {
  const { plan, names } = bindAnchor(view, statement, statement.planContext);
  const columns = numberColumns(outputOf(plan).map(({ type }, i) => ({ name: names[i], type })));
  const statistics = Object.fromEntries(columns.map(({ field }) => [field, { byteCount: 0 }]));
  const { id, version } = view;
  return { id, name: id, version, columns, segments: [{ id, rowCount, statistics }], stored: false };
}

/** A normalized plan in which each view is a table of so many rows. */
export function planOverViews(
  query: Query,
  rowCount: number,
  statement: StatementContext,
): { plan: Plan; hints: readonly Hint[] } {
  const { environment, planContext, snapshot } = statement;
  const { plan, hints } = bindQuery(query, {
    ...environment,
    lookup(reference) {
      const dataset = reference.kind === 'path' ? snapshot.find(reference.path) : undefined;
      if (dataset?.kind !== 'view') return environment.lookup(reference);
      return { kind: 'table', table: asTable(dataset, rowCount, statement) };
    },
  });
  return { plan: normalize(plan, planContext), hints };
}

function patternsOfQuery(query: Query, rowsScanned: number, statement: StatementContext): Pattern[] {
  const { planContext, snapshot, settings } = statement;
  const { plan, hints } = planOverViews(query, rowsScanned, statement);
  if (new Hints(hints, settings.use_reflections).isOff) return [];
  return patternsIn(plan, (id) => snapshot.datasets.get(id)?.path, planContext);
}

/** Binds a finished job's queries again, so that they need not wait for this themselves. */
export const patternsOf = (job: Job): Pattern[] =>
  job.queries.flatMap(({ query, statement }) => {
    try {
      return patternsOfQuery(query, job.profile().rowsScanned, statement);
    } catch (error) {
      // A PIVOT does not bind without running, and a view that reads a system table can have no reflection.
      if (error instanceof LochanError && error.code !== 'internal') return [];
      throw error;
    }
  });
