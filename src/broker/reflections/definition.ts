import type { Snapshot } from '../../catalog/catalog';
import type { Reflection } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import { PlanContext } from '../../plan/context';
import type { Expr } from '../../plan/expression';
import { normalize } from '../../plan/optimize';
import { nodesOf } from '../../plan/traversal';
import { takesAppends } from '../../reflections/candidate';
import { definingPlan } from '../../reflections/definition';
import { Forms } from '../../reflections/forms';
import type { StatementContext } from '../context';
import { allExpressions, bindAnchor, datasetOf, dependsOnZone, requireSteady, versionOf, type Anchor } from './binding';
import { readsTrino } from './unwatched';

/** Beyond the ids of any statement, so that a build can run parts of a definition's plan. */
const FIRST_ID = 2 ** 29;

/** What a reflection means in one state of its datasets. Its column ids are its own, and not any query's. */
export interface Definition extends Pick<Anchor, 'references' | 'inputs'> {
  readonly forms: Forms;
  readonly takesAppends: boolean;
  /** The zone that it was bound in, if its values depend on that. */
  readonly timeZone?: string;
}

/** Binds a reflection to the statement's snapshot, and refuses one whose rows do not follow from its data alone. */
export function define(
  reflection: Pick<Reflection, 'name' | 'datasetId' | 'layout'>,
  statement: StatementContext,
): Definition {
  const folded: Expr[] = [];
  const context = new PlanContext((expr) => (folded.push(expr), statement.planContext.evaluate(expr)), FIRST_ID);
  const anchor = bindAnchor(datasetOf(reflection, statement), statement, context, reflection.layout);
  const bound = definingPlan(reflection.layout, anchor, context);
  const normalized = normalize(bound, context, statement.options.optimizer);
  // Columns that the reflection does not keep are gone from the normalized plan, and constants have been computed.
  const exprs = [...folded, ...allExpressions(normalized)];
  exprs.forEach(requireSteady);
  if (nodesOf(normalized).some(({ kind }) => kind === 'recursion'))
    throw new LochanError(
      'unsupported',
      'A reflection on a recursive query is not supported. Store its rows with CREATE TABLE AS.',
    );
  return {
    references: anchor.references,
    inputs: anchor.inputs,
    forms: new Forms(normalized, context),
    takesAppends: takesAppends(bound) && takesAppends(normalized) && !readsTrino(anchor, statement.snapshot),
    timeZone: [...exprs, ...allExpressions(bound)].some(dependsOnZone) ? statement.session.timeZone : undefined,
  };
}

const known = new WeakMap<Reflection, { readonly definition: Definition; checkedIn?: Snapshot['datasets'] }>();

/** As `define`, but binds again only after a change to what the reflection reads. */
export function definitionOf(reflection: Reflection, statement: StatementContext): Definition {
  const { session, snapshot } = statement;
  let entry = known.get(reflection);
  const isUnchanged = ({ references, inputs }: Definition): boolean =>
    references.every((reference, i) => {
      const now = versionOf(reference, statement);
      return now?.id === inputs[i].id && now.version === inputs[i].version;
    });
  if (entry && (entry.definition.timeZone ?? session.timeZone) === session.timeZone) {
    if (entry.checkedIn === snapshot.datasets) return entry.definition;
    if (!isUnchanged(entry.definition)) entry = undefined;
  } else entry = undefined;
  if (!entry) known.set(reflection, (entry = { definition: define(reflection, statement) }));
  // A file that is named by its URL changes without the catalog.
  if (!entry.definition.inputs.some(({ url }) => url)) entry.checkedIn = snapshot.datasets;
  return entry.definition;
}
