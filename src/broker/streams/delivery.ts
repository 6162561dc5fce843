/** Commits a stream's rows, its rejected events, its counts and its position as one. */
import type { Snapshot } from '../../catalog/catalog';
import type { Draft } from '../../catalog/draft';
import { pathKey, type Path } from '../../catalog/path';
import type { Position, Stream } from '../../catalog/stream';
import { LochanError } from '../../core/errors';
import { eventsOf } from '../../core/events';
import type { StatementContext } from '../context';
import { commit, inTurn } from '../writes/target';
import { withTime, type Arrival } from './messages';
import { stageRejects } from './rejects';
import { writeEvents } from './write';

export interface Delivery {
  readonly arrivals: readonly Arrival[];
  readonly skipped: number;
  readonly position: Position;
}

export const pathOfTable = ({ tableId = '', path }: Stream, { datasets }: Snapshot): Path =>
  datasets.get(tableId)?.path ?? path;

function current(id: string, { streams }: Snapshot): Stream {
  const stream = streams.get(id);
  if (stream) return stream;
  throw new LochanError('not_found', 'The stream was dropped.');
}

async function store(
  id: string,
  path: Path,
  { arrivals, skipped, position }: Delivery,
  context: StatementContext,
): Promise<void> {
  const stream = current(id, context.snapshot);
  if (pathKey(pathOfTable(stream, context.snapshot)) !== pathKey(path))
    throw new LochanError('not_found', "The stream's table was moved meanwhile.");
  const before = stream.appended + stream.rejected;
  const reasons = arrivals.map(({ reason }) => reason);
  for (;;) {
    const accepted = [...reasons.keys()].filter((i) => reasons[i] === undefined);
    const rejected = arrivals.flatMap((arrival, i) =>
      reasons[i] === undefined ? [] : { ...arrival, reason: reasons[i], position: before + i + 1 },
    );
    const listRejects = rejected.length ? await stageRejects(stream.name, path, rejected, context) : undefined;
    const advance = (draft: Draft, tableId?: string): void => {
      const now = current(id, draft.snapshot);
      draft.streams.set(id, {
        ...now,
        tableId: tableId ?? now.tableId,
        rejectsId: listRejects?.(draft) ?? now.rejectsId,
        position,
        appended: now.appended + accepted.length,
        skipped: now.skipped + skipped,
        rejected: now.rejected + rejected.length,
        lastEventAt: arrivals.length ? Date.now() : now.lastEventAt,
      });
    };
    if (accepted.length === 0) return commit(context, advance);
    const events = eventsOf(accepted.map((i) => withTime(arrivals[i].event, stream.options)));
    const { misfits } = await writeEvents(path, [events], context, {
      most: Infinity,
      amend: (table, draft) => (advance(draft, table.id), table),
    });
    if (misfits.size === 0) return;
    for (const [row, reason] of misfits) reasons[accepted[row]] = reason;
  }
}

/** Gives the paths of the tables that it may have added to. */
export async function deliver(id: string, delivery: Delivery, context: StatementContext): Promise<Path[]> {
  const path = pathOfTable(current(id, context.snapshot), context.snapshot);
  await inTurn({ path }, context, () => store(id, path, delivery, context));
  const { streams, datasets } = context.catalog.snapshot;
  const rejects = datasets.get(streams.get(id)?.rejectsId ?? '');
  return rejects ? [path, rejects.path] : [path];
}
