/** Stores the start of a file or a URL, for a preview. */
import { countRows } from '../../segments/statistics';
import type { HostOptions } from '../../sources/host-options';
import type { ReadOptions } from '../../sources/options';
import type { StatementContext } from '../context';
import { writeSegments } from '../writes/writer';
import { convert, queryOf } from './convert';
import { placed, wantedTypes, type Import } from './import';
import type { Loaded } from './load';
import type { Load } from './next-file';
import { SAMPLE_BYTES, storeFile } from './store-file';

/** A file that is read by ranges needs only its first row groups. */
async function storeFirstRows(described: Loaded, request: Import): Promise<Loaded> {
  const { name, context, sampleRows = 0 } = request;
  const columns = placed(request, described.columns);
  const segments = await writeSegments(columns, queryOf(described, `FROM t LIMIT ${sampleRows}`, context), context);
  const contents = await convert({ columns, segments, notes: [] }, wantedTypes(request, columns), name, context);
  const sampled = countRows(described.segments) > sampleRows;
  return { ...contents, settled: { format: 'parquet' }, sampled, stored: true };
}

/** A URL is fetched once, however often the result is called. */
export async function samplerOf(
  source: Blob | string,
  given: ReadOptions & HostOptions,
  sampleRows: number,
  context: StatementContext,
): Promise<Load> {
  if (typeof source !== 'string') {
    const name = (source as Partial<File>).name || 'the file';
    return (options, into) => storeFile({ blob: source, name, options, into, context, sampleRows });
  }
  const hosts = await context.sources.hosts();
  const start = await hosts.peek(source, given, context, 2 * SAMPLE_BYTES);
  if (!('blob' in start)) {
    const request = { blob: new Blob(), name: 'the file', context, sampleRows };
    return (options, into) => storeFirstRows(start, { ...request, options, into });
  }
  const { blob, name } = start;
  let whole: Promise<Blob> | undefined;
  const fetchWhole = (): Promise<Blob> =>
    (whole ??= hosts.peek(source, given, context, Infinity).then((all) => ('blob' in all ? all.blob : blob)));
  return (options, into) => storeFile({ blob, name, options, into, context, sampleRows, fetchWhole });
}
