/** RENAME TO and MOVE TO. A dataset keeps its id and its version, so its reflections go on answering. */
import type { Dataset, View } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import { folderKey, folderPath, isWithin, parentOf } from '../../catalog/folder';
import { pathName, pathOf, type Path } from '../../catalog/path';
import { sourceKey } from '../../catalog/policy';
import { LochanError } from '../../core/errors';
import type { Environment } from '../../plan/bind';
import type { StatementOf } from '../../sql/ast';
import type { StatementContext } from '../context';
import { dependentsOf } from '../lineage/dependencies';
import { retarget } from '../lineage/retarget';
import { Shapes } from '../lineage/shapes';
import { requireKind } from './drop';
import { contentsOf, folderExists, refuseHome, requireFolder } from './folders';
import { commit, inTurn, requireDataset } from './target';

type Move = StatementOf<'move'>;

/** The new paths of datasets. */
type Destinations = ReadonlyMap<Dataset, Path>;

function destination(from: Path, { what, to, into }: Move, { snapshot }: Draft): Path {
  const parts = into
    ? [...requireFolder(snapshot, to).path, from[from.length - 1]]
    : [...(to.path.length === 1 ? parentOf(from) : []), ...to.path];
  const path = what === 'schema' ? folderPath(parts) : pathOf(parts);
  const [source] = [from, path].flatMap((end) =>
    end.length > 1 && snapshot.findFolder(end.slice(0, 1))?.source ? end[0] : [],
  );
  if (!source) return path;
  const message = `The names in the source "${source}" are those of its files. Create a view to have another.`;
  throw new LochanError('invalid_query', message, to.span);
}

function moveDataset(draft: Draft, statement: Move): Destinations {
  const dataset = requireDataset(draft.snapshot, statement.name);
  if (statement.what !== 'schema') requireKind(dataset, 'ALTER', statement.what, statement.name);
  return new Map([[dataset, destination(dataset.path, statement, draft)]]);
}

function moveFolder(draft: Draft, statement: Move): Destinations {
  const { snapshot } = draft;
  const folder = requireFolder(snapshot, statement.name);
  refuseHome(folder, 'moved or renamed', statement.name);
  const [from, to] = [folder.path, destination(folder.path, statement, draft)];
  if (to.length > from.length && isWithin(to, from))
    throw new LochanError('invalid_query', `"${from.join('.')}" cannot be moved into itself.`, statement.to.span);
  const holder = snapshot.findFolder(to);
  if (holder && holder !== folder) throw folderExists(holder.path, statement.to);

  const { datasets, folders } = contentsOf(folder, snapshot);
  const moved = (path: Path): Path => [...to, ...path.slice(from.length)];
  for (const inner of folders) draft.dropFolder(inner);
  if (folder.source && to.length > 1)
    throw new LochanError(
      'invalid_query',
      `"${from[0]}" is a source, so it cannot be moved into a space.`,
      statement.to.span,
    );
  for (const { path, source } of folders) {
    const made = draft.makeFolder(moved(path));
    if (source) draft.folders.set(folderKey(made), { path: made, source });
    draft.notes.set(folderKey(moved(path)), snapshot.notes.get(folderKey(path)));
  }
  if (from.length === 1 && to.length === 1)
    draft.policies.set(sourceKey(to[0]), snapshot.policies.get(sourceKey(from[0])));
  return new Map(datasets.map((dataset) => [dataset, moved(dataset.path)]));
}

/** Puts the new names into the views' text, and proves that each view that worked still gives the same columns. */
function followInViews(draft: Draft, destinations: Destinations, environment: Environment): void {
  const { snapshot } = draft;
  const movedTo = (parts: readonly string[]): Path | undefined => {
    const dataset = snapshot.find(parts);
    return dataset && destinations.has(dataset) ? draft.datasets.get(dataset.id)?.path : undefined;
  };
  const moved = [...destinations.keys()];
  const rewritten = new Map<View, View>();
  for (const view of [...moved, ...dependentsOf(moved, snapshot)]) {
    if (view.kind !== 'view') continue;
    const sql = retarget(view, movedTo);
    const { path } = draft.datasets.get(view.id) ?? view;
    if (sql !== view.sql) rewritten.set(view, { ...view, path, sql });
  }

  const before = new Shapes(snapshot, environment);
  const now = (): Shapes => new Shapes(snapshot.after(draft.commit, draft), environment);
  for (const view of rewritten.values()) draft.put(view);
  let after = now();
  for (const [view, changed] of rewritten) {
    const [was, is] = [before.of(view), after.of(changed)];
    if (was instanceof LochanError) continue;
    if (is instanceof LochanError)
      throw new LochanError('invalid_query', `This would break the view "${pathName(view.path)}": ${is.message}`);
    // A column without an alias is named after its expression, which may spell a dataset's name.
    if (was.columns.every(({ name }, i) => name === is.columns[i].name)) continue;
    draft.put({ ...changed, columnNames: was.columns.map(({ name }) => name) });
    after = now();
  }
}

function relocate(draft: Draft, destinations: Destinations, environment: Environment): void {
  // All leave their places first, since one may take the place of another.
  for (const { id } of destinations.keys()) draft.datasets.set(id, undefined);
  for (const [dataset, to] of destinations) {
    const path = draft.pathFor(to);
    const name = pathName(path);
    draft.put(dataset.kind === 'view' ? { ...dataset, path } : { ...dataset, path, table: { ...dataset.table, name } });
    for (const reflection of draft.snapshot.reflections.values()) {
      const { external } = reflection;
      if (external?.datasetId === dataset.id)
        draft.putReflection({ ...reflection, external: { ...external, target: name } });
    }
  }
  followInViews(draft, destinations, environment);
}

export const move = (statement: Move, context: StatementContext): Promise<void> =>
  inTurn(statement.name, context, () =>
    commit(context, (draft) => {
      const { what, name, ifExists } = statement;
      const exists = what === 'schema' ? draft.snapshot.findFolder(name.path) : draft.snapshot.find(name.path);
      if (exists || !ifExists)
        relocate(draft, (what === 'schema' ? moveFolder : moveDataset)(draft, statement), context.environment);
    }),
  );
