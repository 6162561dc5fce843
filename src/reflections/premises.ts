import { rejectedNulls } from '../plan/analysis/nulls';
import { columnRef, conjuncts, type ColumnId, type Expr } from '../plan/expression';
import { contains, domainOf, intersect, type Domain } from './domain';
import { Terms } from './terms';

/** Trying each branch of an OR costs a proof for each, so wide ones are judged only by their domain. */
const MOST_BRANCHES = 32;

/** Predicates that are taken to be true, and what follows from them. It may miss a consequence, but invents none. */
export class Premises {
  readonly terms: Terms;
  readonly #predicates: readonly Expr[];
  readonly #keys: ReadonlySet<string>;
  readonly #domains = new Map<string, Domain>();

  constructor(predicates: readonly Expr[]) {
    this.#predicates = predicates;
    this.terms = new Terms(predicates);
    this.#keys = new Set(predicates.map((predicate) => this.terms.key(predicate)));
    for (const domain of predicates.flatMap((predicate) => domainOf(predicate, this.terms) ?? [])) {
      const known = this.#domains.get(domain.term);
      this.#domains.set(domain.term, known ? intersect(known, domain) : domain);
    }
  }

  imply(conclusion: Expr): boolean {
    if (this.#give(conclusion)) return true;
    const holdsWith = (branch: Expr): boolean =>
      new Premises([...this.#predicates, ...conjuncts(branch)]).#give(conclusion);
    return this.#predicates.some(
      ({ kind, args }) => kind === 'or' && args.length <= MOST_BRANCHES && args.every(holdsWith),
    );
  }

  /** False only where it is plain that they let a term take values outside a domain. */
  mayConfine(term: Expr, domain: Domain): boolean {
    const known = this.#domains.get(this.terms.key(term));
    return (known !== undefined && contains(domain, known)) || this.#predicates.some(({ kind }) => kind === 'or');
  }

  #give(conclusion: Expr): boolean {
    if (conclusion.kind === 'literal') return conclusion.value === true;
    if (this.#keys.has(this.terms.key(conclusion))) return true;
    const wanted = domainOf(conclusion, this.terms);
    const known = wanted && this.#domains.get(wanted.term);
    if (wanted && known && contains(wanted, known)) return true;
    if (conclusion.kind === 'and') return conclusion.args.every((arg) => this.#give(arg));
    if (conclusion.kind === 'or') return conclusion.args.some((arg) => this.#give(arg));
    if (conclusion.kind !== 'not' || conclusion.args[0].kind !== 'isNull') return false;
    const [tested] = conclusion.args[0].args;
    const isTested = (id: ColumnId): boolean =>
      this.terms.key(columnRef({ id, type: tested.type })) === this.terms.key(tested);
    return this.#predicates.flatMap(rejectedNulls).some(isTested);
  }
}
