import type { JoinProof } from '../catalog/reflection';
import type { Table } from '../catalog/table';
import { cast } from '../plan/compose';
import type { PlanContext } from '../plan/context';
import { columnRef, type Column } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { freshColumn, project } from '../plan/rewriting/builders';
import { inputsOf, outputOf, transformPlan } from '../plan/traversal';
import type { Segment } from '../segments/segment';
import type { Forms } from './forms';

/** A reflection whose materialization holds the right rows for a query's snapshot. */
export interface Candidate {
  readonly id: string;
  readonly name: string;
  readonly forms: Forms;
  readonly table: Table;
  /** Whether it keeps its rows in another order than its dataset's. */
  readonly reorders: boolean;
  /** The stored columns, by position, on which a filter skips rows. */
  readonly prunesBy: readonly number[];
  readonly proofs: readonly JoinProof[];
  /** For an external one: its rows under new column ids, from `table` and perhaps others, in types that cast to its own. */
  readonly rows?: () => Plan;
  /** What a person should know when it is used. */
  readonly remark?: string;
  /** Where its one table has gained rows since it was built: its defining plan over those, under new column ids. */
  readonly appended?: () => Plan;
}

/**
 * Whether a plan's rows for a whole table can be had from its rows for the parts. That takes a scan, filters,
 * projections and at most one aggregate, with nothing filtered above the aggregate.
 */
export function takesAppends(plan: Plan): boolean {
  let [aggregated, filtered] = [false, false];
  for (let node = plan; node.kind !== 'scan'; [node] = inputsOf(node)) {
    if (node.kind === 'filter') filtered = true;
    else if (node.kind === 'aggregate' && !aggregated && !filtered && !node.grouping) aggregated = true;
    else if (node.kind !== 'project' && node.kind !== 'sort') return false;
  }
  return true;
}

/** A plan for the materialization under `columns`. With appended rows, a group may come twice. */
export function read({ table, appended, rows }: Candidate, columns: readonly Column[], context: PlanContext): Plan {
  const scan = (scanned: readonly Column[]): Plan => ({
    kind: 'scan',
    table,
    columns: scanned.map((column, i) => ({ ...column, field: table.columns[i].field })),
  });
  if (rows) {
    const input = rows();
    const stored = outputOf(input);
    return project(
      input,
      columns.map((column, i) => ({ column, expr: cast(columnRef(stored[i]), column.type) })),
    );
  }
  if (!appended) return scan(columns);
  return { kind: 'union', inputs: [scan(columns.map((column) => freshColumn(column, context))), appended()], columns };
}

/** A plan that takes appends, over only some segments of its table. No reflection matches that scan. */
export const overSegments = (plan: Plan, segments: readonly Segment[]): Plan =>
  transformPlan(plan, (node) =>
    node.kind === 'scan'
      ? {
          ...node,
          table: {
            ...node.table,
            id: `new rows of ${node.table.id}`,
            partOf: node.table.partOf ?? node.table.id,
            name: `new rows of ${node.table.name}`,
            segments,
          },
        }
      : node,
  );
