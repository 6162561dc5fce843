/** A dataset's own definitions, which are kept in a document that belongs to it. */
import * as v from 'valibot';
import type { Lochan } from '../../../client';
import { definitionSchema, isSameField, type Definition } from './fields';
import type { Explorable } from './load';

export interface Described extends Explorable {
  readonly id: string;
  readonly definitions: readonly Definition[];
  /** Changes whenever a model would. */
  readonly signature: string;
}

const keyFor = (id: string) => ({ kind: 'model', name: 'model', dataset: { id } });

const storedSchema = v.object({ definitions: v.array(v.unknown()) });

const definitionsIn = (value: unknown): Definition[] =>
  v.is(storedSchema, value) ? value.definitions.filter((definition) => v.is(definitionSchema, definition)) : [];

/** Looks a path up in the catalog. It is only ever compared, so it cannot name a file or a host. */
export async function describe(db: Lochan, path: string): Promise<Described | undefined> {
  const [dataset] = await db.rows<{ id: string; path: string; name: string }>(
    'SELECT dataset_id AS id, path, name FROM sys.datasets WHERE lower(path) = lower(?)',
    { params: [path] },
  );
  if (!dataset) return undefined;
  const [columns, stored] = await Promise.all([
    db.rows<Explorable['columns'][number] & { type: string }>(
      'SELECT name, type, distinct_count FROM sys.columns WHERE dataset_id = ? ORDER BY position',
      { params: [dataset.id] },
    ),
    db.documents.get(keyFor(dataset.id)),
  ]);
  const signature = JSON.stringify([dataset, columns.map(({ name, type }) => [name, type])]);
  return { ...dataset, columns, signature, definitions: definitionsIn(stored?.value) };
}

/** Without `next`, a field goes back to what is inferred, if anything. */
export async function redefine(db: Lochan, id: string, field: Definition, next?: Definition): Promise<void> {
  const stored = await db.documents.get(keyFor(id));
  const definitions = definitionsIn(stored?.value);
  const index = definitions.findIndex((other) => isSameField(other, field));
  definitions.splice(index < 0 ? definitions.length : index, 1, ...(next ? [v.parse(definitionSchema, next)] : []));
  await db.documents.put({ ...keyFor(id), value: { definitions }, revision: stored?.revision ?? 0 });
}
