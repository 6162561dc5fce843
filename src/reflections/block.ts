import type { Column, ColumnId, Expr } from '../plan/expression';
import type { Plan, PlanOf, SortKey } from '../plan/logical';

/** The operator or label of what equals nothing else, such as a random filter or a row's number. */
export const UNMATCHED = '';

/** A column of a source. Two sources that do the same agree in the columns whose label and expressions agree. */
export interface SourceColumn {
  readonly column: Column;
  readonly label: string;
  /** Over the columns of the source's inputs. */
  readonly exprs: readonly Expr[];
}

/** Where a block's rows come from: a table, or an operator that joins and filters cannot be moved across. */
export interface Source {
  readonly plan: Plan;
  /** Equal for sources that do the same to their inputs, but for the expressions below. */
  readonly operator: string;
  readonly inputs: readonly Block[];
  /** Expressions whose order matters, such as sort keys. */
  readonly parameters: readonly Expr[];
  /** Expressions whose order does not: groups and partitions. */
  readonly keys: readonly Expr[];
  readonly conditions: readonly Expr[];
  readonly columns: readonly SourceColumn[];
  /** Filters on keys, taken out of the input and said of the source's own columns. Its plan still applies them. */
  readonly guarantees: readonly Expr[];
  /**
   * Set for the right side of a left, semi, anti, mark or single join. Such a join treats each left row on its own, so
   * it commutes with inner joins and filters, and is one more source whose conditions refer to earlier ones.
   */
  readonly attachment?: PlanOf<'join'>;
}

/** A source, or a predicate. */
export type Step = Source | Expr;

/**
 * A part of a plan as a product of sources, filtered and projected. It does not depend on the order of the joins, or on
 * where filters and projections stood, so parts that were written differently can be compared.
 */
export interface Block {
  /** In the plan's order of evaluation, which matters only to what can fail. */
  readonly steps: readonly Step[];
  /** Each output column, over the columns of the sources. */
  readonly outputs: ReadonlyMap<ColumnId, Expr>;
  readonly order: readonly SortKey[];
  /** The shared relations that are defined within it, innermost first. */
  readonly shared: readonly PlanOf<'with'>[];
}

export const isSource = (step: Step): step is Source => 'operator' in step;

export const sourcesOf = (block: Block): Source[] => block.steps.filter(isSource);

/** All that is known to be true of the rows that pass some steps. */
export const predicatesOf = (steps: readonly Step[]): Expr[] =>
  steps.flatMap((step) => (isSource(step) ? step.guarantees : [step]));
