import type { PlanContext } from '../context';
import type { Column, ColumnId, Expr } from '../expression';
import type { Plan } from '../logical';
import { nodesOf, outputOf, transformPlan } from '../traversal';
import { freshColumn, renaming, substituteIn } from './builders';

/** Rewrites the columns that a node itself defines or hands on by name. */
function mapColumns(node: Plan, change: <C extends Column>(column: C) => C): Plan {
  const changeIn = <Holder extends { readonly column: Column }>(holder: Holder): Holder => ({
    ...holder,
    column: change(holder.column),
  });
  switch (node.kind) {
    case 'scan':
      return { ...node, columns: node.columns.map(change) };
    case 'values':
    case 'union':
    case 'reference':
    case 'recursion':
      return { ...node, columns: node.columns.map(change) };
    case 'range':
      return changeIn(node);
    case 'project':
      return { ...node, assignments: node.assignments.map(changeIn) };
    case 'join':
      return node.mark ? { ...node, mark: change(node.mark) } : node;
    case 'aggregate':
      return {
        ...node,
        groups: node.groups.map(changeIn),
        aggregates: node.aggregates.map(changeIn),
        grouping: node.grouping && changeIn(node.grouping),
      };
    case 'unnest':
      return { ...node, lists: node.lists.map(changeIn), ordinality: node.ordinality && change(node.ordinality) };
    case 'window':
      return { ...node, calls: node.calls.map(changeIn) };
    default:
      return node;
  }
}

function rename(plan: Plan, before: readonly Column[], context: PlanContext): Plan {
  const ids = new Map(before.map((column) => [column.id, freshColumn(column, context).id]));
  const renamed = <C extends Column>(column: C): C => ({ ...column, id: ids.get(column.id) ?? column.id });
  const replacements = renaming(before, before.map(renamed));
  return transformPlan(plan, (node) => mapColumns(substituteIn(node, replacements), renamed));
}

/** The same plan under new ids for its output, which frees the old ones to be defined elsewhere. */
export const renameOutput = (plan: Plan, context: PlanContext): Plan => rename(plan, outputOf(plan), context);

/** The same plan under new ids throughout, so that it can stand beside the original. */
export const copyOf = (plan: Plan, context: PlanContext): Plan =>
  rename(plan, nodesOf(plan).flatMap(outputOf), context);

interface Reading {
  readonly plan: Plan;
  /** From the shared plan's columns to this reading's. */
  readonly replacements: ReadonlyMap<ColumnId, Expr>;
}

/** A plan that is computed once and read several times. */
export class Shared {
  readonly #relation: number;

  constructor(
    private readonly plan: Plan,
    private readonly context: PlanContext,
  ) {
    this.#relation = context.newRelation();
  }

  /** The one reading that keeps the plan's own column ids. */
  readAsIs(): Plan {
    return { kind: 'reference', relation: this.#relation, columns: outputOf(this.plan) };
  }

  read(): Reading {
    const original = outputOf(this.plan);
    const columns = original.map((column) => freshColumn(column, this.context));
    return {
      plan: { kind: 'reference', relation: this.#relation, columns },
      replacements: renaming(original, columns),
    };
  }

  /** `body` holds all the readings. */
  around(body: Plan): Plan {
    return { kind: 'with', relation: this.#relation, definition: renameOutput(this.plan, this.context), body };
  }
}
