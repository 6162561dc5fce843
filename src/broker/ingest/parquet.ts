import { numberColumns } from '../../catalog/dataset';
import { newId } from '../../core/ids';
import type { FileAddress, Segment } from '../../segments/segment';
import { blobSource, type ByteSource } from '../../sources/bytes';
import { fingerprintOf } from '../../sources/fingerprint';
import { uniqueNames } from '../../sources/names';
import { readFooter } from '../../sources/parquet/footer';
import { firstRows, portionsOf, rowsPerSegment } from '../../sources/parquet/pieces';
import { statisticsOf } from '../../sources/parquet/statistics';
import type { StatementContext } from '../context';
import { placed, spread, type Contents, type Import } from './import';

export async function importParquet(request: Import): Promise<Contents> {
  const { blob, name, context } = request;
  const { columns, rowGroups, provenance } = await readFooter(blobSource(blob, name), context.signal);
  const names = uniqueNames(columns.map((column) => column.name));
  const targets = placed(
    request,
    columns.map(({ type }, i) => ({ name: names[i], type })),
  );
  const leafCount = context.leaves.length;
  const all = portionsOf(rowGroups, context.options.segmentRows ?? rowsPerSegment(rowGroups, leafCount), leafCount);
  const portions = request.sampleRows === undefined ? all : firstRows(all, request.sampleRows);
  const segments: Segment[][] = [];
  await spread(context, portions, async (portion, leaf, index) => {
    const task = { ...portion, blob, name, columns, targets };
    segments[index] = await leaf.perform('storeParquetPortion', task);
  });
  return {
    columns: targets,
    segments: segments.flat().map((segment) => ({ ...segment, provenance })),
    notes: [],
    sampled: portions !== all,
  };
}

/** Describes a file from its footer alone. Its row groups are its segments. */
export async function describeParquet(
  source: ByteSource,
  file: FileAddress,
  context: StatementContext,
): Promise<Contents> {
  const { columns, rowGroups, provenance, bytesFetched } = await readFooter(source, context.signal);
  context.report({ bytesFetched });
  const names = uniqueNames(columns.map(({ name }) => name));
  // The cache of fetched columns goes by the first part, and the leaves' caches by the whole.
  const [content, id] = [fingerprintOf([file.url.split('#')[0], file.signature]), newId()];
  const segments = rowGroups.map(({ rowCount, chunks }, index) => ({
    id: `${content}.${index}:${id}`,
    rowCount,
    rowGroup: { file, index },
    provenance,
    statistics: Object.fromEntries(columns.map((column, field) => [field, statisticsOf(chunks, column)])),
  }));
  return {
    columns: numberColumns(columns.map(({ type }, i) => ({ name: names[i], type }))),
    segments: segments.filter(({ rowCount }) => rowCount > 0),
    notes: [],
  };
}
