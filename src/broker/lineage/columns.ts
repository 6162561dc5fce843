import type { Table } from '../../catalog/table';
import { columnsIn, type Column, type ColumnId, type Expr } from '../../plan/expression';
import { ROW_NUMBER_FIELD, type AggregateCall, type Plan } from '../../plan/logical';
import { expressionsOf, nodesOf, outputOf } from '../../plan/traversal';

export interface ScannedColumn {
  readonly table: Table;
  readonly name: string;
}

interface ColumnLineage {
  /** For each output column, the scanned ones that its values are computed from. */
  readonly values: readonly (readonly ScannedColumn[])[];
  /** The scanned columns that decide which rows there are, and in what order. */
  readonly rows: readonly ScannedColumn[];
}

const inputsOfCall = ({ args, filter, orderBy }: AggregateCall): Expr[] => [
  ...args,
  ...(filter ? [filter] : []),
  ...orderBy.map(({ expr }) => expr),
];

/** Follows the columns of a bound plan back to its scans. Column ids are query-wide, so one graph holds them all. */
export function traceColumns(plan: Plan): ColumnLineage {
  const scanned = new Map<ColumnId, ScannedColumn>();
  const inputs = new Map<ColumnId, ColumnId[]>();
  const deciding = new Set<ColumnId>();
  const relations = new Map<number, readonly Column[]>();

  const link = ({ id }: Column, from: Iterable<ColumnId>): unknown =>
    inputs.set(id, [...(inputs.get(id) ?? []), ...from]);
  const derive = (column: Column, exprs: readonly Expr[]): unknown => link(column, columnsIn(exprs));
  const pair = (columns: readonly Column[], from: readonly Column[]): void =>
    columns.forEach((column, i) => link(column, [from[i].id]));

  const nodes = nodesOf(plan);
  for (const node of nodes) {
    switch (node.kind) {
      case 'scan':
        for (const { id, name, field } of node.columns) {
          if (field !== ROW_NUMBER_FIELD) scanned.set(id, { table: node.table, name });
        }
        break;
      case 'project':
        for (const { column, expr } of node.assignments) derive(column, [expr]);
        break;
      case 'aggregate':
      case 'unnest':
        for (const { column, expr } of node.kind === 'unnest' ? node.lists : node.groups) {
          derive(column, [expr]);
          deciding.add(column.id);
        }
        if (node.kind === 'aggregate') for (const call of node.aggregates) derive(call.column, inputsOfCall(call));
        break;
      case 'window':
        for (const call of node.calls)
          derive(call.column, [...inputsOfCall(call), ...node.partitionBy, ...node.orderBy.map(({ expr }) => expr)]);
        break;
      case 'union':
        for (const input of node.inputs) pair(node.columns, outputOf(input));
        break;
      case 'with':
        relations.set(node.relation, outputOf(node.definition));
        break;
      case 'recursion':
        relations.set(node.relation, node.columns);
        for (const input of [node.base, node.step]) pair(node.columns, outputOf(input));
        break;
      default:
        if (node.kind === 'join' && node.mark) derive(node.mark, expressionsOf(node));
        else columnsIn(expressionsOf(node), deciding);
    }
  }
  for (const node of nodes) {
    const definition = node.kind === 'reference' && relations.get(node.relation);
    if (definition) pair(node.columns, definition);
  }

  function origins(ids: Iterable<ColumnId>): ScannedColumn[] {
    const reached = new Set(ids);
    for (const id of reached) for (const input of inputs.get(id) ?? []) reached.add(input);
    const found = [...reached].flatMap((id) => scanned.get(id) ?? []);
    return [...new Map(found.map((column) => [`${column.table.id} ${column.name}`, column])).values()];
  }
  return { values: outputOf(plan).map(({ id }) => origins([id])), rows: origins(deciding) };
}
