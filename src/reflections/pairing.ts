import { columnRef, columnsIn, compare, transform, type ColumnId, type Expr } from '../plan/expression';
import { predicatesOf, sourcesOf, UNMATCHED, type Block, type Source, type SourceColumn } from './block';
import { Premises } from './premises';
import { Terms } from './terms';
import { filtersOnKeys, filtersOnUnion } from './unions';

/** Self-joins can be paired in factorially many ways. Past this many tries, a reflection is taken not to cover. */
const MOST_TRIES = 2000;

/** A correspondence between a reflection's sources and some of a query's. */
export interface Pairing {
  /** The query's sources that have a partner. */
  readonly sources: readonly Source[];
  /** The query's column for each of the reflection's that it has. */
  readonly columns: ReadonlyMap<ColumnId, Expr>;
  /** Equalities between columns of the query that are the same column of the reflection, NULLs included. */
  readonly aliases: readonly Expr[];
  /** Filters that the query has within its sources, as in the branches of a union, and the reflection has not. */
  readonly residuals: readonly Expr[];
}

const NOTHING: Pairing = { sources: [], columns: new Map(), aliases: [], residuals: [] };

const combine = (a: Pairing, b: Pairing): Pairing => ({
  sources: [...a.sources, ...b.sources],
  columns: new Map([...a.columns, ...b.columns]),
  aliases: [...a.aliases, ...b.aliases],
  residuals: [...a.residuals, ...b.residuals],
});

/** Says a reflection's expression in the query's columns. One that the query lacks gets an id that no query has. */
export const translate = (expr: Expr, { columns }: Pairing): Expr =>
  transform(expr, (node) => (node.kind === 'column' ? (columns.get(node.id) ?? { ...node, id: -1 - node.id }) : node));

/** The ways to give each source of the reflection's block a source of the query's that has the same rows. */
export const pairings = (reflection: Block, query: Block): Generator<Pairing> =>
  new Search().pairings(reflection, query);

function equivalent(a: readonly Expr[], b: readonly Expr[], given: readonly Expr[]): boolean {
  const follow = (conclusions: readonly Expr[], predicates: readonly Expr[]): boolean => {
    const premises = new Premises([...given, ...predicates]);
    return conclusions.every((conclusion) => premises.imply(conclusion));
  };
  return follow(a, b) && follow(b, a);
}

const isUnion = ({ plan, attachment }: Source): boolean => plan.kind === 'union' && !attachment;

class Search {
  #tries = 0;

  pairings(reflection: Block, query: Block): Generator<Pairing> {
    const candidates = sourcesOf(query);
    const wanted = sourcesOf(reflection).toSorted((a, b) => Number(!!a.attachment) - Number(!!b.attachment));
    // An attached join need only agree for the rows that the query keeps whatever is attached to them.
    const attached = new Set(
      candidates.flatMap((source) => (source.attachment ? source.columns : [])).map(({ column }) => column.id),
    );
    const given = predicatesOf(query.steps).filter(
      (predicate) => ![...columnsIn([predicate])].some((id) => attached.has(id)),
    );
    return this.#extend(NOTHING, wanted, candidates, given);
  }

  *#extend(
    done: Pairing,
    wanted: readonly Source[],
    candidates: readonly Source[],
    given: readonly Expr[],
  ): Generator<Pairing> {
    if (wanted.length === 0) return yield done;
    const [next, ...rest] = wanted;
    for (const candidate of candidates) {
      if (next.operator === UNMATCHED || candidate.operator !== next.operator || done.sources.includes(candidate))
        continue;
      if (++this.#tries > MOST_TRIES) return;
      const pair = next.attachment
        ? this.#pair(next, candidate, { ...done, residuals: [] }, given)
        : this.#pair(next, candidate, NOTHING, []);
      if (pair) yield* this.#extend(combine(done, pair), rest, candidates, given);
    }
  }

  /** Pairs two sources if they give the same rows. `outer` and `given` concern the rows that they are attached to. */
  #pair(ours: Source, theirs: Source, outer: Pairing, given: readonly Expr[]): Pairing | undefined {
    for (const inner of this.#pairInputs(ours, theirs, 0, outer)) {
      const inQuery = (exprs: readonly Expr[]): Expr[] => exprs.map((expr) => translate(expr, inner));
      const filters = (source: Source): Expr[] => source.inputs.flatMap((input) => predicatesOf(input.steps));
      const sameRows = ours.attachment
        ? equivalent(inQuery([...filters(ours), ...ours.conditions]), [...filters(theirs), ...theirs.conditions], given)
        : equivalent(inQuery(ours.conditions), theirs.conditions, filters(theirs));
      const terms = new Terms(filters(theirs), inner.aliases);
      const keys = (exprs: readonly Expr[]): string[] => exprs.map((expr) => terms.key(expr));
      const keySet = (exprs: readonly Expr[]): string => JSON.stringify([...new Set(keys(exprs))].sort());
      if (!sameRows || keySet(inQuery(ours.keys)) !== keySet(theirs.keys)) continue;
      if (keys(inQuery(ours.parameters)).join() !== keys(theirs.parameters).join()) continue;
      const identify = ({ label, exprs }: SourceColumn): string => `${label}:${keys(exprs).join()}`;
      const one = (expr: Expr): Expr => translate(expr, inner);
      const residuals = isUnion(ours)
        ? filtersOnUnion(ours, [...filters(theirs), ...inner.residuals], one)
        : filtersOnKeys(ours, inner.residuals, one);
      if (!residuals) continue;
      const paired = pairColumns(ours, theirs, identify, inQuery);
      return { ...paired, residuals: residuals.map((residual) => translate(residual, paired)) };
    }
    return undefined;
  }

  /** Pairs the inputs from `index` on. The filters of an attached input are judged with its conditions, and a union's together. */
  *#pairInputs(ours: Source, theirs: Source, index: number, done: Pairing): Generator<Pairing> {
    if (index === ours.inputs.length) return yield done;
    const [reflection, query] = [ours.inputs[index], theirs.inputs[index]];
    if (sourcesOf(reflection).length !== sourcesOf(query).length) return;
    for (const pairing of this.pairings(reflection, query)) {
      const filters = predicatesOf(reflection.steps).map((predicate) => translate(predicate, pairing));
      if (ours.attachment || isUnion(ours) || equivalent(filters, predicatesOf(query.steps), []))
        yield* this.#pairInputs(ours, theirs, index + 1, combine(done, pairing));
    }
  }
}

function pairColumns(
  ours: Source,
  theirs: Source,
  identify: (column: SourceColumn) => string,
  inQuery: (exprs: readonly Expr[]) => Expr[],
): Pairing {
  const known = new Map<string, Expr>();
  const aliases: Expr[] = [];
  for (const column of theirs.columns.filter(({ label }) => label !== UNMATCHED)) {
    const first = known.get(identify(column));
    if (first) aliases.push(compare('=', first, columnRef(column.column)));
    else known.set(identify(column), columnRef(column.column));
  }
  const columns = new Map<ColumnId, Expr>();
  for (const column of ours.columns) {
    const partner = known.get(identify({ ...column, exprs: inQuery(column.exprs) }));
    if (partner) columns.set(column.column.id, partner);
  }
  return { sources: [theirs], columns, aliases, residuals: [] };
}
