import { matchesAtMostOnce } from '../analysis/keys';
import { freeColumns, idsOf } from '../analysis/scope';
import { columnsIn, type Column, type ColumnId } from '../expression';
import type { Plan, PlanOf } from '../logical';
import { isPassThrough, ONE_ROW, projectTo } from '../rewriting/builders';
import type { Rule } from '../rewriting/rule';
import { expressionsOf, mapInputs, outputOf, transformPlan } from '../traversal';

/**
 * Drops the columns that nothing reads, and then the operators that only added such columns. The keys of an aggregate
 * stay, as they decide its rows, and so does a left join that may repeat a row.
 */
export const pruneColumns: Rule = {
  name: 'prune-columns',
  needs: ['project', 'aggregate', 'join', 'union', 'with'],
  apply: (plan) => new Pruner().exactly(plan, outputOf(plan)),
};

class Pruner {
  /** For each `with`, the positions that its readers need. */
  readonly #positions = new Map<number, Set<number>>();

  exactly(plan: Plan, columns: readonly Column[]): Plan {
    return projectTo(this.#prune(plan, new Set(columns.map(({ id }) => id))), columns);
  }

  /** The result has the `needed` columns that `plan` has, and perhaps others. */
  #prune(plan: Plan, needed: ReadonlySet<ColumnId>): Plan {
    const isNeeded = ({ id }: Column): boolean => needed.has(id);
    const kept = <Holder extends { readonly column: Column }>(holders: readonly Holder[]): Holder[] =>
      holders.filter(({ column }) => needed.has(column.id));
    const below = (node: Plan, passing?: ReadonlySet<ColumnId>): Plan => {
      const used = columnsIn(expressionsOf(node), new Set(passing));
      return mapInputs(node, (input) => this.#prune(input, used));
    };
    switch (plan.kind) {
      case 'scan':
        return plan.columns.every(isNeeded) ? plan : { ...plan, columns: plan.columns.filter(isNeeded) };
      case 'values':
        if (plan.columns.every(isNeeded)) return plan;
        return {
          ...plan,
          columns: plan.columns.filter(isNeeded),
          rows: plan.rows.map((row) => row.filter((_, i) => isNeeded(plan.columns[i]))),
        };
      case 'range':
        return plan;
      case 'filter':
      case 'sort':
      case 'limit':
      case 'unnest':
        return below(plan, needed);
      case 'project': {
        const assignments = kept(plan.assignments);
        return assignments.every(isPassThrough)
          ? this.#prune(plan.input, new Set(assignments.map(({ column }) => column.id)))
          : below({ ...plan, assignments });
      }
      case 'aggregate': {
        const node = { ...plan, aggregates: kept(plan.aggregates) };
        return outputOf(node).length ? below(node) : ONE_ROW;
      }
      case 'window': {
        const calls = kept(plan.calls);
        return calls.length ? below({ ...plan, calls }, needed) : this.#prune(plan.input, needed);
      }
      case 'join':
        return this.#pruneJoin(plan, needed);
      case 'union': {
        const chosen = (columns: readonly Column[]): Column[] => columns.filter((_, i) => isNeeded(plan.columns[i]));
        return {
          ...plan,
          columns: chosen(plan.columns),
          inputs: plan.inputs.map((input) => this.exactly(input, chosen(outputOf(input)))),
        };
      }
      case 'with':
        return this.#pruneWith(plan, needed);
      case 'reference':
        for (const [i, column] of plan.columns.entries())
          if (isNeeded(column)) this.#positions.get(plan.relation)?.add(i);
        return plan;
      case 'recursion':
        return mapInputs(plan, (input) => this.exactly(input, outputOf(input)));
    }
  }

  #pruneJoin(plan: PlanOf<'join'>, needed: ReadonlySet<ColumnId>): Plan {
    const addsNothing = plan.mark
      ? !needed.has(plan.mark.id)
      : plan.type === 'left' && !outputOf(plan.right).some(({ id }) => needed.has(id)) && matchesAtMostOnce(plan);
    if (addsNothing) return this.#prune(plan.left, needed);
    const used = columnsIn(expressionsOf(plan), new Set(needed));
    const right = this.#prune(plan.right, used);
    if (plan.dependent) for (const id of freeColumns(right)) if (idsOf(plan.left).has(id)) used.add(id);
    return { ...plan, left: this.#prune(plan.left, used), right };
  }

  #pruneWith(plan: PlanOf<'with'>, needed: ReadonlySet<ColumnId>): Plan {
    const positions = new Set<number>();
    this.#positions.set(plan.relation, positions);
    const chosen = (columns: readonly Column[]): Column[] => columns.filter((_, i) => positions.has(i));
    const body = transformPlan(this.#prune(plan.body, needed), (node) =>
      node.kind === 'reference' && node.relation === plan.relation && positions.size < node.columns.length
        ? { ...node, columns: chosen(node.columns) }
        : node,
    );
    return { ...plan, body, definition: this.exactly(plan.definition, chosen(outputOf(plan.definition))) };
  }
}
