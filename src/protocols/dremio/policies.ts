/** A dataset's accelerationRefreshPolicy. */
import * as v from 'valibot';
import { isInTrino, type Dataset } from '../../catalog/dataset';
import { chosenPolicyOf, policyOf, type Policies, type RefreshPolicy } from '../../catalog/policy';
import { quoteName } from '../../sql/names';
import { boolean, count, invalid, name, shape } from '../body';

/** A table in Trino has no expiry until one is chosen. So never is a change, and sending back what was read is none. */
export function shownPolicyOf(dataset: Dataset, policies: Policies): Partial<RefreshPolicy> {
  const [policy, { expiry }] = [policyOf(dataset, policies), chosenPolicyOf(dataset, policies)];
  return isInTrino(dataset) ? { ...policy, expiry } : policy;
}

export const describePolicy = ({ refresh, expiry, method }: Partial<RefreshPolicy>): object => ({
  activePolicyType: typeof refresh === 'number' ? 'PERIOD' : refresh === 'never' ? 'NEVER' : 'REFRESH_ON_DATA_CHANGES',
  refreshPeriodMs: typeof refresh === 'number' ? refresh : undefined,
  gracePeriodMs: typeof expiry === 'number' ? expiry : undefined,
  method: typeof method === 'object' ? 'INCREMENTAL' : method?.toUpperCase(),
  refreshField: typeof method === 'object' ? method.column : undefined,
  neverRefresh: refresh === 'never',
  neverExpire: expiry === 'never',
});

const period = v.optional(count(1000));

/** What it leaves out stays as it is. */
export const policyChange = shape(
  {
    activePolicyType: v.optional(v.picklist(['PERIOD', 'NEVER', 'REFRESH_ON_DATA_CHANGES'])),
    refreshPeriodMs: period,
    gracePeriodMs: period,
    method: v.optional(v.picklist(['AUTO', 'FULL', 'INCREMENTAL'])),
    refreshField: v.optional(name),
    neverRefresh: v.optional(boolean),
    neverExpire: v.optional(boolean),
  },
  (spec): Partial<RefreshPolicy> => {
    const { activePolicyType: type, refreshPeriodMs, method, refreshField: column } = spec;
    const isNever = spec.neverRefresh || type === 'NEVER';
    if (type === 'PERIOD' && !isNever && !refreshPeriodMs) throw invalid('The type PERIOD needs refreshPeriodMs.');
    if (column && method !== 'INCREMENTAL') throw invalid('refreshField needs the method INCREMENTAL.');
    return {
      refresh: isNever ? 'never' : type === 'REFRESH_ON_DATA_CHANGES' ? 'on change' : refreshPeriodMs,
      expiry: spec.neverExpire ? 'never' : spec.gracePeriodMs,
      method: column ? { column } : method && (method === 'FULL' ? 'full' : 'auto'),
    };
  },
);

function clausesOf({ refresh, expiry, method }: Partial<RefreshPolicy>): string[] {
  const clauses = [
    method && `REFRESH METHOD ${typeof method === 'object' ? `INCREMENTAL BY ${quoteName(method.column)}` : method}`,
    refresh && `REFRESH ${typeof refresh === 'number' ? `EVERY ${refresh / 1000} SECONDS` : refresh}`,
    expiry && `EXPIRE ${typeof expiry === 'number' ? `AFTER ${expiry / 1000} SECONDS` : expiry}`,
  ];
  return clauses.flatMap((clause) => (clause ? `SET ${clause}` : []));
}

/** What follows ALTER TABLE and its name, for each part that differs. The one that can fail comes first. */
export const policyClauses = (change: Partial<RefreshPolicy>, current: Partial<RefreshPolicy>): string[] =>
  clausesOf(change).filter((clause) => !clausesOf(current).includes(clause));
