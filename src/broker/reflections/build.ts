import type { Draft } from '../../catalog/draft';
import type { Materialization, Reflection, Refresh } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import type { Plan } from '../../plan/logical';
import { definingPlan } from '../../reflections/definition';
import type { Segment } from '../../segments/segment';
import { countRows } from '../../segments/statistics';
import type { StatementContext } from '../context';
import { storeRows } from './arrange';
import { bindAnchor, datasetOf } from './binding';
import type { Definition } from './definition';
import { overOthers } from './dependencies';
import { filesOf, incrementOf } from './increments';
import { proveJoins } from './proofs';
import { readsTrino, requireChosenAge } from './unwatched';

const REFRESHES_KEPT = 10;

export interface Build {
  readonly materialization: Materialization;
  readonly refresh: Refresh;
}

export const countBytes = (segments: readonly Segment[] = []): number =>
  segments.flatMap(({ statistics }) => Object.values(statistics)).reduce((sum, { byteCount }) => sum + byteCount, 0);

/** What plans call a materialization. */
export const tableNameFor = (reflection: string): string => `reflection ${reflection}`;

export const footprintOf = ({ materialization }: Reflection): number => countBytes(materialization?.table.segments);

/** Computes and stores a reflection's rows. Nothing lists them yet, so this runs within `catalog.writing`. */
export async function build(
  reflection: Reflection,
  definition: Definition,
  statement: StatementContext,
  uncommitted: readonly Reflection[] = [],
): Promise<Build> {
  const { name, layout } = reflection;
  const { planContext, snapshot, job } = statement;
  if (!reflection.materialization) requireChosenAge(reflection, definition, snapshot);
  const [startedAt, before] = [Date.now(), job.profile()];
  const bind = (): Plan =>
    definingPlan(layout, bindAnchor(datasetOf(reflection, statement), statement, planContext, layout), planContext);
  const { increment, watermark } = await incrementOf(reflection, definition, bind, statement);
  const { plan, builtFrom } = increment
    ? { plan: increment.plan, builtFrom: [] }
    : overOthers(reflection, definition, await statement.normalize(bind()), uncommitted, statement);
  const written = await storeRows(layout, plan, statement);
  // A second look at Trino may see other rows than those that were stored, and proves nothing of them.
  const proofs = readsTrino(definition, snapshot) ? [] : await proveJoins(definition, statement);
  statement.signal.throwIfAborted();

  const [id, endedAt, after] = [newId(), Date.now(), job.profile()];
  const segments = [...(increment?.kept ?? []), ...written.segments];
  const table = {
    ...written,
    id,
    name: tableNameFor(name),
    version: String(snapshot.commit),
    segments,
    stored: true,
  };
  const { inputs, takesAppends } = definition;
  const last = increment && reflection.refreshes?.findLast(({ state }) => state === 'DONE');
  return {
    materialization: {
      table,
      inputs,
      takesAppends,
      proofs,
      builtFrom,
      watermark,
      files: filesOf(reflection, definition, statement),
      builtAt: endedAt,
      buildMillis: endedAt - startedAt,
    },
    refresh: {
      id,
      jobId: job.id,
      state: 'DONE',
      seriesId: last?.seriesId ?? id,
      ordinal: last ? last.ordinal + 1 : 0,
      startedAt,
      endedAt,
      inputRows: after.rowsScanned - before.rowsScanned,
      inputBytes: after.bytesRead + after.bytesFetched - before.bytesRead - before.bytesFetched,
      outputRows: countRows(written.segments),
      outputBytes: countBytes(written.segments),
    },
  };
}

/** A reflection as the draft's snapshot has it, which may be later than the one that it was built on. */
export function latest({ id, name, materialization }: Reflection, draft: Draft): Reflection {
  const reflection = draft.snapshot.reflections.get(id);
  if (!reflection) throw new LochanError('conflict', `Reflection "${name}" was dropped meanwhile.`);
  if (reflection.materialization?.table.id !== materialization?.table.id)
    throw new LochanError('conflict', `Reflection "${name}" was refreshed meanwhile.`);
  return reflection;
}

/** Adds to a reflection's log, which never loses the entry of the materialization that serves. */
export function logged({ refreshes = [], materialization }: Reflection, refresh: Refresh): Refresh[] {
  const all = [...refreshes, refresh];
  return all.filter(({ id }, i) => i >= all.length - REFRESHES_KEPT || id === materialization?.table.id);
}

/** A reflection with a new materialization, as `commit` is to store it. */
export function refreshed(reflection: Reflection, { materialization, refresh }: Build, commit: number): Reflection {
  const kept = new Set(materialization.table.segments.map(({ id }) => id));
  const bytes = countBytes(reflection.materialization?.table.segments.filter(({ id }) => !kept.has(id)));
  const next = { ...reflection, materialization, failures: undefined };
  return { ...next, refreshes: logged(next, { ...refresh, replaced: { commit, bytes } }) };
}
