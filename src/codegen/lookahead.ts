import { i32, type I32 } from '../wasm/expressions';
import { findBytes } from './bytes';
import type { Emitter } from './emitter';
import type { Bytes } from './value';

/** No occurrence lies wholly between the two addresses that are kept here. */
const [FROM, TO] = [0, 4];
/** Text that starts within this many bytes of the last is taken to come in its stored order. */
const NEAR = 64;
const AHEAD = 2048;
/** What `findBytes` may read past its text. */
const OVERREAD = 16;

/**
 * As `findBytes`, for a constant needle and the text of a stripe. While values are asked for in their stored order, one
 * search runs on through the next ones, and answers for all that it has passed.
 */
export function findAhead(emitter: Emitter, text: Bytes, needle: Bytes): I32 {
  const { f, program } = emitter;
  const { memory } = program.arena;
  // Another stripe may lie where the last one did.
  const clear = f.let(emitter.frame.add(program.reserve(8, (address) => memory.view.setBigInt64(address, 0n))));
  const [start, end, place] = [f.let(text.start), f.let(text.start.add(text.length)), f.variable(i32(-1))];
  const follows = f.let(start.geU(clear.loadI32(FROM)));
  f.if(follows.and(end.leU(clear.loadI32(TO))).isZero(), () => {
    const furthest = emitter.parameter(() => memory.bytes.length - OVERREAD);
    const wanted = f.let(end.add(follows.and(start.leU(clear.loadI32(TO).add(NEAR))).mul(AHEAD)));
    const reach = f.let(wanted.ltU(furthest).select(wanted, furthest));
    const found = emitter.call(findBytes, start, reach.sub(start), needle.start, needle.length);
    const to = f.let(found.lt(0).select(reach, start.add(found).add(needle.length).sub(1)));
    f.store(clear, start, FROM);
    f.store(clear, to, TO);
    f.set(place, to.ltU(end).select(found, i32(-1)));
  });
  return f.let(place);
}
