/** Nested top N: each level is asked for within the groups that the one above has kept. */
import { groupBy } from '../../../core/lists';
import type { Measure } from '../model/fields';
import type { Key } from '../state/view';
import type { Grouping } from './grouping';
import type { Inquiry } from './inquiry';
import type { Level } from './levels';
import type { Found } from './select';
import { anyOf, type Bind } from './statement';

/** A level is opened only under as many groups as keep it to about this size. */
const MOST_GROUPS = 20_000;
/** Beyond this, a condition tests each level by itself, and lets some other groups through. */
const MOST_TERMS = 50;

/** A key for each level down to a group. The total's is empty. */
export type Path = readonly Key[];

export const idOf = (path: Path): string => JSON.stringify(path);

export interface Group {
  readonly path: Path;
  children: Group[];
  /** It has children that are not here. */
  isCut: boolean;
}

export interface Tree {
  readonly levels: readonly Level[];
  readonly root: Group;
  /** The groups at each depth, from the root alone. */
  readonly tiers: readonly (readonly Group[])[];
}

/** Passes the rows of these groups, and perhaps of others. */
export function within(groupings: readonly Grouping[], paths: readonly Path[], bind: Bind): string {
  const [first, ...rest] = groupings;
  const branches = groupBy(paths, ([key]) => key);
  const below = (some: readonly Path[]): string =>
    within(
      rest,
      some.map((path) => path.slice(1)),
      bind,
    );
  if (rest.length === 0 || paths.length === 0) return first.among([...branches.keys()], bind);
  if (branches.size > MOST_TERMS) return `${first.among([...branches.keys()], bind)} AND ${below(paths)}`;
  return anyOf([...branches].map(([key, some]) => `${first.among([key], bind)} AND ${below(some)}`));
}

/** Whether the groups at a depth hold every row, so that no condition is needed for them. */
export const isWhole = ({ levels, tiers }: Tree, depth: number): boolean =>
  levels
    .slice(0, depth)
    .every(({ ranking }, above) => ranking.having.length === 0 && !tiers[above].some(({ isCut }) => isCut));

/** `keep` is given the amounts of each group. */
export async function growTree(
  levels: readonly Level[],
  measures: readonly Measure[],
  inquiry: Inquiry,
  keep: (found: Found) => void,
): Promise<Tree> {
  const root: Group = { path: [], children: [], isCut: false };
  const tiers = [[root]];
  const tree = { levels, root, tiers };
  for (const [depth, { grouping, ranking }] of levels.entries()) {
    const opened = tiers[depth].slice(
      0,
      Math.ceil(MOST_GROUPS / Math.min(ranking.limit, grouping.bins?.count ?? Infinity)),
    );
    for (const closed of tiers[depth].slice(opened.length)) closed.isCut = true;
    const above = levels.slice(0, depth).map((level) => level.grouping);
    const where = [...inquiry.scope.where];
    if (!isWhole(tree, depth) || opened.length < tiers[depth].length)
      where.push((bind) =>
        within(
          above,
          opened.map(({ path }) => path),
          bind,
        ),
      );
    // One more than is shown tells whether there are more.
    const selection = {
      groupings: [...above, grouping],
      measures,
      where,
      ranking: { ...ranking, limit: ranking.limit + 1 },
    };
    const parents = new Map(opened.map((group) => [idOf(group.path), group]));
    for (const found of opened.length > 0 ? await inquiry.find(selection) : []) {
      const parent = parents.get(idOf(found.keys.slice(0, -1)));
      if (!parent) continue;
      if (parent.children.length === ranking.limit) parent.isCut = true;
      else {
        parent.children.push({ path: found.keys, children: [], isCut: false });
        keep(found);
      }
    }
    tiers.push(opened.flatMap(({ children }) => children));
  }
  return tree;
}
