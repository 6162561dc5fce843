import { childrenOf } from '../../core/nested';
import type { TableExpressionOf } from '../../sql/ast';
import { field } from '../nesting';
import type { Place, Relation } from './binder';
import { project, refsOf } from './operators';
import { bindUnnestTable } from './unnests';

export const jsonTables: ReadonlySet<string> = new Set(['json_each', 'json_tree']);

/** The function of that name gives a list of structs. Each is a row, and its fields are the columns. */
export function bindJsonTable(place: Place, node: TableExpressionOf<'function'>): Relation {
  const { name, args, span } = node;
  const { plan } = bindUnnestTable(place, { ...node, args: [{ kind: 'call', name, args, span }] });
  const [row, ...ordinality] = refsOf(plan);
  const fields = childrenOf(row.type);
  const names = [...fields.map((column) => column.name), ...ordinality.map(() => 'ordinality')];
  return { plan: project(place.binder, plan, [...fields.map((_, i) => field(row, i)), ...ordinality], names), names };
}
