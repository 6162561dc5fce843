/** Many files as one table. Each function gives a new origin, and leaves the old one as it is. */
import { newId } from '../../core/ids';
import { isNumeric, sameType, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { ColumnStatistics, FieldId, Segment } from '../../segments/segment';
import { countRows } from '../../segments/statistics';
import { fingerprintOf } from '../fingerprint';
import type { FileSet, ListedFile, OpenedFile, Origin, SetColumn, SetFile } from '../origin';
import { provenanceInName } from '../parquet/provenance';
import { pathColumns } from './partitions';
import { isEmptyIn, learn, misfits, withChanges, withPathColumns } from './schema';
import { converter, placeOf } from './widening';

export type SetOrigin = Origin & { readonly set: FileSet };

export const hasSet = (origin: Origin | undefined): origin is SetOrigin => origin?.set !== undefined;

export const emptySet = (locations: readonly string[]): FileSet => ({
  locations,
  files: [],
  columns: [],
  nextField: 0,
});

/** Without tags, nothing says that the same URLs are the same files. */
const signatureOfListing = (files: readonly ListedFile[]): string =>
  files.every(({ tag }) => tag) ? fingerprintOf(files.map(({ url, tag }) => [url, tag])) : newId();

/** Keeps what is known of the files that have not changed. `changed` has the URLs of untagged ones that have. */
export function withListing(
  origin: SetOrigin,
  listed: readonly ListedFile[],
  changed?: ReadonlySet<string>,
): SetOrigin {
  const known = new Map(origin.set.files.map((file) => [file.url, file]));
  const files = listed.map((file): SetFile => {
    const same = known.get(file.url);
    // A file that is named twice counts twice, and needs two ids.
    known.delete(file.url);
    return same && same.tag === file.tag && !changed?.has(file.url) ? same : { ...file, id: newId() };
  });
  const schema = withPathColumns(origin.set, pathColumns(files, origin.options));
  const set = { ...origin.set, ...schema, files };
  return { ...origin, set, signature: signatureOfListing(listed), checkedAt: Date.now() };
}

/** Takes in files that were opened, by id. A stored copy whose types are no longer the set's is to be read again. */
export function withOpened(origin: SetOrigin, opened: ReadonlyMap<string, OpenedFile>): SetOrigin {
  const files = origin.set.files.map((file) => (file.opened ? file : { ...file, opened: opened.get(file.id) }));
  const { changes, ...schema } = learn(
    origin.set,
    files.filter(({ id }) => opened.has(id)),
  );
  const isUsable = ({ opened }: SetFile): boolean => !opened?.stored || misfits(opened, schema.columns).length === 0;
  const set = {
    ...origin.set,
    ...schema,
    files: files.map((file) => (isUsable(file) ? file : { ...file, opened: undefined })),
  };
  return { ...origin, set, changes: withChanges(origin.changes, changes) };
}

const UNKNOWN: ColumnStatistics = { byteCount: 0 };
/** Until a file is opened, these stand in for its count of rows. */
const GUESSED_ROW_BYTES = 50;
const GUESSED_ROWS = 100_000;

const statisticsOfConstant = (value: Value, rowCount: number): ColumnStatistics =>
  value === null
    ? { nullCount: rowCount, byteCount: 0 }
    : { min: value, max: value, nullCount: 0, distinctCount: 1, byteCount: 0 };

/** Bounds still hold where numbers stay numbers. */
function widenedStatistics(statistics: ColumnStatistics, from: SqlType, to: SqlType): ColumnStatistics {
  if (sameType(from, to)) return statistics;
  const { min, max, nullCount, byteCount } = statistics;
  if (min === undefined || max === undefined || !isNumeric(to)) return { nullCount, byteCount };
  const convert = converter(from, to);
  return { nullCount, byteCount, min: convert(min), max: convert(max) };
}

function adaptedSegments(
  file: string,
  opened: OpenedFile,
  columns: readonly SetColumn[],
  constants: Record<FieldId, Value>,
): Segment[] {
  const pairs = columns.flatMap((column) => {
    const own = opened.columns.find(({ name }) => name.toLowerCase() === column.name.toLowerCase());
    return own && column.role === 'data' && !isEmptyIn(opened, own.field) ? [{ column, own }] : [];
  });
  const adapter = {
    file,
    constants,
    fields: Object.fromEntries(pairs.map(({ column, own }) => [column.field, own.field])),
  };
  return opened.segments.map((segment) => {
    const statistics: Record<FieldId, ColumnStatistics> = {};
    for (const { column, own } of pairs) {
      const known = segment.statistics[own.field] as ColumnStatistics | undefined;
      if (known) statistics[column.field] = widenedStatistics(known, own.type, column.type);
    }
    for (const [field, value] of Object.entries(constants))
      statistics[Number(field)] = statisticsOfConstant(value, segment.rowCount);
    return { ...segment, adapter, statistics };
  });
}

/** A file that has not been opened is one segment, which has the file's id, and which only its path can rule out. */
export function segmentsOf({ set: { files, columns }, options }: SetOrigin): Segment[] {
  const fromPaths = pathColumns(files, options).map(({ name, values }) => ({
    values,
    ...columns[placeOf(columns, name)],
  }));
  const sample = files.find(({ opened, size }) => size && opened?.segments.length);
  const rowBytes = sample?.size && sample.opened ? sample.size / countRows(sample.opened.segments) : GUESSED_ROW_BYTES;
  return files.flatMap(({ id, path, size, opened }, index) => {
    const constants = Object.fromEntries(fromPaths.map(({ field, values }) => [field, values[index]]));
    if (opened) return adaptedSegments(id, opened, columns, constants);
    const provenance = provenanceInName(path);
    const rowCount = provenance?.rowCount ?? (size ? Math.ceil(size / rowBytes) : GUESSED_ROWS);
    const statistics = Object.fromEntries(
      columns.map(({ field }) => [
        field,
        field in constants ? statisticsOfConstant(constants[field], rowCount) : UNKNOWN,
      ]),
    );
    return [{ id, rowCount, unopened: true, statistics, ...(provenance && { provenance }) }];
  });
}
