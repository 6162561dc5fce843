import { isNested } from '../core/nested';
import type { SqlType } from '../core/types';
import { compareValues, type Value } from '../core/values';
import type { Comparison, Expr } from '../plan/expression';
import { mirror, type Terms } from './terms';

/** The place just before or just after a value, in the order of its type. */
interface Cut {
  readonly value: Value;
  readonly after: boolean;
}

/** The values of one term for which a predicate is true. For all others but NULL it is false. */
export interface Domain {
  readonly term: string;
  /** Whether it holds the values below the first cut. Each cut switches between inside and outside. */
  readonly startsInside: boolean;
  readonly cuts: readonly Cut[];
  /** What the predicate gives for NULL. */
  readonly onNull: boolean | null;
}

const compareCuts = (a: Cut, b: Cut): number => compareValues(a.value, b.value) || Number(a.after) - Number(b.after);

const before = (value: Value): Cut => ({ value, after: false });

/** Nothing lies between two integers, so `x > 60` and `x >= 61` get the same cut. */
function after(value: Value, type: SqlType): Cut {
  if (typeof value === 'bigint') return before(value + 1n);
  return typeof value === 'number' && (type.kind === 'integer' || type.kind === 'date')
    ? before(value + 1)
    : { value, after: true };
}

const complement = (domain: Domain): Domain => ({
  ...domain,
  startsInside: !domain.startsInside,
  onNull: domain.onNull === null ? null : !domain.onNull,
});

export function intersect(a: Domain, b: Domain): Domain {
  const cuts: Cut[] = [];
  let [inA, inB] = [a.startsInside, b.startsInside];
  for (let i = 0, j = 0; i < a.cuts.length || j < b.cuts.length;) {
    const cut =
      j === b.cuts.length || (i < a.cuts.length && compareCuts(a.cuts[i], b.cuts[j]) < 0) ? a.cuts[i] : b.cuts[j];
    const wasInside = inA && inB;
    for (; i < a.cuts.length && compareCuts(a.cuts[i], cut) === 0; i++) inA = !inA;
    for (; j < b.cuts.length && compareCuts(b.cuts[j], cut) === 0; j++) inB = !inB;
    if (wasInside !== (inA && inB)) cuts.push(cut);
  }
  const onNull = a.onNull === false || b.onNull === false ? false : a.onNull && b.onNull;
  return { term: a.term, startsInside: a.startsInside && b.startsInside, cuts, onNull };
}

export function contains(outer: Domain, inner: Domain): boolean {
  const rest = intersect(inner, complement(outer));
  return !rest.startsInside && rest.cuts.length === 0 && (inner.onNull !== true || outer.onNull === true);
}

function compared(term: string, op: Comparison, value: Value, type: SqlType): Domain {
  const only = (...cuts: Cut[]): Domain => ({ term, startsInside: false, cuts, onNull: null });
  switch (op) {
    case '=':
      return only(before(value), after(value, type));
    case 'is':
      return { ...compared(term, '=', value, type), onNull: false };
    case '>=':
      return only(before(value));
    case '>':
      return only(after(value, type));
    default:
      return complement(
        compared(term, ({ '<>': '=', 'is not': 'is', '<': '>=', '<=': '>' } as const)[op], value, type),
      );
  }
}

/** The domain of a predicate that compares one term with constants, in any combination. */
export function domainOf(predicate: Expr, terms: Terms): Domain | undefined {
  const [first, second] = predicate.args;
  if (predicate.kind !== 'isNull' && predicate.args.some(({ type }) => isNested(type))) return undefined;
  switch (predicate.kind) {
    case 'compare': {
      const [term, constant, op] =
        first.kind === 'literal' ? [second, first, mirror(predicate.op)] : [first, second, predicate.op];
      if (constant.kind !== 'literal' || constant.value === null) return undefined;
      return compared(terms.key(term), op, constant.value, term.type);
    }
    case 'in': {
      const sorted = predicate.values.toSorted(compareValues);
      const distinct = sorted.filter((value, i) => i === 0 || compareValues(sorted[i - 1], value) !== 0);
      const cuts = distinct.flatMap((value) => [before(value), after(value, first.type)]);
      return { term: terms.key(first), startsInside: false, cuts, onNull: null };
    }
    case 'isNull':
      return { term: terms.key(first), startsInside: false, cuts: [], onNull: true };
    case 'not': {
      const domain = domainOf(first, terms);
      return domain && complement(domain);
    }
    case 'and':
    case 'or': {
      const parts = predicate.args.flatMap((arg) => domainOf(arg, terms) ?? []);
      if (parts.length < predicate.args.length || parts.some(({ term }) => term !== parts[0].term)) return undefined;
      return predicate.kind === 'and' ? parts.reduce(intersect) : complement(parts.map(complement).reduce(intersect));
    }
    default:
      return undefined;
  }
}
