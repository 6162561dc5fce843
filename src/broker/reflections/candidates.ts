import type { Snapshot } from '../../catalog/catalog';
import type { Reflection } from '../../catalog/reflection';
import type { Table } from '../../catalog/table';
import { LochanError } from '../../core/errors';
import { BLOB, sameType } from '../../core/types';
import type { Plan } from '../../plan/logical';
import { nodesOf, outputOf } from '../../plan/traversal';
import { overSegments, type Candidate } from '../../reflections/candidate';
import { inLayout } from '../../reflections/arrangement';
import { definingPlan } from '../../reflections/definition';
import type { ReflectionOutcome } from '../../reflections/outcome';
import type { StatementContext } from '../context';
import { bindAnchor, datasetOf } from './binding';
import { definitionOf, type Definition } from './definition';
import { rowsToAdd } from './freshness';
import { hasExpired } from './schedule';
import { outlook } from './status';

interface Index {
  /** By the id of each table that they read, oldest first. */
  readonly built: Map<string, Reflection[]>;
  readonly external: Reflection[];
}

const indexes = new WeakMap<Snapshot['reflections'], Index>();

const byAge = (a: Reflection, b: Reflection): number => a.createdAt - b.createdAt;

function indexOf({ reflections }: Snapshot): Index {
  let index = indexes.get(reflections);
  if (index) return index;
  indexes.set(reflections, (index = { built: new Map(), external: [] }));
  for (const reflection of [...reflections.values()].sort(byAge)) {
    if (reflection.external) index.external.push(reflection);
    for (const { id } of reflection.materialization?.inputs ?? [])
      index.built.set(id, [...(index.built.get(id) ?? []), reflection]);
  }
  return index;
}

const tablesIn = (plan: Plan): string[] =>
  nodesOf(plan).flatMap((node) => (node.kind === 'scan' ? [node.table.id] : []));

/** A reflection's definition, or why it has none in this statement. */
function tryDefinition(reflection: Reflection, statement: StatementContext): Definition | LochanError {
  try {
    return definitionOf(reflection, statement);
  } catch (error) {
    if (error instanceof LochanError && error.code !== 'internal') return error;
    throw error;
  }
}

/** The reflections that read any of a plan's tables. */
export function reflectionsFor(plan: Plan, statement: StatementContext): Reflection[] {
  if (statement.snapshot.reflections.size === 0) return [];
  const { built, external } = indexOf(statement.snapshot);
  const tables = tablesIn(plan);
  const reads = (reflection: Reflection): boolean => {
    const definition = tryDefinition(reflection, statement);
    return 'inputs' in definition && definition.inputs.some(({ id }) => tables.includes(id));
  };
  const lists = [...new Set(tables)].map((id) => built.get(id) ?? []);
  return (lists.length === 1 ? lists[0] : [...new Set(lists.flat())]).concat(external.filter(reads));
}

/** Whether a materialization has the columns of its definition. One from an earlier release may not. */
export function fits({ materialization }: Reflection, { forms }: Definition): boolean {
  const [stored, wanted] = [materialization?.table.columns ?? [], outputOf(forms.plan)];
  return stored.length === wanted.length && stored.every(({ type }, i) => sameType(type, wanted[i].type));
}

/** A materialization may have stored its sketches as plain BLOBs. */
function withSketchTypes(table: Table, { forms }: Definition): Table {
  const columns = table.columns.map((column, i) => {
    const type = outputOf(forms.plan).at(i)?.type;
    return type?.sketch && sameType(column.type, BLOB) ? { ...column, type } : column;
  });
  return columns.some((column, i) => column !== table.columns[i]) ? { ...table, columns } : table;
}

const known = new WeakMap<Reflection, Candidate | undefined>();

/** A reflection as it can answer for a statement's snapshot and session, or why it cannot. */
export function candidateFor(
  reflection: Reflection,
  plan: Plan,
  statement: StatementContext,
  onStale: () => void,
): Candidate | ReflectionOutcome {
  const { id, name, layout, materialization } = reflection;
  const unavailable = (reason: string): ReflectionOutcome => ({ id, name, outcome: 'unavailable', reason });
  if (!reflection.enabled || !materialization) return unavailable('It is disabled. ENABLE REFLECTION turns it on.');
  const unread = materialization.inputs.find((input) => input.url && !tablesIn(plan).includes(input.id));
  if (unread)
    return {
      id,
      name,
      outcome: 'did_not_cover',
      reason: `It also joins ${unread.url}, which the query does not read.`,
    };

  const definition = tryDefinition(reflection, statement);
  if (definition instanceof LochanError) return unavailable(`Its definition is no longer valid. ${definition.message}`);
  if (definition.timeZone && definition.timeZone !== reflection.timeZone)
    return unavailable(
      `Its values depend on the time zone, and it was defined in ${reflection.timeZone}. SET TimeZone to that, or define one in ${definition.timeZone}.`,
    );

  let candidate = known.get(reflection);
  if (candidate?.forms !== definition.forms) {
    const { proofs = [] } = materialization;
    const table = withSketchTypes(materialization.table, definition);
    candidate = fits({ ...reflection, materialization: { ...materialization, table } }, definition)
      ? { id, name, forms: definition.forms, proofs, ...inLayout(table, layout) }
      : undefined;
    known.set(reflection, candidate);
  }
  const added = rowsToAdd(materialization, definition.inputs, statement.snapshot);
  if (!candidate || !added) {
    onStale();
    const cause = materialization.damaged
      ? 'Its stored rows were damaged'
      : 'What it reads has changed since it was built';
    return unavailable(`${cause}. ${outlook(reflection, statement.snapshot)}`);
  }
  if (hasExpired(materialization, statement.snapshot))
    return unavailable('It has expired. REFRESH REFLECTIONS renews it.');
  if (added.length === 0) return candidate;
  const { planContext } = statement;
  const appended = (): Plan =>
    overSegments(
      definingPlan(layout, bindAnchor(datasetOf(reflection, statement), statement, planContext, layout), planContext),
      added,
    );
  return { ...candidate, appended };
}
