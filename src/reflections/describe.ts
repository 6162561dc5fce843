import type { PlanContext } from '../plan/context';
import { columnRef, conjuncts, literal, substitute, type Column, type Expr } from '../plan/expression';
import { fingerprint } from '../plan/fingerprint';
import { ROW_NUMBER_FIELD, type AggregateCall, type Plan, type PlanOf, type SortKey } from '../plan/logical';
import { isVolatile } from '../plan/properties';
import { inputsOf, nodesOf, outputOf } from '../plan/traversal';
import { isSource, sourcesOf, UNMATCHED, type Block, type Source, type SourceColumn } from './block';
import { Terms, equalColumns, equalMeansSame, replaceTerms } from './terms';

/** Projections that reuse their inputs double in size when merged, so past this much text they are left apart. */
const LONGEST_INLINED = 10_000;

export const inline = (expr: Expr, block: Pick<Block, 'outputs'>): Expr => substitute(expr, block.outputs);
const inlineAll = (exprs: readonly Expr[], block: Pick<Block, 'outputs'>): Expr[] =>
  exprs.map((expr) => inline(expr, block));
const inlineKeys = (keys: readonly SortKey[], block: Block): SortKey[] =>
  keys.map((key) => ({ ...key, expr: inline(key.expr, block) }));
const identity = (columns: readonly Column[]): Block['outputs'] =>
  new Map(columns.map((column) => [column.id, columnRef(column)]));
const directions = (keys: readonly SortKey[]): string =>
  keys.map((key) => (key.descending ? 'd' : 'a') + (key.nullsFirst ? 'f' : 'l')).join();
const exprsOf = (holders: readonly { readonly expr: Expr }[]): Expr[] => holders.map(({ expr }) => expr);

const isPlainJoin = (join: PlanOf<'join'>): boolean =>
  !join.dependent && !join.test && !join.conditions.some(isVolatile);

const valueColumn = (column: Column, expr: Expr): SourceColumn => ({ column, label: 'value', exprs: [expr] });

const passedColumns = (plan: Plan, block: Pick<Block, 'outputs'>): SourceColumn[] =>
  outputOf(plan).map((column) => valueColumn(column, inline(columnRef(column), block)));

function callColumn(call: AggregateCall, input: Block, frame = '', offsets: readonly Expr[] = []): SourceColumn {
  const { column, name, overload, args, distinct, filter, orderBy } = call;
  return {
    column,
    label: [name, overload, args.length, distinct, !filter, directions(orderBy), frame].join(' '),
    exprs: inlineAll([...args, ...(filter ? [filter] : []), ...exprsOf(orderBy), ...offsets], input),
  };
}

function source(plan: Plan, operator: string, parts: Partial<Source>): Source {
  return {
    plan,
    operator,
    inputs: [],
    parameters: [],
    keys: [],
    conditions: [],
    columns: [],
    guarantees: [],
    ...parts,
  };
}

/** A source over one input, whose order it may depend on. */
function unary(plan: Plan, operator: string, input: Block, parts: Partial<Source>): Source {
  const parameters = [...exprsOf(input.order), ...(parts.parameters ?? [])];
  return source(plan, `${operator} ${directions(input.order)}`, { ...parts, inputs: [input], parameters });
}

/** A filter on the keys of groups or partitions keeps or drops each whole, so it means the same above them. */
function liftKeyFilters(original: Source): Source {
  const [input] = original.inputs;
  const terms = new Terms([]);
  const keys = new Set(original.keys.filter((key) => equalMeansSame(key.type)).map((key) => terms.key(key)));
  const columns = new Map<string, Expr>();
  for (const { column, label, exprs } of original.columns)
    if (label === 'value' && keys.has(terms.key(exprs[0]))) columns.set(terms.key(exprs[0]), columnRef(column));
  const guarantees: Expr[] = [];
  const steps = input.steps.filter((step) => {
    if (isSource(step) || equalColumns(step) || columns.size === 0) return true;
    const lifted = replaceTerms(step, (expr) => columns.get(terms.key(expr)));
    if (lifted) guarantees.push(lifted);
    return !lifted;
  });
  return { ...original, inputs: [{ ...input, steps }], guarantees };
}

