import { formatValue } from '../core/format';
import { childrenOf } from '../core/nested';
import { isNumeric, typeName, type SqlType } from '../core/types';
import type { Value } from '../core/values';
import { linkReferences } from './analysis/definitions';
import { estimateRows } from './cost';
import type { Column, ColumnId, Expr, ExprOf } from './expression';
import type { AggregateCall, Assignment, FrameBound, Plan, SortKey, WindowCall } from './logical';
import { inputsOf, nodesOf, outputOf } from './traversal';

type NameOf = (id: ColumnId) => string;

const LONGEST_LIST = 10;
const OPERATORS: Partial<Record<string, string>> = { is: 'IS NOT DISTINCT FROM', 'is not': 'IS DISTINCT FROM' };

function showValue(value: Value, type: SqlType): string {
  if (value === null) return 'NULL';
  const text = formatValue(value, type, 'UTC');
  return isNumeric(type) || type.kind === 'boolean' ? text : `'${text.replaceAll("'", "''")}'`;
}

const isInfix = (expr: Expr): boolean => expr.kind === 'call' && expr.args.length === 2 && !/^\w/.test(expr.name);

/** An expression much as SQL spells it. */
export function explainExpr(expr: Expr, nameOf: NameOf, spell = showValue): string {
  const args = expr.args.map((arg) => explainExpr(arg, nameOf, spell));
  const operands = expr.args.map((arg, i) => {
    const isLoose =
      arg.kind === 'and' || arg.kind === 'or' || (arg.kind === 'compare' && expr.kind !== 'and' && expr.kind !== 'or');
    return isLoose || (isInfix(arg) && isInfix(expr)) ? `(${args[i]})` : args[i];
  });
  switch (expr.kind) {
    case 'column':
      return nameOf(expr.id);
    case 'literal':
      return spell(expr.value, expr.type);
    case 'call':
      return isInfix(expr) ? operands.join(` ${expr.name} `) : `${expr.name}(${args.join(', ')})`;
    case 'cast':
      return `${expr.orNull ? 'TRY_CAST' : 'CAST'}(${args[0]} AS ${typeName(expr.type)})`;
    case 'compare':
      return operands.join(` ${OPERATORS[expr.op] ?? expr.op} `);
    case 'in': {
      const shown = expr.values.slice(0, LONGEST_LIST).map((value) => spell(value, expr.args[0].type));
      const more = expr.values.length - shown.length;
      return `${operands[0]} IN (${shown.join(', ')}${more ? ` and ${more} more` : ''})`;
    }
    case 'and':
    case 'or':
      return operands.join(` ${expr.kind.toUpperCase()} `);
    case 'not':
      return `NOT ${operands[0]}`;
    case 'isNull':
      return `${operands[0]} IS NULL`;
    case 'case':
      return `CASE ${args.map((arg, i) => `${i === args.length - 1 ? 'ELSE' : i % 2 ? 'THEN' : 'WHEN'} ${arg}`).join(' ')} END`;
    case 'coalesce':
    case 'try':
      return `${expr.kind}(${args.join(', ')})`;
    case 'parameter':
      return `${'xyz'[expr.position]}${expr.lambda}`;
    case 'lambda':
      return `x${expr.id} -> ${args[0]}`;
    case 'nested':
      return explainNested(expr, args);
  }
}

function explainNested(expr: ExprOf<'nested'>, args: readonly string[]): string {
  switch (expr.op) {
    case 'build':
      return expr.type.kind === 'struct' ? `{${args.join(', ')}}` : `[${args.join(', ')}]`;
    case 'field':
      return `${args[0]}.${childrenOf(expr.args[0].type)[expr.index].name || expr.index + 1}`;
    case 'element':
    case 'slice':
      return `${args[0]}[${args.slice(1).join(':')}]`;
    case 'orEmpty':
      return args[0];
    case 'summary':
      return `${expr.name}(${expr.distinct ? 'DISTINCT ' : ''}WITHIN ${args[0]})`;
    default:
      return `${expr.op}(${args.join(', ')})`;
  }
}

/** The paths to what is read of a pruned type. */
function leavesOf(path: string, type: SqlType): string[] {
  const children = childrenOf(type).filter((child) => child.type.kind !== 'null');
  if (children.length === 0) return [path];
  return children.flatMap((child) => leavesOf(type.kind === 'struct' ? `${path}.${child.name}` : path, child.type));
}

