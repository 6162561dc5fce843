/** The last step before a plan over files runs: opening those that it needs, and weighing what it will download. */
import type { Table } from '../../../catalog/table';
import { groupBy } from '../../../core/lists';
import type { Plan } from '../../../plan/logical';
import { transformPlan } from '../../../plan/traversal';
import { hasSet } from '../../../sources/sets/file-set';
import type { StatementContext } from '../../context';
import { Outdated } from '../outdated';
import type { Hosts } from '.';
import type { Holder } from './holder';
import { openHeld, unopenedIn } from './opening';
import { pruneByPaths } from './pruning';
import { chunksToFetch, readsOf } from './reads';

/** Puts the segments of the files that are open by now in the place of their stand-ins. */
function caughtUp(table: Table, holder: Holder | undefined): Table {
  if (!table.segments.some(({ unopened }) => unopened)) return table;
  if (holder?.table.version !== table.version) throw new Outdated(table.name);
  const byFile = groupBy(holder.table.segments, ({ id, adapter }) => adapter?.file ?? id);
  const segments = table.segments.flatMap((segment) => (segment.unopened ? (byFile.get(segment.id) ?? []) : segment));
  return { ...table, segments };
}

export async function prepare(given: Plan, hosts: Hosts, context: StatementContext): Promise<Plan> {
  let plan = transformPlan(given, (node) => pruneByPaths(node, context.planContext));
  // Under a LIMIT, the first files may have fewer rows than was guessed, and then the next are needed.
  for (;;) {
    plan = transformPlan(plan, (node) =>
      node.kind === 'scan'
        ? { ...node, table: caughtUp(node.table, hosts.holderOf(node.table.partOf ?? node.table.id)) }
        : node,
    );
    const reads = readsOf(plan);
    const unopened = reads.filter(({ segment }) => segment.unopened);
    for (const [table, wanted] of groupBy(unopened, (read) => read.table)) {
      const holder = hosts.holderOf(table);
      if (!hasSet(holder?.origin)) continue;
      const ids = new Set(wanted.map(({ segment }) => segment.id));
      await openHeld(
        holder,
        unopenedIn(holder.origin).filter(({ id }) => ids.has(id)),
        context,
      );
    }
    if (unopened.length > 0) continue;

    const chunks = chunksToFetch(reads);
    const total = (): number => [...chunks.values()].reduce((sum, bytes) => sum + bytes, 0);
    if (!context.sources.limit.allows(total(), context)) {
      for (const key of (await context.store.fetched?.keys()) ?? []) chunks.delete(key);
      await context.sources.limit.admit(total(), context);
    }
    await hosts.access.share(new Set(reads.flatMap(({ segment }) => segment.rowGroup?.file.url ?? [])), context);
    return plan;
  }
}