/** Turns the parts of one normalized plan, and of plans that are made of those parts, into blocks. */
export class Describer {
  readonly #blocks = new WeakMap<Plan, Block>();
  readonly #definitions = new Map<number, Plan>();
  readonly #context: PlanContext;

  constructor(root: Plan, context: PlanContext) {
    this.#context = context;
    for (const node of nodesOf(root)) if (node.kind === 'with') this.#definitions.set(node.relation, node.definition);
  }

  block(plan: Plan): Block {
    let block = this.#blocks.get(plan);
    if (!block) this.#blocks.set(plan, (block = this.#merged(plan) ?? this.#alone(plan)));
    return block;
  }

  /** Whether an input's block is a part of its operator's, and not one of its own. */
  absorbs(plan: Plan, input: Plan): boolean {
    if (plan.kind === 'with') return input === plan.body;
    return !sourcesOf(this.block(plan)).some(
      (source) => source.plan === plan || (source.attachment && source.plan === input),
    );
  }

  /** The block of an operator that merges with those of its inputs. */
  #merged(plan: Plan): Block | undefined {
    switch (plan.kind) {
      case 'filter': {
        if (plan.conditions.some(isVolatile)) return undefined;
        const input = this.block(plan.input);
        return { ...input, steps: [...input.steps, ...inlineAll(plan.conditions, input).flatMap(conjuncts)] };
      }
      case 'project': {
        const input = this.block(plan.input);
        const outputs = new Map(plan.assignments.map(({ column, expr }) => [column.id, inline(expr, input)]));
        const staysApart = (expr: Expr): boolean => fingerprint(expr).length > LONGEST_INLINED || isVolatile(expr);
        return [...outputs.values()].some(staysApart) ? undefined : { ...input, outputs };
      }
      case 'sort': {
        const input = this.block(plan.input);
        return { ...input, order: inlineKeys(plan.keys, input) };
      }
      case 'with': {
        const body = this.block(plan.body);
        return { ...body, shared: [...body.shared, plan] };
      }
      case 'join':
        return plan.type !== 'full' && isPlainJoin(plan) ? this.#joined(plan) : undefined;
      default:
        return undefined;
    }
  }

  #joined(plan: PlanOf<'join'>): Block {
    if (plan.type === 'right') return this.#joined({ ...plan, type: 'left', left: plan.right, right: plan.left });
    const [left, right] = [this.block(plan.left), this.block(plan.right)];
    const outputs = new Map([...left.outputs, ...right.outputs]);
    const conditions = inlineAll(plan.conditions, { outputs }).flatMap(conjuncts);
    if (plan.type === 'inner') {
      const steps = [...left.steps, ...right.steps, ...conditions];
      return { steps, outputs, order: [], shared: [...left.shared, ...right.shared] };
    }
    // The right side's filters decide which rows match, just as the join's conditions do, and say nothing of its result.
    const padded = plan.type === 'left' || plan.type === 'single' ? passedColumns(plan.right, right) : [];
    const columns = plan.mark ? [{ column: plan.mark, label: 'mark', exprs: [] }] : padded;
    const attachment = { ...plan, conditions: inlineAll(plan.conditions, left) };
    return {
      steps: [
        ...left.steps,
        source(plan.right, `${plan.type} join`, { inputs: [right], conditions, columns, attachment }),
      ],
      outputs: new Map([...left.outputs, ...identity(columns.map(({ column }) => column))]),
      order: [],
      shared: left.shared,
    };
  }

  /** The block of an operator that is its only source. */
  #alone(plan: Plan): Block {
    const only = this.#source(plan);
    const outputs = identity(outputOf(plan));
    const keepsOrder = plan.kind === 'limit' || plan.kind === 'filter' || plan.kind === 'project';
    // Its rows come sorted by keys that it need not give. Whatever stands in for it has to sort by them again.
    const inputOrder = keepsOrder ? only.inputs[0].order : [];
    const keys = inputOrder.map(({ expr }) => valueColumn(this.#context.newColumn('sort key', expr.type), expr));
    const order = inputOrder.map((key, i) => ({ ...key, expr: columnRef(keys[i].column) }));
    return { steps: [{ ...only, columns: [...only.columns, ...keys] }], outputs, order, shared: [] };
  }

  #source(plan: Plan): Source {
    const inputs = inputsOf(plan).map((input) => this.block(input));
    const [input] = inputs;
    const byPosition = (parts: readonly Plan[]): SourceColumn[] =>
      outputOf(plan).map((column, i) => ({
        column,
        label: 'part',
        exprs: parts.map((part) => inline(columnRef(outputOf(part)[i]), this.block(part))),
      }));
    switch (plan.kind) {
      case 'scan':
        return source(plan, `scan ${plan.table.id} ${plan.table.version}`, {
          columns: plan.columns.map((column) => ({
            column,
            label: column.field === ROW_NUMBER_FIELD ? UNMATCHED : `field ${column.field}`,
            exprs: [],
          })),
        });
      case 'range':
        return source(plan, `range ${plan.start} ${plan.step} ${plan.count}`, {
          columns: [{ column: plan.column, label: 'range', exprs: [] }],
        });
      case 'values':
        return source(plan, `values ${plan.rows.length}`, {
          columns: plan.columns.map((column, i) => ({
            column,
            label: 'values',
            exprs: plan.rows.map((row) => literal(row[i], column.type)),
          })),
        });
      case 'limit':
        return unary(plan, `limit ${plan.count} ${plan.offset}`, input, { columns: passedColumns(plan, input) });
      case 'project':
        return unary(plan, 'project', input, {
          columns: plan.assignments.map(({ column, expr }) => valueColumn(column, inline(expr, input))),
        });
      case 'filter':
        return unary(plan, UNMATCHED, input, { columns: passedColumns(plan, input) });
      case 'aggregate':
        return this.#aggregate(plan, input);
      case 'window':
        return this.#window(plan, input);
      case 'unnest': {
        const lists = inlineAll(exprsOf(plan.lists), input);
        const elements = plan.lists.map(({ column }, i) => ({ column, label: 'element', exprs: [lists[i]] }));
        const place = plan.ordinality ? [{ column: plan.ordinality, label: 'place', exprs: [] }] : [];
        const columns = [...passedColumns(plan.input, input), ...elements, ...place];
        return unary(plan, `unnest ${plan.outer}`, input, { parameters: lists, columns });
      }
      case 'union':
        return source(plan, `union ${inputs.length}`, { inputs, columns: byPosition(plan.inputs) });
      case 'join': {
        const both = { outputs: new Map(inputs.flatMap((side) => [...side.outputs])) };
        const conditions = inlineAll(plan.conditions, both).flatMap(conjuncts);
        const operator = isPlainJoin(plan) ? 'full join' : UNMATCHED;
        return source(plan, operator, { inputs, conditions, columns: passedColumns(plan, both) });
      }
      default: {
        const definition = plan.kind === 'reference' ? this.#definitions.get(plan.relation) : undefined;
        if (definition) return unary(plan, 'shared', this.block(definition), { columns: byPosition([definition]) });
        return source(plan, UNMATCHED, { columns: byPosition([]) });
      }
    }
  }

  #aggregate(plan: PlanOf<'aggregate'>, input: Block): Source {
    const groups = inlineAll(exprsOf(plan.groups), input);
    const calls = plan.aggregates.map((call) => callColumn(call, input));
    if (!plan.grouping) {
      const columns = [...plan.groups.map(({ column }, i) => valueColumn(column, groups[i])), ...calls];
      return liftKeyFilters(unary(plan, 'aggregate', input, { keys: groups, columns }));
    }
    const columns = [...plan.groups, plan.grouping].map(({ column }, i) => ({
      column,
      label: `group ${i}`,
      exprs: [],
    }));
    const operator = `grouping sets ${JSON.stringify(plan.grouping.sets)}`;
    return unary(plan, operator, input, { parameters: groups, columns: [...columns, ...calls] });
  }

  #window(plan: PlanOf<'window'>, input: Block): Source {
    const calls = plan.calls.map((call) => {
      const { unit, start, end, exclude } = call.frame;
      const offsets = [start, end].flatMap((bound) => ('offset' in bound ? [bound.offset] : []));
      return callColumn(call, input, [unit, start.kind, end.kind, exclude, call.ignoreNulls].join(' '), offsets);
    });
    return liftKeyFilters(
      unary(plan, `window ${directions(plan.orderBy)};`, input, {
        keys: inlineAll(plan.partitionBy, input),
        parameters: inlineAll(exprsOf(plan.orderBy), input),
        columns: [...passedColumns(plan.input, input), ...calls],
      }),
    );
  }
}
