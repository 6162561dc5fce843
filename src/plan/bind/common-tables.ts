/** The WITH clause. */
import { LochanError } from '../../core/errors';
import { INTEGER } from '../../core/types';
import type { CommonTable, Query, QueryBody } from '../../sql/ast';
import type { Plan } from '../logical';
import { nodesOf, outputOf } from '../traversal';
import { invalid, type Binder, type CommonTableReader, type Place, type Relation } from './binder';
import { datasetsRead } from './datasets';
import { castColumns } from './operators';
import { PivotRequest } from './pivots';
import { bindRelation } from './queries';
import { sameName } from './scope';
import { checkWidth } from './set-operations';
import { standingFor } from './size';
import { renamed } from './tables';

interface Definition {
  readonly relation: number;
  readonly plan: Plan;
}

function reference(binder: Binder, relation: number, { plan, names }: Relation): Relation {
  const columns = outputOf(plan).map(({ type }, i) => binder.context.newColumn(names[i], type));
  return { plan: standingFor({ kind: 'reference', relation, columns }, plan), names };
}

const withTable = (place: Place, name: string, read: CommonTableReader): Place => ({
  ...place,
  commonTables: new Map(place.commonTables).set(name.toLowerCase(), read),
});

export function withCommonTables(outer: Place, clause: Query['with'], bind: (place: Place) => Relation): Relation {
  if (!clause) return bind(outer);
  const definitions: Definition[] = [];
  try {
    let place = outer;
    for (const [index, table] of clause.tables.entries()) {
      const { text, span } = table.name;
      if (clause.tables.findIndex(({ name }) => sameName(name.text, text)) < index)
        throw new LochanError('already_exists', `The WITH clause defines "${text}" twice.`, span);
      place = withTable(place, text, define(place, table, clause.recursive, definitions));
    }
    const { plan, names } = bind(place);
    return { plan: under(definitions, plan), names };
  } catch (error) {
    throw error instanceof PivotRequest ? new PivotRequest(under(definitions, error.plan), error.span) : error;
  }
}

/** Puts the definitions that `body` needs around it. */
function under(definitions: readonly Definition[], body: Plan): Plan {
  const needed = new Set<number>();
  const note = (plan: Plan): void =>
    nodesOf(plan).forEach((node) => node.kind === 'reference' && needed.add(node.relation));
  note(body);
  return definitions.reduceRight((inner: Plan, { relation, plan }) => {
    if (!needed.has(relation)) return inner;
    note(plan);
    return { kind: 'with', relation, definition: plan, body: inner };
  }, body);
}

function define(place: Place, table: CommonTable, mayRecurse: boolean, definitions: Definition[]): CommonTableReader {
  try {
    const isRecursive = mayRecurse && reads(table.query, table);
    const bound = isRecursive ? bindRecursion(place, table) : withColumnNames(bindRelation(place, table.query), table);
    const relation = place.binder.context.newRelation();
    definitions.push({ relation, plan: bound.plan });
    return () => reference(place.binder, relation, bound);
  } catch (error) {
    if (!(error instanceof LochanError) || error.code === 'limit_exceeded') throw error;
    // A fault in a table that nothing reads does no harm.
    return () => {
      throw error;
    };
  }
}

const withColumnNames = (relation: Relation, { columns }: CommonTable): Relation => ({
  ...relation,
  names: renamed(relation.names, columns.slice(0, relation.names.length)),
});

const reads = (body: QueryBody, { name }: CommonTable): boolean =>
  datasetsRead(body).some(
    (read) => read.kind === 'path' && read.path.length === 1 && sameName(read.path[0], name.text),
  );

function bindRecursion(outer: Place, table: CommonTable): Relation {
  const { query, name } = table;
  const { body } = query;
  if (body.kind !== 'setOperation' || body.op !== 'union' || body.byName)
    return withColumnNames(bindRelation(outer, query), table);
  if (query.orderBy ?? query.limit ?? query.offset)
    throw invalid(`The recursive table "${name.text}" cannot have ORDER BY or LIMIT.`, name.span);
  const last = body.inputs.length - 1;

  return withCommonTables(outer, query.with, (place) => {
    const { binder } = place;
    const first = withColumnNames(
      bindRelation(place, last > 1 ? { ...body, inputs: body.inputs.slice(0, last) } : body.inputs[0]),
      table,
    );
    const types = outputOf(first.plan).map(({ type }) => (type.kind === 'null' ? INTEGER : type));
    const [base, names] = [castColumns(binder, first.plan, types), first.names];
    const relation = binder.context.newRelation();
    const lastRound = (): Relation => reference(binder, relation, { plan: base, names });
    const next = bindRelation(withTable(place, name.text, lastRound), body.inputs[last]);
    checkWidth(body, last, names.length, next);
    const step = binder.at(body.inputs[last].span, 0, () => castColumns(binder, next.plan, types));
    const columns = types.map((type, i) => binder.context.newColumn(names[i], type));
    return { plan: { kind: 'recursion', relation, base, step, columns, distinct: !body.all }, names };
  });
}
