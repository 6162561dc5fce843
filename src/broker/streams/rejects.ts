/** The table of rejected events. It is an ordinary one, so that its rows can be queried, mended and deleted. */
import type { Snapshot } from '../../catalog/catalog';
import { appendSegments } from '../../catalog/changes';
import { numberColumns, type StoredTable } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import type { Path } from '../../catalog/path';
import { BIGINT, TIMESTAMPTZ, VARCHAR } from '../../core/types';
import type { StatementContext } from '../context';
import { fieldsOf, rowsOf } from '../rows';
import { writeSegments } from '../writes/writer';
import type { Arrival } from './messages';
import { jsonOf } from './values';

const COLUMNS = numberColumns(
  fieldsOf({
    stream: VARCHAR,
    rejected_at: TIMESTAMPTZ,
    position: BIGINT,
    event_offset: VARCHAR,
    reason: VARCHAR,
    event: VARCHAR,
  }),
);

export interface Rejected extends Arrival {
  /** Among the stream's events, from 1, not counting those that were skipped. */
  readonly position: number;
}

const isForRejects = (table: StoredTable): boolean =>
  JSON.stringify(table.table.columns) === JSON.stringify(COLUMNS) && !table.datasource;

/** `events_rejected` for `events`, with a number where a dataset of another kind has that name. */
function placeFor(path: Path, snapshot: Snapshot): { path: Path; table?: StoredTable } {
  for (let number = 1; ; number++) {
    const tried = [...path.slice(0, -1), `${path.at(-1)}_rejected${number > 1 ? `_${number}` : ''}`];
    const table = snapshot.find(tried);
    if (!table || (table.kind === 'table' && isForRejects(table))) return { path: tried, table };
  }
}

/** Stores the events, and gives the edit that lists them. That gives the table's id. */
export async function stageRejects(
  stream: string,
  path: Path,
  rejected: readonly Rejected[],
  context: StatementContext,
): Promise<(draft: Draft) => string> {
  const rows = rejected.map(({ position, offset, reason, event }) => {
    const text = typeof event === 'string' ? event : jsonOf(event);
    return [stream, context.session.now, BigInt(position), offset ?? null, reason ?? null, text];
  });
  const enclosed = new Map<string, ArrayBuffer>();
  const segments = await writeSegments(COLUMNS, rowsOf(COLUMNS, rows).batches, context, enclosed);
  return (draft) => {
    for (const [id, chunk] of enclosed) draft.enclosed.set(id, chunk);
    const { path: free, table } = placeFor(path, draft.snapshot);
    return (table ? appendSegments(draft, table, segments) : draft.createTable(free, { columns: COLUMNS, segments }))
      .id;
  };
}
