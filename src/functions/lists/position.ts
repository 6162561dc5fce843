import { same } from '../../codegen/comparison';
import { integer, nullWhere } from '../../codegen/value';
import { packedView } from '../../codegen/views';
import { INTEGER } from '../../core/types';
import type { Value } from '../../core/values';
import { i32 } from '../../wasm/expressions';
import type { Emit } from '../entries';
import { identityOf } from './identity';

/** Up to this many elements are gone through sooner than TypeScript is asked. */
const MOST_SCANNED = 64;

export const isLookedUp = (constant?: Value): constant is Value[] =>
  Array.isArray(constant) && constant.length > MOST_SCANNED;

/** Where a value first is in a list, from 1. A long list that is constant becomes a map. */
export const emitPosition: Emit = (emitter, [list, wanted], { args: [{ constant }] }) => {
  const { f } = emitter;
  if (isLookedUp(constant)) {
    const places = new Map(constant.map((value, i) => [identityOf(value), i + 1] as const).reverse());
    return emitter.host((value: Value) => places.get(identityOf(value)) ?? null, [wanted], INTEGER, true);
  }
  emitter.program.mayBeSlow = true;
  const [view, place] = [packedView(emitter, list), f.variable(i32(0))];
  f.for(0, view.count, 1, (i, next, end) => {
    f.jumpIf(same(emitter, emitter.settle(view.part(i).load()), wanted).isZero(), next);
    f.set(place, i.add(1));
    f.jump(end);
  });
  return nullWhere(integer(INTEGER, f.let(place)), f.let(place.isZero()));
};
