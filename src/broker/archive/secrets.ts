/**
 * What an export leaves out. A URL without its query string may well give other rows, so whatever has lost a secret is
 * locked: it fails, and asks to be added again.
 */
import type { Dataset } from '../../catalog/dataset';
import type { Document } from '../../catalog/document';
import type { Folder } from '../../catalog/folder';
import type { Stream } from '../../catalog/stream';
import { newId } from '../../core/ids';
import type { Host } from '../../sources/host-options';
import { withKeyId } from '../../sources/http/keyring';
import { bare, isSecret, originOf, readdressed, urlsOf } from './addresses';
import { sqlWithoutSecrets } from './sql-secrets';

export const isLocked = (host: Host | undefined): boolean => !!host?.keyId && !host.keys;

/** A source that was given no keys stores an empty set of them. */
function keyless(host: Host | undefined, hadSecret: boolean): Host | undefined {
  const hasKeys = Object.values(host?.keys ?? {}).some(Boolean);
  return hadSecret || hasKeys ? { ...host, keyId: host?.keyId ?? newId(), keys: undefined } : host;
}

export function datasetWithoutSecrets(dataset: Dataset): Dataset {
  if (dataset.kind === 'view') return { ...dataset, sql: sqlWithoutSecrets(dataset.sql) };
  const origin = originOf(dataset);
  if (!origin) return dataset;
  const host = keyless(origin.host, urlsOf(dataset).some(isSecret));
  const fetched = (url: string): string => withKeyId(bare(url).split('#')[0], host?.keyId);
  // A password could be guessed from the fingerprint of the request.
  const anonymous = { ...dataset, origin: { ...origin, request: undefined } };
  return readdressed(anonymous, { host, source: origin.source, fetched, given: bare });
}

export function folderWithoutSecrets({ path, source }: Folder): Folder {
  if (!source) return { path };
  const host = keyless(source.host, isSecret(source.url)) ?? {};
  return { path, source: { ...source, url: bare(source.url), host } };
}

export function streamWithoutSecrets(stream: Stream): Stream {
  const { subscribe, ...options } = stream.options;
  const host = keyless(stream.host, subscribe !== undefined || isSecret(stream.url ?? '')) ?? {};
  return { ...stream, url: stream.url && bare(stream.url), host, options, error: undefined };
}

/** The workbench keeps a saved query's text in the property `sql`. */
export function documentWithoutSecrets(document: Document): Document {
  const value = JSON.parse(document.json) as { sql?: unknown } | null;
  if (typeof value?.sql !== 'string') return document;
  return { ...document, json: JSON.stringify({ ...value, sql: sqlWithoutSecrets(value.sql) }) };
}
