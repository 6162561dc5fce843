import type { Snapshot } from '../../catalog/catalog';
import type { Dataset } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import { pathName } from '../../catalog/path';
import type { Reflection } from '../../catalog/reflection';
import { assert, LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { didYouMean } from '../../core/suggest';
import { sameName } from '../../reflections/definition';
import type { AlterAction, DatasetName, Name, StatementOf } from '../../sql/ast';
import type { Background, Rows, StatementContext } from '../context';
import { allRowsOf, bindAnchor, datasetOf } from './binding';
import { build, refreshed, tableNameFor } from './build';
import { define } from './definition';
import { layoutOf } from './layout';
import { datasetsUnder, setDatasetPolicy, setSourcePolicy } from './policies';
import { refreshNow } from './refresh';

const reflectionsOn = ({ id }: Dataset, snapshot: Snapshot): Reflection[] =>
  [...snapshot.reflections.values()].filter(({ datasetId }) => datasetId === id);

function findReflection({ text, span }: Name, dataset: Dataset, snapshot: Snapshot): Reflection {
  const reflections = reflectionsOn(dataset, snapshot);
  const found = reflections.find(({ name }) => sameName(name, text));
  if (found) return found;
  const suggestion = didYouMean(
    text,
    reflections.map(({ name }) => name),
  );
  throw new LochanError(
    'not_found',
    `"${pathName(dataset.path)}" has no reflection named "${text}".${suggestion}`,
    span,
  );
}

/** The reflection that has a name, which only `mayHaveIt` lets pass. */
function holderOf(
  name: Name,
  dataset: Dataset,
  snapshot: Snapshot,
  mayHaveIt: (holder: Reflection) => unknown,
): Reflection | undefined {
  if (!name.text.trim()) throw new LochanError('invalid_query', 'A reflection needs a name.', name.span);
  const holder = reflectionsOn(dataset, snapshot).find((other) => sameName(other.name, name.text));
  if (!holder || mayHaveIt(holder)) return holder;
  throw new LochanError(
    'already_exists',
    `"${pathName(dataset.path)}" already has a reflection named "${name.text}". Drop it, or choose another name.`,
    name.span,
  );
}

function rename(from: Name, to: Name, dataset: Dataset, draft: Draft): void {
  const reflection = findReflection(from, dataset, draft.snapshot);
  holderOf(to, dataset, draft.snapshot, ({ id }) => id === reflection.id);
  const { materialization: stored } = reflection;
  const materialization = stored && { ...stored, table: { ...stored.table, name: tableNameFor(to.text) } };
  draft.putReflection({ ...reflection, name: to.text, materialization, updatedAt: Date.now() });
}

async function create(
  { name, definition: written, orReplace }: AlterAction & { kind: 'createReflection' },
  dataset: Dataset,
  statement: StatementContext,
): Promise<void> {
  const { catalog, session, planContext } = statement;
  holderOf(name, dataset, statement.snapshot, () => orReplace);
  await statement.resolve(allRowsOf(dataset));
  const contents =
    written.kind === 'external'
      ? await (await import('./external')).externalReflection(written, dataset, statement)
      : { layout: layoutOf(written, bindAnchor(dataset, statement, planContext), pathName(dataset.path)) };
  const now = Date.now();
  const reflection = {
    id: newId(),
    name: name.text,
    datasetId: dataset.id,
    ...contents,
    timeZone: session.timeZone,
    enabled: true,
    createdAt: now,
    updatedAt: now,
  };
  const definition = define(reflection, statement);
  await catalog.writing(async () => {
    const built = 'external' in reflection ? undefined : await build(reflection, definition, statement);
    await catalog.commit((draft) => {
      datasetOf(reflection, draft);
      const replaced = holderOf(name, dataset, draft.snapshot, () => orReplace);
      if (replaced) draft.dropReflection(replaced.id);
      draft.putReflection(built ? refreshed(reflection, built, draft.commit) : reflection);
    });
  });
}

/** Automatic ones are left to idle time, so that they neither hold up the statement nor fail it. */
function refreshReaders(
  datasets: readonly Dataset[],
  statement: StatementContext,
  background: Background,
): Promise<void> {
  const ids = new Set(datasets.map(({ id }) => id));
  const reads = ({ datasetId, materialization }: Reflection): boolean =>
    !!materialization && (ids.has(datasetId) || materialization.inputs.some(({ id }) => ids.has(id)));
  const reflections = [...statement.snapshot.reflections.values()].filter(
    (reflection) => reflection.enabled && !reflection.automatic && reads(reflection),
  );
  return refreshNow(reflections, statement, background);
}

export function requireDataset({ path, span }: DatasetName, { snapshot, environment }: StatementContext): Dataset {
  const dataset = snapshot.find(path);
  if (dataset) return dataset;
  const text = path.join('.');
  throw new LochanError(
    'not_found',
    `There is no table or view named "${text}".${didYouMean(text, environment.datasetNames())}`,
    span,
  );
}

export function alterSource(
  { name, change }: StatementOf<'sourceRefresh'>,
  statement: StatementContext,
  background: Background,
): Promise<void> {
  if (change) return setSourcePolicy(name, change, statement);
  return refreshReaders(datasetsUnder(name, statement.snapshot), statement, background);
}

export async function alterReflections(
  { name, ifExists, action }: StatementOf<'alter'>,
  statement: StatementContext,
  background: Background,
): Promise<Rows | void> {
  const { catalog, snapshot } = statement;
  if (ifExists && !snapshot.find(name.path)) return;
  const dataset = requireDataset(name, statement);
  switch (action.kind) {
    case 'createReflection':
      return create(action, dataset, statement);
    case 'renameReflection':
      return catalog.commit((draft) => rename(action.name, action.to, dataset, draft));
    case 'exportReflection':
      return (await import('./export')).exportReflection(
        findReflection(action.name, dataset, snapshot),
        action.file,
        statement,
      );
    case 'dropReflection':
      return catalog.commit((draft) => {
        const { id, automatic } = findReflection(action.name, dataset, draft.snapshot);
        if (automatic) statement.job.dismissed = dataset.id;
        draft.dropReflection(id);
      });
    case 'disableReflection':
      return catalog.commit((draft) =>
        draft.putReflection({
          ...findReflection(action.name, dataset, draft.snapshot),
          enabled: false,
          updatedAt: Date.now(),
        }),
      );
    case 'enableReflection':
      return refreshNow([findReflection(action.name, dataset, snapshot)], statement, background);
    case 'setRefreshPolicy':
      return setDatasetPolicy(dataset, action.change, statement);
    default:
      assert(action.kind === 'refreshReflections', 'a statement about reflections');
      return refreshReaders([dataset], statement, background);
  }
}
