/** The optimizer pushes a filter on a UNION into its branches. This finds it there again. */
import { columnRef, substitute, type Expr } from '../plan/expression';
import { predicatesOf, type Source } from './block';
import { Premises } from './premises';
import { equalMeansSame, mapAll, replaceTerms, Terms } from './terms';

type InQuery = (expr: Expr) => Expr;

/**
 * Filters on the columns of a reflection's union that leave just the rows of a query's, whose branches have the
 * `wanted` predicates. No two branches share a column, so all of their predicates are judged together.
 */
export function filtersOnUnion(ours: Source, wanted: readonly Expr[], inQuery: InQuery): Expr[] | undefined {
  const premises = new Premises(wanted);
  const own = ours.inputs.flatMap((input) => predicatesOf(input.steps)).map(inQuery);
  if (!own.every((predicate) => premises.imply(predicate))) return undefined;

  const branches = ours.inputs.map((_, i) =>
    ours.columns.map(({ column, exprs }) => ({ column, expr: inQuery(exprs[i]) })),
  );
  const inBranches = (filter: Expr): Expr[] =>
    branches.map((parts) => substitute(filter, new Map(parts.map(({ column, expr }) => [column.id, expr]))));
  const filters: Expr[] = [];
  const applied = (): Premises => new Premises([...own, ...filters.flatMap(inBranches)]);
  for (const parts of branches) {
    const columns = new Map(parts.map(({ column, expr }) => [premises.terms.key(expr), columnRef(column)]));
    for (const predicate of wanted) {
      const filter = replaceTerms(predicate, (part) => columns.get(premises.terms.key(part)));
      if (filter && !applied().imply(predicate) && inBranches(filter).every((pushed) => premises.imply(pushed)))
        filters.push(filter);
    }
  }
  const result = applied();
  return wanted.every((predicate) => result.imply(predicate)) ? filters : undefined;
}

/** Filters on a source's input, said of the keys of its groups or partitions, which they keep or drop whole. */
export function filtersOnKeys(ours: Source, filters: readonly Expr[], inQuery: InQuery): Expr[] | undefined {
  const terms = new Terms([]);
  const keys = new Set(ours.keys.filter(({ type }) => equalMeansSame(type)).map((key) => terms.key(key)));
  const columns = new Map<string, Expr>();
  for (const { column, label, exprs } of ours.columns)
    if (label === 'value' && keys.has(terms.key(exprs[0])))
      columns.set(terms.key(inQuery(exprs[0])), columnRef(column));
  return mapAll(filters, (filter) => replaceTerms(filter, (part) => columns.get(terms.key(part))));
}
