/** The hash that sketches are made with. Users store sketches, so it is part of the stored format. */
import type { Emitter } from '../../codegen/emitter';
import { longHash } from '../../codegen/hash';
import { integer, type Compiled } from '../../codegen/value';
import { BIGINT } from '../../core/types';
import type { I64 } from '../../wasm/expressions';
import { emitted, scalar, takes } from '../entries';

export function scrambled({ f }: Emitter, word: I64): I64 {
  const stir = (bits: I64, factor: bigint): I64 => f.let(bits.xor(bits.shrU(29)).mul(factor));
  const bits = stir(stir(f.let(word), 0xbf58_476d_1ce4_e5b9n), 0x94d0_49bb_1331_11ebn);
  return f.let(bits.xor(bits.shrU(32)));
}

/** `longHash` with every bit well mixed. */
export const evenHash = (emitter: Emitter, values: readonly Compiled[]): I64 =>
  scrambled(emitter, longHash(emitter, values));

export const stableHash = scalar(
  'stable_hash(x, …)',
  'A BIGINT that is equal for equal values, NULLs included, in every release.',
  [
    emitted(
      (args) =>
        args.length
          ? takes(
              args.map(({ type }) => type),
              BIGINT,
            )
          : undefined,
      (emitter, values) => integer(BIGINT, evenHash(emitter, values)),
      { takesNulls: true, total: true },
    ),
  ],
);
