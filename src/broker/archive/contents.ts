/** What of a workspace goes into its file. */
import type { Snapshot } from '../../catalog/catalog';
import type { Dataset, FileDataset, StoredTable } from '../../catalog/dataset';
import { Draft } from '../../catalog/draft';
import type { Reflection } from '../../catalog/reflection';
import type { Edits } from '../../catalog/snapshot';
import { newId } from '../../core/ids';
import type { Segment } from '../../segments/segment';
import { fileAt } from '../../sources/listing';
import { locate } from '../../sources/listing/location';
import type { Origin } from '../../sources/origin';
import { hasSet, type SetOrigin } from '../../sources/sets/file-set';
import { describedSet } from '../ingest/hosts/holder';
import { bare, isSecret } from './addresses';
import { datasetWithoutSecrets, documentWithoutSecrets, folderWithoutSecrets, streamWithoutSecrets } from './secrets';

/** Files that were fetched are fetched again when a query needs them. */
function unopened({ id, path, version, table }: StoredTable | FileDataset, before: SetOrigin): FileDataset {
  const files = before.set.files.map((file) => ({ ...file, id: newId(), opened: undefined }));
  const origin = { ...before, set: { ...before.set, files } };
  const { columns, segments } = describedSet(origin);
  return { kind: 'file', id, path, version, origin, table: { ...table, columns, segments, stored: false } };
}

/** An empty copy would pass for the file while its host is down. A set of one file fails then, as it should. */
function asSet({ table, nextField }: StoredTable, origin: Origin): SetOrigin {
  const [url] = origin.url.split('#');
  const set = {
    locations: [url],
    files: [{ ...fileAt(locate(url, origin.host)), id: '' }],
    columns: table.columns.map((column) => ({ ...column, role: 'data' as const })),
    nextField,
  };
  return { ...origin, url, options: { ...origin.options, hivePartitioning: false }, set };
}

const withoutBounds = (segment: Segment): Segment => ({
  ...segment,
  statistics: Object.fromEntries(
    Object.entries(segment.statistics).map(([field, { byteCount }]) => [field, { byteCount }]),
  ),
});

function withoutRows(dataset: StoredTable | FileDataset): Dataset {
  const { table, origin } = dataset;
  if (dataset.kind === 'file') return { ...dataset, table: { ...table, segments: table.segments.map(withoutBounds) } };
  if (origin) return unopened(dataset, asSet(dataset, origin));
  const before = dataset.imports;
  const awaited = [...(before?.files.map(({ name }) => name) ?? []), ...(before?.awaited ?? [])];
  const imports = before && { ...before, files: [], awaited };
  return { ...dataset, table: { ...dataset.table, segments: [] }, imports, offsets: undefined };
}

function exported(dataset: Dataset, hasRows: boolean): Dataset {
  if (dataset.kind === 'view') return dataset;
  if (hasSet(dataset.origin)) return unopened(dataset, dataset.origin);
  return hasRows ? dataset : withoutRows(dataset);
}

function definitionOf({ materialization: built, external, failures, refreshes, ...rest }: Reflection): Reflection {
  if (external) {
    const { url, target, vouched } = external;
    const hasSecret = [...(vouched?.inputs ?? []), ...(vouched?.targets ?? [])].some(({ url = '' }) => isSecret(url));
    return {
      ...rest,
      external: { ...external, url: url && bare(url), target: bare(target), vouched: hasSecret ? undefined : vouched },
    };
  }
  const materialization = built && {
    table: { ...built.table, version: '0', segments: [] },
    inputs: [],
    takesAppends: false,
    builtAt: built.builtAt,
    buildMillis: built.buildMillis,
  };
  return { ...rest, materialization };
}

/** The edits that make the workspace from an empty one. Temporary datasets and automatic reflections are left out. */
export function contentsOf(snapshot: Snapshot, hasRows: boolean): Edits {
  const lasting = new Draft(snapshot);
  for (const dataset of snapshot.datasets.values()) if (dataset.lease) lasting.drop(dataset);
  for (const { id, automatic } of snapshot.reflections.values()) if (automatic) lasting.dropReflection(id);
  const { datasets, reflections, policies, folders, notes, streams, documents } = snapshot.after(0, lasting);
  const each = <T>(items: ReadonlyMap<string, T>, change: (item: T) => T): Map<string, T> =>
    new Map(Array.from(items, ([key, item]) => [key, change(item)]));
  const fromTheStart = { position: {}, appended: 0, skipped: 0, rejected: 0, lastEventAt: undefined };
  return {
    datasets: each(datasets, (dataset) => datasetWithoutSecrets(exported(dataset, hasRows))),
    reflections: each(reflections, definitionOf),
    policies,
    folders: each(folders, folderWithoutSecrets),
    notes,
    streams: each(streams, (stream) => ({ ...streamWithoutSecrets(stream), ...(!hasRows && fromTheStart) })),
    documents: each(documents, documentWithoutSecrets),
  };
}
