/** A zone's rules are in TypeScript, so compiled code remembers their answers. */
import type { Emitter } from '../../codegen/emitter';
import { exceedsLong } from '../../codegen/exact';
import { asI32, asI64, type Compiled } from '../../codegen/value';
import { HUGEINT, INTEGER } from '../../core/types';
import type { I32 } from '../../wasm/expressions';

/** Time is cut into spans of 19 hours, in which no zone changes twice. */
const SPAN_BITS = 36;
/** Enough for 71 years. An entry is the number of a span, made positive, and then its shift. */
const ENTRIES = 1 << 15;
const ENTRY_SIZE = 8;
const BIAS = 1 << 28;

/** The seconds that `shiftOf` gives for some microseconds. It is asked once for a span in which they do not change. */
export function emitShift(emitter: Emitter, micros: Compiled, shiftOf: (micros: bigint) => number): I32 {
  const { f } = emitter;
  const { arena } = emitter.program;
  const table = arena.zeroed(ENTRIES * ENTRY_SIZE);
  const learn = (value: bigint): number => {
    const span = value >> BigInt(SPAN_BITS);
    const [shift, last] = [span, span + 1n].map((edge) => shiftOf(edge << BigInt(SPAN_BITS)));
    if (shift !== last || value !== BigInt.asIntN(64, value)) return shiftOf(value);
    const entry = table + (Number(span) & (ENTRIES - 1)) * ENTRY_SIZE;
    arena.memory.view.setInt32(entry, Number(span) + BIAS, true);
    arena.memory.view.setInt32(entry + 4, shift, true);
    return shift;
  };
  const span = f.let(asI64(micros).shr(SPAN_BITS).toI32());
  const entry = f.let(emitter.parameter(table).add(span.and(ENTRIES - 1).mul(ENTRY_SIZE)));
  const isUnknown = entry.loadI32().ne(span.add(BIAS));
  const shift = f.variable(entry.loadI32(4));
  f.rarely(exceedsLong(micros)?.or(isUnknown) ?? isUnknown, () =>
    f.set(shift, asI32(emitter.host(learn, [{ ...micros, type: HUGEINT }], INTEGER, false))),
  );
  return f.let(shift);
}
