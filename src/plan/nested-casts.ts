/** A cast between nested types is made of the casts of their leaves, so it reads only the fields that are used. */
import { LochanError } from '../core/errors';
import { childrenOf, isNested, withChildren } from '../core/nested';
import { sameType, typeName, type SqlType } from '../core/types';
import type { Value } from '../core/values';
import { fieldSources } from '../functions/coercion';
import { literal, type Expr } from './expression';
import { build, elementType, field, mapElements, mapStruct } from './nesting';

/** The same nesting with other leaves. */
export const mapLeaves = (type: SqlType, change: (leaf: SqlType) => SqlType): SqlType =>
  isNested(type)
    ? withChildren(
        type,
        childrenOf(type).map((child) => ({ ...child, type: mapLeaves(child.type, change) })),
      )
    : change(type);

/** Gives nothing where the two are not of one kind. */
export function castNested(expr: Expr, to: SqlType, cast: (part: Expr, type: SqlType) => Expr): Expr | undefined {
  const from = expr.type;
  if (from.kind !== to.kind) return undefined;
  if (sameType(from, to)) return expr;
  const targets = childrenOf(to);
  if (to.kind === 'struct') {
    const sources = fieldSources(childrenOf(from), targets);
    if (!sources)
      throw new LochanError(
        'type_mismatch',
        `There is no cast from ${typeName(from)} to ${typeName(to)}: their fields do not match.`,
      );
    return mapStruct(expr, to, (struct) =>
      targets.map(({ type }, i) => (sources[i] < 0 ? literal(null, type) : cast(field(struct, sources[i]), type))),
    );
  }
  const convert = (element: Expr): Expr => cast(element, targets[0].type);
  if (expr.kind === 'literal') {
    const elements = (expr.value as readonly Value[]).map((value) => convert(literal(value, elementType(expr))));
    if (elements.every(({ kind }) => kind === 'literal')) return build(to, elements);
  }
  return mapElements(expr, convert, to);
}
