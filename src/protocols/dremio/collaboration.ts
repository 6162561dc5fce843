/** Descriptions, which Dremio calls wikis, and tags. */
import * as v from 'valibot';
import type { HttpResponse } from '../../broker/protocol';
import { descriptionVersionOf, folderKey, type Notes } from '../../catalog/folder';
import type { Snapshot } from '../../catalog/snapshot';
import { quotePath, quoteString } from '../../sql/names';
import { count, readBody, shape, text, type Reader } from '../body';
import { Missing, respondJson, type Api, type Call } from '../http';
import { findEntity, isDataset } from './entities';
import { changing, guardOn, tagOf } from './versions';

function subjectOf({ parts: [id] }: Call, snapshot: Snapshot): { readonly target: string; readonly notes: Notes } {
  const entity = findEntity(id, snapshot);
  if (!entity) throw new Missing(`There is no dataset, space or folder with the id "${id}".`);
  return {
    target: `${isDataset(entity) ? 'DATASET' : 'FOLDER'} ${quotePath(entity.path)}`,
    notes: snapshot.notes.get(isDataset(entity) ? entity.id : folderKey(entity.path)) ?? {},
  };
}

interface Edit {
  readonly version?: unknown;
  readonly statement: (target: string) => string;
}

/** The version is null until the first edit, which needs none. */
function routesOf(
  part: string,
  describe: (notes: Notes) => { readonly version: unknown },
  edit: Reader<Edit>,
): Api['routes'] {
  const get = async (call: Call): Promise<HttpResponse> =>
    respondJson(describe(subjectOf(call, await call.host.engine.catalog.latest()).notes));

  async function post(call: Call): Promise<HttpResponse> {
    const { version = null, statement } = readBody(edit, call);
    const { target } = subjectOf(call, await call.host.engine.catalog.latest());
    const versionIn = (snapshot: Snapshot): unknown => describe(subjectOf(call, snapshot).notes).version;
    await changing(call, [statement(target)], guardOn('version', version, versionIn));
    return get(call);
  }

  return { [`GET /catalog/:id/collaboration/${part}`]: get, [`POST /catalog/:id/collaboration/${part}`]: post };
}

export const collaborationRoutes: Api['routes'] = {
  ...routesOf(
    'wiki',
    (notes) => ({ text: notes.description ?? '', version: descriptionVersionOf(notes) ?? null }),
    shape({ text, version: v.optional(count()) }, (spec) => ({
      version: spec.version,
      statement: (target) => `COMMENT ON ${target} IS ${quoteString(spec.text)}`,
    })),
  ),
  ...routesOf(
    'tag',
    ({ tags }) => ({ tags: tags ?? [], version: tags ? tagOf(tags) : null }),
    shape({ tags: v.array(text), version: v.optional(text) }, ({ tags, version }) => ({
      version,
      statement: (target) => `ALTER ${target} SET TAGS (${tags.map(quoteString).join(', ')})`,
    })),
  ),
};
