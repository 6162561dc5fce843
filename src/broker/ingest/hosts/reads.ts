/** What a plan will read of files that are not in the store. */
import { leavesOf, needsOf, pathOf, shapeOf } from '../../../core/levels/shape';
import type { SqlType } from '../../../core/types';
import type { Plan } from '../../../plan/logical';
import { planPhysical } from '../../../plan/physical';
import type { Operator, OperatorOf } from '../../../plan/physical/operators';
import { nodesOf } from '../../../plan/traversal';
import { leafKey, type ColumnStatistics, type Segment } from '../../../segments/segment';
import { LOCAL_SCHEME } from '../../../sources/leaf';
import { fetchedKey } from '../../../store/fetched';

export interface Read {
  /** The id of its table. */
  readonly table: string;
  readonly segment: Segment;
  readonly columns: OperatorOf<'scan'>['columns'];
}

function scansIn(operator: Operator): OperatorOf<'scan'>[] {
  switch (operator.kind) {
    case 'scan':
      return [operator];
    case 'union':
      return operator.inputs.flatMap(scansIn);
    case 'with':
      return [operator.definition, operator.body].flatMap(scansIn);
    case 'recursion':
      return [operator.base, operator.step].flatMap(scansIn);
    default:
      if ('probe' in operator) return [operator.probe, operator.build].flatMap(scansIn);
      return 'input' in operator ? scansIn(operator.input) : [];
  }
}

/** The physical plan has the say, since it is what skips segments by statistics and under a LIMIT. */
export function readsOf(plan: Plan): Read[] {
  const known = new Map<string, Omit<Read, 'columns'>>();
  for (const node of nodesOf(plan)) {
    if (node.kind !== 'scan' || node.table.stored) continue;
    for (const segment of node.table.segments)
      known.set(segment.id, { table: node.table.partOf ?? node.table.id, segment });
  }
  return scansIn(planPhysical(plan, 1).root).flatMap(({ segments, columns }) =>
    segments.flatMap(({ id }) => {
      const found = known.get(id);
      return found ? [{ ...found, columns }] : [];
    }),
  );
}

function bytesOf({ byteCount, leaves }: ColumnStatistics, type: SqlType, pruned?: SqlType): number {
  if (!leaves || !pruned) return byteCount;
  const shape = shapeOf(type);
  const needs = needsOf(shape, pruned);
  if (needs.length === leavesOf(shape).length) return byteCount;
  return needs.reduce((sum, { leaf }) => sum + (leaves[leafKey(pathOf(leaf))]?.byteCount ?? 0), 0);
}

/** The size of the column chunks to download, by their keys in the cache. */
export function chunksToFetch(reads: readonly Read[]): Map<string, number> {
  const chunks = new Map<string, number>();
  for (const { segment, columns } of reads) {
    const { id, rowGroup, adapter, statistics } = segment;
    if (!rowGroup || rowGroup.file.url.startsWith(LOCAL_SCHEME)) continue;
    for (const { field, type, reads: pruned } of columns) {
      const own = adapter ? adapter.fields[field] : field;
      if (own === undefined || !(field in statistics)) continue;
      chunks.set(fetchedKey(id, { field: own, type: pruned ?? type }), bytesOf(statistics[field], type, pruned));
    }
  }
  return chunks;
}
