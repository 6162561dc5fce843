/** Creating, changing and deleting what is in the catalog. Each is the statements that a user would write. */
import * as v from 'valibot';
import { dependentsOf } from '../../broker/lineage/dependencies';
import type { HttpResponse } from '../../broker/protocol';
import { contentsOf } from '../../broker/writes/folders';
import type { View } from '../../catalog/dataset';
import { folderPath, parentOf } from '../../catalog/folder';
import { pathKey, pathName, pathOf, type Path } from '../../catalog/path';
import type { RefreshPolicy } from '../../catalog/policy';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { quoteName, quotePath } from '../../sql/names';
import { parse } from '../../sql/parser';
import { fields, inert, invalid, list, name, read, readBody, shape, some, text, variants, type Reader } from '../body';
import type { Guard } from '../guard';
import { respondEmpty, type Api, type Call } from '../http';
import { inSession } from '../session';
import { respondEntity } from './browsing';
import { inContext } from './context';
import {
  entityAt,
  entityTypeOf,
  entityWith,
  findEntity,
  isDataset,
  requireDataset,
  versionOf,
  type Entity,
} from './entities';
import { policyChange, policyClauses, shownPolicyOf } from './policies';
import { changing, guardOn, looking } from './versions';

const path = some(name);

/** A client may send back what it was given. */
const echoed = inert('id createdAt fields children nextPageToken');

const respondAt = (call: Call, at: Path): Promise<HttpResponse> =>
  looking(call, async (session) => respondEntity(await entityAt(at, session), session));

const entityOf = (call: Call): Promise<Entity> => looking(call, (session) => entityWith(call.parts[0], session));

/** Nothing but one query can get into the statement that defines a view. */
function queryOf(spec: { sql: string; sqlContext: readonly string[] }, snapshot: Snapshot): string {
  try {
    const sql = inContext(spec.sql, spec.sqlContext, 'sqlContext', snapshot);
    const statements = parse(sql);
    if (statements.length === 1 && statements[0].kind === 'query') return sql;
  } catch (error) {
    if (!(error instanceof LochanError) || !error.span) throw error;
    throw invalid(`The field "sql" is not valid. ${error.message}`);
  }
  throw invalid('The field "sql" must be one query.');
}

function requireParent(at: Path, snapshot: Snapshot): void {
  if (at.length > 1 && !snapshot.findFolder(parentOf(at)))
    throw invalid(
      `The field "path" lies in ${quotePath(parentOf(at))}, which is no space or folder. Create that first.`,
    );
}

type Creation = (call: Call, snapshot: Snapshot) => Promise<Path>;

const creating =
  (at: Path, statement: (snapshot: Snapshot) => string): Creation =>
  async (call, snapshot) => {
    requireParent(at, snapshot);
    await changing(call, [statement(snapshot)]);
    return at;
  };

const creation = variants<Creation>(
  {
    space: shape({ name }, (spec) => creating([spec.name], () => `CREATE SPACE ${quoteName(spec.name)}`)),
    folder: shape({ path: some(name, 2) }, (spec) =>
      creating(spec.path, () => `CREATE FOLDER ${quotePath(spec.path)}`),
    ),
    dataset: shape({ type: v.picklist(['VIRTUAL_DATASET']), path, sql: text, sqlContext: list(name) }, (spec) =>
      creating(pathOf(spec.path), (snapshot) => `CREATE VIEW ${quotePath(spec.path)} AS ${queryOf(spec, snapshot)}`),
    ),
    source: shape({ name, config: v.looseObject({ url: text }), ...inert('type') }, (spec) => async (call) => {
      const { url, ...options } = spec.config;
      await inSession(call, { type: 'IMPORT', text: `Add the source ${spec.name}`, label: 'REST' }, async ({ scope }) =>
        (await scope.sources.hosts()).named.add(spec.name, url, options, scope),
      );
      return [spec.name];
    }),
  },
  { key: 'entityType' },
);

const promotion = fields({
  entityType: v.optional(v.literal('dataset')),
  type: v.optional(v.literal('PHYSICAL_DATASET')),
  // The content decides the format.
  format: v.optional(fields(inert('type'))),
  ...inert('id path'),
});

async function promote(call: Call): Promise<HttpResponse> {
  readBody(promotion, call);
  const entity = await entityOf(call);
  if (isDataset(entity)) throw new LochanError('already_exists', `"${pathName(entity.path)}" is a dataset already.`);
  if (entity.kind !== 'entry') throw invalid('Only a file or a folder in a source can be made a dataset.');
  await changing(call, [`DESCRIBE ${quotePath(entity.path)}`]);
  return respondAt(call, entity.path);
}

const guardOf = ({ parts: [id] }: Call, tag: string): Guard =>
  guardOn('tag', tag, (snapshot) => {
    const entity = findEntity(id, snapshot);
    return entity && versionOf(entity, snapshot);
  });

