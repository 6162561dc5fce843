import type { Snapshot } from '../../../catalog/catalog';
import type { Dataset } from '../../../catalog/dataset';
import type { Draft } from '../../../catalog/draft';
import { pathName } from '../../../catalog/path';
import type { Reflection } from '../../../catalog/reflection';
import { LochanError } from '../../../core/errors';
import { newId } from '../../../core/ids';
import type { Fields } from '../../../reflections/advice/pattern';
import { sameName } from '../../../reflections/definition';
import { storeBudget } from '../../budget';
import type { Background, StatementContext } from '../../context';
import type { JobRecord } from '../../history/record';
import { datasetOf } from '../binding';
import { build, footprintOf, refreshed } from '../build';
import { define } from '../definition';
import { hasGivenUp } from '../schedule';
import { datasetsInDemand, isAbandoned, MEMORY_MILLIS, recommend, type Recommendation } from './recommend';
import { layoutFor } from './sizes';

/** Each one adds to the time that planning takes. */
const MOST_REFLECTIONS = 50;
/** Of a store that is in memory. */
const MEMORY_SHARE = 1 / 20;
/** Uses are noted in the catalog no more often than this. */
const NOTED_MILLIS = 3600_000;

/** What was done to one reflection. */
export interface Action {
  readonly action: 'CREATED' | 'DROPPED';
  readonly name: string;
  readonly dataset: string;
  readonly reason: string;
}

type Automatic = Reflection & Required<Pick<Reflection, 'automatic'>>;

/** One that the user has disabled stays as it is, and keeps its like from being made. */
const managed = ({ reflections }: Snapshot): Automatic[] =>
  [...reflections.values()].filter(
    (reflection): reflection is Automatic => !!reflection.automatic && reflection.enabled,
  );

const bytesOf = (reflections: readonly Reflection[]): number =>
  reflections.reduce((sum, reflection) => sum + footprintOf(reflection), 0);

function budgetOf({ settings, store, options }: Background): number {
  const limit = store.kind === 'memory' ? storeBudget(options) * MEMORY_SHARE : Infinity;
  return Math.min(Number(settings().auto_reflections_bytes), limit);
}

export function nameFor({ id }: Dataset, { dimensions }: Fields, snapshot: Snapshot, prefix: string): string {
  const columns = dimensions.map(({ column }) => column.replace(/[^\p{L}\p{N}]+/gu, '_').toLowerCase());
  const stem = [prefix, ...columns].join('_').slice(0, 50);
  const others = [...snapshot.reflections.values()].filter(({ datasetId }) => datasetId === id);
  let name = stem;
  for (let suffix = 2; others.some((other) => sameName(other.name, name)); suffix++) name = `${stem}_${suffix}`;
  return name;
}

function drop(draft: Draft, reflection: Reflection, reason: string): Action {
  draft.dropReflection(reflection.id);
  return { action: 'DROPPED', name: reflection.name, dataset: pathName(datasetOf(reflection, draft).path), reason };
}

function lastUse({ id, automatic }: Automatic, records: readonly JobRecord[]): number {
  const uses = ({ type, reflections }: JobRecord): boolean =>
    type === 'QUERY' && reflections.some((used) => used.id === id && used.outcome === 'used');
  return Math.max(automatic.usedAt, records.findLast(uses)?.submittedAt ?? 0);
}

/** Drops what is unused, beyond mending or over the budget, and notes the uses that the history will forget. */
function prune(draft: Draft, records: readonly JobRecord[], budget: number): Action[] {
  const used = managed(draft.snapshot).map((reflection) => ({ reflection, usedAt: lastUse(reflection, records) }));
  let room = budget;
  return used
    .sort((a, b) => b.usedAt - a.usedAt)
    .flatMap(({ reflection, usedAt }) => {
      const { automatic, failures } = reflection;
      if (usedAt < Date.now() - MEMORY_MILLIS) return drop(draft, reflection, 'No query has used it for 7 days.');
      if (isAbandoned(reflection, draft)) return drop(draft, reflection, 'The files that it read have changed.');
      if (failures && hasGivenUp(failures)) return drop(draft, reflection, `Refreshing it failed. ${failures.message}`);
      if (footprintOf(reflection) > room) return drop(draft, reflection, 'It does not fit in auto_reflections_bytes.');
      room -= footprintOf(reflection);
      if (usedAt > automatic.usedAt + NOTED_MILLIS)
        draft.putReflection({ ...reflection, automatic: { ...automatic, usedAt } });
      return [];
    });
}

