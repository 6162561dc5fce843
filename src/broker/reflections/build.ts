import { numberColumns } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import type { Materialization, Reflection } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { outputOf } from '../../plan/traversal';
import { arranged, definingPlan } from '../../reflections/definition';
import type { StatementContext } from '../context';
import { writeSegments } from '../writes/writer';
import { allRowsOf, bindAnchor, datasetOf } from './binding';
import { fits } from './candidates';
import { define, type Definition } from './definition';
import { sameVersions } from './freshness';

/** Checks a reflection's sources, and gives its definition unless its materialization is current. */
export async function dueDefinition(
  reflection: Reflection,
  statement: StatementContext,
): Promise<Definition | undefined> {
  await statement.resolve(allRowsOf(datasetOf(reflection, statement)));
  const definition = define(reflection, statement);
  const isCurrent =
    sameVersions(reflection.materialization?.inputs ?? [], definition.inputs) && fits(reflection, definition);
  return isCurrent ? undefined : definition;
}

/** Computes and stores a reflection's rows. Nothing lists them yet, so this runs within `catalog.writing`. */
export async function build(
  reflection: Reflection,
  { takesAppends }: Definition,
  statement: StatementContext,
): Promise<Materialization> {
  const { name, layout } = reflection;
  const { planContext, snapshot } = statement;
  const start = Date.now();
  const anchor = bindAnchor(datasetOf(reflection, statement), statement, planContext);
  const plan = arranged(definingPlan(layout, anchor, planContext), layout);
  const columns = numberColumns(outputOf(plan).map(({ name, type }) => ({ name, type })));
  const segments = await writeSegments(columns, statement.runNormalized(await statement.normalize(plan)), statement);
  statement.signal.throwIfAborted();
  const table = {
    id: newId(),
    name: `reflection ${name}`,
    version: String(snapshot.commit),
    columns,
    segments,
    stored: true,
  };
  return { table, inputs: anchor.inputs, takesAppends, builtAt: Date.now(), buildMillis: Date.now() - start };
}

/** A reflection as the draft's snapshot has it, which may be later than the one that it was built on. */
export function latest({ id, name }: Reflection, draft: Draft): Reflection {
  const reflection = draft.snapshot.reflections.get(id);
  if (!reflection) throw new LochanError('conflict', `Reflection "${name}" was dropped meanwhile.`);
  return reflection;
}

export const refreshed = (reflection: Reflection, materialization: Materialization): Reflection => ({
  ...reflection,
  materialization,
  failures: undefined,
});
