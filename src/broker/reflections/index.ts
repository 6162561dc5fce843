import { LochanError } from '../../core/errors';
import type { Plan } from '../../plan/logical';
import type { Candidate } from '../../reflections/candidate';
import { chooseReflections } from '../../reflections/choose';
import type { ReflectionOutcome } from '../../reflections/outcome';
import type { Statement } from '../../sql/ast';
import type { Background, StatementContext } from '../context';
import { candidateFor, reflectionsFor } from './candidates';
import { Refresher } from './refresher';
import { alterReflections } from './statements';

const SWITCHED_OFF = 'Reflections are off for this query, by use_reflections or a NO_REFLECTIONS hint.';

/** The reflections of an open workspace: their statements, their upkeep, and their use by queries. */
export class Reflections {
  readonly #refresher: Refresher;

  readonly refreshing = new Map<string, 'RUNNING' | 'PENDING'>();

  constructor(private readonly background: Background) {
    this.#refresher = new Refresher(background);
  }

  /** The cheapest plan for a normalized query, and what became of each reflection that reads one of its tables. */
  substitute(plan: Plan, statement: StatementContext, enabled: boolean): { plan: Plan; outcomes: ReflectionOutcome[] } {
    const candidates: Candidate[] = [];
    const refused: ReflectionOutcome[] = [];
    for (const reflection of reflectionsFor(plan, statement.snapshot)) {
      const found = enabled
        ? candidateFor(reflection, plan, statement, () => this.#refresher.schedule(reflection))
        : ({ name: reflection.name, outcome: 'unavailable', reason: SWITCHED_OFF } as const);
      if ('outcome' in found) refused.push(found);
      else candidates.push(found);
    }
    if (candidates.length === 0) return { plan, outcomes: refused };
    const chosen = chooseReflections(plan, candidates, statement.planContext, statement.options.optimizer);
    return { plan: chosen.plan, outcomes: [...chosen.outcomes, ...refused] };
  }

  async execute(statement: Statement, context: StatementContext): Promise<void> {
    if (statement.kind === 'alter') return alterReflections(statement, context, this.background);
    throw new LochanError(
      'unsupported',
      'OPTIMIZE REFLECTIONS is not supported: reflections are made with CREATE REFLECTION.',
      statement.span,
    );
  }

  close(): Promise<void> {
    return this.#refresher.close();
  }
}
