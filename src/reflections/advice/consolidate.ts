import { merged, serves, type Fields } from './pattern';

/** Queries that one reflection would serve, and what they have cost. */
export interface Demand extends Fields {
  readonly runs: number;
  readonly millis: number;
  /** By one run. */
  readonly rowsScanned: number;
  /** The ids of the automatic reflections that it takes in. */
  readonly replaces: readonly string[];
  readonly alternative?: Fields;
}

export interface Proposal extends Demand {
  readonly rowCount: number;
}

/** Gives the number of groups, or Infinity where it is clearly above `most`. */
export type GroupCounter = (fields: Fields, most: number) => Promise<number>;

/** One query is no habit. */
export const LEAST_RUNS = 2;
/** A reflection must be this many times smaller than what its queries scan. */
const LEAST_REDUCTION = 10;
/** Merging may multiply the rows that a query reads by this much. */
const MOST_GROWTH = 2;
/** Up to this many rows, the size of a reflection makes no difference to a query. */
const FEW_ROWS = 10_000;
/** Each try at a merge reads the dataset. */
const MERGES_TRIED = 2;
const WIDEST_TRIED = 4;
/** Each is compared with every other. */
const MOST_COMPARED = 200;

export const joined = (a: Demand, b: Demand): Demand => ({
  ...merged([a, b]),
  runs: a.runs + b.runs,
  millis: a.millis + b.millis,
  rowsScanned: Math.max(a.rowsScanned, b.rowsScanned),
  replaces: [...a.replaces, ...b.replaces],
});

/**
 * The few demands that serve the most time, each with the runs of all that it serves. Someone who combines filters leaves
 * many patterns, each of them cheap, that are parts of a few.
 */
export function widest(demands: readonly Demand[]): Demand[] {
  const chosen: Demand[] = [];
  let rest = demands.slice(0, MOST_COMPARED);
  while (chosen.length < WIDEST_TRIED && rest.length > 0) {
    const wholes = rest.map((wide) => rest.filter((part) => part !== wide && serves(wide, part)).reduce(joined, wide));
    const best = wholes.reduce((a, b) => (b.millis > a.millis ? b : a));
    chosen.push(best);
    rest = rest.filter((part) => !serves(best, part));
  }
  return chosen;
}

const sharedDimensions = (a: Fields, b: Fields): number =>
  a.dimensions.filter(({ column }) => b.dimensions.some((other) => other.column === column)).length;

const isRare = ({ runs, replaces }: Demand): boolean => runs < LEAST_RUNS && replaces.length === 0;

/** A demand in the form that is the better to store: its alternative only where that is much smaller. */
async function sized({ alternative, ...demand }: Demand, countGroups: GroupCounter): Promise<Proposal | undefined> {
  const most = demand.rowsScanned / LEAST_REDUCTION;
  const own = { ...demand, rowCount: await countGroups(demand, most) };
  const fits = own.rowCount <= most;
  if (alternative && (!fits || own.rowCount > FEW_ROWS)) {
    const limit = fits ? own.rowCount / LEAST_REDUCTION : most;
    const rowCount = await countGroups(alternative, limit);
    if (rowCount <= limit) return { ...demand, ...alternative, rowCount };
  }
  return fits ? own : undefined;
}

/** Turns one dataset's demands into few reflections: new ones, and those that exist where enough runs have joined them. */
export async function consolidate(
  demands: readonly Demand[],
  existing: readonly Proposal[],
  countGroups: GroupCounter,
): Promise<Proposal[]> {
  const proposals = new Set(existing);

  /** `base` picks, of two sizes, the one whose growth is limited. */
  async function merge(own: Proposal, others: readonly Proposal[], base: typeof Math.min): Promise<boolean> {
    const alike = others.filter(({ joins }) => joins === own.joins);
    const nearest = alike.sort(
      (a, b) => sharedDimensions(b, own) - sharedDimensions(a, own) || a.rowCount - b.rowCount,
    );
    for (const other of nearest.slice(0, MERGES_TRIED)) {
      const both = joined(other, own);
      const limit = Math.min(
        own.rowsScanned / LEAST_REDUCTION,
        Math.max(FEW_ROWS, MOST_GROWTH * base(own.rowCount, other.rowCount)),
      );
      let rowCount = Math.max(own.rowCount, other.rowCount);
      const isNested = [own, other].some((part) => serves(part, { ...both, measures: [] }));
      if (!isNested && rowCount <= limit) rowCount = await countGroups(both, limit);
      if (rowCount > limit) continue;
      proposals.delete(own);
      proposals.delete(other);
      proposals.add({ ...both, rowCount });
      return true;
    }
    return false;
  }

  for (const demand of demands.toSorted((a, b) => b.dimensions.length - a.dimensions.length)) {
    const own = await sized(demand, countGroups);
    if (own && !(await merge(own, [...proposals], Math.min))) proposals.add(own);
  }
  // Queries that are too rare for a reflection of their own may share a larger one.
  for (const own of [...proposals].filter(isRare)) {
    const others = [...proposals].filter((other) => other !== own);
    if (proposals.has(own) && !(await merge(own, others.filter(isRare), Math.max)))
      await merge(
        own,
        others.filter((other) => !isRare(other)),
        Math.max,
      );
  }
  return [...proposals].filter(({ runs }) => runs >= LEAST_RUNS);
}
