/** Reading the catalog: lists, entities, search and lineage. */
import * as v from 'valibot';
import { ancestorsOf, dependentsOf } from '../../broker/lineage/dependencies';
import type { HttpResponse } from '../../broker/protocol';
import type { Dataset } from '../../catalog/dataset';
import { folderKey } from '../../catalog/folder';
import type { Snapshot } from '../../catalog/snapshot';
import { count, fields, name, read, text } from '../body';
import { respondJson, type Api, type Call } from '../http';
import type { Session } from '../session';
import { allEntities, childrenOf, describe, entityAt, entityTypeOf, entityWith, isDataset } from './entities';
import { requireDataset, summaryOf, type Entity } from './entities';
import { looking } from './versions';

const paging = fields({
  maxChildren: v.optional(count(1)),
  pageToken: v.optional(text),
  exclude: v.optional(v.literal('children')),
});

/** A token is the name of the page's last child, so that changes between two pages make it skip or repeat no other. */
export async function respondEntity(
  entity: Entity,
  session: Session,
  search = new URLSearchParams(),
): Promise<HttpResponse> {
  const { maxChildren, pageToken = '', exclude } = read(paging, Object.fromEntries(search));
  const described = describe(entity, session);
  if (exclude || isDataset(entity) || entityTypeOf(entity) === 'file') return respondJson(described);
  const nameOf = ({ path }: Entity): string => path[path.length - 1];
  const rest = (await childrenOf(entity, session)).filter((child) => nameOf(child) > pageToken);
  const page = rest.slice(0, maxChildren);
  return respondJson({
    ...described,
    children: page.map((child) => summaryOf(child, session.scope.snapshot)),
    nextPageToken: page.length < rest.length ? nameOf(page[page.length - 1]) : undefined,
  });
}

async function respondList(
  { host }: Call,
  wanted: (entity: Entity, snapshot: Snapshot) => boolean,
): Promise<HttpResponse> {
  const snapshot = await host.engine.catalog.latest();
  const found = allEntities(snapshot).filter((entity) => wanted(entity, snapshot));
  return respondJson({ data: found.map((entity) => summaryOf(entity, snapshot)) });
}

function search(call: Call): Promise<HttpResponse> {
  const { query } = read(fields({ query: name }), Object.fromEntries(call.search));
  return respondList(call, (entity, { notes }) => {
    const { description, tags = [] } = notes.get(isDataset(entity) ? entity.id : folderKey(entity.path)) ?? {};
    return [entity.path.at(-1), description, ...tags].some((words) =>
      words?.toLowerCase().includes(query.toLowerCase()),
    );
  });
}

async function graph({ host, parts: [id] }: Call): Promise<HttpResponse> {
  const snapshot = await host.engine.catalog.latest();
  const dataset = requireDataset(id, snapshot);
  const ancestors = ancestorsOf(dataset, snapshot);
  const roots = new Set(
    [dataset, ...ancestors.keys()].flatMap(({ kind, path }: Dataset) =>
      kind === 'view' ? [] : folderKey(path.slice(0, 1)),
    ),
  );
  const listed = (entities: readonly Entity[]): object[] => entities.map((entity) => summaryOf(entity, snapshot));
  return respondJson({
    sources: listed(
      allEntities(snapshot).filter((entity) => entity.kind === 'folder' && roots.has(folderKey(entity.path))),
    ),
    parents: listed([...ancestors].flatMap(([parent, depth]) => (depth === 1 ? parent : []))),
    children: listed(
      dependentsOf([dataset], snapshot).filter((view) => ancestorsOf(view, snapshot).get(dataset) === 1),
    ),
  });
}

export const browsingRoutes: Api['routes'] = {
  'GET /catalog': (call) => respondList(call, ({ path }) => path.length === 1),
  'GET /catalog/search': search,
  'GET /catalog/by-path/*': (call) =>
    looking(call, async (session) => respondEntity(await entityAt(call.parts, session), session, call.search)),
  'GET /catalog/:id': (call) =>
    looking(call, async (session) => respondEntity(await entityWith(call.parts[0], session), session, call.search)),
  'GET /catalog/:id/graph': graph,
};
