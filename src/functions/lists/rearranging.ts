/** New lists of the elements of others, in compiled code. */
import { order } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { notNull, type Compiled } from '../../codegen/value';
import { packedView, viewed, type Lazy } from '../../codegen/views';
import { childrenOf } from '../../core/nested';
import type { SqlType } from '../../core/types';
import { i32, type I32 } from '../../wasm/expressions';
import type { CallSite, Shortcut } from '../definition';
import type { Emit } from '../entries';

export const listOf = (emitter: Emitter, type: SqlType, count: I32, element: (index: I32) => Lazy): Compiled =>
  viewed(emitter, type, () => ({ count, part: (index) => element(index as I32) })).load();

export const reversed: Emit = (emitter, [list], { returns }) => {
  const view = packedView(emitter, list);
  emitter.program.mayBeSlow = true;
  return listOf(emitter, returns, view.count, (i) => view.part(view.count.sub(i).sub(1)));
};

/** Longer lists are left to the code that knows their limit. */
const MOST_JOINED = 1 << 16;

export function joinedShortcut({ args, returns }: CallSite): Shortcut | undefined {
  if (args.length !== 2) return undefined;
  return (emitter, lists, decline) => {
    const { f } = emitter;
    const [first, second] = lists.map((list) => packedView(emitter, list));
    const count = f.let(first.count.add(second.count));
    decline(count.gtU(MOST_JOINED));
    return listOf(emitter, returns, count, (i) => ({
      load: () =>
        emitter.choose(childrenOf(returns)[0].type, (give) => {
          f.if(i.ltU(first.count), () => give(first.part(i).load()));
          give(second.part(i.sub(first.count)).load());
        }),
    }));
  };
}

/** Up to this many elements are sorted by insertion. */
const MOST_SORTED = 32;

/** In ascending order, where no element is NULL. */
export const sortedShort: Shortcut = (emitter, [list], decline) => {
  const { f } = emitter;
  const view = packedView(emitter, list);
  decline(view.count.gtU(MOST_SORTED));
  const indexes = emitter.allocate(view.count);
  const valueAt = (index: I32): Compiled => emitter.settle(view.part(index).load());
  f.for(0, view.count, 1, (i) => {
    const [value, place] = [valueAt(i), f.variable(i)];
    decline(value.isNull ?? i32(0));
    f.while(place, (end) => {
      const before = f.let(indexes.element(place.sub(1), 1));
      f.jumpIf(order(emitter, notNull(valueAt(before)), notNull(value)).le(0), end);
      f.storeNarrow(indexes.add(place), before, 1);
      f.set(place, place.sub(1));
    });
    f.storeNarrow(indexes.add(place), i, 1);
  });
  return listOf(emitter, list.type, view.count, (i) => view.part(indexes.element(i, 1)));
};
