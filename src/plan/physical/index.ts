import { present } from '../../core/errors';
import { eitherFacts, factsOfType } from '../../core/facts';
import type { Segment } from '../../segments/segment';
import { addedFunctions } from '../../functions/registry';
import { factsOver } from '../analysis/facts';
import { estimateRows } from '../cost';
import { columnRef, conjuncts, someNode, type Column, type ColumnId, type Expr, type ExprOf } from '../expression';
import type { Plan, PlanOf } from '../logical';
import { overloadOf } from '../properties';
import { expressionsOf, nodesOf, outputOf } from '../traversal';
import { lowerAggregate, lowerWindow } from './aggregate';
import { lowerJoin } from './join';
import { alsoLive, Lowering, MOST_ROWS, type Lower, type Lowered } from './lowering';
import type { Kept, Operator, PhysicalPlan, Spreading } from './operators';
import { bestFirst, lowerScan, pageOf } from './scan';
import { sieved } from './sieve';

/** A query that reads fewer rows than this runs on one leaf, and so needs no exchange. */
const LEAST_ROWS_TO_SPREAD = 50_000;

/** Past this, sorting all rows costs no more than keeping the first ones, and can spill. */
const mostTopRows = (sort: Plan): number => Math.min(2_000_000, Math.max(100_000, estimateRows(sort) / 8));

const allOf = (plan: Plan): Set<ColumnId> => new Set(outputOf(plan).map(({ id }) => id));

/** Turns each kind of logical node into operators. */
class Planner {
  readonly #relations = new Map<number, { readonly columns: readonly Kept[] } & Omit<Lowered, 'operator'>>();
  readonly #recursions = new Set<number>();

  constructor(
    private readonly lowering: Lowering,
    private readonly places: ReadonlyMap<Plan, number>,
  ) {}

  readonly lower: Lower = (plan, live) => this.#metered(plan, this.#lower(plan, live));

  /** Ties a node's last operator to it, if it has one of its own. */
  #metered(plan: Plan, lowered: Lowered): Lowered {
    const { operator } = lowered;
    if (operator.node !== undefined) return lowered;
    const node = this.places.get(plan.kind === 'filter' && operator.kind === 'scan' ? plan.input : plan);
    const isKnown = plan.kind === 'scan' || plan.kind === 'project' || plan.kind === 'with';
    return { ...lowered, operator: { ...operator, node, counts: isKnown ? undefined : this.places.get(plan) } };
  }

  readonly #lower: Lower = (plan, live) => {
    const { lowering, lower } = this;
    switch (plan.kind) {
      case 'scan':
        return lowerScan(lowering, plan, [], live);
      case 'values':
        return {
          operator: { kind: 'values', columns: this.#given(plan), rows: plan.rows },
          spread: false,
          maxRows: plan.rows.length,
        };
      case 'range': {
        const { start, step, count } = plan;
        const spread = lowering.leafCount > 1 && count > LEAST_ROWS_TO_SPREAD;
        return {
          operator: { kind: 'range', column: this.#given(plan)[0], start, step, count, spread },
          spread,
          maxRows: Math.min(count, MOST_ROWS),
        };
      }
      case 'filter': {
        const conditions = plan.conditions.flatMap(conjuncts);
        if (plan.input.kind === 'scan') return lowerScan(lowering, plan.input, conditions, live);
        const input = lower(plan.input, alsoLive(live, conditions));
        return { ...input, operator: { kind: 'filter', input: input.operator, conditions } };
      }
      case 'project': {
        const columns = plan.assignments.flatMap(({ column: { id }, expr }) => (live.has(id) ? [{ id, expr }] : []));
        return lowering.compute(
          lower(
            plan.input,
            alsoLive(
              [],
              columns.map(({ expr }) => expr),
            ),
          ),
          columns,
        );
      }
      case 'join':
        return lowerJoin(lowering, lower, plan, live, this.#recursions);
      case 'aggregate':
        return lowerAggregate(lowering, lower, plan);
      case 'window':
        return lowerWindow(lowering, lower, plan, live);
      case 'unnest': {
        const input = lower(plan.input, alsoLive(live, expressionsOf(plan)));
        for (const { id, type } of outputOf(plan).slice(outputOf(plan.input).length))
          lowering.define(id, factsOfType(type));
        return { ...input, operator: { ...plan, input: input.operator }, maxRows: MOST_ROWS };
      }
      case 'sort':
        return this.#sort(plan, live, Infinity);
      case 'limit':
        return this.#limit(plan, live);
      case 'union':
        return this.#union(plan);
      case 'with': {
        const { operator: definition, ...shape } = lower(plan.definition, allOf(plan.definition));
        const columns = outputOf(plan.definition).map(({ id }) => lowering.kept(id));
        this.#relations.set(plan.relation, { ...shape, columns });
        const body = lower(plan.body, live);
        return {
          ...body,
          operator: { kind: 'with', relation: plan.relation, definition, columns, body: body.operator },
        };
      }
      case 'reference': {
        const { columns, ...shape } = present(
          this.#relations.get(plan.relation),
          'a relation to be defined before it is read',
        );
        const ids = plan.columns.map(({ id }, i) => lowering.define(id, columns[i]).id);
        return { ...shape, operator: { kind: 'reference', relation: plan.relation, ids } };
      }
      case 'recursion':
        return this.#recursion(plan);
    }
  };

  /** The columns of a node without inputs. */
  #given(plan: Plan): Kept[] {
    return outputOf(plan).map((column) => this.lowering.define(column.id, factsOver(columnRef(column), [plan])));
  }

  /** A plan's output under the ids of `columns`. */
  #renamed(plan: Plan, columns: readonly Column[]): Lowered {
    const renames = outputOf(plan).map((column, i) => ({ id: columns[i].id, expr: columnRef(column) }));
    return this.lowering.compute(this.lower(plan, allOf(plan)), renames);
  }

  #sort(plan: PlanOf<'sort'>, live: ReadonlySet<ColumnId>, limit: number): Lowered {
    const { lowering } = this;
    const naming = lowering.naming(this.lower(plan.input, alsoLive(live, expressionsOf(plan))));
    const keys = plan.keys.map((key) => naming.order(key));
    const columns = lowering.keptOf(plan.input, live, naming.ids);
    const input = naming.input();
    let { operator } = input;
    if (limit < Infinity) {
      const segments = nodesOf(plan).flatMap((node) => (node.kind === 'scan' ? node.table.segments : []));
      const known = new Map<string, Segment>(segments.map((segment) => [segment.id, segment]));
      operator = sieved(bestFirst(operator, keys[0], known), plan.input, keys[0], limit);
    }
    return {
      ...input,
      operator: { kind: 'sort', input: operator, columns, keys, limit, gathers: input.spread },
      spread: false,
    };
  }

  #limit({ input: below, count, offset }: PlanOf<'limit'>, live: ReadonlySet<ColumnId>): Lowered {
    const { lowering } = this;
    const end = offset + count;
    const isTop = below.kind === 'sort' && below.keys.length > 0 && count > 0 && end <= mostTopRows(below);
    let input = isTop ? this.#metered(below, this.#sort(below, live, end)) : this.lower(below, live);
    const columns = lowering.keptOf(below, live);
    const limited = (operator: Operator, from: number, length: number): Operator => ({
      kind: 'limit',
      input: operator,
      columns,
      offset: from,
      count: length,
    });
    const page = pageOf(input.operator, offset, end);
    const toSkip = page ? 0 : offset;
    input = { ...input, operator: page ?? input.operator, maxRows: Math.min(input.maxRows, end) };
    if (isTop && offset === 0) return input;
    if (input.spread)
      input = lowering.exchange({ ...input, operator: limited(input.operator, 0, toSkip + count) }, columns, {
        kind: 'gather',
      });
    return { ...input, operator: limited(input.operator, toSkip, count) };
  }

  #union(plan: PlanOf<'union'>): Lowered {
    const { lowering } = this;
    const inputs = plan.inputs.map((input) => ({
      ...this.#renamed(input, plan.columns),
      facts: plan.columns.map(({ id }) => lowering.kept(id)),
    }));
    plan.columns.forEach(({ id, type }, i) =>
      lowering.define(
        id,
        eitherFacts(
          type,
          inputs.map(({ facts }) => facts[i]),
        ),
      ),
    );
    return {
      operator: { kind: 'union', inputs: inputs.map(({ operator }) => operator) },
      spread: inputs.some(({ spread }) => spread),
      maxRows: Math.min(
        MOST_ROWS,
        inputs.reduce((sum, { maxRows }) => sum + maxRows, 0),
      ),
    };
  }

  #recursion(plan: PlanOf<'recursion'>): Lowered {
    const { relation, distinct } = plan;
    const shape = { spread: false, maxRows: MOST_ROWS };
    const defineColumns = (): Kept[] => plan.columns.map(({ id, type }) => this.lowering.define(id, factsOfType(type)));
    const base = this.#renamed(plan.base, plan.columns).operator;
    this.#relations.set(relation, { ...shape, columns: defineColumns() });
    this.#recursions.add(relation);
    const step = this.#renamed(plan.step, plan.columns).operator;
    this.#recursions.delete(relation);
    return { ...shape, operator: { kind: 'recursion', relation, base, step, columns: defineColumns(), distinct } };
  }
}

