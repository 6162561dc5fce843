import type { PlanContext } from '../plan/context';
import { columnRef, not, type Column, type ColumnId, type Expr } from '../plan/expression';
import { simplify } from '../plan/rules/expressions/simplify';
import type { Form } from './forms';
import { bucketsIn, overBucket, type Bucket } from './grains';
import { translate, type Pairing } from './pairing';
import { equalMeansSame, replaceTerms, Terms } from './terms';

/** Says a query's expressions in the columns of a materialization. */
export class StoredValues {
  readonly terms: Terms;
  /** The stored conditions and their opposites. */
  readonly flags: { readonly meaning: Expr; readonly stored: Expr }[] = [];
  readonly #byKey = new Map<string, Expr>();
  readonly #buckets: Bucket[] = [];
  /** The query's columns that the materialization replaces. Those of its other sources stay as they are. */
  readonly #replaced: ReadonlySet<ColumnId>;

  /** `filters` are the reflection's own, in the query's columns. */
  constructor(
    private readonly form: Form,
    private readonly pairing: Pairing,
    filters: readonly Expr[],
    private readonly columns: readonly Column[],
    private readonly context: PlanContext,
  ) {
    this.terms = new Terms(filters, pairing.aliases);
    this.#replaced = new Set(pairing.sources.flatMap((source) => source.columns.map(({ column }) => column.id)));
    for (const { args, ...filter } of filters) {
      const fixesValue = filter.kind === 'compare' && filter.op === '=' && args[1].kind === 'literal';
      if (fixesValue && equalMeansSame(args[0].type)) this.#byKey.set(this.terms.key(args[0]), args[1]);
    }
    for (const { position, value } of form.values) {
      const expr = this.inQuery(value);
      this.#byKey.set(this.terms.key(expr), this.at(position));
      if (expr.type.kind === 'boolean' && expr.kind !== 'column') this.#addFlag(expr, this.at(position));
      this.#buckets.push(...bucketsIn(expr, this.at(position)));
    }
  }

  at(position: number): Expr {
    return columnRef(this.columns[position]);
  }

  inQuery(expr: Expr): Expr {
    return translate(expr, this.pairing);
  }

  express(expr: Expr): Expr | undefined {
    return replaceTerms(expr, (part, parent) => this.#find(part, parent));
  }

  /** The column that keeps `expr` from being expressed, with the grain at which it is stored if it is. */
  lacking(expr: Expr): { readonly column: Expr; readonly grain?: string } {
    const part = expr.args.find((arg) => !this.express(arg)) ?? expr.args.find((arg) => arg.kind !== 'literal');
    if (part) return this.lacking(part);
    return {
      column: expr,
      grain: this.#buckets.find(({ time }) => this.terms.key(time) === this.terms.key(expr))?.grain,
    };
  }

  /** A query has a stored condition, or its opposite, as the optimizer has rewritten it. */
  #addFlag(meaning: Expr, stored: Expr): void {
    const opposite = { meaning: simplify(not(meaning), this.context), stored: not(stored) };
    this.#byKey.set(this.terms.key(opposite.meaning), opposite.stored);
    this.flags.push({ meaning, stored }, opposite);
  }

  /** An AND or OR of which some operands together are a stored condition. */
  #aroundFlag(whole: Expr): Expr | undefined {
    const key = (expr: Expr): string => this.terms.key(expr);
    for (const { meaning, stored } of this.flags) {
      const [own, all] = [meaning.args.map(key), whole.args.map(key)];
      if (meaning.kind !== whole.kind || !own.every((operand) => all.includes(operand))) continue;
      const others = whole.args.filter((arg) => !own.includes(key(arg)));
      return this.express({ ...whole, args: [stored, ...others] });
    }
    return undefined;
  }

  #find(part: Expr, parent?: Expr): Expr | undefined {
    if (part.kind === 'column' && part.id >= 0 && !this.#replaced.has(part.id)) return part;
    // A group keeps one of its equal values, so nothing that could tell them apart may look at it.
    const isExact =
      !this.form.grouping || equalMeansSame(part.type) || !parent || ['compare', 'in', 'isNull'].includes(parent.kind);
    const stored = isExact ? this.#byKey.get(this.terms.key(part)) : undefined;
    if (part.kind === 'and' || part.kind === 'or') return stored ?? this.#aroundFlag(part);
    return stored ?? this.#buckets.map((bucket) => overBucket(part, bucket, this.terms, this.context)).find(Boolean);
  }
}
