/** The nested operations of expressions, as loops over views. */
import type { Emitter } from '../../codegen/emitter';
import { asI64, integer, isTrue, nullFlag, nullWhere, type Compiled } from '../../codegen/value';
import { onlyIf, ready, viewed, viewOf, type Lazy, type View } from '../../codegen/views';
import { LochanError } from '../../core/errors';
import { factsOfType } from '../../core/facts';
import { BIGINT } from '../../core/types';
import type { Expr, ExprOf } from '../../plan/expression';
import { i32, i64, type I32, type I64 } from '../../wasm/expressions';
import { emitSummary } from './summary';

/** How an operation reaches its arguments. */
export interface Operands {
  readonly emitter: Emitter;
  value(expr: Expr): Compiled;
  lazy(expr: Expr): Lazy;
  view(expr: Expr): View;
  apply(lambda: Expr, ...parameters: Lazy[]): Lazy;
}

type Operation = ExprOf<'nested'>;

const natural = (count: I32): Compiled => integer(BIGINT, count, [0n, 2n ** 31n - 1n]);

/** An index from 0, as the place from 1 that SQL gives it. */
export const placeOf = (index: I32): Lazy => ready(natural(index.add(1)));

const eitherOf = (...flags: (I32 | undefined)[]): I32 => flags.reduce<I32>((a, b) => (b ? a.or(b) : a), i32(0));

/** A value that has to be found first. It is looked for only when it is asked for. */
function postponed(emitter: Emitter, find: () => Lazy): Lazy {
  return { load: () => find().load(), view: () => viewOf(emitter, find()) };
}

export function emitOperation(operands: Operands, expr: Operation): Lazy {
  const { emitter } = operands;
  const { type, args } = expr;
  const input = (): View => operands.view(args[0]);
  emitter.program.mayBeSlow ||= ['transform', 'filter', 'reduce', 'summary'].includes(expr.op);
  switch (expr.op) {
    case 'build':
      return viewed(emitter, type, () => build(operands, expr));
    case 'field':
      return postponed(emitter, () => input().part(expr.index));
    case 'length':
      return { load: () => nullWhere(natural(input().count), input().isNull) };
    case 'element':
      return postponed(emitter, () => element(emitter, expr, input(), operands.value(args[1])));
    case 'slice':
      return viewed(emitter, type, () => slice(emitter, input(), operands.value(args[1]), operands.value(args[2])));
    case 'orEmpty':
      return viewed(emitter, type, () => ({ ...input(), isNull: undefined }));
    case 'transform':
      if (args[0].type.kind === 'struct') return postponed(emitter, () => convert(operands, expr, input()));
      return viewed(emitter, type, () => {
        const list = input();
        return { ...list, part: (index) => operands.apply(args[1], list.part(index), placeOf(index as I32)) };
      });
    case 'filter':
      return viewed(emitter, type, () => filter(operands, args[1], input()));
    case 'reduce':
      return { load: () => reduce(operands, expr, input()) };
    case 'summary':
      return { load: () => emitSummary(operands, expr) };
  }
}

function build(operands: Operands, { type, args }: Operation): View {
  const { emitter } = operands;
  if (type.kind === 'struct') return { count: i32(0), part: (field) => operands.lazy(args[field as number]) };
  const values = args.map((arg) => operands.value(arg));
  const load = (index: I32): Compiled =>
    emitter.choose(args[0].type, (give) => {
      values.slice(1).forEach((value, i) => emitter.f.if(index.eq(i + 1), () => give(value)));
      give(values[0]);
    });
  return { count: i32(args.length), part: (index) => ({ load: () => load(index as I32) }) };
}

/** A place that may count backwards, as one that counts from 1. */
const forwards = ({ f }: Emitter, place: Compiled, count: I32): I64 =>
  f.let(asI64(place).lt(0).select(asI64(place).add(count.toI64U()).add(1), asI64(place)));

function element(emitter: Emitter, { type }: Operation, list: View, place: Compiled): Lazy {
  const { f } = emitter;
  const index = f.let(forwards(emitter, place, list.count).sub(1));
  const exists = f.let(index.ltU(list.count.toI64U()).and(nullFlag(place).isZero()));
  return onlyIf(emitter, exists, type, list.part(f.let(index.toI32())));
}

function slice(emitter: Emitter, list: View, first: Compiled, last: Compiled): View {
  const { f } = emitter;
  const length = f.let(list.count.toI64U());
  const clamped = (place: I64): I32 =>
    f.let(place.lt(0).select(i64(0), place.gt(length).select(length, place)).toI32());
  const start = forwards(emitter, first, list.count);
  const from = clamped(f.let(start.gt(0).select(start.sub(1), i64(0))));
  const to = clamped(forwards(emitter, last, list.count));
  const isNull = f.let(eitherOf(list.isNull, first.isNull, last.isNull));
  const count = f.let(isNull.or(to.lt(from)).select(i32(0), to.sub(from)));
  return { isNull, count, part: (index) => list.part(from.add(index)) };
}

function convert(operands: Operands, { type, args }: Operation, struct: View): Lazy {
  const { emitter } = operands;
  const result = operands.apply(
    args[1],
    viewed(emitter, args[0].type, () => struct),
  );
  return struct.isNull ? onlyIf(emitter, emitter.f.let(struct.isNull.isZero()), type, result) : result;
}

/** Notes the indexes of the elements that pass, and copies none of them. */
function filter(operands: Operands, lambda: Expr, list: View): View {
  const { emitter } = operands;
  const { f } = emitter;
  const [indexes, count] = [emitter.allocate(list.count.shl(2)), f.variable(i32(0))];
  f.for(0, list.count, 1, (index) => {
    const passes = f.let(isTrue(operands.apply(lambda, list.part(index), placeOf(index)).load()));
    f.store(indexes.add(count.shl(2)), index);
    f.set(count, count.add(passes));
  });
  return { isNull: list.isNull, count: f.let(count), part: (index) => list.part(indexes.element(index as I32, 4)) };
}

const nothingToReduce = (): LochanError =>
  new LochanError('invalid_argument', 'list_reduce cannot reduce an empty list. Give it a value to start from.');

function reduce(operands: Operands, { type, args }: Operation, list: View): Compiled {
  const { emitter } = operands;
  const { f } = emitter;
  const start = args.at(2);
  return emitter.choose(type, (give) => {
    if (list.isNull) f.if(list.isNull, () => give(emitter.null(type)));
    if (!start) emitter.failIf(list.count.isZero(), [], nothingToReduce);
    const result = emitter.slot(factsOfType(type));
    result.set(start ? operands.value(start) : list.part(i32(0)).load());
    f.for(start ? 0 : 1, list.count, 1, (index) =>
      result.set(emitter.settle(operands.apply(args[1], ready(result.get()), list.part(index), placeOf(index)).load())),
    );
    give(result.get());
  });
}
