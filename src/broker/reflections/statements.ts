import type { Snapshot } from '../../catalog/catalog';
import type { Dataset } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import type { Materialization, Reflection } from '../../catalog/reflection';
import { assert, LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { didYouMean } from '../../core/suggest';
import { sameName } from '../../reflections/definition';
import type { Name, ReflectionDefinition, StatementOf } from '../../sql/ast';
import type { Background, StatementContext } from '../context';
import { allRowsOf, bindAnchor, datasetOf } from './binding';
import { build, dueDefinition, latest, refreshed } from './build';
import { define } from './definition';
import { layoutOf } from './layout';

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

async function create(
  name: Name,
  written: ReflectionDefinition,
  dataset: Dataset,
  statement: StatementContext,
): Promise<void> {
  const { catalog, session, planContext } = statement;
  if (written.kind === 'external')
    throw new LochanError(
      'unsupported',
      'External reflections are not supported. Create a raw or an aggregate one.',
      written.target.span,
    );
  if (!name.text.trim()) throw new LochanError('invalid_query', 'A reflection needs a name.', name.span);
  const requireFreeName = (snapshot: Snapshot): void => {
    if (reflectionsOn(dataset, snapshot).some((other) => sameName(other.name, name.text)))
      throw new LochanError(
        'already_exists',
        `"${pathName(dataset.path)}" already has a reflection named "${name.text}". Drop it, or choose another name.`,
        name.span,
      );
  };
  requireFreeName(statement.snapshot);
  await statement.resolve(allRowsOf(dataset));
  const layout = layoutOf(written, bindAnchor(dataset, statement, planContext), pathName(dataset.path));
  const now = Date.now();
  const reflection = {
    id: newId(),
    name: name.text,
    datasetId: dataset.id,
    layout,
    timeZone: session.timeZone,
    enabled: true,
    createdAt: now,
    updatedAt: now,
  };
  const definition = define(reflection, statement);
  await catalog.writing(async () => {
    const materialization = await build(reflection, definition, statement);
    await catalog.commit((draft) => {
      datasetOf(reflection, draft);
      requireFreeName(draft.snapshot);
      draft.putReflection({ ...reflection, materialization });
    });
  });
}

/** Brings reflections up to date and enables them, all or none. */
async function refresh(
  reflections: readonly Reflection[],
  statement: StatementContext,
  background: Background,
): Promise<void> {
  const { catalog, session, signal } = statement;
  await catalog.writing(async () => {
    const built = new Map<Reflection, Materialization | undefined>();
    for (const reflection of reflections) {
      const rebuild = async (context: StatementContext): Promise<Materialization | undefined> => {
        const definition = await dueDefinition(reflection, context);
        return definition && build(reflection, definition, context);
      };
      const { timeZone } = reflection;
      built.set(
        reflection,
        await (
          timeZone === session.timeZone
            ? rebuild(statement)
            : background.run({ type: 'ACCELERATOR_CREATE', text: '' }, rebuild, signal, timeZone)
        ).catch(naming(reflection)),
      );
    }
    await catalog.commit((draft) => {
      for (const [reflection, materialization] of built) {
        const current = reflection.enabled
          ? latest(reflection, draft)
          : { ...latest(reflection, draft), enabled: true, updatedAt: Date.now() };
        if (materialization || !reflection.enabled)
          draft.putReflection(materialization ? refreshed(current, materialization) : current);
      }
    });
  });
}

/** Says which reflection failed. A span would point into its definition, and not into the statement. */
const naming =
  ({ name }: Reflection) =>
  (error: unknown): never => {
    if (!(error instanceof LochanError) || error.code === 'cancelled' || error.code === 'closed') throw error;
    throw new LochanError(error.code, `Reflection "${name}" could not be refreshed. ${error.message}`);
  };

export async function alterReflections(
  { name, ifExists, action }: StatementOf<'alter'>,
  statement: StatementContext,
  background: Background,
): Promise<void> {
  const { catalog, snapshot, environment } = statement;
  const dataset = snapshot.find(name.path);
  if (!dataset) {
    if (ifExists) return;
    const text = name.path.join('.');
    throw new LochanError(
      'not_found',
      `There is no table or view named "${text}".${didYouMean(text, environment.datasetNames())}`,
      name.span,
    );
  }
  switch (action.kind) {
    case 'createReflection':
      return create(action.name, action.definition, dataset, statement);
    case 'dropReflection':
      return catalog.commit((draft) => draft.dropReflection(findReflection(action.name, dataset, draft.snapshot).id));
    case 'disableReflection':
      return catalog.commit((draft) =>
        draft.putReflection({
          ...findReflection(action.name, dataset, draft.snapshot),
          enabled: false,
          updatedAt: Date.now(),
        }),
      );
    case 'enableReflection':
      return refresh([findReflection(action.name, dataset, snapshot)], statement, background);
    default: {
      assert(action.kind === 'refreshReflections', 'a statement about reflections');
      const reads = ({ datasetId, materialization }: Reflection): boolean =>
        datasetId === dataset.id || !!materialization?.inputs.some(({ id }) => id === dataset.id);
      return refresh(
        [...snapshot.reflections.values()].filter((reflection) => reflection.enabled && reads(reflection)),
        statement,
        background,
      );
    }
  }
}
