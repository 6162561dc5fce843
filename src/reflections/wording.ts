import { present } from '../core/errors';
import { isNumeric } from '../core/types';
import { explainExpr } from '../plan/explain';
import type { ColumnId, Expr } from '../plan/expression';
import type { AggregateCall, Plan } from '../plan/logical';
import { canFail } from '../plan/properties';
import { nodesOf, outputOf } from '../plan/traversal';
import { sourcesOf, type Block, type Source } from './block';
import type { Form, Forms } from './forms';
import { aggregateNamed } from './measures';
import type { Removable } from './starflake';
import type { StoredValues } from './stored';

type NameOf = (id: ColumnId) => string;

function namesIn(plan: Plan): NameOf {
  const columns = nodesOf(plan).flatMap((node) => outputOf(node));
  // Inputs come last, and have the names that a user can find in a table.
  return (id) => columns.findLast((column) => column.id === id)?.name ?? 'that its view is sorted by';
}

const spell = (expr: Expr, plan: Plan): string => explainExpr(expr, namesIn(plan));

export const tablesIn = (plan: Plan): string[] =>
  nodesOf(plan).flatMap((node) => (node.kind === 'scan' ? [node.table.name] : []));

export const fewerRows = (predicate: Expr, reflection: Plan): string =>
  `It holds only the rows where ${spell(predicate, reflection)}, and the query needs others.`;

export const lacksColumn = (name: string, isGrouped: boolean): string =>
  `It lacks column ${name}${isGrouped ? ' as a dimension' : ''}.`;

const MEASURES_FOR_STATES = new Map<unknown, string>([
  ['moments', 'VARIANCE'],
  ...['sketch', 'merge'].flatMap((form) => [
    [`hll_${form}`, 'APPROXIMATE COUNT DISTINCT'] as const,
    [`theta_${form}`, 'THETA SKETCH'] as const,
  ]),
]);

export function lacksMeasure({ name, args, distinct }: AggregateCall, nameOf: NameOf): string {
  const isWidened = (arg: Expr): boolean => arg.kind === 'cast' && isNumeric(arg.type) && !arg.orNull && !canFail(arg);
  const list = args.map((arg) => explainExpr(isWidened(arg) ? arg.args[0] : arg, nameOf)).join(', ') || '*';
  const spelled = `${name}(${distinct ? 'DISTINCT ' : ''}${list})`;
  const measure = MEASURES_FOR_STATES.get(aggregateNamed(name)?.state?.name ?? (args.length === 1 && name));
  if (distinct && name === 'count')
    return `${spelled} cannot be rolled up from its groups. Make ${list} a dimension, or use approx_count_distinct.`;
  if (measure && !distinct) return `It lacks the measure ${list} (${measure}), which ${name} needs.`;
  return distinct || !['sum', 'count', 'min', 'max'].includes(name)
    ? `${spelled} cannot be rolled up from its groups. A raw reflection could serve it.`
    : `It lacks the measure ${spelled}.`;
}

const FAULTS = {
  repeats: 'its key repeats, so the join adds rows. Join on a unique key',
  unmatched: 'some rows have no match in it, so the join loses them. Make it a LEFT JOIN',
};

export function alsoJoins({ plan }: Source, fault: Removable['fault']): string {
  const tables = tablesIn(plan).join(', ');
  if (fault) return `It also joins ${tables}, which a query cannot leave out: ${FAULTS[fault]}.`;
  return `It joins ${tables} with other tables, and no part of the query joins just so.`;
}

function sourceName({ plan, attachment }: Source): string {
  const tables = [...new Set(tablesIn(plan))].join(', ') || 'a subquery';
  if (attachment) return `${attachment.type === 'left' ? 'an outer join' : 'a subquery'} on ${tables}`;
  if (plan.kind === 'aggregate') return `groups of ${tables}`;
  if (plan.kind === 'scan') return tables;
  return `the result of ${plan.kind === 'join' ? 'a full join' : plan.kind.toUpperCase()} on ${tables}`;
}

/** For a reflection that has no source in common with any part of a query. */
export const unlike = ({ rows, groups }: Forms): string =>
  `It holds ${sourcesOf((groups ?? rows).block)
    .map(sourceName)
    .join(' and ')}, and no part of the query has the same.`;

/** Puts into words why a reflection does not cover a query, and what would make it. */
export class Wording {
  constructor(
    private readonly reflection: Plan,
    private readonly query: Plan,
    private readonly joins: readonly Removable[],
  ) {}

  otherSources(ours: Block, theirs: Block): string {
    const read = tablesIn(this.query);
    const isUnread = ({ plan }: Source): boolean => tablesIn(plan).some((table) => !read.includes(table));
    const unread = sourcesOf(ours).filter(isUnread);
    const unproven = this.joins.find(({ source, fault }) => fault && unread.includes(source));
    if (unproven) return alsoJoins(unproven.source, unproven.fault);
    const table = unread.flatMap(({ plan }) => tablesIn(plan)).find((name) => !read.includes(name));
    if (table)
      return `It also ${sourcesOf(ours).length > 1 ? 'joins' : 'reads'} ${table}, which the query does not read.`;
    const offered = sourcesOf(theirs).map(({ operator }) => operator);
    const sources = sourcesOf(ours);
    const odd = sources.find(({ operator, inputs }) => inputs.length || !offered.includes(operator));
    return odd?.inputs.length
      ? `It holds ${sourceName(odd)}, and no part of the query has the same one.`
      : `It joins ${sources.map(sourceName).join(', ')}, and no part of the query joins just so.`;
  }

  fewerRows(predicate: Expr): string {
    return fewerRows(predicate, this.reflection);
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
    return lacksColumn(name, form.grouping !== undefined);
  }

  lacksMeasure(call: AggregateCall, stored: StoredValues, form: Form): string {
    if (call.filter && !stored.express(call.filter)) return this.lacks([call.filter], stored, form);
    return lacksMeasure(call, namesIn(this.query));
  }
}
