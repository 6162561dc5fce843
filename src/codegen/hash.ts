import { i32, i64, type I32, type I64 } from '../wasm/expressions';
import type { FunctionBuilder } from '../wasm/function';
import { shortWord } from './bytes';
import { comparable } from './comparison';
import type { Emitter } from './emitter';
import { asI64, type Compiled } from './value';
import { forEachPart, hasManyPackings } from './views';

/** 2^64 divided by the golden ratio, and another odd number with well-mixed bits. */
const GOLDEN = 0x9e37_79b9_7f4a_7c15n;
const SCRAMBLE = 0xd6e8_feb8_6659_fd93n;
const NULL_WORD = 0x5bd1_e995_2545_f491n;
const NAN_WORD = 0x7ff8_0000_0000_0000n;

function mix(f: FunctionBuilder, state: I64, word: I64): I64 {
  const product = f.let(state.add(word).mul(GOLDEN));
  return product.xor(product.shrU(32));
}

/** 64 bits that are the same for equal values, whichever form holds them. */
function wordOf(emitter: Emitter, compiled: Compiled): I64 {
  const { f } = emitter;
  const value = comparable(emitter, compiled);
  if (hasManyPackings(value.type)) {
    const state = f.variable(i64(1));
    forEachPart(emitter, [value], (parts) => f.set(state, mix(f, state, longHash(emitter, parts))));
    return f.let(state);
  }
  switch (value.form) {
    case 'i128':
      return value.low.add(value.high.sub(value.low.shr(63)).mul(SCRAMBLE));
    case 'f64': {
      // Adding zero turns -0 into 0.
      const bits = f.let(value.value.eq(value.value).select(value.value.add(0).bits(), i64(NAN_WORD)));
      return bits.xor(bits.shrU(32));
    }
    case 'bytes': {
      const rest = f.variable(value.isNull?.select(i32(0), value.length) ?? value.length);
      const [at, state] = [f.variable(value.start), f.variable(rest.toI64U().shl(56))];
      f.while(rest.gtU(8), () => {
        f.set(state, mix(f, state, at.loadI64()));
        f.set(at, at.add(8));
        f.set(rest, rest.sub(8));
      });
      return f.let(state.add(shortWord(at, rest)));
    }
    default:
      return asI64(value);
  }
}

/** Equal for values that are the same as GROUP BY sees them. Its high bits are the best mixed. */
export function longHash(emitter: Emitter, values: readonly Compiled[]): I64 {
  let state = i64(0);
  for (const value of values) {
    const word = wordOf(emitter, value);
    state = mix(emitter.f, state, value.isNull?.select(i64(NULL_WORD), word) ?? word);
  }
  return emitter.f.let(state.mul(SCRAMBLE));
}

/** Tables index by the high bits of this, and exchanges partition by the low ones. */
export const hash = (emitter: Emitter, values: readonly Compiled[]): I32 =>
  emitter.program.environment.constantHash ? i32(0) : emitter.f.let(longHash(emitter, values).shrU(32).toI32());
