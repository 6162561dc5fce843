/** An UNPIVOT joins each row with a list of the columns' names, and picks the value that goes with the name. */
import { INTEGER, VARCHAR } from '../../core/types';
import type { Expression, Unpivot } from '../../sql/ast';
import { printExpression } from '../../sql/printer';
import { walk } from '../../sql/traversal';
import { choose, unify } from '../compose';
import { and, columnRef, compare, isNull, literal, not } from '../expression';
import type { Plan } from '../logical';
import { invalid, type Place, type Relation, type Site } from './binder';
import { attach } from './deferred';
import { bindExpression } from './expressions';
import { ownColumn } from './names';
import { filter, project, refsOf } from './operators';
import { unmentioned } from './pivots';
import { expandItem } from './stars';
import { bindTable } from './tables';

/** An expression goes by the column in it. */
function labelOf(site: Site, tree: Expression): string {
  let label: string | undefined;
  walk(tree, (node) => void (label ??= node.kind === 'column' ? ownColumn(site, node)?.name : undefined));
  return label ?? printExpression(tree);
}

export function bindUnpivot(place: Place, node: Unpivot): Relation {
  const { binder } = place;
  const source = bindTable(place, node.source);
  const site: Site = { ...place, scope: source.scope, clause: 'UNPIVOT' };
  const entries = node.items
    .flatMap((item) => expandItem(site, item))
    .map(({ node: entry, name, aliased }) => {
      const fields = entry.kind === 'row' ? entry.items : [entry];
      if (fields.length !== node.valueColumns.length)
        throw invalid(
          `This gives ${fields.length} values, but the UNPIVOT names ${node.valueColumns.length} value columns.`,
          entry.span,
        );
      return { fields, label: aliased ? name : fields.map((field) => labelOf(site, field)).join('_') };
    });
  if (entries.length === 0) throw invalid('The UNPIVOT has no columns left.');

  const columns = [binder.context.newColumn('index', INTEGER), binder.context.newColumn('label', VARCHAR)];
  const labels: Plan = { kind: 'values', columns, rows: entries.map(({ label }, i) => [i, label]) };
  const tests = entries.slice(1).map((_, i) => compare('=', columnRef(columns[0]), literal(i, INTEGER)));
  const values = node.valueColumns.map((_, i) => {
    const choices = unify(
      entries.map(({ fields }) => bindExpression(site, fields[i])),
      'the values of an UNPIVOT',
    );
    return choose(tests, choices.slice(0, -1), choices[tests.length]);
  });
  const kept = unmentioned(
    site,
    entries.flatMap(({ fields }) => fields),
  );
  const names = [...kept.map(({ name }) => name), node.nameColumn.text, ...node.valueColumns.map(({ text }) => text)];
  const pairs: Plan = {
    kind: 'join',
    type: 'inner',
    left: attach(binder, source.plan, values),
    right: labels,
    conditions: [],
  };
  const plan = project(binder, pairs, [...kept.map(({ expr }) => expr), columnRef(columns[1]), ...values], names);
  const hasValues = refsOf(plan)
    .slice(-values.length)
    .map((value) => not(isNull(value)));
  return { plan: node.includeNulls ? plan : filter(plan, and(hasValues)), names };
}
