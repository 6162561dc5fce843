import { equal, same } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { hash } from '../../codegen/hash';
import type { RowField } from '../../codegen/layout';
import { loadField } from '../../codegen/slots';
import type { Compiled } from '../../codegen/value';
import { i32, type I32 } from '../../wasm/expressions';
import type { Query } from '../query';
import type { KeySet } from './key-set';

export interface TableKey {
  readonly field: RowField;
  readonly nullsMatch: boolean;
}

/** Finds the first build row of some keys. No key that it is given is a NULL that matches nothing. */
export interface KeyIndex {
  /** Gives the row's address, or 0. */
  emitFind(emitter: Emitter, keys: readonly Compiled[]): I32;
  /** Makes the row, which is the `index`th, the first of its keys. Gives the one that was, or 0. */
  emitPut(emitter: Emitter, keys: readonly Compiled[], row: I32, index: I32): I32;
}

/** A key indexes an array by its place if that takes no more slots than this, and otherwise by its rank. */
const mostPlaces = (rowCount: number): number => Math.max(1 << 18, 4 * rowCount);

/** For one integer key with a bitmap. Nothing is hashed or compared, and keys in order touch memory in order. */
export function arrayIndex(query: Query, set: KeySet, rowCount: number): KeyIndex {
  const byPlace = set.size <= (query.tuning.batchRows ?? mostPlaces(rowCount));
  const slots = query.arena.zeroed(4 * (byPlace ? set.size + 1 : set.rankKeys()));
  const slotOf = (emitter: Emitter, key: Compiled): I32 =>
    emitter.f.let(
      emitter.parameter(slots).add((byPlace ? set.emitPlace(emitter, key) : set.emitRank(emitter, key)).shl(2)),
    );
  return {
    emitFind(emitter, [key]) {
      if (byPlace) return slotOf(emitter, key).loadI32();
      const row = emitter.f.variable(i32(0));
      emitter.f.if(set.emitContains(emitter, key), () => emitter.f.set(row, slotOf(emitter, key).loadI32()));
      return row;
    },
    emitPut(emitter, [key], row) {
      const slot = slotOf(emitter, key);
      const former = emitter.f.let(slot.loadI32());
      emitter.f.store(slot, row);
      return former;
    },
  };
}

/**
 * Open addressing, at most half full. An entry has its row's index plus one in its low bits, and as many bits of the
 * hash as fit above them, so a row is seldom read in vain.
 */
export function hashIndex(
  query: Query,
  fields: readonly TableKey[],
  firstRow: number,
  stride: number,
  rowCount: number,
): KeyIndex {
  const indexBits = 32 - Math.clz32(rowCount || 1);
  const bits = fields.length > 0 ? indexBits + 1 : 1;
  const entries = query.arena.zeroed(4 * 2 ** bits);

  /** Stops at the entry of these keys, or at the empty one where it would be. */
  function emitSearch(emitter: Emitter, keys: readonly Compiled[]): { entry: I32; row: I32; tag: I32 } {
    const { f } = emitter;
    const keyHash = hash(emitter, keys);
    const tag = f.let(keyHash.shl(emitter.parameter(indexBits)));
    const [slot, entry, row] = [
      f.variable(keyHash.shrU(emitter.parameter(32 - bits))),
      f.declare('i32'),
      f.declare('i32'),
    ];
    f.block((found) =>
      f.loop((again) => {
        f.set(entry, emitter.parameter(entries).add(slot.shl(2)));
        f.set(row, entry.loadI32());
        f.jumpIf(row.isZero(), found);
        f.block((differs) => {
          f.set(row, row.xor(tag));
          f.jumpIf(row.gtU(emitter.parameter(rowCount)), differs);
          f.set(row, emitter.parameter(firstRow - stride).add(row.mul(stride)));
          fields.forEach(({ field, nullsMatch }, i) =>
            f.jumpIf((nullsMatch ? same : equal)(emitter, keys[i], loadField(f, row, field)).isZero(), differs),
          );
          f.jump(found);
        });
        f.set(slot, slot.add(1).and(emitter.parameter(2 ** bits - 1)));
        f.jump(again);
      }),
    );
    return { entry, row, tag };
  }

  return {
    emitFind: (emitter, keys) => emitSearch(emitter, keys).row,
    emitPut(emitter, keys, _, index) {
      const { entry, row, tag } = emitSearch(emitter, keys);
      emitter.f.store(entry, tag.or(index.add(1)));
      return row;
    },
  };
}
