/**
 * Turns most reflections away with a few look-ups, before the costly pairing. It compares the columns of tables that
 * each side reads once. It only ever says no, so it can cost a match but never an answer.
 */
import { columnRef, columnsIn, type Column, type ColumnId, type Expr } from '../plan/expression';
import type { AggregateCall } from '../plan/logical';
import { conditionsOf } from './assemble';
import { predicatesOf, sourcesOf, type Block } from './block';
import { domainOf, type Domain } from './domain';
import { callExpressions, type Form, type Forms } from './forms';
import { Miss } from './outcome';
import type { Premises } from './premises';
import { Terms } from './terms';
import { fewerRows, lacksColumn, lacksMeasure, once } from './wording';

/** A column of a table, under a key that is the same in every plan. */
interface Field {
  readonly table: string;
  readonly key: string;
  readonly column: Column;
}

/** The columns of the tables that a block scans just once. */
function fieldsOf(block: Block): Map<ColumnId, Field> {
  const sources = sourcesOf(block);
  const fields = new Map<ColumnId, Field>();
  for (const { operator: table, plan, columns, attachment } of sources) {
    if (plan.kind !== 'scan' || attachment || sources.filter(({ operator }) => operator === table).length > 1) continue;
    for (const { column, label } of columns) fields.set(column.id, { table, key: `${table} ${label}`, column });
  }
  return fields;
}

const fieldsIn = (exprs: readonly Expr[], fields: ReadonlyMap<ColumnId, Field>): Field[] =>
  [...columnsIn(exprs)].flatMap((id) => fields.get(id) ?? []);

/** What a form has to offer. */
interface Offer {
  readonly tables: readonly string[];
  /** The fields that it keeps, filters or joins on, and those together with the ones that it measures. */
  readonly kept: ReadonlySet<string>;
  readonly mentioned: ReadonlySet<string>;
  readonly ranges: readonly { readonly field: Field; readonly domain: Domain; readonly miss: Miss }[];
}

const offers = new WeakMap<Form, Offer>();

function offerOf(form: Form, { plan }: Forms): Offer {
  const fields = fieldsOf(form.block);
  const keysIn = (exprs: readonly Expr[]): string[] => fieldsIn(exprs, fields).map(({ key }) => key);
  const kept = keysIn([...form.values.map(({ value }) => value), ...form.block.steps.flatMap(conditionsOf)]);
  const measured = keysIn(form.grouping?.measures.flatMap(({ value }) => callExpressions(value)) ?? []);
  const terms = new Terms([]);
  const ranges = predicatesOf(form.block.steps).flatMap((predicate) => {
    const [domain, field] = [domainOf(predicate, terms), fieldsIn([predicate], fields).at(0)];
    if (!domain?.cuts.length || !field || domain.term !== terms.key(columnRef(field.column))) return [];
    return {
      field,
      domain,
      miss: new Miss(
        'predicates',
        once(() => fewerRows(predicate, plan)),
      ),
    };
  });
  const tables = [...new Set([...fields.values()].map(({ table }) => table))];
  const offer = { tables, kept: new Set(kept), mentioned: new Set([...kept, ...measured]), ranges };
  offers.set(form, offer);
  return offer;
}

interface Need extends Field {
  readonly isMeasured: boolean;
  readonly miss: Miss;
}

/** What one part of a query needs: the rows of a block, some values of each, and aggregates of them. */
export class Screen {
  readonly #columns = new Map<string, Column>();
  readonly #tables = new Set<string>();
  readonly #needs: Need[];

  constructor(
    block: Block,
    private readonly premises: () => Premises,
    values: readonly Expr[],
    calls?: readonly AggregateCall[],
  ) {
    const fields = fieldsOf(block);
    for (const { table, key, column } of fields.values()) {
      this.#columns.set(key, column);
      this.#tables.add(table);
    }
    const nameOf = (id: ColumnId): string => fields.get(id)?.column.name ?? 'a column of another table';
    const need = (field: Field, isMeasured: boolean, reason: () => string): Need => ({
      ...field,
      isMeasured,
      miss: new Miss(isMeasured ? 'aggregates' : 'columns', once(reason)),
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

  /** Why a form cannot serve, if that is plain to see. */
  objection(form: Form, forms: Forms): Miss | undefined {
    const { tables, kept, mentioned, ranges } = offers.get(form) ?? offerOf(form, forms);
    // Where it has tables that this part lacks, the joins are the better reason, or may be left out.
    for (const table of tables) if (!this.#tables.has(table)) return undefined;
    for (const { field, domain, miss } of ranges) {
      const column = this.#columns.get(field.key);
      if (!column || !this.premises().mayConfine(columnRef(column), domain)) return miss;
    }
    for (const { table, key, isMeasured, miss } of this.#needs)
      if (!(isMeasured ? mentioned : kept).has(key) && tables.includes(table)) return miss;
    return undefined;
  }
}
