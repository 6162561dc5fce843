import { present } from '../../core/errors';
import { linkReferences } from '../analysis/definitions';
import type { Plan } from '../logical';
import { projectTo } from '../rewriting/builders';
import type { Rule } from '../rewriting/rule';
import { mapInputs, outputOf } from '../traversal';
import { graphOf, isReorderable } from './joins/graph';
import { Trees, type Pairing, type Tree } from './joins/trees';

/**
 * Finds a cheap order for each tree of joins. Inner joins commute and associate; the others move only as a whole, with
 * their right side. A cross product is made only of parts that no condition connects.
 */
export const orderJoins: Rule = { name: 'order-joins', needs: ['join'], apply: order };

/** Trying every order takes 3^n steps. */
const MOST_FOR_EXHAUSTIVE = 10;

function order(plan: Plan): Plan {
  if (plan.kind === 'with') {
    // Its readers are estimated from the definition as it will run.
    const ordered = { ...plan, definition: order(plan.definition) };
    linkReferences(ordered);
    return { ...ordered, body: order(plan.body) };
  }
  if (!isReorderable(plan)) return mapInputs(plan, order);
  const trees = new Trees(graphOf(plan, order));
  return projectTo(trees.toPlan(search(trees)), outputOf(plan));
}

/** Joins the pair with the fewest rows until the rest is few enough, and connected enough, to try in every order. */
function search(trees: Trees): Tree {
  let parts = trees.leaves;
  let pairings: Pairing[] | undefined;
  const pairingsOf = (part: Tree, others: readonly Tree[]): Pairing[] =>
    others.flatMap((other) => trees.pair(other, part) ?? []);
  for (;;) {
    const best = parts.length <= MOST_FOR_EXHAUSTIVE ? cheapestTree(parts, trees) : undefined;
    if (best) return best;
    pairings ??= parts.flatMap((part, i) => pairingsOf(part, parts.slice(0, i)));
    const next = pairings.length
      ? pairings.reduce((a, b) => ((b.rows - a.rows || b.cost - a.cost) < 0 ? b : a))
      : smallestProduct(parts, trees);
    const isSpared = (part: Tree): boolean => part !== next.left && part !== next.right;
    const [grown, rest] = [trees.grow(next), parts.filter(isSpared)];
    pairings = [...pairings.filter(({ left, right }) => isSpared(left) && isSpared(right)), ...pairingsOf(grown, rest)];
    parts = [...rest, grown];
  }
}

function smallestProduct(parts: readonly Tree[], trees: Trees): Pairing {
  const [a, b] = parts.filter(({ leaf }) => !leaf?.attachment).sort((x, y) => x.rows - y.rows);
  return present(trees.pair(a, b, true), 'two parts to cross');
}

/** Dynamic programming over the subsets of `parts`, as bit masks. Gives nothing where they are not all connected. */
function cheapestTree(parts: readonly Tree[], trees: Trees): Tree | undefined {
  const best = new Array<Tree | undefined>(1 << parts.length).fill(undefined);
  parts.forEach((part, i) => (best[1 << i] = part));
  for (let set = 3; set < best.length; set++) {
    let cheapest: Pairing | undefined;
    // Leaving the lowest member on the left meets each split once.
    const others = set & (set - 1);
    for (let subset = others; subset > 0; subset = (subset - 1) & others) {
      const left = best[set ^ subset];
      const right = best[subset];
      const pairing = left && right && trees.pair(left, right);
      if (pairing && (!cheapest || pairing.cost < cheapest.cost)) cheapest = pairing;
    }
    if (cheapest) best[set] = trees.grow(cheapest);
  }
  return best.at(-1);
}
