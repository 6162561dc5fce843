import { present } from '../../../core/errors';
import { isEquality, joinKey } from '../../analysis/scope';
import { columnsOf, estimateRows, MOST_ROWS } from '../../cost/cardinality';
import { atMost, keySelectivity, matchedSpread, spreadOf, type Spread } from '../../cost/columns';
import { selectivity } from '../../cost/selectivity';
import { joinCost } from '../../cost/work';
import { compare, type Expr } from '../../expression';
import type { Plan } from '../../logical';
import { filter, join } from '../../rewriting/builders';
import { only, type JoinGraph, type Predicate, type Relation, type RelationSet } from './graph';

/** The member that speaks for an equivalence class in a tree: that of the largest table, whose scan gains most from a filter. */
interface Key {
  readonly expr: Expr;
  readonly spread: Spread;
}

const tableRows = ({ spread }: Key): number => spread.origins.at(0)?.rows ?? 0;

/** Some of the relations, joined in one particular order. */
export interface Tree {
  readonly relations: RelationSet;
  readonly rows: number;
  readonly cost: number;
  /** By equivalence class. */
  readonly keys: readonly (Key | undefined)[];
  /** Set for a single relation. */
  readonly leaf?: Relation;
  readonly pairing?: Pairing;
}

/** A way to join two trees, priced. */
export interface Pairing {
  readonly left: Tree;
  readonly right: Tree;
  readonly rows: number;
  readonly cost: number;
}

/** Prices and builds the trees over one join graph. */
export class Trees {
  readonly leaves: readonly Tree[];
  readonly #shares: ReadonlyMap<Predicate, number>;

  constructor(private readonly graph: JoinGraph) {
    const ofColumn = columnsOf(...graph.relations.map(({ plan }) => plan));
    this.#shares = new Map(graph.predicates.map((predicate) => [predicate, selectivity([predicate.expr], ofColumn)]));
    this.leaves = graph.relations.map((relation, index) => this.#leaf(relation, index));
  }

  #leaf(relation: Relation, index: number): Tree {
    const relations = only(index);
    const own = relation.attachment
      ? []
      : this.graph.predicates.filter(({ needs }) => needs === relations).map(({ expr }) => expr);
    const keys = this.graph.classes.map(({ op, members }) => {
      const [first, ...others] = members.filter((member) => member.relation === index);
      for (const { expr } of others) own.push(compare(op, first.expr, expr));
      return first && { expr: first.expr, spread: spreadOf(first.expr, columnsOf(relation.plan)) };
    });
    const plan = filter(relation.plan, own);
    return { relations, rows: estimateRows(plan), cost: 0, keys, leaf: { ...relation, plan } };
  }

  /** The predicates that can run once two trees are joined, and not before. */
  #completed(left: Tree, right: Tree): readonly Predicate[] {
    const { predicates } = this.graph;
    if (predicates.length === 0) return predicates;
    const isWithin = (needs: RelationSet, tree: Tree): boolean =>
      (needs & ~tree.relations) === 0n && !tree.leaf?.attachment;
    const outside = ~(left.relations | right.relations);
    return predicates.filter(
      ({ needs }) => (needs & outside) === 0n && !isWithin(needs, left) && !isWithin(needs, right),
    );
  }

  /** Gives nothing for trees that cannot be joined yet, or only as a cross product that was not asked for. */
  pair(a: Tree, b: Tree, mayCross = false): Pairing | undefined {
    const [left, right] = a.leaf?.attachment ? [b, a] : [a, b];
    const attachment = right.leaf?.attachment;
    if (attachment && (left.leaf?.attachment || (attachment.needs & ~left.relations) !== 0n)) return undefined;
    const predicates = this.#completed(left, right);
    let rows: number;
    let hashes: boolean;
    if (attachment) {
      const original = attachment.join;
      rows = (left.rows * estimateRows(original)) / Math.max(estimateRows(original.left), 1);
      hashes = original.conditions.some((condition) => joinKey(condition, original.left, original.right));
    } else {
      const keys: [Spread, Spread][] = [];
      for (let i = 0; i < left.keys.length; i++) {
        const mine = left.keys[i];
        const theirs = right.keys[i];
        if (mine && theirs) keys.push([mine.spread, theirs.spread]);
      }
      if (keys.length === 0 && predicates.length === 0 && !mayCross) return undefined;
      rows = left.rows * right.rows * keySelectivity(keys);
      hashes = keys.length > 0 || predicates.some(({ expr }) => isEquality(expr));
    }
    const cost = left.cost + right.cost + joinCost(left.rows, right.rows, rows, hashes);
    for (const predicate of predicates) rows *= this.#shares.get(predicate) ?? 1;
    return { left, right, rows: Math.min(Math.max(rows, 1), MOST_ROWS), cost };
  }

  grow(pairing: Pairing): Tree {
    const { left, right, rows, cost } = pairing;
    const keys = left.keys.map((mine, i) => {
      const theirs = right.keys[i];
      if (!mine || !theirs) {
        const key = mine ?? theirs;
        return key && key.spread.distinct > rows ? { expr: key.expr, spread: atMost(key.spread, rows) } : key;
      }
      const [larger, smaller] = tableRows(mine) >= tableRows(theirs) ? [mine, theirs] : [theirs, mine];
      return { expr: larger.expr, spread: atMost(matchedSpread(larger.spread, smaller.spread), rows) };
    });
    return { relations: left.relations | right.relations, rows, cost, keys, pairing };
  }

  toPlan({ leaf, pairing }: Tree): Plan {
    if (!pairing) return present(leaf, 'a relation or a pair').plan;
    const { left, right } = pairing;
    const predicates = this.#completed(left, right).map(({ expr }) => expr);
    const attachment = right.leaf?.attachment;
    if (attachment)
      return filter({ ...attachment.join, left: this.toPlan(left), right: this.toPlan(right) }, predicates);
    const keys = this.graph.classes.flatMap(({ op }, i) => {
      const [mine, theirs] = [left.keys[i], right.keys[i]];
      return mine && theirs
        ? [left.rows < right.rows ? compare(op, theirs.expr, mine.expr) : compare(op, mine.expr, theirs.expr)]
        : [];
    });
    const [larger, smaller] = left.rows < right.rows ? [right, left] : [left, right];
    return join('inner', this.toPlan(larger), this.toPlan(smaller), [...keys, ...predicates]);
  }
}
