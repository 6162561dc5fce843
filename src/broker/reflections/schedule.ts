import type { Snapshot } from '../../catalog/catalog';
import { policyOf, type RefreshPolicy } from '../../catalog/policy';
import type { DatasetVersion, Failures, Materialization, Reflection } from '../../catalog/reflection';
import { sameVersions, versionsNow } from './freshness';

/* Times are in milliseconds since 1970, and Infinity is never. All follow from the catalog, so all tabs agree on them. */

const RETRY_MINUTES = [1, 2, 5, 15, 30, 60, 120, 240];
const MOST_ATTEMPTS = 24;
/** One that is refreshed on change is confirmed again after this share of its life, so that it does not lapse. */
const RENEWAL = 0.9;

const millisOf = (period: number | string): number => (typeof period === 'number' ? period : Infinity);

/** Views, and files that are named by URL, have no policy. */
function policyOfInput({ id }: DatasetVersion, { datasets, policies }: Snapshot): RefreshPolicy | undefined {
  const dataset = datasets.get(id);
  return dataset && dataset.kind !== 'view' ? policyOf(dataset, policies) : undefined;
}

export const policiesOf = ({ inputs }: Pick<Materialization, 'inputs'>, snapshot: Snapshot): RefreshPolicy[] =>
  inputs.flatMap((input) => policyOfInput(input, snapshot) ?? []);

const confirmedAt = (materialization: Materialization): number =>
  materialization.confirmedAt ?? materialization.builtAt;

function shortest(part: 'refresh' | 'expiry', materialization: Materialization, snapshot: Snapshot): number {
  if (snapshot.policies.size === 0) return Infinity;
  return Math.min(...policiesOf(materialization, snapshot).map((policy) => millisOf(policy[part])));
}

export const expiresAt = (materialization: Materialization, snapshot: Snapshot): number =>
  confirmedAt(materialization) + shortest('expiry', materialization, snapshot);

export const hasExpired = (materialization: Materialization, snapshot: Snapshot): boolean =>
  snapshot.policies.size > 0 && expiresAt(materialization, snapshot) <= Date.now();

export const followsChanges = (materialization: Materialization, snapshot: Snapshot): boolean =>
  policiesOf(materialization, snapshot).every(({ refresh }) => refresh === 'on change');

/** When the clock alone makes a refresh due. */
export function renewalAt(materialization: Materialization, snapshot: Snapshot): number {
  const life = followsChanges(materialization, snapshot) ? shortest('expiry', materialization, snapshot) : Infinity;
  return confirmedAt(materialization) + Math.min(shortest('refresh', materialization, snapshot), life * RENEWAL);
}

export const hasGivenUp = ({ cause, count }: Failures): boolean => cause !== 'passing' || count >= MOST_ATTEMPTS;

export function retryAt(failures: Failures, snapshot: Snapshot): number {
  if (hasGivenUp(failures)) return sameVersions(failures.inputs, versionsNow(failures, snapshot)) ? Infinity : 0;
  return failures.at + 60_000 * RETRY_MINUTES[Math.min(failures.count, RETRY_MINUTES.length) - 1];
}

/** Nobody asked for an automatic reflection, so its upkeep may download nothing. */
export function isKeptUp({ enabled, automatic, materialization }: Reflection, { datasets }: Snapshot): boolean {
  if (!enabled || !materialization) return false;
  return !automatic || materialization.inputs.every(({ id }) => datasets.get(id)?.kind !== 'file');
}

/** When a reflection is next to be refreshed unasked. */
export function dueAt(reflection: Reflection, snapshot: Snapshot): number {
  const { materialization, failures } = reflection;
  if (!materialization || !isKeptUp(reflection, snapshot)) return Infinity;
  const callsForRefresh = (input: DatasetVersion): boolean =>
    !input.url &&
    snapshot.datasets.get(input.id)?.version !== input.version &&
    (policyOfInput(input, snapshot)?.refresh ?? 'on change') === 'on change';
  const wanted = materialization.inputs.some(callsForRefresh) ? 0 : renewalAt(materialization, snapshot);
  return failures ? Math.max(wanted, retryAt(failures, snapshot)) : wanted;
}
