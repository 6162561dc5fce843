/** Table functions that show how a dataset's records are striped and assembled. */
import { LochanError } from '../../core/errors';
import { machineOf } from '../../core/levels/machine';
import { leavesOf, pathOf, shapeOf, type Node } from '../../core/levels/shape';
import { required, structType } from '../../core/nested';
import { didYouMean } from '../../core/suggest';
import { INTEGER, VARCHAR, type StructType } from '../../core/types';
import type { Expression, TableExpressionOf } from '../../sql/ast';
import { parseQuery } from '../../sql/parser';
import { call } from '../compose';
import type { Expr } from '../expression';
import { invalid, type Place, type Relation } from './binder';
import { refsOf } from './operators';
import { bindRelation } from './queries';

const nameOf = (leaf: Node): string => pathOf(leaf).join('.');

/** The leaves at or under some paths, in the order of the schema. Without a path, all of them. */
function chosenLeaves(record: StructType, args: readonly Expression[]): Node[] {
  const leaves = leavesOf(shapeOf(record));
  const chosen = new Set(
    args.flatMap((arg) => {
      const path = arg.kind === 'string' ? arg.value : arg.kind === 'column' ? arg.path.join('.') : undefined;
      if (path === undefined) throw invalid('Name a field by its path, such as Name.Url.', arg.span);
      const found = leaves.filter((leaf) => `${nameOf(leaf)}.`.toLowerCase().startsWith(`${path}.`.toLowerCase()));
      if (found.length) return found;
      throw new LochanError(
        'not_found',
        `There is no field "${path}".${didYouMean(path, leaves.map(nameOf))}`,
        arg.span,
      );
    }),
  );
  return args.length ? leaves.filter((leaf) => chosen.has(leaf)) : leaves;
}

function machine({ binder }: Place, leaves: readonly Node[]): Relation {
  const rows = machineOf(leaves).flatMap((transitions, state) =>
    transitions.map(({ target }, level) => [
      nameOf(leaves[state]),
      level,
      target < leaves.length ? nameOf(leaves[target]) : null,
    ]),
  );
  const names = ['field', 'repetition_level', 'next_field'];
  const columns = [VARCHAR, INTEGER, VARCHAR].map((type, i) => binder.context.newColumn(names[i], type));
  return { plan: { kind: 'values', columns, rows }, names };
}

function stripes(place: Place, { plan }: Relation, record: StructType, leaves: readonly Node[]): Relation {
  const { children } = leaves[0].lineage[0];
  const [needed, chosen] = [new Set(leaves.map(({ lineage }) => lineage[1])), new Set(leaves)];
  const kept = <T>(items: readonly T[]): T[] => items.filter((_, i) => needed.has(children[i]));
  const built: Expr = {
    kind: 'nested',
    op: 'build',
    type: { ...record, fields: kept(record.fields) },
    args: kept(refsOf(plan)),
  };
  const expr = call('record_levels', [built]);
  const assignments = [{ column: place.binder.context.newColumn('entries', expr.type), expr }];
  const records: Relation = { plan: { kind: 'project', input: plan, assignments }, names: ['entries'] };
  const numbers = kept(children)
    .flatMap(leavesOf)
    .flatMap((leaf, i) => (chosen.has(leaf) ? [i + 1] : []));
  const query = parseQuery(`
    SELECT e.field, record, e.value, e.repetition_level, e.definition_level, e.max_repetition_level, e.max_definition_level
    FROM (SELECT row_number() OVER () AS record, entries FROM records), UNNEST(entries) AS u(e)
    WHERE e.leaf IN (${numbers.join()}) ORDER BY e.leaf, record, e.entry`);
  return bindRelation({ ...place, outer: undefined, commonTables: new Map([['records', () => records]]) }, query);
}

/** `dataset` is what the call's first argument names. */
export function bindInspection(place: Place, node: TableExpressionOf<'function'>, dataset?: Relation): Relation {
  if (!dataset || node.options.length)
    throw invalid(`Write ${node.name}(table), or ${node.name}(table, field, …) for some of its fields.`, node.span);
  const columns = refsOf(dataset.plan);
  const record = required(structType(dataset.names.map((name, i) => ({ name, type: columns[i].type }))));
  const leaves = chosenLeaves(record, node.args.slice(1));
  return node.name === 'stripes' ? stripes(place, dataset, record, leaves) : machine(place, leaves);
}
