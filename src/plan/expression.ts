import { mapList } from '../core/lists';
import { BOOLEAN, type SqlType } from '../core/types';
import type { Value } from '../core/values';
import type { Argument } from '../functions/definition';

/** Unique within a query: no two operators define the same id. */
export type ColumnId = number;

export interface Column {
  readonly id: ColumnId;
  readonly name: string;
  readonly type: SqlType;
}

/** `is` and `is not` are IS NOT DISTINCT FROM and IS DISTINCT FROM. */
export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>=' | 'is' | 'is not';

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly type: SqlType;
  /** Every subexpression, so that one traversal serves all kinds. */
  readonly args: readonly Expr[];
}

/**
 * A bound expression. Every conversion is an explicit cast: a call's arguments have the types of its overload, and the
 * sides of a comparison, like the results of a CASE, have one type. Subqueries are joins, never expressions.
 */
export type Expr =
  | (Node<'column'> & { readonly id: ColumnId })
  | (Node<'literal'> & { readonly value: Value })
  /** `overload` indexes the overloads of the scalar function `name`. Arithmetic operators are calls too. */
  | (Node<'call'> & { readonly name: string; readonly overload: number })
  /** With `orNull`, a value that does not convert gives NULL. */
  | (Node<'cast'> & { readonly orNull: boolean })
  | (Node<'compare'> & { readonly op: Comparison })
  /** Whether `args[0]` is among constants of its type, none of them NULL. */
  | (Node<'in'> & { readonly values: readonly Value[] })
  /** AND and OR take any number of arguments. */
  | Node<'and'>
  | Node<'or'>
  | Node<'not'>
  | Node<'isNull'>
  /** The arguments are WHEN, THEN, WHEN, THEN, …, ELSE. Only the branch taken is evaluated. */
  | Node<'case'>
  /** Evaluates no further than the first argument that is not NULL. */
  | Node<'coalesce'>
  /** NULL where computing its argument fails. */
  | Node<'try'>
  | (Node<'nested'> & NestedOperation)
  /** Only as an argument of a nested operation. Its own argument is its body, and its type is the body's. */
  | (Node<'lambda'> & { readonly id: number })
  /** Of the nearest lambda around it that has this id. */
  | (Node<'parameter'> & { readonly lambda: number; readonly position: number });

/** What compiled code does to a nested value without packing it. To these, a map is a list of its entries. */
type NestedOperation =
  /** A list of the arguments, or a struct of them. */
  | { readonly op: 'build' }
  | { readonly op: 'field'; readonly index: number }
  /** Of a list and BIGINTs: places count from 1, or backwards from -1. A slice includes both of its ends. */
  | { readonly op: 'length' | 'element' | 'slice' }
  /** The same list, but empty in place of NULL. */
  | { readonly op: 'orEmpty' }
  /**
   * Of a list, and a lambda of an element and its place. To `transform` a struct is to give it to the lambda unless it
   * is NULL. The lambda of `reduce` first takes the result so far, which starts as a third argument if there is one.
   */
  | { readonly op: 'transform' | 'filter' | 'reduce' }
  /** An aggregate over structs of its arguments, which lie `depth` lists deep. */
  | {
      readonly op: 'summary';
      readonly name: string;
      readonly overload: number;
      readonly arguments: readonly Argument[];
      readonly depth: number;
      readonly distinct: boolean;
    };

export type ExprOf<Kind extends Expr['kind']> = Extract<Expr, { kind: Kind }>;

export const columnRef = ({ id, type }: Pick<Column, 'id' | 'type'>): Expr => ({ kind: 'column', id, type, args: [] });
export const literal = (value: Value, type: SqlType): Expr => ({ kind: 'literal', value, type, args: [] });
export const compare = (op: Comparison, left: Expr, right: Expr): Expr => ({
  kind: 'compare',
  op,
  type: BOOLEAN,
  args: [left, right],
});
export const not = (input: Expr): Expr => ({ kind: 'not', type: BOOLEAN, args: [input] });
export const isNull = (input: Expr): Expr => ({ kind: 'isNull', type: BOOLEAN, args: [input] });

export const TRUE = literal(true, BOOLEAN);
export const FALSE = literal(false, BOOLEAN);

function junction(kind: 'and' | 'or', terms: readonly Expr[], neutral: Expr): Expr {
  const args = terms.flatMap((term) => (term.kind === kind ? term.args : [term]));
  return args.length > 1 ? { kind, type: BOOLEAN, args } : (args[0] ?? neutral);
}

export const and = (terms: readonly Expr[]): Expr => junction('and', terms, TRUE);
export const or = (terms: readonly Expr[]): Expr => junction('or', terms, FALSE);

export const conjuncts = (expr: Expr): readonly Expr[] => (expr.kind === 'and' ? expr.args.flatMap(conjuncts) : [expr]);

/** Rebuilds a node over changed arguments, and returns the same node where none changed. */
export function mapArgs(expr: Expr, change: (arg: Expr) => Expr): Expr {
  if (expr.args.length === 0) return expr;
  const args = mapList(expr.args, (arg) => change(arg));
  return args === expr.args ? expr : { ...expr, args };
}

/** Rewrites bottom-up. */
export const transform = (expr: Expr, rewrite: (node: Expr) => Expr): Expr =>
  rewrite(mapArgs(expr, (arg) => transform(arg, rewrite)));

export const substitute = (expr: Expr, replacements: ReadonlyMap<ColumnId, Expr>): Expr =>
  transform(expr, (node) => (node.kind === 'column' ? (replacements.get(node.id) ?? node) : node));

export const someNode = (expr: Expr, test: (node: Expr) => boolean): boolean =>
  test(expr) || expr.args.some((arg) => someNode(arg, test));

export function columnsIn(exprs: readonly Expr[], found = new Set<ColumnId>()): Set<ColumnId> {
  for (const expr of exprs) {
    if (expr.kind === 'column') found.add(expr.id);
    else columnsIn(expr.args, found);
  }
  return found;
}

/** Whether an expression uses a parameter of a lambda that lies outside it. */
export const isOpen = (expr: Expr, within: readonly number[] = []): boolean =>
  expr.kind === 'parameter'
    ? !within.includes(expr.lambda)
    : expr.args.some((arg) => isOpen(arg, expr.kind === 'lambda' ? [...within, expr.id] : within));

/** For a column, or a field that is reached from one through structs alone: the column, and each field's index. */
export function pathOf(expr: Expr): { readonly id: ColumnId; readonly fields: readonly number[] } | undefined {
  if (expr.kind === 'column') return { id: expr.id, fields: [] };
  if (expr.kind !== 'nested' || expr.op !== 'field') return undefined;
  const path = pathOf(expr.args[0]);
  return path && { id: path.id, fields: [...path.fields, expr.index] };
}
