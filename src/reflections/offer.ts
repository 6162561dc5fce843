/** What a form of a reflection has, in terms of the columns of tables, which are the same in every plan. */
import { VARCHAR } from '../core/types';
import { columnRef, columnsIn, literal, substitute, type Column, type ColumnId, type Expr } from '../plan/expression';
import { fingerprint } from '../plan/fingerprint';
import { conditionsOf } from './assemble';
import { predicatesOf, sourcesOf, type Block } from './block';
import type { Candidate } from './candidate';
import { domainOf, type Domain } from './domain';
import { callExpressions, type Form } from './forms';
import { Miss } from './outcome';
import { removablesIn } from './starflake';
import { Terms } from './terms';
import { alsoJoins, fewerRows } from './wording';

export interface Field {
  /** The operator of its table's scans. */
  readonly table: string;
  readonly key: string;
  readonly column: Column;
}

/** The columns of the tables that a block scans just once. */
export function fieldsOf(block: Block): Map<ColumnId, Field> {
  const sources = sourcesOf(block);
  const fields = new Map<ColumnId, Field>();
  for (const { operator: table, plan, columns, attachment } of sources) {
    if (plan.kind !== 'scan' || attachment || sources.filter(({ operator }) => operator === table).length > 1) continue;
    for (const { column, label } of columns) fields.set(column.id, { table, key: `${table} ${label}`, column });
  }
  return fields;
}

export const fieldsIn = (exprs: readonly Expr[], fields: ReadonlyMap<ColumnId, Field>): Field[] =>
  [...columnsIn(exprs)].flatMap((id) => fields.get(id) ?? []);

/** What is stored of one field. */
interface Holding {
  /** Whether it is a value, or is filtered or joined on, and not only measured. */
  isKept: boolean;
  spelling: string;
}

export interface Offer {
  readonly tables: readonly string[];
  /** The tables that no query can leave out. */
  readonly required: readonly { readonly table: string; readonly miss: Miss }[];
  readonly ranges: readonly { readonly field: Field; readonly domain: Domain; readonly miss: Miss }[];
  readonly holdings: ReadonlyMap<string, Holding>;
  /** Spells all of it that is in no holding. Absent unless its sources are distinct tables. */
  readonly shape?: string;
}

function describe(form: Form, { forms, proofs }: Candidate): Offer {
  const { block, values, grouping } = form;
  const [fields, sources, joins] = [fieldsOf(block), sourcesOf(block), removablesIn(block, proofs)];
  const named = new Map([...fields].map(([id, { key }]) => [id, literal(key, VARCHAR)]));
  const spell = (exprs: readonly Expr[]): string => exprs.map((expr) => fingerprint(substitute(expr, named))).join();

  const conditions = block.steps.flatMap(conditionsOf);
  const filtered = fieldsIn(conditions, fields);
  const holdings = new Map(filtered.map(({ key }): [string, Holding] => [key, { isKept: true, spelling: '' }]));
  const shape = [...sources.map(({ operator }) => operator), spell(conditions), ...joins.map(({ fault }) => fault)];
  function hold(label: string, exprs: readonly Expr[], isKept: boolean): void {
    const [read, spelling] = [fieldsIn(exprs, fields), `${label}(${spell(exprs)})`];
    // What is joined on can stand for another field.
    if (read.length === 0 || read.some((field) => filtered.includes(field))) shape.push(spelling);
    for (const { key } of read) {
      const before = holdings.get(key);
      holdings.set(key, { isKept: isKept || !!before?.isKept, spelling: (before?.spelling ?? '') + spelling });
    }
  }
  for (const { value } of values) hold('', [value], true);
  for (const { value } of grouping?.measures ?? [])
    hold(`${value.name} ${value.distinct}`, callExpressions(value), false);

  const terms = new Terms([]);
  const ranges = predicatesOf(block.steps).flatMap((predicate) => {
    const [domain, field] = [domainOf(predicate, terms), fieldsIn([predicate], fields).at(0)];
    if (!domain?.cuts.length || !field || domain.term !== terms.key(columnRef(field.column))) return [];
    return { field, domain, miss: new Miss('predicates', () => fewerRows(predicate, forms.plan)) };
  });
  const tables = [...new Set([...fields.values()].map(({ table }) => table))];
  const required = sources.flatMap((source) => {
    const own = joins.filter((join) => join.source === source);
    if (sources.length === 1 || !tables.includes(source.operator) || own.some(({ fault }) => !fault)) return [];
    return {
      table: source.operator,
      isTested: own.length > 0,
      miss: new Miss('sources', () => alsoJoins(source, own.at(0)?.fault)),
    };
  });
  required.sort((a, b) => Number(b.isTested) - Number(a.isTested));
  return { tables, required, ranges, holdings, shape: tables.length === sources.length ? shape.join(';') : undefined };
}

const known = new WeakMap<Form, Offer & Pick<Candidate, 'proofs'>>();

export function offerOf(form: Form, candidate: Candidate): Offer {
  const { proofs } = candidate;
  let offer = known.get(form);
  if (!offer || (offer.proofs !== proofs && proofs.length + offer.proofs.length > 0))
    known.set(form, (offer = { ...describe(form, candidate), proofs }));
  return offer;
}
