import type { PlanContext } from '../plan/context';
import { estimateCost } from '../plan/cost';
import { columnRef } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { finish, normalize, type OptimizerOptions } from '../plan/optimize';
import { freshColumn, project, projectTo } from '../plan/rewriting/builders';
import { pruneColumns } from '../plan/rules/prune-columns';
import { mapInputs, nodesOf, outputOf } from '../plan/traversal';
import { sourcesOf } from './block';
import type { Candidate } from './candidate';
import { demandOn, onlyTests, type Demand } from './demand';
import { Matcher, type Match } from './match';
import { aggregateNamed } from './measures';
import { Miss, OUTDONE, type ReflectionOutcome } from './outcome';
import { equalMeansSame } from './terms';
import { unshare } from './unshare';
import { unlike } from './wording';
import { rank, type Ranked } from './ranking';

/** Estimates that are this close are a tie, which goes to the reflection. */
const TIE = 1.001;
/** A plan counts as this many times cheaper for each reflection in it that a hint chooses. */
const HINT_WEIGHT = 1e12;

const isPlain = (node: Plan): boolean =>
  node.kind === 'aggregate' ? !node.grouping : ['scan', 'filter', 'project', 'sort', 'limit'].includes(node.kind);

function scannedOf(plan: Plan, candidates: readonly Candidate[]): Candidate[] {
  const scanned = new Set(nodesOf(plan).map((node) => node.kind === 'scan' && node.table));
  return candidates.filter(({ table }) => scanned.has(table));
}

/** Puts materializations in place of the parts of one query where that is cheaper, and keeps track of why not. */
class Chooser {
  readonly #matcher: Matcher;
  readonly #costs = new WeakMap<Plan, number>();
  readonly #covering = new Set<Candidate>();
  readonly #misses = new Map<Candidate, Miss>();

  constructor(
    root: Plan,
    private readonly ranked: readonly Ranked[],
    private readonly chosen: readonly Candidate[],
    private readonly context: PlanContext,
    private readonly options?: OptimizerOptions,
  ) {
    this.#matcher = new Matcher(
      root,
      ranked.map(({ candidate }) => candidate),
      context,
    );
  }

  /** The cheapest plan for a block. Its sources are replaced greedily, each time by the reflection that saves most. */
  improve(plan: Plan, demand: Demand): Plan {
    const fromWithin = this.#improveSources(plan, demand);
    let current = plan;
    for (;;) {
      const next = this.#cheapest(this.#matcher.rows(current, demand.columns, demand.inOrder), demand);
      if (!next || !this.beats(next, current, demand)) break;
      current = next;
    }
    if (current === plan) return fromWithin;
    const replaced = this.#improveSources(current, demand);
    return fromWithin === plan || this.beats(replaced, fromWithin, demand) ? replaced : fromWithin;
  }

  outcomes(candidates: readonly Candidate[], used: readonly Candidate[]): ReflectionOutcome[] {
    const winner = used.length
      ? `the plan with ${used.map(({ name }) => name).join(' and ')}`
      : 'reading the dataset itself';
    const verdict = used.some((candidate) => this.chosen.includes(candidate)) ? 'was chosen by a hint' : 'is cheaper';
    const beaten = `It covers the query, but ${winner} ${verdict}.`;
    const outdone = `It has the query's columns, but a reflection like it with no more rows covers the query, and ${winner} ${verdict}.`;
    return candidates.map((candidate): ReflectionOutcome => {
      const { id, name, appended, remark } = candidate;
      const miss = this.#misses.get(candidate);
      if (used.includes(candidate)) {
        const why = this.chosen.includes(candidate) ? 'A hint chose it.' : 'It gave the cheapest plan.';
        const how = appended ? 'It answered together with the rows added since it was built.' : why;
        return { id, name, outcome: 'used', reason: remark ? `${how} ${remark}` : how };
      }
      if (this.#covering.has(candidate)) return { id, name, outcome: 'too_expensive', reason: beaten };
      if (miss === OUTDONE) return { id, name, outcome: 'too_expensive', reason: outdone };
      return { id, name, outcome: 'did_not_cover', reason: miss?.reason() ?? unlike(candidate.forms) };
    });
  }

  /** Leaves a block as it is, and improves the blocks that its sources are made from. */
  #improveSources(plan: Plan, demand: Demand): Plan {
    const kept = mapInputs(plan, (input) => {
      const onInput = demandOn(input, plan, demand);
      const { describer } = this.#matcher;
      const isJoinedSource = plan.kind === 'join' && sourcesOf(describer.block(input)).length === 1;
      if (describer.absorbs(plan, input) && !isJoinedSource) return this.#improveSources(input, onInput);
      const improved = this.improve(input, onInput);
      const distinct = onlyTests(plan, input) ? this.#distinctRows(input, onInput) : undefined;
      return distinct && this.beats(distinct, improved, onInput) ? distinct : improved;
    });
    if (plan.kind !== 'aggregate') return kept;
    const { inOrder } = demandOn(plan.input, plan, demand);
    const cheapest = this.#cheapest(this.#matcher.aggregate(plan, inOrder), demand);
    const rolledUp = cheapest && this.#improveSources(cheapest, demand);
    return rolledUp && this.beats(rolledUp, kept, demand) ? rolledUp : kept;
  }

  /** A plan from stored groups that gives each of some rows once. */
  #distinctRows(input: Plan, demand: Demand): Plan | undefined {
    const { columns } = demand;
    if (columns.length === 0 || !columns.every(({ type }) => equalMeansSame(type))) return undefined;
    const groups = columns.map((column) => ({ column: freshColumn(column, this.context), expr: columnRef(column) }));
    const match = this.#matcher.aggregate({ kind: 'aggregate', input, groups, aggregates: [] }, false);
    const grouped = this.#cheapest(match, { columns: groups.map(({ column }) => column), inOrder: false });
    const renamed = columns.map((column, i) => ({ column, expr: columnRef(groups[i].column) }));
    return grouped && project(grouped, renamed);
  }

  #cheapest(match: Match | undefined, demand: Demand): Plan | undefined {
    if (!match) return undefined;
    let best: Plan | undefined;
    const served = new Set<string>();
    for (const { candidate, family } of this.ranked) {
      const result = match(candidate, family !== undefined && served.has(family));
      if (result instanceof Miss) {
        if (result.progress > (this.#misses.get(candidate)?.progress ?? -1)) this.#misses.set(candidate, result);
      } else if (result) {
        this.#covering.add(candidate);
        if (family !== undefined) served.add(family);
        if (!best || this.#cost(result, demand) < this.#cost(best, demand)) best = result;
      }
    }
    return best;
  }

  beats(withReflection: Plan, other: Plan, demand: Demand): boolean {
    return this.#cost(withReflection, demand) <= this.#cost(other, demand) * TIE;
  }

  #cost(plan: Plan, { columns }: Demand): number {
    let cost = this.#costs.get(plan);
    if (cost === undefined) {
      const { context, options } = this;
      const needed = projectTo(plan, columns);
      // Optimizing changes the cost of a plain chain of operators little, and takes much longer than estimating it.
      const optimized = nodesOf(plan).every(isPlain)
        ? pruneColumns.apply(needed, context)
        : finish(normalize(needed, context, options), context, options);
      const hinted = this.chosen.length && scannedOf(plan, this.chosen).length;
      cost = (1 + estimateCost(optimized)) / HINT_WEIGHT ** hinted;
      this.#costs.set(plan, cost);
    }
    return cost;
  }
}

