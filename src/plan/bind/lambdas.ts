/** The calls whose arguments are more than values: lambdas, and fields with names. */
import { childrenOf, listType } from '../../core/nested';
import { BIGINT, BOOLEAN, NULL, type SqlType } from '../../core/types';
import { commonType } from '../../functions/coercion';
import type { SqlFunction } from '../../functions/definition';
import { noOverload } from '../../functions/resolve';
import type { Call, ExpressionOf } from '../../sql/ast';
import { cast, choose, compose, operandOf } from '../compose';
import { columnRef, columnsIn, compare, FALSE, isNull, literal, TRUE, type Comparison, type Expr } from '../expression';
import {
  elementType,
  field,
  filtered,
  filterElements,
  lambda,
  operation,
  structOf,
  transformed,
  variable,
  type Variable,
} from '../nesting';
import { invalid, type Site } from './binder';
import { columnsBehind, reusable } from './deferred';
import { bindExpression } from './expressions';
import { bigint } from './operators';
import { gathered } from './paths';
import { sameName } from './scope';

function bindBody(site: Site, node: ExpressionOf<'lambda'>, types: readonly SqlType[]): [Variable[], Expr] {
  const { binder } = site;
  if (node.parameters.length > types.length || node.parameters.length < types.length - 1)
    throw invalid(`This lambda takes ${types.length - 1} or ${types.length} parameters.`, node.span);
  const variables = types.map(variable);
  const parameters = new Map(site.parameters);
  node.parameters.forEach(({ text }, i) => parameters.set(text.toLowerCase(), variables[i]));
  const body = bindExpression({ ...site, parameters }, node.body);
  const deferred = [...columnsIn([body])].flatMap((id) => binder.deferred.get(id)?.column ?? []);
  const hidden = columnsBehind(binder, deferred.map(columnRef));
  if (variables.some(({ id }) => hidden.has(id)))
    throw invalid("A subquery cannot use a lambda's parameter.", node.span);
  return [variables, body];
}

const asList = (expr: Expr): Expr => (expr.type.kind === 'null' ? cast(expr, listType(NULL)) : expr);

export function bindLambdaCall(site: Site, entry: SqlFunction, { args: [first, node, ...more] }: Call): Expr {
  const [list, start] = [first, ...more].flatMap((arg) => (arg ? bindExpression(site, arg) : [])) as (
    Expr | undefined
  )[];
  const isReduce = entry.name === 'list_reduce';
  if (!list || node?.kind !== 'lambda' || more.length > Number(isReduce))
    throw invalid(`${entry.name} is called as ${entry.usage}.`);
  const input = asList(gathered(site, list));
  if (input.type.kind !== 'list') throw noOverload(entry, [operandOf(input)]);
  const types = [elementType(input), BIGINT];
  if (!isReduce) {
    const [variables, body] = bindBody(site, node, types);
    return entry.name === 'list_filter'
      ? filtered(input, variables, cast(body, BOOLEAN))
      : transformed(input, variables, body);
  }
  const type = start ? (commonType([{ type: start.type }, { type: types[0] }]) ?? start.type) : types[0];
  const [variables, body] = bindBody(site, node, [type, ...types]);
  const args = [input, lambda(variables, cast(body, type)), ...(start ? [cast(start, type)] : [])];
  return { kind: 'nested', op: 'reduce', type, args };
}

/** `struct_pack`, `struct_insert` and `struct_update`. A column gives its own name to a field that has none. */
export function bindStruct(site: Site, entry: SqlFunction, { args, named = [] }: Call): Expr {
  const base = entry.name !== 'struct_pack' && args.length > 0 ? bindExpression(site, args[0]) : undefined;
  const written = args.slice(base ? 1 : 0).map((value) => {
    if (value.kind !== 'column') throw invalid('A field needs a name, as in name := value.', value.span);
    return { name: { text: value.path[value.path.length - 1] }, value };
  });
  const added = [...written, ...named].map(({ name, value }) => ({
    name: name.text,
    expr: bindExpression(site, value),
  }));
  if (added.length === 0 || added.some(({ name }) => !name))
    throw invalid('A struct needs a field, and each field a name.');
  if (base && base.type.kind !== 'struct') throw noOverload(entry, [operandOf(base)]);
  const kept = base ? childrenOf(base.type).map(({ name }, i) => ({ name, expr: field(base, i) })) : [];
  if (entry.name !== 'struct_update') return structOf([...kept, ...added]);
  const updated = kept.map((old) => added.find(({ name }) => sameName(name, old.name)) ?? old);
  return structOf([...updated, ...added.filter((part) => !updated.includes(part))]);
}

export function bindAnyElement(site: Site, op: Comparison, node: ExpressionOf<'quantifiedList'>): Expr {
  const [value, list] = [node.operand, node.list].map((part) => reusable(site.binder, bindExpression(site, part)));
  const elements = asList(gathered(site, list));
  if (elements.type.kind !== 'list') throw invalid('ANY and ALL take a list or a subquery.', node.list.span);
  return anyElement(op, value, elements);
}

/** `x op ANY (list)` is TRUE if it holds for an element, and otherwise NULL if it is NULL for one. */
export function anyElement(op: Comparison, value: Expr, elements: Expr): Expr {
  const holdsForOne = (outcome: (test: Expr) => Expr): Expr => {
    const matches = filterElements(elements, (element) => outcome(compose.compare(op, value, element)));
    return compare('>', operation('length', matches), bigint(0));
  };
  return choose([holdsForOne((test) => test), holdsForOne(isNull)], [TRUE, literal(null, BOOLEAN)], FALSE);
}
