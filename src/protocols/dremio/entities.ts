/** What is in the catalog, by id or by path, and how Dremio describes it. */
import { Shapes } from '../../broker/lineage/shapes';
import type { Dataset } from '../../catalog/dataset';
import { folderKey, folderPath, HOME_SPACE, parentOf, type Folder } from '../../catalog/folder';
import type { Path } from '../../catalog/path';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { formatHex } from '../../core/format';
import { typeName } from '../../core/types';
import { decodeText, encodeText } from '../../core/utf8';
import { describeUrl } from '../../sources/http/url';
import { quotePath } from '../../sql/names';
import { Missing } from '../http';
import type { Session } from '../session';
import { describeFields } from './fields';
import { describePolicy, shownPolicyOf } from './policies';
import { tagOf } from './versions';

/** A file or a folder in a source, which no query has made a dataset yet. */
interface Entry {
  readonly kind: 'entry';
  readonly path: Path;
  readonly isFolder: boolean;
}

export type Entity = Dataset | (Folder & { readonly kind: 'folder' }) | Entry;

export const isDataset = (entity: Entity): entity is Dataset => entity.kind !== 'folder' && entity.kind !== 'entry';

const BY_PATH = 'path-';

/** Only a dataset has an id of its own. */
const idOf = (entity: Entity): string =>
  isDataset(entity) ? entity.id : BY_PATH + formatHex(encodeText(entity.path.join('\0')));

/** Also Dremio's id for what is in a source, `dremio:/source/file`. */
function pathIn(id: string): Path | undefined {
  if (id.startsWith('dremio:/')) return id.split('/').slice(1);
  if (!/^path-([\da-f]{2})+$/i.test(id)) return undefined;
  const bytes = Uint8Array.from(id.slice(BY_PATH.length).match(/../g) ?? [], (digits) => parseInt(digits, 16));
  return decodeText(bytes).split('\0');
}

const folderEntity = (folder?: Folder): Entity | undefined => folder && { ...folder, kind: 'folder' };

/** What a snapshot itself knows by an id. */
export function findEntity(id: string, snapshot: Snapshot): Entity | undefined {
  const path = pathIn(id);
  return path ? folderEntity(snapshot.findFolder(path)) : snapshot.datasets.get(id);
}

export function requireDataset(id: string, snapshot: Snapshot): Dataset {
  const dataset = snapshot.datasets.get(id);
  if (!dataset) throw new Missing(`There is no dataset with the id "${id}".`);
  return dataset;
}

const sourceOf = ({ path }: { readonly path: Path }, snapshot: Snapshot): Folder | undefined =>
  [snapshot.findFolder(path.slice(0, 1))].find((space) => space?.source);

/** Asks the source. */
async function entriesIn(path: Path, session: Session): Promise<Entity[]> {
  const rows = await session.values(`SHOW FILES IN ${quotePath(path)}`);
  return rows.map(([name, kind]) => {
    const whole = [...path, name as string];
    return session.scope.snapshot.find(whole) ?? { kind: 'entry', path: whole, isFolder: kind === 'folder' };
  });
}

export async function entityAt(path: Path, session: Session): Promise<Entity> {
  const { snapshot } = session.scope;
  const isInSource = path.length > 1 && sourceOf({ path }, snapshot);
  const entity =
    (path.length > 1 ? snapshot.find(path) : undefined) ??
    folderEntity(snapshot.findFolder(path)) ??
    (isInSource
      ? (await entriesIn(parentOf(path), session).catch(orNone)).find((entry) => entry.path.at(-1) === path.at(-1))
      : snapshot.find(path));
  if (!entity) throw new Missing(`There is nothing at ${quotePath(path)} in the catalog.`);
  return entity;
}

function orNone(error: unknown): never[] {
  if (error instanceof LochanError && error.code === 'not_found') return [];
  throw error;
}

export async function entityWith(id: string, session: Session): Promise<Entity> {
  const path = pathIn(id);
  return (
    findEntity(id, session.scope.snapshot) ??
    (path ? entityAt(path, session) : requireDataset(id, session.scope.snapshot))
  );
}

export const allEntities = ({ folders, datasets }: Snapshot): Entity[] => [
  ...[HOME_SPACE, ...folders.values()].flatMap((folder) => folderEntity(folder) ?? []),
  ...datasets.values(),
];

export async function childrenOf({ path }: Entity, session: Session): Promise<Entity[]> {
  const { snapshot } = session.scope;
  const key = folderKey(path);
  const children = sourceOf({ path }, snapshot)
    ? await entriesIn(path, session)
    : allEntities(snapshot).filter((entity) => entity.path.length > 1 && folderKey(parentOf(entity.path)) === key);
  return children.sort((a, b) => (a.path[path.length] < b.path[path.length] ? -1 : 1));
}

/** It changes with all that a PUT can change, and not with the rows. */
export function versionOf(entity: Entity, { policies }: Snapshot): string {
  if (!isDataset(entity)) return tagOf(entity.path);
  if (entity.kind === 'view') return tagOf([entity.id, entity.path, entity.sql, entity.columnNames]);
  const columns = entity.table.columns.map(({ name, type }) => [name, typeName(type)]);
  return tagOf([entity.id, entity.path, columns, shownPolicyOf(entity, policies)]);
}

export function entityTypeOf(entity: Entity): 'dataset' | 'file' | 'folder' | 'home' | 'source' | 'space' {
  if (isDataset(entity)) return 'dataset';
  if (entity.kind === 'entry') return entity.isFolder ? 'folder' : 'file';
  if (entity.path.length > 1) return 'folder';
  return entity.source ? 'source' : folderPath(entity.path)[0] === HOME_SPACE.path[0] ? 'home' : 'space';
}

/** As it stands in a list. */
export function summaryOf(entity: Entity, snapshot: Snapshot): object {
  const type = entityTypeOf(entity);
  const common = { id: idOf(entity), path: entity.path, tag: versionOf(entity, snapshot) };
  if (type === 'file') return { ...common, type: 'FILE' };
  if (!isDataset(entity)) return { ...common, type: 'CONTAINER', containerType: type.toUpperCase() };
  return {
    ...common,
    type: 'DATASET',
    datasetType: entity.kind === 'view' ? 'VIRTUAL' : entity.origin ? 'PROMOTED' : 'DIRECT',
  };
}

/** All but a container's children. A view that no longer works has no fields. */
export function describe(entity: Entity, { scope: { snapshot, environment } }: Session): object {
  const { path } = entity;
  const common = { entityType: entityTypeOf(entity), id: idOf(entity), path, tag: versionOf(entity, snapshot) };
  if (!isDataset(entity)) {
    const source = entity.kind === 'folder' ? entity.source : undefined;
    return {
      ...common,
      name: path.length === 1 ? path[0] : undefined,
      config: source && { url: describeUrl(source.url) },
    };
  }
  if (entity.kind === 'view') {
    const shape = new Shapes(snapshot, environment).of(entity);
    const fields = describeFields(shape instanceof LochanError ? [] : shape.columns);
    return { ...common, type: 'VIRTUAL_DATASET', sql: entity.sql, sqlContext: [], fields };
  }
  const { origin } = entity;
  return {
    ...common,
    type: 'PHYSICAL_DATASET',
    fields: describeFields(entity.table.columns),
    format: origin && {
      type: entity.kind === 'file' ? 'Parquet' : origin.options.format,
      location: describeUrl(origin.url),
    },
    accelerationRefreshPolicy: describePolicy(shownPolicyOf(entity, snapshot.policies)),
  };
}
