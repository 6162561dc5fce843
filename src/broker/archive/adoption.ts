/** Makes a file's records fit another workspace, which has commits and keys of its own. */
import { tableVersion, type Dataset, type StoredTable } from '../../catalog/dataset';
import type { Source } from '../../catalog/folder';
import { pathName, type Path } from '../../catalog/path';
import { newId } from '../../core/ids';
import type { Host } from '../../sources/host-options';
import { withKeyId } from '../../sources/http/keyring';
import { locate } from '../../sources/listing/location';
import { originOf, readdressed, urlsOf } from './addresses';

/** A file must not name keys that this tab has, or it could have them sent to a host of its choice. */
export const withOwnKeyId = (host: Host, keyId = newId()): Host => (host.keyId ? { ...host, keyId } : host);

function recounted(dataset: StoredTable, commit: number): StoredTable {
  const { imports, rewrittenAt, editedAt, datasource } = dataset;
  // A file whose rows are known to be there is still refused if it is appended again.
  const since = datasource ? (editedAt ?? 0) : rewrittenAt;
  const files = imports?.files.map((file) => ({ ...file, commit: file.commit >= since ? commit : 0 })) ?? [];
  return { ...dataset, rewrittenAt: commit, editedAt: editedAt && commit, imports: imports && { ...imports, files } };
}

/** `source` is the one that the dataset lies in, as the workspace has it. */
export function adopted(given: Dataset, place: { id: string; path: Path }, commit: number, source?: Source): Dataset {
  const origin = originOf(given);
  const isAtSource = (url: string): boolean =>
    !!source && new URL(locate(url, source.host).url).origin === new URL(locate(source.url, source.host).url).origin;
  const host =
    source && origin && urlsOf(given).every(isAtSource) ? source.host : origin?.host && withOwnKeyId(origin.host);
  const fetched = (url: string): string => withKeyId(url.split('#')[0], host?.keyId);
  const dataset = { ...readdressed(given, { host, source: source?.id, fetched, given: (url) => url }), ...place };
  if (dataset.kind === 'view') return { ...dataset, version: String(commit) };
  const version = dataset.kind === 'table' ? tableVersion(commit, dataset.table.segments) : String(commit);
  const table = { ...dataset.table, id: place.id, name: pathName(place.path), version };
  return { ...(dataset.kind === 'table' ? recounted(dataset, commit) : dataset), version, table };
}
