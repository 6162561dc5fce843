import type { Dataset } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import { pathName } from '../../catalog/path';
import { LochanError, type Span } from '../../core/errors';
import type { DatasetKind, DatasetName, StatementOf } from '../../sql/ast';
import type { StatementContext } from '../context';
import { dependentsOf } from '../lineage/dependencies';
import { contentsOf, refuseHome, requireFolder } from './folders';
import { commit, inTurn, requireDataset } from './target';

const NAMES_SHOWN = 20;

/** Refuses a statement that says TABLE of a view, or VIEW of a table. */
export function requireKind(dataset: Dataset, verb: 'DROP' | 'ALTER', said: DatasetKind, { span }: DatasetName): void {
  const kind = dataset.kind === 'view' ? 'view' : 'table';
  if (said === 'dataset' || said === kind) return;
  const message = `"${pathName(dataset.path)}" is a ${kind} and not a ${said}. Use ${verb} ${kind.toUpperCase()}.`;
  throw new LochanError('invalid_query', message, span);
}

function inWords(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? [`${names.length - NAMES_SHOWN} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, NAMES_SHOWN), ...more]);
}

const quoted = ({ path }: Dataset): string => `"${pathName(path)}"`;

/**
 * Drops `gone`, and with CASCADE also the views that depend on them and the external reflections that are kept in any of
 * those. Without it, names them all.
 */
export function dropWithDependents(
  draft: Draft,
  gone: readonly Dataset[],
  views: readonly Dataset[],
  { subject, cascade, span }: { readonly subject: string; readonly cascade: boolean; readonly span: Span },
): void {
  const ids = new Set([...gone, ...views].map(({ id }) => id));
  const external = [...draft.snapshot.reflections.values()].filter(
    ({ datasetId, external }) => external?.datasetId && ids.has(external.datasetId) && !ids.has(datasetId),
  );
  const names = [
    ...views.map((view) => `the view ${quoted(view)}`),
    ...external.map(({ name }) => `the reflection "${name}"`),
  ];
  if (names.length > 0 && !cascade) {
    const [depend, them] = names.length === 1 ? ['depends', 'that'] : ['depend', 'those'];
    const message = `"${subject}" cannot be dropped, since ${inWords(names)} ${depend} on it. Add CASCADE to drop ${them} too.`;
    throw new LochanError('constraint', message, span);
  }
  for (const dataset of [...gone, ...views]) draft.drop(dataset);
  for (const { id } of external) draft.dropReflection(id);
}

function dropFolder(draft: Draft, { name, ifExists, cascade }: StatementOf<'drop'>): void {
  const { snapshot } = draft;
  if (ifExists && !snapshot.findFolder(name.path)) return;
  const folder = requireFolder(snapshot, name);
  refuseHome(folder, 'dropped', name);
  const { datasets, folders } = contentsOf(folder, snapshot);
  const views = dependentsOf(datasets, snapshot);
  const subject = folder.path.join('.');
  const held = [
    ...datasets.map(quoted),
    ...folders.filter((inner) => inner !== folder).map(({ path }) => `"${path.join('.')}"`),
  ];
  if (held.length > 0 && !cascade) {
    const others = views.length > 0 ? `, and what depends on them: ${inWords(views.map(quoted))}` : '';
    const message = `"${subject}" still holds ${inWords(held)}. Add CASCADE to drop all that is in it${others}.`;
    throw new LochanError('constraint', message, name.span);
  }
  dropWithDependents(draft, datasets, views, { subject, cascade, span: name.span });
  for (const inner of folders) draft.dropFolder(inner);
}

export function drop(statement: StatementOf<'drop'>, context: StatementContext): Promise<void> {
  const { what, name, ifExists, cascade } = statement;
  if (what === 'schema') return commit(context, (draft) => dropFolder(draft, statement));
  return inTurn(name, context, () =>
    commit(context, (draft) => {
      if (ifExists && !draft.snapshot.find(name.path)) return;
      const dataset = requireDataset(draft.snapshot, name);
      requireKind(dataset, 'DROP', what, name);
      const views = dependentsOf([dataset], draft.snapshot);
      dropWithDependents(draft, [dataset], views, { subject: pathName(dataset.path), cascade, span: name.span });
    }),
  );
}
