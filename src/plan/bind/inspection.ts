/** Table functions that show how a dataset's records are striped and assembled. */
import { LochanError } from '../../core/errors';
import { machineOf } from '../../core/levels/machine';
import { leavesOf, pathOf, shapeOf, type Node } from '../../core/levels/shape';
import { required, structType, withChildren } from '../../core/nested';
import { didYouMean } from '../../core/suggest';
import { INTEGER, VARCHAR, type SqlType, type StructType } from '../../core/types';
import type { Expression, TableExpressionOf } from '../../sql/ast';
import { parseQuery } from '../../sql/parser';
import { call, cast } from '../compose';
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

/** A node's type with only the needed fields. The entries of a map keep both of theirs. */
function prunedType(node: Node, needed: ReadonlySet<Node>): SqlType {
  const keepsAll = !needed.has(node) || node.lineage.at(-2)?.type.kind === 'map';
  const kept = node.children.filter((child) => keepsAll || needed.has(child));
  return withChildren(
    node.type,
    kept.map((child) => ({ name: child.name, type: prunedType(child, needed) })),
  );
}

function stripes(place: Place, { plan }: Relation, leaves: readonly Node[]): Relation {
  const [root] = leaves[0].lineage;
  const [needed, chosen] = [new Set(leaves.flatMap(({ lineage }) => lineage)), new Set(leaves.map(nameOf))];
  const columns = refsOf(plan);
  const args = root.children.flatMap((child, i) =>
    needed.has(child) ? [cast(columns[i], prunedType(child, needed))] : [],
  );
  const built: Expr = { kind: 'nested', op: 'build', type: prunedType(root, needed), args };
  const expr = call('record_levels', [built]);
  const assignments = [{ column: place.binder.context.newColumn('entries', expr.type), expr }];
  const records: Relation = { plan: { kind: 'project', input: plan, assignments }, names: ['entries'] };
  const numbers = leavesOf(shapeOf(built.type)).flatMap((leaf, i) => (chosen.has(nameOf(leaf)) ? [i + 1] : []));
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
  return node.name === 'stripes' ? stripes(place, dataset, leaves) : machine(place, leaves);
}
