import { isStarflake, type Reflection } from '../../catalog/reflection';
import type { Plan } from '../../plan/logical';
import type { Candidate } from '../../reflections/candidate';
import { chooseReflections } from '../../reflections/choose';
import type { Hints } from '../../reflections/hints';
import type { ReflectionOutcome } from '../../reflections/outcome';
import type { StatementContext } from '../context';
import { faultInAppended } from './appends';
import { candidateFor, reflectionsFor } from './candidates';
import { readsTrino } from './unwatched';

export interface Substitution {
  readonly plan: Plan;
  readonly outcomes: ReflectionOutcome[];
}

/** A repeated query brings the very same normalized plan, and unchanged reflections the very same candidates. */
const choices = new WeakMap<Plan, { basis: readonly unknown[]; chosen: Substitution; nextId: number }>();

function choice(
  candidates: readonly Candidate[],
  plan: Plan,
  { planContext, options }: StatementContext,
  hints: Hints,
): Substitution {
  const choose = (candidate: Candidate): boolean => hints.chooses(candidate);
  const basis = [planContext.nextId, ...candidates, ...candidates.map(choose)];
  let known = choices.get(plan);
  if (known?.basis.length !== basis.length || known.basis.some((part, i) => part !== basis[i])) {
    const chosen = chooseReflections(plan, candidates, planContext, options.optimizer, { choose });
    choices.set(plan, (known = { basis, chosen, nextId: planContext.nextId }));
  }
  planContext.nextId = known.nextId;
  return known.chosen;
}

async function chooseAmong(
  candidates: readonly Candidate[],
  plan: Plan,
  statement: StatementContext,
  hints: Hints,
): Promise<Substitution> {
  if (candidates.length === 0) return { plan, outcomes: [] };
  const chosen = choice(candidates, plan, statement, hints);
  for (const [i, candidate] of candidates.entries()) {
    const fault = chosen.outcomes[i].outcome === 'used' && (await faultInAppended(candidate, statement));
    if (!fault) continue;
    const others = await chooseAmong(candidates.toSpliced(i, 1), plan, statement, hints);
    const reason = `It cannot be computed for the rows added since it was built. ${fault}`;
    return { ...others, outcomes: [...others.outcomes, { ...chosen.outcomes[i], outcome: 'unavailable', reason }] };
  }
  return chosen;
}

function described(outcome: ReflectionOutcome, { snapshot, job }: StatementContext): ReflectionOutcome {
  const reflection = snapshot.reflections.get(outcome.id);
  if (!reflection) return outcome;
  const { external, layout, materialization } = reflection;
  const ageMillis = materialization && Math.max(0, job.submittedAt - materialization.builtAt);
  if (materialization && outcome.outcome === 'used' && readsTrino(materialization, snapshot))
    job.asOf = Math.min(job.asOf ?? Infinity, materialization.builtAt);
  const known = { ...outcome, type: external ? ('external' as const) : layout.type, ageMillis };
  return isStarflake(reflection) ? { ...known, starflake: true } : known;
}

/** The cheapest plan for a normalized query, and what became of each reflection that reads one of its tables. */
export async function substitute(
  plan: Plan,
  statement: StatementContext,
  hints: Hints,
  onStale: (reflection: Reflection) => void,
): Promise<Substitution> {
  const reflections = reflectionsFor(plan, statement);
  const candidates: Candidate[] = [];
  const refused = hints.unknownAmong(reflections).map((name): ReflectionOutcome => ({
    id: '',
    name,
    outcome: 'unavailable',
    reason: 'A hint names it, but no reflection of that name reads a table of the query. See sys.reflections.',
  }));
  for (const reflection of reflections) {
    const { id, name, external, enabled } = reflection;
    const reason = hints.objectionTo(reflection);
    let found: Candidate | ReflectionOutcome;
    if (reason) found = { id, name, outcome: 'unavailable', reason };
    else if (external && enabled)
      found = await (await import('./external')).externalCandidate(reflection, external, statement);
    else found = candidateFor(reflection, plan, statement, () => onStale(reflection));
    if ('outcome' in found) refused.push(found);
    else candidates.push(found);
  }
  const { plan: chosen, outcomes } = await chooseAmong(candidates, plan, statement, hints);
  return { plan: chosen, outcomes: [...outcomes, ...refused].map((outcome) => described(outcome, statement)) };
}
