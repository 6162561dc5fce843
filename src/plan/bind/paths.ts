/** Steps into nested values: fields, subscripts, and Dremel's paths through repeated fields. */
import { LochanError } from '../../core/errors';
import { typeName, VARCHAR } from '../../core/types';
import { rewrite } from '../../sql/traversal';
import type { ColumnName, Expression, ExpressionOf } from '../../sql/ast';
import { call } from '../compose';
import { literal, someNode, type Expr } from '../expression';
import { isVariable } from '../nesting';
import { invalid, type Site } from './binder';
import { folded } from './constants';
import { bindExpression } from './expressions';
import { bigint } from './operators';

/** One element of a list, as a path through it means it. */
function elementOf({ repetitions }: Site, list: Expr): Expr {
  if (repetitions && !someNode(list, isVariable)) return repetitions.enter(list);
  throw invalid('A path cannot go through a list here. Use UNNEST to make rows of its elements, or list_transform.');
}

/** Where only a list makes sense, a path through repeated fields is the list of all its values in the record. */
export function gathered({ repetitions }: Site, value: Expr): Expr {
  if (!repetitions || value.type.kind === 'list') return value;
  const chain = repetitions.unflattened([value]);
  return chain.slice(1).reduce((lists) => call('flatten', [lists]), repetitions.nest(chain, value));
}

export function bindField(site: Site, value: Expr, name: string): Expr {
  while (value.type.kind === 'list') value = elementOf(site, value);
  const { type } = value;
  const args = [value, literal(name, VARCHAR)];
  if (type.kind === 'struct' || type.kind === 'null') return call('struct_extract', args);
  if (type.kind === 'map') return call('map_extract_value', args);
  if (type.isJson) return call('json_extract', args);
  throw new LochanError('type_mismatch', `A value of the type ${typeName(type)} has no field "${name}".`);
}

export function bindSubscript(site: Site, { operand, slice, from, to, step }: ExpressionOf<'subscript'>): Expr {
  const value = bindExpression(site, operand);
  const bound = (node: Expression | undefined): Expr | undefined =>
    node && folded(site.binder, bindExpression(site, node));
  const [start, end, stride] = [from, to, step].map(bound);
  if (start && !slice) return call(value.type.isJson ? 'json_extract' : 'array_extract', [value, start]);
  const first = stride?.kind === 'literal' && Number(stride.value) < 0 ? -1 : 1;
  return call('array_slice', [value, start ?? bigint(first), end ?? bigint(-first), ...(stride ? [stride] : [])]);
}

/** A name that, where it ends at a list, stands for each of its elements. */
export const eachOf = (node: Expression): Expression =>
  node.kind === 'column' ? Object.assign({ ...node }, { each: true }) : node;

const withOperands = (node: Expression, change: (operand: Expression) => Expression): Expression =>
  rewrite(node, (part) => (part === node ? undefined : change(part as Expression)));

const OPERATORS = new Set(['call', 'binary', 'unary', 'junction', 'is', 'between', 'in', 'match', 'cast', 'case']);
const OF_LISTS = /^(list|array)_|^(len|contains|flatten|apply|filter|reduce|aggregate)$/;

/** As `eachOf`, for the names throughout an expression, except where one is indexed or given to a function of lists. */
export const eachThroughout = (node: Expression): Expression =>
  OPERATORS.has(node.kind) && !(node.kind === 'call' && (node.within || OF_LISTS.test(node.name)))
    ? withOperands(node, eachThroughout)
    : eachOf(node);

/** What a name means, given the value that its path ends at. */
export function finishPath(site: Site, node: ColumnName, value: Expr): Expr {
  while ('each' in node && value.type.kind === 'list') value = elementOf(site, value);
  return value;
}

/**
 * DuckDB's meaning comes first, so `len(Links.Forward)` is of the list. Only where that is refused, as it is in
 * `Links.Forward > 30`, do the names of lists among a node's operands stand for their elements.
 */
export function orForEach(site: Site, node: Expression, bind: (node: Expression) => Expr): Expr {
  try {
    return bind(node);
  } catch (error) {
    const isOwn = error instanceof LochanError && !error.span && ['type_mismatch', 'conversion'].includes(error.code);
    const retry = isOwn && site.repetitions && withListsEntered(site, node);
    if (!retry) throw error;
    site.binder.countExpansion();
    try {
      return bind(retry);
    } catch (second) {
      throw second instanceof LochanError && second.code !== 'type_mismatch' ? second : error;
    }
  }
}

function withListsEntered(site: Site, node: Expression): Expression | undefined {
  if (!OPERATORS.has(node.kind)) return undefined;
  let hasList = false;
  const entered = withOperands(node, (part) => {
    if (part.kind !== 'column' || site.parameters?.has(part.path[0].toLowerCase())) return part;
    if (bindExpression(site, part).type.kind !== 'list') return part;
    hasList = true;
    return eachOf(part);
  });
  return hasList ? entered : undefined;
}
