/** What became of one reflection that the planner considered. */
export interface ReflectionOutcome {
  readonly id: string;
  readonly name: string;
  readonly outcome: 'used' | 'too_expensive' | 'did_not_cover' | 'unavailable';
  /** A sentence for the person who wonders why. */
  readonly reason: string;
  readonly type?: 'raw' | 'aggregate' | 'external';
  /** Set where it has a proven join, which queries may leave out. */
  readonly starflake?: true;
  /** How long before the query it was built. */
  readonly ageMillis?: number;
}

/** What a reflection must have in common with a query, in the order in which it is checked. */
const STAGES = ['shape', 'sources', 'predicates', 'columns', 'aggregates', 'order', 'cost'] as const;

/** Why a reflection cannot stand for one part of a query. The miss that got furthest is the one worth telling. */
export class Miss {
  readonly progress: number;
  #reason?: string;

  /** Most misses are never told, so their reasons are put into words on demand. */
  constructor(
    readonly stage: (typeof STAGES)[number],
    private readonly explain: () => string,
  ) {
    this.progress = STAGES.indexOf(stage);
  }

  reason(): string {
    return (this.#reason ??= this.explain());
  }
}

/** It was not tried, since a smaller reflection of its family covers the same part. */
export const OUTDONE = new Miss('cost', () => 'A smaller one covers the query.');
