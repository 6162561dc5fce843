import type { Reflection } from '../../catalog/reflection';
import type { Plan } from '../../plan/logical';
import type { Candidate } from '../../reflections/candidate';
import { chooseReflections } from '../../reflections/choose';
import type { Hints } from '../../reflections/hints';
import type { ReflectionOutcome } from '../../reflections/outcome';
import type { StatementContext } from '../context';
import { faultInAppended } from './appends';
import { candidateFor, reflectionsFor } from './candidates';

export interface Substitution {
  readonly plan: Plan;
  readonly outcomes: ReflectionOutcome[];
}

async function chooseAmong(
  candidates: readonly Candidate[],
  plan: Plan,
  statement: StatementContext,
  hints: Hints,
): Promise<Substitution> {
  if (candidates.length === 0) return { plan, outcomes: [] };
  const choose = (candidate: Candidate): boolean => hints.chooses(candidate);
  const chosen = chooseReflections(plan, candidates, statement.planContext, statement.options.optimizer, { choose });
  for (const [i, candidate] of candidates.entries()) {
    const fault = chosen.outcomes[i].outcome === 'used' && (await faultInAppended(candidate, statement));
    if (!fault) continue;
    const others = await chooseAmong(candidates.toSpliced(i, 1), plan, statement, hints);
    const reason = `It cannot be computed for the rows added since it was built. ${fault}`;
    return { ...others, outcomes: [...others.outcomes, { ...chosen.outcomes[i], outcome: 'unavailable', reason }] };
  }
  return chosen;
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
  return { plan: chosen, outcomes: [...outcomes, ...refused] };
}