const isUnsteady = (node: Plan): boolean =>
  (node.kind === 'aggregate' ? node.aggregates : node.kind === 'window' ? node.calls : []).some(
    ({ name }) => aggregateNamed(name)?.isUnsteady,
  );

const UNSTEADY = 'The query makes or merges quantile sketches, whose estimates a reflection would shift.';

/** The cheapest plan for a normalized query, ready for `finish`, and what became of each candidate. */
export function chooseReflections(
  query: Plan,
  candidates: readonly Candidate[],
  context: PlanContext,
  options?: OptimizerOptions,
  { choose }: { readonly choose?: (candidate: Candidate) => boolean } = {},
): { readonly plan: Plan; readonly outcomes: ReflectionOutcome[] } {
  if (nodesOf(query).some(isUnsteady))
    return {
      plan: query,
      outcomes: candidates.map(({ id, name }) => ({ id, name, outcome: 'did_not_cover', reason: UNSTEADY })),
    };
  const chosen = choose ? candidates.filter(choose) : [];
  const demand = { columns: outputOf(query), inOrder: false };
  const improve = (plan: Plan): { chooser: Chooser; improved: Plan; used: Candidate[] } => {
    const chooser = new Chooser(plan, rank(candidates, chosen, plan), chosen, context, options);
    const improved = chooser.improve(plan, demand);
    return { chooser, improved, used: scannedOf(improved, candidates) };
  };
  const shared = improve(query);
  const unshared = candidates.some(({ forms }) => forms.groups) && unshare(query, context);
  const apart = unshared && improve(normalize(unshared, context, options));
  const isBetter = apart && apart.used.length > 0 && shared.chooser.beats(apart.improved, shared.improved, demand);
  const { chooser, improved, used } = isBetter ? apart : shared;
  // What is left to tidy in a plain chain over materializations, `finish` does anyway.
  const isTidy =
    improved === query || (!used.some(({ appended, rows }) => appended ?? rows) && nodesOf(improved).every(isPlain));
  const plan = isTidy ? improved : normalize(improved, context, options);
  return { plan, outcomes: chooser.outcomes(candidates, used) };
}
