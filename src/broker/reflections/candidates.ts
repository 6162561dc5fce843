import type { Snapshot } from '../../catalog/catalog';
import type { Reflection } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import { sameType } from '../../core/types';
import type { Plan } from '../../plan/logical';
import { nodesOf, outputOf } from '../../plan/traversal';
import { overSegments, type Candidate } from '../../reflections/candidate';
import { definingPlan, reordersRows } from '../../reflections/definition';
import type { ReflectionOutcome } from '../../reflections/outcome';
import type { StatementContext } from '../context';
import { bindAnchor, datasetOf } from './binding';
import { definitionOf, type Definition } from './definition';
import { rowsToAdd } from './freshness';

const indexes = new WeakMap<Snapshot['reflections'], Map<string, Reflection[]>>();

function byInput({ reflections }: Snapshot): Map<string, Reflection[]> {
  let index = indexes.get(reflections);
  if (index) return index;
  indexes.set(reflections, (index = new Map<string, Reflection[]>()));
  for (const reflection of reflections.values())
    for (const { id } of reflection.materialization?.inputs ?? [])
      index.set(id, [...(index.get(id) ?? []), reflection]);
  return index;
}

const tablesIn = (plan: Plan): string[] =>
  nodesOf(plan).flatMap((node) => (node.kind === 'scan' ? [node.table.id] : []));

/** The reflections that read any of a plan's tables, oldest first. */
export function reflectionsFor(plan: Plan, snapshot: Snapshot): Reflection[] {
  if (snapshot.reflections.size === 0) return [];
  const index = byInput(snapshot);
  return [...new Set(tablesIn(plan).flatMap((id) => index.get(id) ?? []))].sort((a, b) => a.createdAt - b.createdAt);
}

/** Whether a materialization has the columns of its definition. One from an earlier release may not. */
export function fits({ materialization }: Reflection, { forms }: Definition): boolean {
  const [stored, wanted] = [materialization?.table.columns ?? [], outputOf(forms.plan)];
  return stored.length === wanted.length && stored.every(({ type }, i) => sameType(type, wanted[i].type));
}

/** A reflection as it can answer for a statement's snapshot and session, or why it cannot. */
export function candidateFor(
  reflection: Reflection,
  plan: Plan,
  statement: StatementContext,
  onStale: () => void,
): Candidate | ReflectionOutcome {
  const { name, layout, materialization, failures } = reflection;
  const unavailable = (reason: string): ReflectionOutcome => ({ name, outcome: 'unavailable', reason });
  if (!reflection.enabled || !materialization) return unavailable('It is disabled. ENABLE REFLECTION turns it on.');
  const unread = materialization.inputs.find(({ id, url }) => url && !tablesIn(plan).includes(id));
  if (unread)
    return { name, outcome: 'did_not_cover', reason: `It also joins ${unread.url}, which the query does not read.` };

  let definition: Definition;
  try {
    definition = definitionOf(reflection, statement);
  } catch (error) {
    if (!(error instanceof LochanError) || error.code === 'internal') throw error;
    return unavailable(`Its definition is no longer valid. ${error.message}`);
  }
  if (definition.timeZone && definition.timeZone !== reflection.timeZone)
    return unavailable(
      `Its values depend on the time zone, and it was defined in ${reflection.timeZone}. SET TimeZone to that, or define one in ${definition.timeZone}.`,
    );

  const added = fits(reflection, definition)
    ? rowsToAdd(materialization, definition.inputs, statement.snapshot)
    : undefined;
  if (!added) {
    onStale();
    const next = failures
      ? `Refreshing it failed. ${failures.message}`
      : 'It is being refreshed; REFRESH REFLECTIONS waits for that.';
    return unavailable(`What it reads has changed since it was built. ${next}`);
  }
  const { planContext } = statement;
  const appended = (): Plan =>
    overSegments(
      definingPlan(layout, bindAnchor(datasetOf(reflection, statement), statement, planContext), planContext),
      added,
    );
  return {
    name,
    forms: definition.forms,
    table: materialization.table,
    reorders: reordersRows(layout),
    appended: added.length ? appended : undefined,
  };
}
