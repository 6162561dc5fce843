import type { Reflection } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import type { Batch } from '../../core/vector';
import { projectTo } from '../../plan/rewriting/builders';
import { outputOf } from '../../plan/traversal';
import { arranged } from '../../reflections/arrangement';
import { definingPlan } from '../../reflections/definition';
import { uniqueNames } from '../../sources/names';
import { REFLECTION_KEY } from '../../sources/parquet/provenance';
import type { Rows, StatementContext } from '../context';
import { exportRows } from '../export';
import { allRowsOf, bindAnchor, datasetOf } from './binding';
import { define } from './definition';
import { recordOf } from './fingerprints';

/** A file without rows has no segment to carry its fingerprints, so nobody could check it. */
async function* requireRows(batches: AsyncIterable<Batch>, name: string): AsyncGenerator<Batch> {
  let rowCount = 0;
  for await (const batch of batches) {
    rowCount += batch.rowCount;
    yield batch;
  }
  if (rowCount === 0) throw new LochanError('invalid_argument', `Reflection "${name}" has no rows to export.`);
}

/**
 * Writes a reflection's rows as Parquet, with its definition and the fingerprints of what it read. They are the answer
 * to its defining query, so they are current even where its materialization is not.
 */
export async function exportReflection(
  reflection: Reflection,
  file: string,
  statement: StatementContext,
): Promise<Rows | void> {
  const { name, layout } = reflection;
  const { planContext } = statement;
  if (layout.computed)
    throw new LochanError(
      'unsupported',
      `Reflection "${name}" has joins or expressions that no view has. Put them in a view, and export a reflection of that.`,
    );
  const dataset = datasetOf(reflection, statement);
  await statement.resolve(allRowsOf(dataset));
  const definition = define(reflection, statement);
  const plan = definingPlan(layout, bindAnchor(dataset, statement, planContext), planContext);
  const columns = outputOf(plan);
  const names = uniqueNames(columns.map((column) => column.name));
  // Fingerprints must not vouch for rows that are only someone's word.
  const reflections = ![...statement.snapshot.reflections.values()].some(({ external }) => external?.vouched);
  const batches = statement.run(projectTo(arranged(plan, layout, 1, planContext), columns), { reflections });
  const metadata = { [REFLECTION_KEY]: JSON.stringify(await recordOf(layout, definition, statement)) };
  const fields = columns.map(({ type }, i) => ({ name: names[i], type }));
  return exportRows({ fields, batches: requireRows(batches, name) }, file, { format: 'parquet', metadata }, statement);
}
