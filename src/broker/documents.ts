/** Stored documents, as the page reads and changes them. Each change is a commit of the catalog. */
import type { Catalog, Snapshot } from '../catalog/catalog';
import { documentKey, type Document } from '../catalog/document';
import type { Draft } from '../catalog/draft';
import { LochanError, present } from '../core/errors';
import { isTooDeep, JSON_LEVELS } from '../core/json/depth';
import type { DatasetName } from './protocol';
import { requireDataset } from './writes/target';

export interface DocumentKey {
  /** What sort of thing it is, such as `'query'`. */
  readonly kind: string;
  readonly name: string;
  /** The dataset that it belongs to: it follows that one's renames, and is dropped with it. */
  readonly dataset?: DatasetName | { readonly id: string };
  /** With this, a change fails unless the stored document still has that revision. 0 stands for no document. */
  readonly revision?: number;
}

export interface StoredDocument<Value = unknown> extends DocumentKey {
  readonly value: Value;
  /** The path starts with the space. */
  readonly dataset?: { readonly id: string; readonly path: readonly string[] };
  readonly revision: number;
  readonly updatedAt: Date;
}

export type DocumentRequest =
  | ({ readonly action: 'list' } & Pick<DocumentKey, 'kind' | 'dataset'>)
  | ({ readonly action: 'get' | 'delete' } & DocumentKey)
  | ({ readonly action: 'put'; readonly json: string } & DocumentKey)
  | ({ readonly action: 'rename'; readonly to: string } & DocumentKey);

const LONGEST_NAME = 200;
const MOST_CHARACTERS = 4_000_000;

function checkName(name: unknown, what: string): void {
  if (typeof name !== 'string' || !name.trim() || name.length > LONGEST_NAME)
    throw new LochanError('invalid_argument', `A document's ${what} must be text of 1 to ${LONGEST_NAME} characters.`);
}

function idOf(dataset: DocumentKey['dataset'], snapshot: Snapshot): string | undefined {
  if (dataset === undefined) return undefined;
  const path = [dataset].flat();
  if (path.length > 0 && path.every((part) => typeof part === 'string')) return requireDataset(snapshot, { path }).id;
  const { id } = { ...(dataset as { id?: unknown }) };
  if (typeof id !== 'string')
    throw new LochanError('invalid_argument', "A document's dataset is a name, the parts of a path, or { id }.");
  if (!snapshot.datasets.has(id)) throw new LochanError('not_found', 'The dataset of this document has been dropped.');
  return id;
}

function shown({ json, datasetId: id, updatedAt, ...rest }: Document, { datasets }: Snapshot): StoredDocument {
  const owner = id && { dataset: { id, path: present(datasets.get(id), "a document's dataset").path } };
  return { ...rest, ...owner, value: JSON.parse(json), updatedAt: new Date(updatedAt) };
}

function checkRevision({ kind, name, revision }: DocumentKey, stored: Document | undefined): void {
  if (revision === undefined || revision === (stored?.revision ?? 0)) return;
  if (revision === 0)
    throw new LochanError('already_exists', `A ${kind} named "${name}" already exists. Choose another name.`);
  throw new LochanError(
    'conflict',
    `The ${kind} "${name}" was ${stored ? 'changed' : 'deleted'} elsewhere meanwhile. Open it again, or save under another name.`,
  );
}

function change(request: DocumentRequest & DocumentKey, draft: Draft): Document | undefined {
  const { kind, name } = request;
  const { snapshot, documents } = draft;
  const place = { kind, name, datasetId: idOf(request.dataset, snapshot) };
  const stored = snapshot.documents.get(documentKey(place));
  checkRevision(request, stored);
  if (stored) documents.set(documentKey(place), undefined);

  function write(name: string, json: string): Document {
    const document = { ...place, name, json, revision: draft.commit, updatedAt: Date.now() };
    const holder = snapshot.documents.get(documentKey(document));
    if (holder !== stored) checkRevision({ kind, name, revision: 0 }, holder);
    documents.set(documentKey(document), document);
    return document;
  }

  if (request.action === 'put') return write(name, request.json);
  if (request.action !== 'rename') return stored;
  if (!stored) throw new LochanError('not_found', `There is no ${kind} named "${name}".`);
  return write(request.to, stored.json);
}

/** Gives the documents that were asked for, written or deleted. */
export async function answer(request: DocumentRequest, catalog: Catalog): Promise<StoredDocument[]> {
  checkName(request.kind, 'kind');
  if (request.action !== 'list') checkName(request.name, 'name');
  if (request.action === 'rename') checkName(request.to, 'name');
  if (request.action === 'put' && request.json.length > MOST_CHARACTERS)
    throw new LochanError('limit_exceeded', 'A document may have 4 million characters of JSON. Keep data in a table.');
  if (request.action === 'put' && isTooDeep(request.json))
    throw new LochanError('limit_exceeded', `A document can be nested ${JSON_LEVELS} levels deep at most.`);

  if (request.action !== 'list' && request.action !== 'get') {
    return catalog.commit((draft) => {
      const document = change(request, draft);
      return document ? [shown(document, draft.snapshot)] : [];
    });
  }
  const snapshot = await catalog.latest();
  const datasetId = idOf(request.dataset, snapshot);
  const found =
    request.action === 'list'
      ? [...snapshot.documents.values()].filter(
          (document) => document.kind === request.kind && (!datasetId || document.datasetId === datasetId),
        )
      : [snapshot.documents.get(documentKey({ ...request, datasetId })) ?? []].flat();
  return found
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .map((document) => shown(document, snapshot));
}
