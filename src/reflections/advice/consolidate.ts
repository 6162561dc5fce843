import type { Dimension } from '../../catalog/reflection';
import { merged, serves, type Fields } from './pattern';

/** Queries that one reflection would serve, and what they have cost. */
export interface Demand extends Fields {
  readonly runs: number;
  readonly millis: number;
  /** By one run. */
  readonly rowsScanned: number;
  /** The ids of the automatic reflections that it takes in. */
  readonly replaces: readonly string[];
}

export interface Proposal extends Demand {
  readonly rowCount: number;
}

/** Gives the number of groups, or Infinity where it is clearly above `most`. */
export type GroupCounter = (dimensions: readonly Dimension[], most: number) => Promise<number>;

/** A reflection must be this many times smaller than what its queries scan. */
const LEAST_REDUCTION = 10;
/** Merging may multiply the rows that a query reads by this much. */
const MOST_GROWTH = 2;
/** Up to this many rows, the size of a reflection makes no difference to a query. */
const FEW_ROWS = 10_000;
/** Each try at a merge reads the dataset. */
const MERGES_TRIED = 2;

export const joined = (a: Demand, b: Demand): Demand => ({
  ...merged([a, b]),
  runs: a.runs + b.runs,
  millis: a.millis + b.millis,
  rowsScanned: Math.max(a.rowsScanned, b.rowsScanned),
  replaces: [...a.replaces, ...b.replaces],
});

const sharedDimensions = (a: Fields, b: Fields): number =>
  a.dimensions.filter(({ column }) => b.dimensions.some((other) => other.column === column)).length;

/** Turns one dataset's demands into few reflections. Those that exist come back changed if a demand joined them. */
export async function consolidate(
  demands: readonly Demand[],
  existing: readonly Proposal[],
  countGroups: GroupCounter,
): Promise<Proposal[]> {
  const proposals = [...existing];

  async function place(demand: Demand): Promise<void> {
    const most = demand.rowsScanned / LEAST_REDUCTION;
    const groups = { dimensions: demand.dimensions, measures: [] };
    const [host] = proposals
      .filter((proposal) => proposal.rowCount <= most && serves(proposal, groups))
      .sort((a, b) => a.rowCount - b.rowCount);
    if (host) return void (proposals[proposals.indexOf(host)] = { ...joined(host, demand), rowCount: host.rowCount });

    const rowCount = await countGroups(demand.dimensions, most);
    if (rowCount > most) return;
    const nearest = proposals.toSorted((a, b) => sharedDimensions(b, demand) - sharedDimensions(a, demand));
    for (const other of nearest.slice(0, MERGES_TRIED)) {
      const both = joined(other, demand);
      const limit = Math.min(most, Math.max(FEW_ROWS, MOST_GROWTH * Math.max(rowCount, other.rowCount)));
      const together = other.rowCount > limit ? Infinity : await countGroups(both.dimensions, limit);
      if (together <= limit) return void (proposals[proposals.indexOf(other)] = { ...both, rowCount: together });
    }
    proposals.push({ ...demand, rowCount });
  }

  for (const demand of demands.toSorted((a, b) => b.dimensions.length - a.dimensions.length)) await place(demand);
  return proposals;
}
