/**
 * Turns most reflections away with a few look-ups, before the costly pairing. It compares the columns of tables that
 * each side reads once. It only ever says no, so it can cost a match but never an answer.
 */
import { columnRef, type Column, type ColumnId, type Expr } from '../plan/expression';
import type { AggregateCall, Plan } from '../plan/logical';
import { conditionsOf } from './assemble';
import { sourcesOf, type Block } from './block';
import type { Candidate } from './candidate';
import type { Form } from './forms';
import { fieldsIn, fieldsOf, offerOf, type Field, type Offer } from './offer';
import { Miss, OUTDONE } from './outcome';
import type { Premises } from './premises';
import { lacksColumn, lacksMeasure } from './wording';

/** A plan from a reflection, or why there is none, or nothing where it does not concern this part of the query. */
export type Result = Plan | Miss | undefined;

interface Need extends Field {
  readonly isMeasured: boolean;
  readonly miss: Miss;
}

/** What one part of a query needs: the rows of a block, some values of each, and aggregates of them. */
export class Screen {
  readonly #columns = new Map<string, Column>();
  readonly #tables = new Set<string>();
  readonly #operators: ReadonlySet<string>;
  readonly #needs: Need[];
  readonly #misses = new Map<string, { readonly offer: Offer; readonly miss: Miss }[]>();

  constructor(
    block: Block,
    private readonly premises: () => Premises,
    values: readonly Expr[],
    calls?: readonly AggregateCall[],
  ) {
    const fields = fieldsOf(block);
    this.#operators = new Set(sourcesOf(block).map(({ operator }) => operator));
    for (const { table, key, column } of fields.values()) {
      this.#columns.set(key, column);
      this.#tables.add(table);
    }
    const nameOf = (id: ColumnId): string => fields.get(id)?.column.name ?? 'a column of another table';
    const need = (field: Field, isMeasured: boolean, reason: () => string): Need => ({
      ...field,
      isMeasured,
      miss: new Miss(isMeasured ? 'aggregates' : 'columns', reason),
    });
    const filters = calls?.flatMap(({ filter }) => filter ?? []) ?? [];
    const lacking = (isMeasured: boolean) => (field: Field) =>
      need(field, isMeasured, () => lacksColumn(field.column.name, calls !== undefined));
    this.#needs = [
      ...fieldsIn([...block.steps.flatMap(conditionsOf), ...values], fields).map(lacking(false)),
      ...fieldsIn(filters, fields).map(lacking(true)),
      ...(calls ?? []).flatMap((call) =>
        fieldsIn(call.args, fields).map((field) => need(field, true, () => lacksMeasure(call, nameOf))),
      ),
    ];
  }

  /** The first plan that `attempt` gives or its best miss, unless it is plain beforehand that it would miss. */
  sift(form: Form, candidate: Candidate, isOutdone: boolean, attempt: () => Iterable<Plan | Miss>): Result {
    const offer = offerOf(form, candidate);
    if (offer.tables.length && !offer.tables.some((table) => this.#operators.has(table))) return undefined;
    const objection = this.#objection(offer);
    if (objection) return objection;
    // Reflections that differ only in what the query does not need miss alike.
    const isAlike = ({ holdings }: Offer): boolean =>
      this.#needs.every(({ key }) => holdings.get(key)?.spelling === offer.holdings.get(key)?.spelling);
    const missed = offer.shape === undefined ? undefined : this.#misses.get(offer.shape);
    let miss = missed?.find((other) => isAlike(other.offer))?.miss;
    if (miss || isOutdone) return miss ?? OUTDONE;
    for (const result of attempt()) {
      // Further pairings only permute the tables of a self-join, which the next round comes to.
      if (!(result instanceof Miss)) return result;
      if (!miss || result.progress > miss.progress) miss = result;
    }
    if (offer.shape !== undefined && miss && miss.stage !== 'order' && !candidate.appended)
      this.#misses.set(offer.shape, [...(missed ?? []), { offer, miss }]);
    return miss;
  }

  #objection({ required, ranges, holdings, tables }: Offer): Miss | undefined {
    for (const { table, miss } of required) if (!this.#operators.has(table)) return miss;
    for (const { field, domain, miss } of ranges) {
      if (!this.#tables.has(field.table)) continue;
      const column = this.#columns.get(field.key);
      if (!column || !this.premises().mayConfine(columnRef(column), domain)) return miss;
    }
    for (const { table, key, isMeasured, miss } of this.#needs) {
      const holding = holdings.get(key);
      if (!(isMeasured ? holding : holding?.isKept) && tables.includes(table)) return miss;
    }
    return undefined;
  }
}
