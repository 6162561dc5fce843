import type { Snapshot } from '../../catalog/catalog';
import type { Draft } from '../../catalog/draft';
import type { Reflection } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import { errorOfStore, faultOf } from '../../store/faults';
import type { Background, StatementContext } from '../context';
import type { JobPurpose } from '../history/record';
import { LeavesLost } from '../leaves';
import { allRowsOf, datasetOf } from './binding';
import { build, latest, refreshed, type Build } from './build';
import { fits } from './candidates';
import { define, type Definition } from './definition';
import { inBuildOrder } from './dependencies';
import { sameVersions } from './freshness';
import { expiresAt, policiesOf, renewalAt } from './schedule';
import { readsTrino } from './unwatched';

export const purposeOf = ({ id, name }: Reflection): JobPurpose => ({
  type: 'ACCELERATOR_CREATE',
  text: `REFRESH REFLECTION '${id}'`,
  label: name,
});

/** Runs work once no tab is refreshing any of these reflections. Whoever waited then finds the work done. */
export function inTurn<T>(
  reflections: readonly Reflection[],
  { store, signal }: Pick<StatementContext, 'store' | 'signal'>,
  work: () => Promise<T>,
): Promise<T> {
  // In one order everywhere, so that no two wait for each other.
  const ids = reflections.map(({ id }) => id).sort();
  const from = (i: number): Promise<T> =>
    i < ids.length && store.locks ? store.locks.inTurn(ids[i], signal, () => from(i + 1)) : work();
  return from(0);
}

/** Checks a reflection's sources, and binds it to them as they are now. */
export async function currentDefinition(reflection: Reflection, statement: StatementContext): Promise<Definition> {
  await statement.resolve(allRowsOf(datasetOf(reflection, statement), reflection.layout));
  return define(reflection, statement);
}

function isCurrent(reflection: Reflection, definition: Definition, snapshot: Snapshot): boolean {
  if (readsTrino(definition, snapshot)) return false;
  const { inputs = [], watermark } = reflection.materialization ?? {};
  const methodChanged = watermark && typeof policiesOf(definition, snapshot).at(0)?.method !== 'object';
  return sameVersions(inputs, definition.inputs) && fits(reflection, definition) && !methodChanged;
}

const watchesClock = ({ materialization }: Reflection, snapshot: Snapshot): boolean =>
  !!materialization && Math.min(expiresAt(materialization, snapshot), renewalAt(materialization, snapshot)) < Infinity;

/** Builds a reflection anew unless it is current. */
export async function renew(
  reflection: Reflection,
  definition: Definition,
  statement: StatementContext,
  uncommitted?: readonly Reflection[],
): Promise<Build | undefined> {
  const { snapshot, job } = statement;
  if (!isCurrent(reflection, definition, snapshot)) return build(reflection, definition, statement, uncommitted);
  if (job.checkedAt !== undefined && watchesClock(reflection, snapshot))
    throw new LochanError('network', 'A source that it reads could not be reached, to see whether it has changed.');
  return undefined;
}

/** Stores what `renew` gave. Where nothing was built and no policy asks for the time, there is nothing to store. */
export function putRenewed(
  draft: Draft,
  seen: Reflection,
  built: Build | undefined,
  change?: Partial<Reflection>,
): void {
  const current = { ...latest(seen, draft), ...change };
  if (built) draft.putReflection(refreshed(current, built, draft.commit));
  else if (change || current.failures || watchesClock(current, draft.snapshot)) {
    const materialization = current.materialization && { ...current.materialization, confirmedAt: Date.now() };
    draft.putReflection({ ...current, materialization, failures: undefined });
  }
}

/** Says which reflection failed. A span would point into its definition, and not into the statement. */
const naming =
  ({ name }: Reflection) =>
  (error: unknown): never => {
    if (error instanceof LeavesLost) throw error;
    if (!(error instanceof LochanError) || ['cancelled', 'closed', 'source_changed'].includes(error.code)) throw error;
    throw errorOfStore(error.code, `Reflection "${name}" could not be refreshed. ${error.message}`, faultOf(error));
  };

/** Brings reflections up to date and enables them, all or none. */
export function refreshNow(
  asked: readonly Reflection[],
  statement: StatementContext,
  background: Background,
): Promise<void> {
  const { catalog, session, signal } = statement;
  async function work(): Promise<void> {
    await statement.refresh();
    const reflections = inBuildOrder(asked.flatMap(({ id }) => statement.snapshot.reflections.get(id) ?? []));
    const builds = new Map<Reflection, Build | undefined>();
    const uncommitted: Reflection[] = [];
    for (const reflection of reflections) {
      const rebuild = async (context: StatementContext): Promise<Build | undefined> =>
        reflection.materialization &&
        renew(reflection, await currentDefinition(reflection, context), context, uncommitted);
      const { timeZone } = reflection;
      const result =
        timeZone === session.timeZone
          ? rebuild(statement)
          : background.run(purposeOf(reflection), rebuild, signal, timeZone);
      const built = await result.catch(naming(reflection));
      builds.set(reflection, built);
      if (built) uncommitted.push({ ...reflection, materialization: built.materialization });
    }
    await catalog.commit((draft) => {
      for (const [reflection, built] of builds) {
        const wasOff = asked.some(({ id, enabled }) => id === reflection.id && !enabled);
        putRenewed(draft, reflection, built, wasOff ? { enabled: true, updatedAt: Date.now() } : undefined);
      }
    });
  }
  return inTurn(asked, statement, () => catalog.writing(work));
}
