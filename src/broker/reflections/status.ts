import type { Snapshot } from '../../catalog/catalog';
import type { Reflection } from '../../catalog/reflection';
import type { StatementContext } from '../context';
import { rowsToAdd, versionsNow } from './freshness';
import { dueAt, followsChanges, hasExpired, hasGivenUp, isKeptUp } from './schedule';

type State = Pick<StatementContext, 'snapshot' | 'refreshing'>;

export const isAvailable = ({ enabled, materialization }: Reflection, snapshot: Snapshot): boolean =>
  enabled &&
  !!materialization &&
  !hasExpired(materialization, snapshot) &&
  !!rowsToAdd(materialization, versionsNow(materialization, snapshot), snapshot);

export function refreshStatusOf(reflection: Reflection, { snapshot, refreshing }: State): string {
  const { id, materialization, failures } = reflection;
  if (!materialization || !isKeptUp(reflection, snapshot)) return 'MANUAL';
  const due = dueAt(reflection, snapshot);
  const activity = refreshing.get(id) ?? (due <= Date.now() && 'PENDING');
  if (activity) return activity;
  if (failures && hasGivenUp(failures)) return 'GIVEN_UP';
  if (!failures && followsChanges(materialization, snapshot)) return 'ON_DATA_CHANGES';
  return due < Infinity ? 'SCHEDULED' : 'MANUAL';
}

/** Dremio's combined status. The first that applies wins. */
export function statusOf(reflection: Reflection, state: State): string {
  const { enabled, failures } = reflection;
  const [refresh, available] = [refreshStatusOf(reflection, state), isAvailable(reflection, state.snapshot)];
  if (!enabled) return 'DISABLED';
  if (refresh === 'GIVEN_UP') return failures?.cause === 'definition' ? 'INVALID' : 'FAILED';
  if (refresh === 'RUNNING' || refresh === 'PENDING') return available ? 'CAN_ACCELERATE' : 'REFRESHING';
  if (available) return failures ? 'CAN_ACCELERATE_WITH_FAILURES' : 'CAN_ACCELERATE';
  return refresh === 'MANUAL' ? 'CANNOT_ACCELERATE_MANUAL' : 'CANNOT_ACCELERATE_SCHEDULED';
}

/** What will become of a reflection that is out of date. */
export function outlook(reflection: Reflection, snapshot: Snapshot): string {
  const { materialization, failures } = reflection;
  if (failures) return `Refreshing it failed. ${failures.message}`;
  if (materialization && isKeptUp(reflection, snapshot) && followsChanges(materialization, snapshot))
    return 'It is being refreshed; REFRESH REFLECTIONS waits for that.';
  const due = dueAt(reflection, snapshot);
  const next =
    due < Infinity
      ? `Its next refresh is at ${new Date(Math.max(due, Date.now())).toISOString()}`
      : 'It is not refreshed unasked';
  return `${next}; REFRESH REFLECTIONS does that now.`;
}