/** A column without an alias is named by the text of its expression, which would only repeat the plan. */
const labelOf = ({ name }: Column): string =>
  /^[\p{L}\w]+$/u.test(name) ? name : /^[^(']+$/.test(name) ? `"${name}"` : 'value';

/** Different columns that share a name are numbered from the second on. A copy under the same name is not different. */
function namesIn(plan: Plan): NameOf {
  const names = new Map<ColumnId, string>();
  const counts = new Map<string, number>();
  const visit = (node: Plan): void => {
    inputsOf(node).forEach(visit);
    const assignments = node.kind === 'project' ? node.assignments : node.kind === 'aggregate' ? node.groups : [];
    for (const { column, expr } of assignments) {
      const source = expr.kind === 'column' ? names.get(expr.id) : undefined;
      if (source?.replace(/#\d+$/, '') === labelOf(column)) names.set(column.id, source);
    }
    for (const column of outputOf(node)) {
      if (names.has(column.id)) continue;
      const name = labelOf(column);
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      names.set(column.id, count === 1 ? name : `${name}#${count}`);
    }
  };
  visit(plan);
  return (id) => names.get(id) ?? `#${id}`;
}

function describe(plan: Plan, nameOf: NameOf, relations: readonly number[], spell: typeof showValue): string {
  const show = (expr: Expr): string => explainExpr(expr, nameOf, spell);
  const clause = (lead: string, items: readonly string[], separator = ', '): string =>
    items.length ? lead + items.join(separator) : '';
  const columns = (list: readonly Column[]): string => `(${list.map(({ id }) => nameOf(id)).join(', ')})`;
  const conditions = (lead: string, list: readonly Expr[]): string =>
    clause(
      lead,
      list.map((expr) => (expr.kind === 'or' && list.length > 1 ? `(${show(expr)})` : show(expr))),
      ' AND ',
    );
  const assignment = ({ column, expr }: Assignment): string =>
    [...new Set([nameOf(column.id), show(expr)])].join(' := ');
  const sortKey = ({ expr, descending, nullsFirst }: SortKey): string =>
    show(expr) + (descending ? ' DESC' : '') + (nullsFirst ? ' NULLS FIRST' : '');
  const call = ({ column, name, distinct, args, orderBy, filter }: AggregateCall): string =>
    `${nameOf(column.id)} := ${name}(${distinct ? 'DISTINCT ' : ''}${args.map(show).join(', ')}${clause(' ORDER BY ', orderBy.map(sortKey))})${conditions(' FILTER ', filter ? [filter] : [])}`;
  const bound = (end: FrameBound): string => ('offset' in end ? `${show(end.offset)} ${end.kind}` : end.kind);
  const windowCall = (item: WindowCall): string =>
    `${call(item)} ${item.frame.unit} from ${bound(item.frame.start)} to ${bound(item.frame.end)}`;
  const relation = (id: number): string => `relation ${relations.indexOf(id) + 1}`;

  switch (plan.kind) {
    case 'scan':
      return `Scan ${plan.table.name} (${plan.columns.flatMap(({ id, reads }) => (reads ? leavesOf(nameOf(id), reads) : nameOf(id))).join(', ')})`;
    case 'unnest':
      return `Unnest ${plan.outer ? 'outer ' : ''}${plan.lists.map(assignment).join(', ')}`;
    case 'values':
      return `Values ${columns(plan.columns)}`;
    case 'range':
      return `Range ${columns([plan.column])} from ${plan.start} by ${plan.step}`;
    case 'filter':
      return conditions('Filter ', plan.conditions);
    case 'project':
      return `Project${clause(' ', plan.assignments.map(assignment))}`;
    case 'join': {
      const type = plan.type === 'inner' && plan.conditions.length === 0 ? 'cross' : plan.type;
      const mark =
        (plan.mark ? ` ${nameOf(plan.mark.id)}` : '') + conditions(' testing ', plan.test ? [plan.test] : []);
      return `Join ${plan.dependent ? 'dependent ' : ''}${type}${mark}${conditions(' on ', plan.conditions)}`;
    }
    case 'aggregate': {
      const sets = plan.grouping?.sets.map((set) => columns(set.map((i) => plan.groups[i].column))) ?? [];
      return `Aggregate${clause(' ', plan.aggregates.map(call))}${clause(' by ', plan.groups.map(assignment))}${clause(' in sets ', sets)}`;
    }
    case 'window':
      return `Window ${plan.calls.map(windowCall).join(', ')}${clause(' by ', plan.partitionBy.map(show))}${clause(' in order of ', plan.orderBy.map(sortKey))}`;
    case 'sort':
      return clause('Sort ', plan.keys.map(sortKey));
    case 'limit':
      return `Limit ${plan.count === Infinity ? 'all' : plan.count}${plan.offset ? ` after ${plan.offset}` : ''}`;
    case 'union':
      return `Union ${columns(plan.columns)}`;
    case 'with':
      return `With ${relation(plan.relation)}`;
    case 'reference':
      return `Read ${relation(plan.relation)} ${columns(plan.columns)}`;
    case 'recursion':
      return `Recursion ${plan.distinct ? 'without repeats ' : ''}as ${relation(plan.relation)} ${columns(plan.columns)}`;
  }
}

/** A line for each of `nodesOf(plan)`. */
export function describeNodes(plan: Plan, hidesValues = false): string[] {
  linkReferences(plan);
  const nameOf = namesIn(plan);
  const relations = [...new Set(nodesOf(plan).flatMap((node) => ('relation' in node ? [node.relation] : [])))];
  return nodesOf(plan).map((node) => describe(node, nameOf, relations, hidesValues ? () => '…' : showValue));
}

/** One line for each operator, with its inputs indented below it and the rows that it is expected to give. */
export function explain(plan: Plan): string {
  const descriptions = describeNodes(plan).values();
  const lines = (node: Plan, indent: string): string[] => {
    const rows = Math.round(estimateRows(node));
    const line = `${indent}${descriptions.next().value}  ~${rows.toLocaleString('en-US')} ${rows === 1 ? 'row' : 'rows'}`;
    return [line, ...inputsOf(node).flatMap((input) => lines(input, `${indent}  `))];
  };
  return lines(plan, '').join('\n');
}
