/** Previews: queries that read only some segments of each table. */
import { LochanError } from '../core/errors';
import type { Dataset } from '../plan/bind';
import { countRows } from '../segments/statistics';
import type { Statement } from '../sql/ast';
import type { Job } from './job';

const READING = new Set(['query', 'explain', 'describe', 'summarize', 'show']);

/** A change that was made from a sample would stay, unmarked. */
export function refuseChanges(statements: readonly Statement[]): void {
  const change = statements.find(({ kind }) => !READING.has(kind));
  if (change)
    throw new LochanError('invalid_query', 'Only queries can be previewed. Run this statement instead.', change.span);
}

/** A table with about so many rows, in whole segments that are spread evenly over it. A smaller one stays as it is. */
export function sampleOf(dataset: Dataset | undefined, rowCount: number | undefined, job: Job): Dataset | undefined {
  if (!rowCount || dataset?.kind !== 'table') return dataset;
  const { id, segments: all } = dataset.table;
  // The size of a file that is not open is only a guess.
  const share = all.some(({ unopened }) => unopened) ? 0 : rowCount / Math.max(1, countRows(all));
  const count = Math.max(1, Math.round(all.length * share));
  if (count >= all.length) return dataset;
  job.partial.add('sampled');
  const segments = Array.from({ length: count }, (_, index) => all[Math.floor((index * all.length) / count)]);
  return { ...dataset, table: { ...dataset.table, id: `${id}/sample/${count}`, partOf: id, segments } };
}