export const reasonFor = ({ runs, millis }: Recommendation): string =>
  `${runs} recent queries of its kind took ${Math.ceil(millis).toLocaleString('en')} ms.`;

async function create(recommendation: Recommendation, budget: number, statement: StatementContext): Promise<Action[]> {
  const { catalog, session, snapshot } = statement;
  const { dataset, estimate, replaces } = recommendation;
  const fits = (bytes: number, now: Snapshot): boolean => {
    const others = managed(now).filter(({ id }) => !replaces.includes(id));
    return others.length < MOST_REFLECTIONS && bytesOf(others) + bytes <= budget;
  };
  if (!estimate || !fits(estimate.byteCount, snapshot)) return [];
  const [now, reason] = [Date.now(), reasonFor(recommendation)];
  const reflection: Reflection = {
    id: newId(),
    name: '',
    datasetId: dataset.id,
    layout: layoutFor(recommendation),
    timeZone: session.timeZone,
    enabled: true,
    createdAt: now,
    updatedAt: now,
    automatic: { reason, savedMillis: Math.round(estimate.savedMillis), usedAt: now },
  };
  const named = (at: Snapshot): Reflection => ({ ...reflection, name: nameFor(dataset, recommendation, at, 'auto') });
  return catalog.writing(async () => {
    const built = await build(named(snapshot), define(reflection, statement), statement);
    return catalog.commit((draft) => {
      const made = refreshed(named(draft.snapshot), built, draft.commit);
      if (!fits(footprintOf(made), draft.snapshot))
        throw new LochanError('limit_exceeded', `Reflection "${made.name}" does not fit in auto_reflections_bytes.`);
      draft.putReflection(made);
      const replaced = managed(draft.snapshot).filter(({ id }) => replaces.includes(id));
      return [
        { action: 'CREATED', name: made.name, dataset: pathName(datasetOf(made, draft).path), reason },
        ...replaced.map((old) => drop(draft, old, `"${made.name}" takes its place.`)),
      ];
    });
  });
}

const worthOf = ({ estimate }: Recommendation): number =>
  estimate ? estimate.savedMillis / (estimate.byteCount + 1) : 0;

/**
 * Runs work on one dataset as a job of its own, which is where the history shows its cost and its failure. A dataset
 * that fails is left as it is.
 */
async function advising<T>(
  dataset: Dataset,
  text: string,
  { run }: Background,
  signal: AbortSignal,
  work: (statement: StatementContext) => Promise<T[]>,
): Promise<T[]> {
  try {
    return await run(
      { type: 'ACCELERATOR_ADVICE', text },
      (statement) => (statement.job.use(dataset), work(statement)),
      signal,
    );
  } catch (error) {
    if (!(error instanceof LochanError) || ['cancelled', 'closed', 'internal'].includes(error.code)) throw error;
    return [];
  }
}

/** For all datasets, those that save most for their size first. */
export async function recommendAll(background: Background, signal: AbortSignal): Promise<Recommendation[]> {
  const { history, catalog } = background;
  await history.catchUp();
  const all: Recommendation[] = [];
  for (const dataset of datasetsInDemand({ history, snapshot: await catalog.latest() }))
    all.push(
      ...(await advising(dataset, 'SUGGEST REFLECTIONS', background, signal, (statement) =>
        recommend(dataset, statement),
      )),
    );
  return all.sort((a, b) => worthOf(b) - worthOf(a));
}

/** Drops and builds automatic reflections as the job history advises. One tab at a time does this. */
export function optimize(background: Background, signal: AbortSignal): Promise<Action[]> {
  const { catalog, history, store } = background;
  async function work(): Promise<Action[]> {
    await history.catchUp();
    const budget = budgetOf(background);
    const actions = await catalog.commit((draft) => prune(draft, history.records, budget));
    for (const recommendation of await recommendAll(background, signal)) {
      const make = (statement: StatementContext): Promise<Action[]> => create(recommendation, budget, statement);
      if (recommendation.estimate)
        actions.push(...(await advising(recommendation.dataset, 'OPTIMIZE REFLECTIONS', background, signal, make)));
    }
    return actions;
  }
  return store.locks?.inTurn('optimize', signal, work) ?? work();
}