interface Update {
  readonly tag: string;
  readonly name?: string;
  readonly path?: Path;
  readonly sql?: string;
  readonly sqlContext?: readonly string[];
  readonly accelerationRefreshPolicy?: Partial<RefreshPolicy>;
}

const common = { ...echoed, tag: text, path: v.optional(path) };

function updateOf(entity: Entity): Reader<Update> {
  const entityType = v.optional(v.literal(entityTypeOf(entity)));
  if (!isDataset(entity)) return fields({ ...common, entityType, name: v.optional(name) });
  if (entity.kind === 'view')
    return fields({
      ...common,
      entityType,
      type: v.optional(v.literal('VIRTUAL_DATASET')),
      sql: text,
      sqlContext: list(name),
    });
  const format = v.optional(fields(inert('type location')));
  const type = v.optional(v.literal('PHYSICAL_DATASET'));
  return fields({ ...common, entityType, type, format, accelerationRefreshPolicy: v.optional(policyChange) });
}

function redefinition(view: View, sql: string): string[] {
  const columns = view.columnNames.length > 0 ? ` (${view.columnNames.map(quoteName).join(', ')})` : '';
  return sql === view.sql ? [] : [`CREATE OR REPLACE VIEW ${quotePath(view.path)}${columns} AS ${sql}`];
}

/** It is checked beforehand, since it follows the other changes. */
function move(entity: Entity, to: Path, snapshot: Snapshot): string[] {
  if (quotePath(to) === quotePath(entity.path)) return [];
  requireParent(to, snapshot);
  const isTaken = isDataset(entity) && snapshot.find(to) && pathKey(to) !== pathKey(entity.path);
  if (isTaken)
    throw new LochanError('already_exists', `The field "path" names "${pathName(to)}", which already exists.`);
  return [`ALTER ${isDataset(entity) ? 'DATASET' : 'FOLDER'} ${quotePath(entity.path)} RENAME TO ${quotePath(to)}`];
}

async function update(call: Call): Promise<HttpResponse> {
  const entity = await entityOf(call);
  const spec = readBody(updateOf(entity), call);
  const { snapshot } = call.host.engine.catalog;
  const { sql, sqlContext = [], accelerationRefreshPolicy: policy = {} } = spec;
  const given =
    spec.name && spec.name !== entity.path.at(-1) ? [...parentOf(entity.path), spec.name] : (spec.path ?? entity.path);
  const to = isDataset(entity) ? pathOf(given) : folderPath(given);
  if (!isDataset(entity) && (to.length === 1) !== (entity.path.length === 1))
    throw invalid('The field "path" must have one part for a space, and more for a folder.');
  const edits =
    entity.kind === 'view' && sql !== undefined
      ? redefinition(entity, queryOf({ sql, sqlContext }, snapshot))
      : isDataset(entity)
        ? policyClauses(policy, shownPolicyOf(entity, snapshot.policies)).map(
            (clause) => `ALTER TABLE ${quotePath(entity.path)} ${clause}`,
          )
        : [];
  await changing(call, [...edits, ...move(entity, to, snapshot)], guardOf(call, spec.tag));
  return respondAt(call, to);
}

/** A container goes with all that is in it, but with nothing else. */
function dropping(entity: Entity, snapshot: Snapshot): string {
  if (isDataset(entity)) return `DROP DATASET ${quotePath(entity.path)}`;
  if (entity.kind === 'entry') throw invalid('What is in a source cannot be deleted from here.');
  const outside = dependentsOf(contentsOf(entity, snapshot).datasets, snapshot).map(
    (view) => `"${pathName(view.path)}"`,
  );
  if (outside.length > 0)
    throw new LochanError('constraint', `Views elsewhere depend on it: ${outside.join(', ')}. Delete those first.`);
  return `DROP FOLDER ${quotePath(entity.path)} CASCADE`;
}

async function remove(call: Call): Promise<HttpResponse> {
  const { tag } = read(fields({ tag: v.optional(text) }), Object.fromEntries(call.search));
  const entity = await entityOf(call);
  const { snapshot } = call.host.engine.catalog;
  await changing(call, [dropping(entity, snapshot)], guardOf(call, tag ?? versionOf(entity, snapshot)));
  return respondEmpty();
}

async function refresh(call: Call): Promise<HttpResponse> {
  const dataset = requireDataset(call.parts[0], await call.host.engine.catalog.latest());
  await changing(call, [`ALTER DATASET ${quotePath(dataset.path)} REFRESH REFLECTIONS`]);
  return respondEmpty();
}

export const editingRoutes: Api['routes'] = {
  'POST /catalog': async (call) =>
    respondAt(call, await readBody(creation, call)(call, await call.host.engine.catalog.latest())),
  'POST /catalog/:id': promote,
  'PUT /catalog/:id': update,
  'DELETE /catalog/:id': remove,
  'POST /catalog/:id/refresh': refresh,
};
