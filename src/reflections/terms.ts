import { isNested } from '../core/nested';
import { isFloating, type SqlType } from '../core/types';
import { transform, type ColumnId, type Comparison, type Expr } from '../plan/expression';
import { fingerprint } from '../plan/fingerprint';

/** 0 equals -0 and a month equals 30 days, yet expressions can tell them apart. Nested values may hold such. */
export const equalMeansSame = (type: SqlType): boolean =>
  !isFloating(type) && type.kind !== 'interval' && !isNested(type);

/** Whether a predicate says that two columns can stand for each other. */
export const equalColumns = (expr: Expr): boolean =>
  expr.kind === 'compare' &&
  expr.op === '=' &&
  expr.args.every((arg) => arg.kind === 'column' && equalMeansSame(arg.type));

const mirrored: Partial<Record<Comparison, Comparison>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

/** The comparison that says the same with its sides swapped. */
export const mirror = (op: Comparison): Comparison => mirrored[op] ?? op;

const commutes = (expr: Expr): boolean =>
  expr.kind === 'and' || expr.kind === 'or' || (expr.kind === 'call' && (expr.name === '+' || expr.name === '*'));

const byFingerprint = (a: Expr, b: Expr): number =>
  Number(fingerprint(a) > fingerprint(b)) - Number(fingerprint(a) < fingerprint(b));

/** Gives one key to expressions that have the same value in all rows where some predicates are true. */
export class Terms {
  readonly #parents = new Map<ColumnId, ColumnId>();
  readonly #keys = new Map<Expr, string>();

  /** `aliases` equate columns that hold the very same values, whatever their type. */
  constructor(predicates: readonly Expr[], aliases: readonly Expr[] = []) {
    for (const predicate of [...predicates.filter(equalColumns), ...aliases]) {
      const [a, b] = predicate.args.flatMap((arg) => (arg.kind === 'column' ? [this.#representative(arg.id)] : []));
      if (a !== b) this.#parents.set(a, b);
    }
  }

  key(expr: Expr): string {
    let key = this.#keys.get(expr);
    if (key === undefined) this.#keys.set(expr, (key = fingerprint(transform(expr, (node) => this.#canonical(node)))));
    return key;
  }

  #representative(id: ColumnId): ColumnId {
    const parent = this.#parents.get(id);
    return parent === undefined ? id : this.#representative(parent);
  }

  #canonical(node: Expr): Expr {
    if (node.kind === 'column')
      return this.#parents.has(node.id) ? { ...node, id: this.#representative(node.id) } : node;
    if (node.kind === 'compare' && byFingerprint(node.args[0], node.args[1]) > 0)
      return { ...node, op: mirror(node.op), args: node.args.toReversed() };
    return commutes(node) ? { ...node, args: node.args.toSorted(byFingerprint) } : node;
  }
}

/** Replaces the largest parts of `expr` that `find` has something for. Gives nothing if a column is left over. */
export function replaceTerms(
  expr: Expr,
  find: (part: Expr, parent?: Expr) => Expr | undefined,
  parent?: Expr,
): Expr | undefined {
  if (expr.kind === 'literal') return expr;
  const found = find(expr, parent);
  if (found || expr.kind === 'column') return found;
  const args = mapAll(expr.args, (arg) => replaceTerms(arg, find, expr));
  return args && { ...expr, args };
}

/** Maps a list, and gives nothing if an item does. */
export function mapAll<T, U>(items: readonly T[], change: (item: T) => U | undefined): U[] | undefined {
  const results: U[] = [];
  for (const item of items) {
    const result = change(item);
    if (result === undefined) return undefined;
    results.push(result);
  }
  return results;
}
