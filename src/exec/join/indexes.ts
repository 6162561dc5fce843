import { equal, same } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { hash } from '../../codegen/hash';
import type { RowField } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import type { Compiled } from '../../codegen/value';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { inBatches } from '../pipeline/batches';
import type { Query } from '../query';
import { sweepKey, type Block, type TableKey } from './block';
import { emitBit, type KeySet } from './key-set';
import { chainKeys, emitRank, MATCHED, NEXT } from './sweeps';

/** Rows of equal keys are chained in their order, and an index finds the first. */
export interface KeyIndex {
  /** Whether no two rows have the same keys. */
  readonly unique: boolean;
  /** The first row with these keys, or 0. */
  emitFirst(emitter: Emitter, keys: readonly Compiled[]): I32;
}

/** A key indexes an array by its place if that takes no more slots than this, and otherwise by its rank. */
const mostPlaces = (rowCount: number): number => Math.max(1 << 18, 4 * rowCount);

/** For one integer key with a bitmap. Nothing is hashed or compared, and keys in order touch memory in order. */
export async function arrayIndex(query: Query, block: Block, field: RowField, set: KeySet): Promise<KeyIndex> {
  const byPlace = set.size <= (query.tuning.batchRows ?? mostPlaces(block.count));
  const { ranks, keyCount } = byPlace ? { ranks: 0, keyCount: set.size + 1 } : set.rankKeys();
  const slots = query.arena.zeroed(4 * keyCount);
  const where = [set.leastWord, set.bitmap, ranks, slots, field.offset, block.tracksMatches ? MATCHED : NEXT];
  return {
    unique: !(await sweepKey(query, block, field, chainKeys, ...where)),
    emitFirst(emitter, [key]) {
      const { f } = emitter;
      const place = set.emitPlace(emitter, key);
      if (byPlace) return emitter.parameter(slots).element(place, 4);
      const [bitmap, row] = [emitter.parameter(set.bitmap), f.variable(i32(0))];
      f.if(emitBit(bitmap, place), () =>
        f.set(row, emitter.parameter(slots).element(emitRank(f, bitmap, emitter.parameter(ranks), place), 4)),
      );
      return row;
    },
  };
}

/**
 * Open addressing, at most half full. An entry has its row's index plus one in its low bits, and as many bits of the
 * hash as fit above them, so a row is seldom read in vain. `sets` spare hashing most keys that are not there.
 */
export async function hashIndex(
  query: Query,
  { address: firstRow, count: rowCount, layout: { stride }, tracksMatches }: Block,
  fields: readonly TableKey[],
  sets: readonly (KeySet | undefined)[],
): Promise<KeyIndex> {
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

  const skipNulls = ({ f }: Emitter, keys: readonly Compiled[], label: Label): void =>
    keys.forEach(({ isNull }, i) => isNull && !fields[i].nullsMatch && f.jumpIf(isNull, label));

  const program = new Program(query);
  const chain = program.define('chain', (emitter, from, to) => {
    const { f } = emitter;
    const repeats = f.variable(i32(0));
    f.for(from, to, 1, (done, next) => {
      // Backwards, so that each chain lists its rows in their order.
      const position = f.let(emitter.parameter(rowCount - 1).sub(done));
      const row = f.let(emitter.parameter(firstRow).add(position.mul(emitter.parameter(stride))));
      if (tracksMatches) f.store(row, i32(0), MATCHED);
      const keys = fields.map(({ field }) => loadField(f, row, field));
      skipNulls(emitter, keys, next);
      const { entry, row: former, tag } = emitSearch(emitter, keys);
      f.store(entry, tag.or(position.add(1)));
      f.store(row, former, NEXT);
      f.set(repeats, repeats.or(former));
    });
    return repeats;
  });
  let repeats = 0;
  await inBatches(query, rowCount, (from, to) => (repeats |= chain(from, to)));
  program.release();

  return {
    unique: repeats === 0,
    emitFirst(emitter, keys) {
      const { f } = emitter;
      const first = f.variable(i32(0));
      f.block((none) => {
        skipNulls(emitter, keys, none);
        sets.forEach((set, i) => set?.bitmap && f.jumpIf(set.emitContains(emitter, keys[i]).isZero(), none));
        f.set(first, emitSearch(emitter, keys).row);
      });
      return first;
    },
  };
}
