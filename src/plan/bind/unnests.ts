/** UNNEST, and Dremio's FLATTEN: in the select list and in the FROM clause. */
import { LochanError } from '../../core/errors';
import { listType } from '../../core/nested';
import { BIGINT, NULL, typeName, type SqlType } from '../../core/types';
import type { Call, Expression, TableExpressionOf } from '../../sql/ast';
import { cast } from '../compose';
import { columnRef, columnsIn, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Assignment } from '../logical';
import { elementType } from '../nesting';
import { invalid, newBlock, type Block, type Item, type Place, type Relation, type Site } from './binder';
import { evaluated, isConstant } from './constants';
import { attach } from './deferred';
import { bindExpression } from './expressions';
import { ONE_ROW, project } from './operators';
import { Repetitions } from './repetitions';
import { Scope } from './scope';

export const unnestNames: ReadonlySet<string> = new Set(['unnest', 'flatten']);

/** The last round of unnests whose elements an expression uses, counted from 1. */
function roundOf(block: Block | undefined, expr: Expr): number {
  if (!block?.unnests.length) return 0;
  const ids = columnsIn([expr]);
  return block.unnests.findLastIndex((lists) => lists.some(({ column }) => ids.has(column.id))) + 1;
}

export const usesUnnest = ({ block }: Site, expr: Expr): boolean => roundOf(block, expr) > 0;

/** The lists that `value` stands for, with how many of them lie one within another: a path may go through several. */
function listsOf(repetitions: Repetitions | undefined, value: Expr): [lists: Expr, depth: number] {
  if (value.type.kind === 'null') return [cast(value, listType(NULL)), 1];
  const chain = repetitions?.unflattened([value]) ?? [];
  const depth = chain.length + Number(value.type.kind === 'list');
  if (depth > 0) return [repetitions?.nest(chain, value) ?? value, depth];
  const advice = {
    struct: ' The fields of a struct can be unnested only as a whole item of the select list.',
    map: ' Use map_entries(map).',
  }[value.type.kind as string];
  throw new LochanError('type_mismatch', `UNNEST takes a list, not ${typeName(value.type)}.${advice ?? ''}`);
}

/** How many levels a call takes apart. */
function depthOf(site: Site, { named = [] }: Call): number {
  let depth = 1;
  for (const { name, value } of named) {
    const option = name.text.toLowerCase();
    const expr = bindExpression(site, value);
    if ((option !== 'recursive' && option !== 'max_depth') || !isConstant(expr))
      throw invalid('UNNEST takes the constants recursive := true and max_depth := n.', name.span);
    const amount = Number(evaluated(site.binder, cast(expr, BIGINT)).value);
    if (option === 'max_depth' && amount < 1) throw invalid('max_depth is at least 1.', value.span);
    if (option === 'max_depth') depth = amount;
    else if (amount && depth === 1) depth = Infinity;
  }
  return depth;
}

/**
 * The unnests of one select list run side by side, and one within another runs in an earlier round. Each FLATTEN has a
 * round of its own, since Dremio gives every pair of the elements of two.
 */
export function bindUnnest(site: Site, node: Call, value: Expr): Expr {
  const { block, binder, clause } = site;
  if (!block || (clause !== 'SELECT' && clause !== 'ORDER BY') || site.within || site.parameters)
    throw invalid(
      `${node.name.toUpperCase()} cannot stand here. Put UNNEST(list) AS u(x) in the FROM clause, and use x.`,
    );
  const [lists, least] = listsOf(site.repetitions, value);
  let expr = lists;
  for (let left = least - 1 + depthOf(site, node); left > 0 && expr.type.kind === 'list'; left--) {
    const key = fingerprint(expr);
    const known = block.unnests.flat().find((other) => fingerprint(other.expr) === key);
    const round = node.name === 'flatten' ? block.unnests.length : roundOf(block, expr);
    const unnest: Assignment = known ?? { column: binder.context.newColumn('unnest', elementType(expr)), expr };
    if (!known) (block.unnests[round] ??= []).push(unnest);
    expr = columnRef(unnest.column);
  }
  return expr;
}

/** The type that an item will have. Nothing that binding it adds to a query is kept. */
export function typeOfItem(site: Site, before: readonly Item[], node: Expression): SqlType {
  site.binder.countExpansion();
  const repetitions = new Repetitions(site.binder, site.scope);
  return bindExpression({ ...site, block: newBlock(before), repetitions }, node).type;
}

/** An item for each field, where an UNNEST arrives at a struct. */
export function expandUnnest(site: Site, before: readonly Item[], node: Expression): Item[] | undefined {
  if (node.kind !== 'call' || node.name !== 'unnest' || node.args.length !== 1) return undefined;
  const { span } = node;
  let [value, type, depth] = [node.args[0], typeOfItem(site, before, node.args[0]), depthOf(site, node)];
  for (; depth > 0 && type.kind === 'list'; depth--)
    [value, type] = [{ kind: 'call', name: 'unnest', args: [value], span }, type.element];
  const fieldsOf = (operand: Expression, struct: SqlType, left: number): Item[] | undefined => {
    if (left === 0 || struct.kind !== 'struct') return undefined;
    return struct.fields.flatMap(({ name, type: inner }, i) => {
      const from: Expression = name
        ? { kind: 'string', value: name, span }
        : { kind: 'number', text: `${i + 1}`, span };
      const part: Expression = { kind: 'subscript', operand, slice: false, from, span };
      return fieldsOf(part, inner, left - 1) ?? { node: part, name: name || `element${i + 1}`, aliased: true };
    });
  };
  return fieldsOf(value, type, depth);
}

/** As the right side of a join, it is lateral. `asSteps` then puts the left side in the place of its one row. */
export function bindUnnestTable(place: Place, node: TableExpressionOf<'function'>): Relation {
  const { binder } = place;
  if (node.args.length !== 1 || node.options.length > 0) throw invalid('In the FROM clause, UNNEST takes one list.');
  const repetitions = new Repetitions(binder, place.outer?.scope ?? Scope.empty);
  const value = bindExpression(
    { ...place, scope: Scope.empty, clause: 'FROM', repetitions, parameters: undefined },
    node.args[0],
  );
  const [lists, depth] = listsOf(repetitions, value);
  let [plan, expr] = [attach(binder, ONE_ROW, [lists]), lists];
  const ordinality = node.ordinality ? binder.context.newColumn('ordinality', BIGINT) : undefined;
  for (let left = depth; left > 0; left--) {
    const column = binder.context.newColumn('unnest', elementType(expr));
    plan = {
      kind: 'unnest',
      input: plan,
      lists: [{ column, expr }],
      ordinality: left === 1 ? ordinality : undefined,
      outer: false,
    };
    expr = columnRef(column);
  }
  const names = ordinality ? ['unnest', 'ordinality'] : ['unnest'];
  const isBare = plan.kind === 'unnest' && plan.input === ONE_ROW;
  return {
    plan: isBare ? plan : project(binder, plan, ordinality ? [expr, columnRef(ordinality)] : [expr], names),
    names,
  };
}
