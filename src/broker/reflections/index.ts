import { assert } from '../../core/errors';
import type { Plan } from '../../plan/logical';
import type { Hints } from '../../reflections/hints';
import type { Statement } from '../../sql/ast';
import type { Background, Rows, StatementContext } from '../context';
import { Autonomy } from './automatic/autonomy';
import { Lulls } from './lulls';
import { Refresher } from './refresher';
import { alterReflections, alterSource, requireDataset } from './statements';
import { substitute, type Substitution } from './substitution';

/** The reflections of an open workspace: their statements, their upkeep, and their use by queries. */
export class Reflections {
  readonly #lulls: Lulls;
  readonly #refresher: Refresher;
  readonly #autonomy: Autonomy;

  constructor(private readonly background: Background) {
    this.#lulls = new Lulls(background);
    this.#refresher = new Refresher(background, this.#lulls);
    this.#autonomy = new Autonomy(background, this.#lulls);
  }

  get refreshing(): StatementContext['refreshing'] {
    return this.#refresher.states;
  }

  /** The cheapest plan for a normalized query, and what became of each reflection that reads one of its tables. */
  substitute(plan: Plan, statement: StatementContext, hints: Hints): Promise<Substitution> {
    return substitute(plan, statement, hints, (reflection) => this.#refresher.schedule(reflection));
  }

  async execute(statement: Statement, context: StatementContext): Promise<Rows | void> {
    if (statement.kind === 'alter') return alterReflections(statement, context, this.background);
    if (statement.kind === 'sourceRefresh') return alterSource(statement, context, this.background);
    const advice = await import('./advice');
    if (statement.kind === 'optimizeReflections') return advice.optimizeNow(context, this.background);
    assert(statement.kind === 'suggestReflections', 'a statement about reflections');
    if (statement.query) return advice.suggestForQuery(statement.query, context);
    if (!statement.name) return advice.suggestFromHistory(context, this.background);
    return advice.suggestFromData(requireDataset(statement.name, context), context);
  }

  async close(): Promise<void> {
    this.#lulls.end();
    await Promise.all([this.#refresher.close(), this.#autonomy.close()]);
  }
}
