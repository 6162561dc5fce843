/** Binds the clauses of a write over rows that no dataset has, such as those that are about to be committed. */
import { bindQuery, type Dataset, type Environment, type Target } from '../../plan/bind';
import { columnRef } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf, transformPlan } from '../../plan/traversal';
import type { Field } from '../../core/types';
import type { Name, Query, TableExpression } from '../../sql/ast';
import type { StatementContext } from '../context';

/** Rows that a query reads once, by an alias. */
export class GivenRows {
  /** For the FROM clause. */
  readonly table: TableExpression;
  /** What the binder takes them for. */
  readonly placeholder: Dataset & { readonly kind: 'rows' };

  constructor(
    alias: Name,
    readonly plan: Plan,
    names: readonly string[],
  ) {
    const { span } = alias;
    const columns = outputOf(plan).map(({ type }, i): Field => ({ name: names[i], type }));
    this.table = { kind: 'table', name: { path: ['\0given'], span }, alias: { name: alias, columns: [] }, span };
    this.placeholder = { kind: 'rows', columns, rows: [] };
  }
}

export function bindOver(
  query: Query,
  given: readonly GivenRows[],
  { environment }: StatementContext,
  targets?: readonly Target[],
): { plan: Plan; names: readonly string[] } {
  const lookup: Environment['lookup'] = (reference) =>
    given.find(({ table }) => table.kind === 'table' && reference.kind === 'path' && table.name.path === reference.path)
      ?.placeholder ?? environment.lookup(reference);
  const { plan, names } = bindQuery(query, { ...environment, lookup }, targets);
  const fill = (node: Plan): Plan => {
    const input = given.find(({ placeholder }) => node.kind === 'values' && node.rows === placeholder.rows)?.plan;
    if (!input) return node;
    const values = outputOf(input).map(columnRef);
    return { kind: 'project', input, assignments: outputOf(node).map((column, i) => ({ column, expr: values[i] })) };
  };
  return { plan: transformPlan(plan, fill), names };
}
