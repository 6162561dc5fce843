import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Runtime } from '../../../src/codegen/runtime';
import { childrenOf, isNested } from '../../../src/core/nested';
import { compareValues } from '../../../src/core/values';
import { evaluate } from '../../../src/exec/evaluate';
import { compare, literal, type Expr } from '../../../src/plan/expression';
import { field, mapElements, mapStruct } from '../../../src/plan/nesting';
import { nestedType, valueOf } from './records';

const runtime = new Runtime(1 << 28);
const run = (expr: Expr) => evaluate(runtime, expr, { timeZone: 'UTC', now: 0n });

/** The same value, taken apart to its leaves and packed again by compiled code. */
function rebuilt(expr: Expr): Expr {
  const { type } = expr;
  if (!isNested(type)) return expr;
  if (type.kind !== 'struct') return mapElements(expr, rebuilt, type);
  const opaque: Expr = { kind: 'coalesce', type, args: [expr] };
  return mapStruct(opaque, type, (struct) => childrenOf(type).map((_, i) => rebuilt(field(struct, i))));
}

test('compiled code and JavaScript pack, compare and order any value alike', () => {
  const pairs = nestedType(3).chain((type) => fc.tuple(fc.constant(type), valueOf(type), valueOf(type)));
  const property = fc.property(pairs, ([type, a, b]) => {
    const [first, second] = [literal(a, type), literal(b, type)];
    expect(run(rebuilt(first))).toEqual(a);
    expect(run(compare('is', rebuilt(first), first))).toBe(true);
    if (a === null || b === null) return;
    expect(run(compare('=', first, rebuilt(second)))).toBe(compareValues(a, b) === 0);
    expect(run(compare('<', first, second))).toBe(compareValues(a, b) < 0);
  });
  fc.assert(property, { seed: 4, numRuns: 150 });
});
