import type { PlanContext } from '../plan/context';
import { columnRef, columnsIn, substitute, type Expr } from '../plan/expression';
import type { AggregateCall, Plan } from '../plan/logical';
import { definitionsIn } from '../plan/rewriting/builders';
import { mapInputs, outputOf } from '../plan/traversal';
import { isSource, sourcesOf, type Block, type Source } from './block';
import { Describer, inline } from './describe';
import { equalMeansSame } from './terms';

/** What one column of a materialization holds. */
interface Stored<T> {
  readonly position: number;
  readonly value: T;
}

/** One way to see a materialization: as the rows of a block, or as those rows collapsed into groups. */
export interface Form {
  readonly block: Block;
  /** Over the columns of the block's sources. */
  readonly values: readonly Stored<Expr>[];
  readonly grouping?: {
    readonly measures: readonly Stored<AggregateCall>[];
    /** Without groups there is one row even where the block has none. */
    readonly isTotal: boolean;
  };
  /**
   * For each left join that `block` has as an inner one, the stored columns of its right side. Where one is not NULL,
   * the row is not padded.
   */
  readonly witnesses: readonly (readonly number[])[];
  /** Whether joins were left out of it, whose order of rows it may still have. */
  readonly isReduced?: boolean;
}

export const callExpressions = ({ args, filter, orderBy }: AggregateCall): Expr[] => [
  ...args,
  ...(filter ? [filter] : []),
  ...orderBy.map(({ expr }) => expr),
];

export const inlineCall = (call: AggregateCall, block: Pick<Block, 'outputs'>): AggregateCall => ({
  ...call,
  args: call.args.map((arg) => inline(arg, block)),
  filter: call.filter && inline(call.filter, block),
  orderBy: call.orderBy.map((key) => ({ ...key, expr: inline(key.expr, block) })),
});

function rowsForm(plan: Plan, describer: Describer): Form {
  const block = describer.block(plan);
  const values = outputOf(plan).map((column, position) => ({ position, value: inline(columnRef(column), block) }));
  return { block, values, witnesses: [] };
}

/** Only a plan that keeps all of its groups can be rolled up: HAVING, LIMIT or a join above them rules it out. */
function groupsForm(rows: Form, describer: Describer): Form | undefined {
  const [only, ...others] = rows.block.steps;
  if (others.length || !isSource(only) || only.plan.kind !== 'aggregate' || only.plan.grouping) return undefined;
  const { input, groups, aggregates } = only.plan;
  const block = describer.block(input);
  const definitions = definitionsIn(groups);
  const exact = new Set(groups.filter(({ expr }) => equalMeansSame(expr.type)).map(({ column }) => column.id));
  const isOfGroups = (expr: Expr): boolean =>
    expr.kind === 'column' ? definitions.has(expr.id) : [...columnsIn([expr])].every((id) => exact.has(id));
  const values = rows.values
    .filter(({ value }) => isOfGroups(value))
    .map(({ position, value }) => ({ position, value: inline(substitute(value, definitions), block) }));
  const measures = rows.values.flatMap(({ position, value }) => {
    const call = aggregates.find(({ column }) => value.kind === 'column' && column.id === value.id);
    return call ? [{ position, value: inlineCall(call, block) }] : [];
  });
  return { block, values, grouping: { measures, isTotal: groups.length === 0 }, witnesses: [] };
}

/** Makes inner joins of the left joins whose padded sides these are. */
function withInnerJoins(plan: Plan, padded: ReadonlySet<Plan>): Plan {
  const opens = plan.kind === 'join' && (padded.has(plan.left) || padded.has(plan.right));
  return mapInputs(opens ? { ...plan, type: 'inner' } : plan, (input) => withInnerJoins(input, padded));
}

/** The forms of one reflection, from its normalized defining plan. They serve every query until that plan changes. */
export class Forms {
  readonly rows: Form;
  readonly groups?: Form;
  /** Whether it is just some columns of one table. */
  readonly isCopy: boolean;
  /** Whether it stores the result of some expression or aggregate. */
  readonly computes: boolean;
  /** Equal for reflections that save a query the same kind of work, so that the smaller is the cheaper. */
  readonly family: string;
  /** Those of the sources of its forms. */
  readonly operators: readonly string[];
  readonly #describer: Describer;

  constructor(
    readonly plan: Plan,
    context: PlanContext,
  ) {
    this.#describer = new Describer(plan, context);
    this.rows = rowsForm(plan, this.#describer);
    this.groups = groupsForm(this.rows, this.#describer);
    const { block, values } = this.rows;
    this.computes = values.some(({ value }) => value.kind !== 'column');
    const operators = sourcesOf((this.groups ?? this.rows).block).map(({ operator }) => operator);
    this.family = [!this.groups, this.computes, ...operators.sort()].join();
    this.operators = [...new Set([...operators, ...sourcesOf(block).map(({ operator }) => operator)])];
    this.isCopy = block.steps.length === 1 && sourcesOf(block)[0].plan.kind === 'scan' && !this.computes;
  }

  /** A form, and where the query has an inner join in place of one of its left joins, the form of its matched rows. */
  variants(form: Form, query: Block): Form[] {
    if (form.block.steps.length === 1) return [form];
    const joined = new Set(sourcesOf(query).map(({ operator }) => operator));
    const opened = sourcesOf(form.block).filter(
      ({ attachment, inputs }) => attachment?.type === 'left' && joined.has(sourcesOf(inputs[0])[0].operator),
    );
    if (opened.length === 0) return [form];
    const rows = rowsForm(withInnerJoins(this.plan, new Set(opened.map(({ plan }) => plan))), this.#describer);
    const inner = form.grouping ? groupsForm(rows, this.#describer) : rows;
    const storedOf = ({ columns }: Source): number[] =>
      form.values
        .filter(({ value }) => value.kind === 'column' && columns.some(({ column }) => column.id === value.id))
        .map(({ position }) => position);
    return inner ? [form, { ...inner, witnesses: opened.map(storedOf) }] : [form];
  }
}
