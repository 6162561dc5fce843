import type { Snapshot } from '../../catalog/catalog';
import { LochanError } from '../../core/errors';
import { canFail } from '../../plan/properties';
import type { Candidate } from '../../reflections/candidate';
import type { Forms } from '../../reflections/forms';
import type { StatementContext } from '../context';
import { allExpressions } from './binding';
import { isAmong } from './failures';

const known = new WeakMap<Forms, { readonly datasets: Snapshot['datasets']; readonly fault?: string }>();

/**
 * Why a reflection's expressions cannot be computed for the rows that were appended since its build. A query that
 * never computes them for those rows must not fail with them.
 */
export async function faultInAppended(
  { forms, appended }: Candidate,
  statement: StatementContext,
): Promise<string | undefined> {
  if (!appended || !allExpressions(forms.plan).some((expr) => canFail(expr))) return undefined;
  const { datasets } = statement.snapshot;
  if (known.get(forms)?.datasets === datasets) return known.get(forms)?.fault;
  let fault: string | undefined;
  try {
    const batches = statement.run(appended(), { reflections: false })[Symbol.asyncIterator]();
    while (!(await batches.next()).done);
  } catch (error) {
    if (!(error instanceof LochanError) || isAmong(error, ['cancelled', 'closed', 'internal', 'source_changed']))
      throw error;
    fault = error.message;
  }
  known.set(forms, { datasets, fault });
  return fault;
}
