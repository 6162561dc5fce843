import { numberColumns, type StoredTable } from '../../catalog/dataset';
import { columnRef } from '../../plan/expression';
import type { SourceOptions } from '../../sources/options';
import type { StatementContext } from '../context';
import { discard, readAddition, remembered, type Load, type Reading } from '../ingest/next-file';
import { compact } from '../writes/compaction';
import { project, scan } from '../writes/plans';
import { eventFields, ingest } from './ingest';

/** Appends a file to a datasource. Its rows are events. */
export async function appendFile(
  table: StoredTable,
  options: SourceOptions,
  load: Load,
  context: StatementContext,
): Promise<Reading> {
  const columns = numberColumns(eventFields(table));
  const mergeColumns = options.mergeColumns ?? table.datasource?.discovers;
  // Compaction loses no rows, so it does not make room for the same file again.
  const events = {
    ...table,
    table: { ...table.table, columns },
    nextField: columns.length,
    rewrittenAt: table.editedAt ?? 0,
  };
  const reading = await readAddition(events, { ...options, mergeColumns }, load, context);
  try {
    const rows = scan(reading.columns, reading.segments, context);
    const plan = project(rows.plan, rows.columns.map(columnRef), context);
    const { rowCount, eventCount } = await ingest(
      table,
      { plan, names: rows.columns.map(({ name }) => name) },
      context,
      {
        discovers: mergeColumns,
        amend: (now, { commit }) => ({
          ...now,
          imports: remembered(reading, commit, now.imports ?? { isInferred: false }),
        }),
      },
    );
    await compact(table, context);
    const [from, to] = [eventCount, rowCount].map((count) => count.toLocaleString('en'));
    const notes = table.datasource?.rollup ? [`Rolled up: events ${from}, rows ${to}.`] : [];
    return { ...reading, notes: [...reading.notes, ...notes] };
  } finally {
    discard(reading, context);
  }
}
