/** The order in which a reflection's rows are stored. */
import type { ReflectionLayout } from '../catalog/reflection';
import type { Table } from '../catalog/table';
import { BIGINT } from '../core/types';
import { call } from '../plan/compose';
import type { PlanContext } from '../plan/context';
import { columnRef, literal, type Expr } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { extend } from '../plan/rewriting/builders';
import { nodesOf, outputOf } from '../plan/traversal';
import type { Segment } from '../segments/segment';
import { overSegments, takesAppends, type Candidate } from './candidate';
import { grouped, reordersRows, sameName } from './definition';

/** Where a displayed column or a dimension stands among the stored columns. */
function positionOf(name: string, { type, display, dimensions }: ReflectionLayout): number {
  const names = type === 'raw' ? display : dimensions.map(({ column }) => column);
  return names.findIndex((stored) => sameName(stored, name));
}

/**
 * Sorts a reflection's rows by partition, then into as many buckets as there are leaves by the hash of the
 * distribution columns, then by the sort columns. The partition's values and the bucket are added as last columns.
 */
export function arranged(input: Plan, layout: ReflectionLayout, leafCount: number, context: PlanContext): Plan {
  const valueOf = (name: string): Expr => columnRef(outputOf(input)[positionOf(name, layout)]);
  const cuts = layout.partitionBy.map((partition) => grouped(valueOf(partition.column), partition));
  if (layout.distributeBy.length) {
    const hash = call('stable_hash', layout.distributeBy.map(valueOf));
    cuts.push(call('abs', [call('%', [hash, literal(BigInt(leafCount), BIGINT)])]));
  }
  const added = cuts.map((expr) => ({ column: context.newColumn('partition', expr.type), expr }));
  const keys = [...added.map(({ column }) => columnRef(column)), ...layout.sortBy.map(valueOf)].map((expr) => ({
    expr,
    descending: false,
    nullsFirst: false,
  }));
  return keys.length ? { kind: 'sort', input: extend(input, added), keys } : input;
}

/** Plans that give a plan's rows between them, each from about `rowCount` rows of its table, if it can be split so. */
export function stripesOf(plan: Plan, rowCount: number): Plan[] {
  const nodes = nodesOf(plan);
  const scan = nodes.find((node) => node.kind === 'scan');
  if (!scan || !takesAppends(plan) || nodes.some(({ kind }) => kind === 'aggregate')) return [plan];
  const stripes: Segment[][] = [];
  let room = 0;
  for (const segment of scan.table.segments) {
    if (room <= 0) room = (stripes.push([]), rowCount);
    stripes[stripes.length - 1].push(segment);
    room -= segment.rowCount;
  }
  return stripes.map((segments) => overSegments(plan, segments));
}

/** A materialization as the planner sees it: with what its layout means for the order of rows and the cost of scans. */
export function inLayout(table: Table, layout: ReflectionLayout): Pick<Candidate, 'table' | 'reorders' | 'prunesBy'> {
  const sortedBy = layout.sortBy.slice(0, 1).map((name) => positionOf(name, layout));
  const prunesBy = [...layout.partitionBy.map(({ column }) => positionOf(column, layout)), ...sortedBy];
  return {
    table: sortedBy.length ? { ...table, sortedBy: table.columns[sortedBy[0]].field } : table,
    reorders: reordersRows(layout),
    prunesBy,
  };
}
