import type { PlanContext } from '../plan/context';
import { estimateCost } from '../plan/cost';
import { columnsIn, type Column } from '../plan/expression';
import type { AggregateCall, Plan } from '../plan/logical';
import { finish, normalize, type OptimizerOptions } from '../plan/optimize';
import { projectTo } from '../plan/rewriting/builders';
import { expressionsOf, mapInputs, nodesOf, outputOf } from '../plan/traversal';
import { sourcesOf } from './block';
import type { Candidate } from './candidate';
import { Matcher } from './match';
import { Miss, type ReflectionOutcome } from './outcome';
import { aggregateNamed } from './roll-up';

/** Estimates that are this close are a tie, which goes to the reflection. */
const TIE = 1.001;

/** What the operators above a plan take from it. */
interface Demand {
  readonly columns: readonly Column[];
  /** Whether another order of the rows could change the answer, as under a LIMIT without ORDER BY. */
  readonly inOrder: boolean;
}

/** A window function that is no aggregate, such as `row_number`, always does. */
const takesRowsAsTheyCome = ({ name, orderBy }: AggregateCall): boolean =>
  orderBy.length === 0 && (aggregateNamed(name) ?? { ordered: true }).ordered === true;

function demandOn(input: Plan, parent: Plan, above: Demand): Demand {
  const own = columnsIn(expressionsOf(parent));
  const select = (inOrder: boolean, passed: readonly Column[] = above.columns): Demand => {
    for (const { id } of passed) own.add(id);
    return { columns: outputOf(input).filter(({ id }) => own.has(id)), inOrder };
  };
  switch (parent.kind) {
    case 'union':
    case 'recursion':
      return select(above.inOrder, outputOf(input));
    case 'with':
      return input === parent.body ? above : select(false, outputOf(input));
    case 'aggregate':
      return select(parent.aggregates.some(takesRowsAsTheyCome), []);
    case 'window':
      return select(
        above.inOrder ||
          (parent.orderBy.length === 0 &&
            parent.calls.some((call) => takesRowsAsTheyCome(call) || call.frame.unit === 'rows')),
      );
    case 'sort':
      return select(false);
    default:
      return select(above.inOrder || parent.kind === 'limit');
  }
}

/** Puts materializations in place of the parts of one query where that is cheaper, and keeps track of why not. */
class Chooser {
  readonly #matcher: Matcher;
  readonly #costs = new WeakMap<Plan, number>();
  readonly #covering = new Set<Candidate>();
  readonly #misses = new Map<Candidate, Miss>();

  constructor(
    root: Plan,
    private readonly candidates: readonly Candidate[],
    private readonly context: PlanContext,
    private readonly options?: OptimizerOptions,
  ) {
    this.#matcher = new Matcher(root, context);
  }

  /** The cheapest plan for a block. Its sources are replaced greedily, each time by the reflection that saves most. */
  improve(plan: Plan, demand: Demand): Plan {
    const fromWithin = this.#improveSources(plan, demand);
    let current = plan;
    for (;;) {
      const block = current;
      const next = this.#cheapest(
        (candidate) => this.#matcher.rows(block, demand.columns, demand.inOrder, candidate),
        demand,
      );
      if (!next || !this.#beats(next, current, demand)) break;
      current = next;
    }
    if (current === plan) return fromWithin;
    const replaced = this.#improveSources(current, demand);
    return fromWithin === plan || this.#beats(replaced, fromWithin, demand) ? replaced : fromWithin;
  }

  outcomeOf(candidate: Candidate, used: readonly Candidate[]): ReflectionOutcome {
    const { name, appended } = candidate;
    if (used.includes(candidate)) {
      const reason = appended
        ? 'It answered together with the rows added since it was built.'
        : 'It gave the cheapest plan.';
      return { name, outcome: 'used', reason };
    }
    if (this.#covering.has(candidate)) {
      const winner = used.length
        ? `the plan with ${used.map((other) => other.name).join(' and ')}`
        : 'reading the dataset itself';
      return { name, outcome: 'too_expensive', reason: `It covers the query, but ${winner} is cheaper.` };
    }
    return {
      name,
      outcome: 'did_not_cover',
      reason: this.#misses.get(candidate)?.reason() ?? 'No part of the query has its shape.',
    };
  }

  /** Leaves a block as it is, and improves the blocks that its sources are made from. */
  #improveSources(plan: Plan, demand: Demand): Plan {
    const kept = mapInputs(plan, (input) => {
      const onInput = demandOn(input, plan, demand);
      const { describer } = this.#matcher;
      const isJoinedSource = plan.kind === 'join' && sourcesOf(describer.block(input)).length === 1;
      return describer.absorbs(plan, input) && !isJoinedSource
        ? this.#improveSources(input, onInput)
        : this.improve(input, onInput);
    });
    if (plan.kind !== 'aggregate') return kept;
    const { inOrder } = demandOn(plan.input, plan, demand);
    const cheapest = this.#cheapest((candidate) => this.#matcher.aggregate(plan, inOrder, candidate), demand);
    const rolledUp = cheapest && this.#improveSources(cheapest, demand);
    return rolledUp && this.#beats(rolledUp, kept, demand) ? rolledUp : kept;
  }

  #cheapest(match: (candidate: Candidate) => Iterable<Plan | Miss>, demand: Demand): Plan | undefined {
    let best: Plan | undefined;
    for (const candidate of this.candidates) {
      for (const result of match(candidate)) {
        if (result instanceof Miss) {
          if (result.progress > (this.#misses.get(candidate)?.progress ?? -1)) this.#misses.set(candidate, result);
          continue;
        }
        this.#covering.add(candidate);
        if (!best || this.#cost(result, demand) < this.#cost(best, demand)) best = result;
        // Further pairings only permute the tables of a self-join, which the next round comes to.
        break;
      }
    }
    return best;
  }

  #beats(withReflection: Plan, other: Plan, demand: Demand): boolean {
    return this.#cost(withReflection, demand) <= this.#cost(other, demand) * TIE;
  }

  #cost(plan: Plan, { columns }: Demand): number {
    let cost = this.#costs.get(plan);
    if (cost === undefined) {
      const normalized = normalize(projectTo(plan, columns), this.context, this.options);
      this.#costs.set(plan, (cost = estimateCost(finish(normalized, this.context, this.options))));
    }
    return cost;
  }
}

/** The cheapest plan for a normalized query, normalized again, and what became of each candidate. */
export function chooseReflections(
  query: Plan,
  candidates: readonly Candidate[],
  context: PlanContext,
  options?: OptimizerOptions,
): { readonly plan: Plan; readonly outcomes: ReflectionOutcome[] } {
  const chooser = new Chooser(query, candidates, context, options);
  const improved = chooser.improve(query, { columns: outputOf(query), inOrder: false });
  const scanned = new Set(nodesOf(improved).map((node) => node.kind === 'scan' && node.table));
  const used = candidates.filter(({ table }) => scanned.has(table));
  const plan = improved === query ? query : normalize(improved, context, options);
  return { plan, outcomes: candidates.map((candidate) => chooser.outcomeOf(candidate, used)) };
}
