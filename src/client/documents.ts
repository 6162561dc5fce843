import type { Broker } from '../broker/broker';
import type { DocumentKey, DocumentRequest, StoredDocument } from '../broker/documents';
import { LochanError } from '../core/errors';

/** JSON values that are kept in the workspace by kind and name. A stored document serves as its own key. */
export interface Documents {
  /** Those of a kind in the order of their names: all of them, or those that belong to one dataset. */
  list<Value = unknown>(kind: string, dataset?: DocumentKey['dataset']): Promise<StoredDocument<Value>[]>;
  get<Value = unknown>(key: DocumentKey): Promise<StoredDocument<Value> | undefined>;
  /** Makes or replaces a document, and resolves once it is stored. */
  put<Value>(document: DocumentKey & { readonly value: Value }): Promise<StoredDocument<Value>>;
  /** Fails where the new name is taken. */
  rename<Value = unknown>(key: DocumentKey, name: string): Promise<StoredDocument<Value>>;
  /** Resolves to whether there was one. */
  delete(key: DocumentKey): Promise<boolean>;
}

const refusal = (cause: string): LochanError =>
  new LochanError('invalid_argument', `A document's value must be JSON: ${cause}.`);

function toJson(value: unknown): string {
  let json: string | undefined;
  try {
    json = JSON.stringify(value);
  } catch (error) {
    throw refusal((error as Error).message);
  }
  if (json === undefined) throw refusal(`this is ${typeof value}`);
  return json;
}

export function documentsOf(broker: Broker): Documents {
  /** The trip through JSON drops what could not be sent to a worker, such as a framework's proxies. */
  const ask = <Value>(request: DocumentRequest): Promise<StoredDocument<Value>[]> =>
    broker.documents(JSON.parse(toJson({ ...request, value: undefined }))) as Promise<StoredDocument<Value>[]>;

  return {
    list: async (kind, dataset) => ask({ action: 'list', kind, dataset }),
    get: async <Value>(key: DocumentKey) => (await ask<Value>({ ...key, action: 'get' })).at(0),
    put: async <Value>(document: DocumentKey & { readonly value: Value }) =>
      (await ask<Value>({ ...document, action: 'put', json: toJson(document?.value) }))[0],
    rename: async <Value>(key: DocumentKey, to: string) => (await ask<Value>({ ...key, action: 'rename', to }))[0],
    delete: async (key) => (await ask({ ...key, action: 'delete' })).length > 0,
  };
}
