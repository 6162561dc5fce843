import { present } from '../core/errors';
import { explainExpr } from '../plan/explain';
import type { ColumnId, Expr } from '../plan/expression';
import type { AggregateCall, Plan } from '../plan/logical';
import { nodesOf, outputOf } from '../plan/traversal';
import { sourcesOf, type Block, type Source } from './block';
import type { Form } from './forms';
import type { StoredValues } from './stored';

function spell(expr: Expr, plan: Plan): string {
  const columns = nodesOf(plan).flatMap((node) => outputOf(node));
  // Inputs come last, and have the names that a user can find in a table.
  return explainExpr(
    expr,
    (id: ColumnId) => columns.findLast((column) => column.id === id)?.name ?? 'that its view is sorted by',
  );
}

const tablesIn = (plan: Plan): string[] =>
  nodesOf(plan).flatMap((node) => (node.kind === 'scan' ? [node.table.name] : []));

function sourceName({ plan, attachment }: Source): string {
  const tables = [...new Set(tablesIn(plan))].join(', ') || 'a subquery';
  if (attachment) return `${attachment.type === 'left' ? 'an outer join' : 'a subquery'} on ${tables}`;
  if (plan.kind === 'aggregate') return `groups of ${tables}`;
  if (plan.kind === 'scan') return tables;
  return `the result of ${plan.kind === 'join' ? 'a full join' : `a ${plan.kind}`} on ${tables}`;
}

/** Puts into words why a reflection does not cover a query, and what would make it. */
export class Wording {
  constructor(
    private readonly reflection: Plan,
    private readonly query: Plan,
  ) {}

  otherSources(ours: Block, theirs: Block): string {
    const read = tablesIn(this.query);
    const unread = tablesIn(this.reflection).find((table) => !read.includes(table));
    if (unread) return `It also joins ${unread}, which the query does not read.`;
    const offered = sourcesOf(theirs).map(({ operator }) => operator);
    const sources = sourcesOf(ours);
    const odd = sources.find(({ operator, inputs }) => inputs.length || !offered.includes(operator));
    return odd?.inputs.length
      ? `It holds ${sourceName(odd)}, and no part of the query has the same one.`
      : `It joins ${sources.map(sourceName).join(', ')}, and no part of the query joins just so.`;
  }

  fewerRows(predicate: Expr): string {
    return `It holds only the rows where ${spell(predicate, this.reflection)}, and the query needs others.`;
  }

  /** For expressions of which at least one cannot be expressed. */
  lacks(exprs: readonly Expr[], stored: StoredValues, form: Form): string {
    const { column, grain } = stored.lacking(
      present(
        exprs.find((expr) => !stored.express(expr)),
        'something to lack',
      ),
    );
    const name = spell(column, this.query);
    if (grain)
      return `It keeps ${name} only by ${grain}, and the query needs times that do not fall on whole ${grain}s.`;
    if (stored.express(column)) return `It groups by ${name}, whose equal values the query could tell apart.`;
    return `It lacks column ${name}${form.grouping ? ' as a dimension' : ''}.`;
  }

  lacksMeasure({ name, args, distinct, filter }: AggregateCall, stored: StoredValues, form: Form): string {
    if (filter && !stored.express(filter)) return this.lacks([filter], stored, form);
    const spelled = `${name}(${distinct ? 'DISTINCT ' : ''}${args.map((arg) => spell(arg, this.query)).join(', ') || '*'})`;
    return distinct || !['sum', 'count', 'min', 'max'].includes(name)
      ? `${spelled} cannot be rolled up from its groups. A raw reflection could serve it.`
      : `It lacks the measure ${spelled}.`;
  }
}
