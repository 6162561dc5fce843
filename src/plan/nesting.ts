/** Makes the expressions that build nested values and look into them. */
import { assert, LochanError } from '../core/errors';
import { checkNesting, childrenOf, listType, structType } from '../core/nested';
import { BIGINT, type SqlType } from '../core/types';
import type { Value } from '../core/values';
import { columnRef, literal, transform, type Expr, type ExprOf } from './expression';

export function build(type: SqlType, args: readonly Expr[]): Expr {
  checkNesting(type, 'The value');
  const values = args.flatMap((arg) => (arg.kind === 'literal' ? [arg.value] : []));
  return values.length === args.length ? literal(values, type) : { kind: 'nested', op: 'build', type, args };
}

/** The names are all empty, or else all different. */
export function structOf(fields: readonly { readonly name: string; readonly expr: Expr }[]): Expr {
  const seen = new Set<string>();
  for (const { name } of fields)
    if (name && seen.size === seen.add(name.toLowerCase()).size)
      throw new LochanError('invalid_query', `A struct cannot have two fields named "${name}".`);
  return build(
    structType(fields.map(({ name, expr }) => ({ name, type: expr.type }))),
    fields.map(({ expr }) => expr),
  );
}

export const rowOf = (exprs: readonly Expr[]): Expr => structOf(exprs.map((expr) => ({ name: '', expr })));

export function field(struct: Expr, index: number): Expr {
  const { type } = childrenOf(struct.type)[index];
  if (struct.kind === 'literal') return literal(struct.value && (struct.value as readonly Value[])[index], type);
  return { kind: 'nested', op: 'field', index, type, args: [struct] };
}

export const elementType = ({ type }: Expr): SqlType => childrenOf(type)[0].type;

/** The bounds are BIGINTs. */
export function operation(op: 'length' | 'element' | 'slice' | 'orEmpty', list: Expr, ...bounds: Expr[]): Expr {
  const type = op === 'length' ? BIGINT : op === 'element' ? elementType(list) : list.type;
  return { kind: 'nested', op, type, args: [list, ...bounds] };
}

/** A column that stands for a parameter while a lambda's body is made, and is gone once `lambda` has been called. */
export type Variable = ExprOf<'column'>;

let lastVariable = 0;

export const variable = (type: SqlType): Variable => columnRef({ id: --lastVariable, type }) as Variable;
export const isVariable = (expr: Expr): boolean => expr.kind === 'column' && expr.id < 0;

const highestLambda = (expr: Expr): number =>
  expr.kind === 'lambda' ? expr.id : expr.args.reduce((most, arg) => Math.max(most, highestLambda(arg)), 0);

/** Its id is above that of every lambda within it. So no parameter is captured, and equal lambdas get equal ids. */
export function lambda(parameters: readonly Variable[], body: Expr): Expr {
  const id = highestLambda(body) + 1;
  const closed = transform(body, (node): Expr => {
    const position = node.kind === 'column' ? parameters.findIndex((parameter) => parameter.id === node.id) : -1;
    return position < 0 ? node : { kind: 'parameter', lambda: id, position, type: node.type, args: [] };
  });
  return { kind: 'lambda', id, type: body.type, args: [closed] };
}

/** `type` is given where the input is a struct, or the result a map. */
export function transformed(
  input: Expr,
  parameters: readonly Variable[],
  body: Expr,
  type: SqlType = listType(body.type),
): Expr {
  checkNesting(type, 'The value');
  return { kind: 'nested', op: 'transform', type, args: [input, lambda(parameters, body)] };
}

export function filtered(list: Expr, parameters: readonly Variable[], condition: Expr): Expr {
  assert(condition.type.kind === 'boolean', 'a condition');
  return { kind: 'nested', op: 'filter', type: list.type, args: [list, lambda(parameters, condition)] };
}

/** The list of what `change` makes of each element. */
export function mapElements(list: Expr, change: (element: Expr) => Expr, type?: SqlType): Expr {
  const element = variable(elementType(list));
  return transformed(list, [element], change(element), type);
}

export function filterElements(list: Expr, test: (element: Expr, place: Expr) => Expr): Expr {
  const parameters = [variable(elementType(list)), variable(BIGINT)];
  return filtered(list, parameters, test(parameters[0], parameters[1]));
}

/** A struct of `type` whose fields are made from another struct. It is NULL where that one is. */
export function mapStruct(struct: Expr, type: SqlType, fieldsOf: (struct: Expr) => Expr[]): Expr {
  if (struct.kind === 'literal' && struct.value !== null) return build(type, fieldsOf(struct));
  const own = variable(struct.type);
  return transformed(struct, [own], build(type, fieldsOf(own)), type);
}
