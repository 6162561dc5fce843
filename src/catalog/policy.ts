import type { Dataset } from './dataset';

/** When and how the reflections that read a dataset are refreshed. Periods are in milliseconds. */
export interface RefreshPolicy {
  readonly refresh: 'on change' | 'never' | number;
  readonly expiry: 'never' | number;
  /** With a column, rows are only ever added, and with greater values in it than any before. */
  readonly method: 'auto' | 'full' | { readonly column: string };
}

export type Policies = ReadonlyMap<string, Partial<RefreshPolicy>>;

const DEFAULT_POLICY: RefreshPolicy = { refresh: 'on change', expiry: 'never', method: 'auto' };

/** The key of the policy of a source or a space. That of a dataset is its id. */
export const sourceKey = (name: string): string => `source:${name.toLowerCase()}`;

/** Each part that a dataset does not set is its source's. */
export const chosenPolicyOf = ({ id, path }: Dataset, policies: Policies): Partial<RefreshPolicy> => ({
  ...policies.get(sourceKey(path[0])),
  ...policies.get(id),
});

export const policyOf = (dataset: Dataset, policies: Policies): RefreshPolicy =>
  policies.size === 0 ? DEFAULT_POLICY : { ...DEFAULT_POLICY, ...chosenPolicyOf(dataset, policies) };
