import { BOOLEAN } from '../../../core/types';
import type { Value } from '../../../core/values';
import { and, conjuncts, literal, or, type Expr } from '../../expression';
import { fingerprint } from '../../fingerprint';
import { canFail, isVolatile } from '../../properties';
import { withoutRepeats } from '../../rewriting/builders';

export const isLiteral = (expr: Expr, value: Value): boolean => expr.kind === 'literal' && expr.value === value;

/** Flattens an AND or OR, and drops the terms that cannot change its value. */
export function tidyJunction(kind: 'and' | 'or', terms: readonly Expr[]): Expr {
  const decisive = kind === 'or';
  const flat = terms.flatMap((term) => (term.kind === kind ? term.args : [term]));
  if (flat.some((term) => isLiteral(term, decisive))) return literal(decisive, BOOLEAN);
  const kept = withoutRepeats(flat.filter((term) => !isLiteral(term, !decisive)));
  return kind === 'and' ? and(kept) : factorShared(mergeEqualities(kept));
}

function listedValues(term: Expr): readonly Value[] | undefined {
  if (term.kind === 'in') return term.values;
  if (term.kind !== 'compare' || term.op !== '=') return undefined;
  const [, right] = term.args;
  return right.kind === 'literal' && right.value !== null ? [right.value] : undefined;
}

/** `x = 1 OR x = 2` is `x IN (1, 2)`, which stands where the first of them stood. */
function mergeEqualities(terms: readonly Expr[]): Expr[] {
  const merged: Expr[] = [];
  const lists = new Map<string, { at: number; values: Value[] }>();
  for (const term of terms) {
    const values = isVolatile(term) ? undefined : listedValues(term);
    const list = values && lists.get(fingerprint(term.args[0]));
    if (values && list) {
      for (const value of values) list.values.push(value);
      merged[list.at] = { kind: 'in', type: BOOLEAN, args: [term.args[0]], values: list.values };
    } else {
      if (values) lists.set(fingerprint(term.args[0]), { at: merged.length, values: [...values] });
      merged.push(term);
    }
  }
  return merged.map((term) => (term.kind === 'in' ? { ...term, values: [...new Set(term.values)] } : term));
}

/**
 * `(a AND b) OR (a AND c)` is `a AND (b OR c)`, in three-valued logic too. `a` now runs first, so one that can fail
 * is taken only where it already did.
 */
function factorShared(branches: readonly Expr[]): Expr {
  if (branches.length < 2) return or(branches);
  const terms = branches.map(conjuncts);
  const isShared = (term: Expr, position: number): boolean =>
    terms.every((others) => others.some((other) => fingerprint(other) === fingerprint(term))) &&
    !isVolatile(term) &&
    (position === 0 || !canFail(term));
  const shared = terms[0].filter(isShared);
  if (shared.length === 0) return or(branches);
  const taken = new Set(shared.map(fingerprint));
  const rests = terms.map((all) => and(all.filter((term) => !taken.has(fingerprint(term)))));
  return tidyJunction('and', [...shared, tidyJunction('or', rests)]);
}