function leavesWorthUsing(nodes: readonly Plan[], available: number, forced: Spreading | undefined): number {
  // The rounds of a recursion are too short to wait for other leaves.
  if (nodes.some(({ kind }) => kind === 'recursion')) return 1;
  const sizes = nodes.flatMap((node) =>
    node.kind === 'scan' && node.table.segments.length > 1
      ? node.table.segments.map(({ rowCount }) => rowCount)
      : node.kind === 'range'
        ? [node.count]
        : [],
  );
  return forced || sizes.reduce((sum, size) => sum + size, 0) >= LEAST_ROWS_TO_SPREAD ? available : 1;
}

function callsWithLibraries(nodes: readonly Plan[]): ExprOf<'call' | 'cast'>[] {
  const found: ExprOf<'call' | 'cast'>[] = [];
  const note = (expr: Expr): boolean => {
    if ((expr.kind === 'call' || expr.kind === 'cast') && overloadOf(expr).library) found.push(expr);
    return false;
  };
  for (const expr of nodes.flatMap(expressionsOf)) someNode(expr, note);
  return found;
}

/** Decides where each part of an optimized plan runs, and how its rows are laid out and exchanged. */
export function planPhysical(plan: Plan, availableLeaves: number, forced?: Spreading): PhysicalPlan {
  const nodes = nodesOf(plan);
  const lowering = new Lowering(leavesWorthUsing(nodes, availableLeaves, forced), forced);
  const places = new Map(nodes.map((node, place) => [node, place]));
  const { operator } = new Planner(lowering, places).lower(plan, allOf(plan));
  const columns = outputOf(plan).map(({ id }) => lowering.kept(id));
  const needLibraries = callsWithLibraries(nodes);
  return {
    root: operator,
    columns,
    needLibraries,
    addedFunctions: needLibraries
      .flatMap((expr) => (expr.kind === 'call' && addedFunctions.get(expr.name)) || [])
      .map(({ name, usage, module }) => ({ name, usage, module })),
    leafCount: lowering.leafCount,
    nodeCount: nodes.length,
  };
}
