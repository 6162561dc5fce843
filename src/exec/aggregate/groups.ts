import { same } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { hash } from '../../codegen/hash';
import type { RowLayout } from '../../codegen/layout';
import { routine } from '../../codegen/routine';
import { loadField, storeField } from '../../codegen/slots';
import { asI32, type Compiled } from '../../codegen/value';
import { present } from '../../core/errors';
import type { Facts } from '../../core/facts';
import { complete, inSteps, type Work } from '../../core/work';
import { i32, type I32 } from '../../wasm/expressions';
import type { Query } from '../query';
import { Rows } from '../rows/rows';

// The state of the hash index, which compiled code rereads for each row because growing replaces it.
const ENTRIES = 0;
const SHIFT = 4;
const MASK = 8;
const ROOM = 12;
/** An entry is a hash and then the address of its row; it is empty where that is 0. */
const ENTRY_SIZE = 8;
/** For each group: an index that has just grown is a quarter full, and the one before it is still there. */
export const MOST_INDEX_BYTES = 6 * ENTRY_SIZE;
const FIRST_BITS = 6;
/** From this size of the index on, the groups no longer fit the processor's own caches. */
const LARGE_BITS = 17;
const SLOW_TO_GROW_BITS = 20;
const STEP_BYTES = 1 << 19;

/** So many rows' groups, and the pages that they lie on, stay in the processor's caches until they are used. */
export const BLOCK_ROWS = 256;

/** Where a row that is staged or may be sent to another leaf keeps the hash of its keys. */
export const HASH = 0;

/** Keys index their rows directly if that takes no more slots than this. */
const directLimit = (estimatedInput: number, memoryLimit: number): number =>
  Math.min(1 << 25, memoryLimit / 16, Math.max(1 << 12, 4 * estimatedInput));

const rehash = routine('rehash', ['i32', 'i32', 'i32'], 'i32', (f, old, oldSize, state) => {
  const [entries, shift, mask] = [ENTRIES, SHIFT, MASK].map((offset) => f.let(state.loadI32(offset)));
  f.for(0, oldSize, ENTRY_SIZE, (at, next) => {
    const entry = f.let(old.add(at));
    f.jumpIf(entry.loadI32(4).isZero(), next);
    const slot = f.variable(entry.loadI32().shrU(shift));
    f.while(entries.add(slot.shl(3)).loadI32(4), () => f.set(slot, slot.add(1).and(mask)));
    f.store(entries.add(slot.shl(3)), entry.loadI64());
  });
  return i32(0);
});

/** A group lies within this many entries of its own place, as a rule. */
const ENTRIES_FETCHED = 3;

/**
 * Reads the entry, the group and the first two text keys that each of some hashed rows will need, each in a loop of its
 * own so that no read waits for another. `groups` has room for an address for each row. The sum means nothing.
 */
const fetchGroups = routine(
  'fetchGroups',
  ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, from, to, stride, state, groups, firstTextAt, secondTextAt) => {
    const [entries, shift, mask] = [ENTRIES, SHIFT, MASK].map((offset) => f.let(state.loadI32(offset)));
    const [sum, end] = [f.variable(i32(0)), f.variable(groups)];
    const touch = (address: I32): void => f.set(sum, sum.add(address.loadU8()));
    f.for(from, to, stride, (row) => touch(entries.add(row.loadI32(HASH).shrU(shift).shl(3))));
    f.for(from, to, stride, (row) => {
      const [keyHash, group] = [f.let(row.loadI32(HASH)), f.variable(i32(0))];
      for (let step = 0; step < ENTRIES_FETCHED; step++) {
        const entry = f.let(entries.add(keyHash.shrU(shift).add(step).and(mask).shl(3)).loadI64());
        f.set(group, entry.toI32().eq(keyHash).select(entry.shrU(32).toI32(), group));
      }
      f.store(end, group);
      f.set(end, end.add(group.ne(0).shl(2)));
    });
    f.for(groups, end, 4, (at) => touch(at.loadI32()));
    for (const textAt of [firstTextAt, secondTextAt])
      f.if(textAt.ge(0), () => f.for(groups, end, 4, (at) => touch(at.loadI32().add(textAt).loadI32())));
    return sum;
  },
);

const slotsFor = ({ range, nullable, type }: Facts): number =>
  range && type.kind !== 'interval' ? Number(range[1] - range[0] + 1n) + Number(nullable) : Infinity;

/** One row for each distinct combination of keys. The keys are the rows' first fields, and the rest start as zeros. */
export class Groups {
  readonly rows: Rows;
  readonly #keys: readonly Facts[];
  readonly #isDirect: boolean;
  /** The slots of a direct index, or the state of a hash index. */
  readonly #index: number;
  readonly #indexBytes: number;
  #bits = 0;

  constructor(
    private readonly query: Query,
    readonly layout: RowLayout,
    keyCount: number,
    estimatedInput: number,
    private readonly arena = query.arena,
  ) {
    this.rows = new Rows(arena, layout, true);
    this.#keys = layout.fields.slice(0, keyCount).map(({ facts }) => facts);
    const slots = this.#keys.reduce((product, key) => product * slotsFor(key), 1);
    this.#isDirect = slots <= directLimit(estimatedInput, query.runtime.memory.limit) && !query.constantHash;
    this.#indexBytes = this.#isDirect ? 4 * slots : 16;
    this.#index = arena.zeroed(this.#indexBytes);
    if (!this.#isDirect) this.#grow();
  }

  get isHashed(): boolean {
    return !this.#isDirect;
  }

  get isLarge(): boolean {
    return this.#bits >= (this.query.tuning.batchRows ? 0 : LARGE_BITS);
  }

  /** Brings into the cache what a block of hashed rows between two addresses will need. */
  emitFetch(emitter: Emitter, from: I32, to: I32, stride: number): void {
    if (this.#isDirect) return;
    const texts = this.layout.fields.slice(0, this.#keys.length).filter(({ form }) => form === 'bytes');
    const [first, second] = [0, 1].map((key) => i32(texts[key]?.offset ?? -1));
    const groups = emitter.parameter(emitter.program.arena.allocate(4 * BLOCK_ROWS));
    emitter.call(fetchGroups, from, to, i32(stride), emitter.parameter(this.#index), groups, first, second);
  }

  /** Gives the row of these keys, adding it if there is none. `onNew` emits what else is done then. */
  emitFind(
    emitter: Emitter,
    keys: readonly Compiled[],
    onNew?: (row: I32, keyHash: () => I32) => void,
    knownHash?: I32,
  ): I32 {
    const { f } = emitter;
    const row = f.declare('i32');
    const hashKeys = (): I32 => emitter.f.let(knownHash ?? hash(emitter, keys));
    const add = (keyHash: () => I32): void => {
      f.set(row, this.rows.emitAppend(emitter));
      keys.forEach((key, i) => storeField(f, row, this.layout.fields[i], emitter.retain(key)));
      onNew?.(row, keyHash);
    };
    if (this.#isDirect) {
      const slot = f.let(emitter.parameter(this.#index).add(this.#emitSlot(emitter, keys).shl(2)));
      f.set(row, slot.loadI32());
      f.if(row.isZero(), () => (add(hashKeys), f.store(slot, row)));
      return f.let(row);
    }
    const state = emitter.parameter(this.#index);
    const keyHash = hashKeys();
    const slot = f.variable(keyHash.shrU(state.loadI32(SHIFT)));
    f.block((found) =>
      f.loop((again) => {
        const entry = f.let(state.loadI32(ENTRIES).add(slot.shl(3)));
        f.set(row, entry.loadI32(4));
        f.if(row.isZero(), () => {
          add(() => keyHash);
          f.store(entry, keyHash);
          f.store(entry, row, 4);
          f.store(state, state.loadI32(ROOM).sub(1), ROOM);
          f.rarely(state.loadI32(ROOM).isZero(), () => emitter.callBack(() => this.#grow()));
          f.jump(found);
        });
        f.block((differs) => {
          f.jumpIf(entry.loadI32().ne(keyHash), differs);
          keys.forEach((key, i) =>
            f.jumpIf(same(emitter, key, loadField(f, row, this.layout.fields[i])).isZero(), differs),
          );
          f.jump(found);
        });
        f.set(slot, slot.add(1).and(state.loadI32(MASK)));
        f.jump(again);
      }),
    );
    return f.let(row);
  }

  /** What the index will take when it next grows. */
  get growthBytes(): number {
    return this.#isDirect ? 0 : 2 * ENTRY_SIZE * 2 ** this.#bits;
  }

  /** Whether the index is large and nearly due to grow, which would take too long within a call of compiled code. */
  get isCrowded(): boolean {
    if (this.#bits < SLOW_TO_GROW_BITS) return false;
    return this.query.runtime.memory.view.getUint32(this.#index + ROOM, true) < 2 ** (this.#bits - 6);
  }

  *makeRoom(): Work {
    if (this.isCrowded) yield* this.#growing();
  }

  /** Forgets the groups. Their rows stay until `rows` is cleared. */
  forget(): void {
    this.#freeEntries();
    this.query.runtime.memory.bytes.fill(0, this.#index, this.#index + this.#indexBytes);
    this.#bits = 0;
    if (!this.#isDirect) this.#grow();
  }

  /** Frees the index. The rows stay. */
  close(): void {
    this.#freeEntries();
    this.arena.free(this.#index);
  }

  #freeEntries(): void {
    if (!this.#isDirect) this.arena.free(this.query.runtime.memory.view.getUint32(this.#index + ENTRIES, true));
  }

  #emitSlot(emitter: Emitter, keys: readonly Compiled[]): I32 {
    return keys.reduce((slot, key, i) => {
      const facts = this.#keys[i];
      const least = Number(BigInt.asIntN(32, present(facts.range, 'an integer key')[0]));
      const count = emitter.parameter(slotsFor(facts));
      const distance = asI32(key).sub(emitter.parameter(least));
      const place = key.isNull && facts.nullable ? key.isNull.select(count.sub(1), distance) : distance;
      return i === 0 ? place : slot.mul(count).add(place);
    }, i32(0));
  }

  #grow(): void {
    complete(this.#growing());
  }

  /** Keeps the index at most half full. */
  *#growing(): Work {
    const [{ arena }, { runtime }] = [this, this.query];
    const oldSlots = this.#bits && 2 ** this.#bits;
    this.#bits = this.#bits ? this.#bits + (this.#bits < 18 ? 2 : 1) : FIRST_BITS;
    const slots = 2 ** this.#bits;
    const entries = arena.allocate(slots * ENTRY_SIZE);
    const clear = (from: number, to: number): unknown => runtime.memory.bytes.fill(0, entries + from, entries + to);
    yield* inSteps(slots * ENTRY_SIZE, clear, STEP_BYTES);
    const state = runtime.memory.words(this.#index, 4);
    const old = state[ENTRIES / 4];
    state.set([entries, 32 - this.#bits, slots - 1, state[ROOM / 4] + (slots - oldSlots) / 2]);
    const move = (from: number, to: number): unknown => runtime.routine(rehash)(old + from, to - from, this.#index);
    yield* inSteps(oldSlots * ENTRY_SIZE, move, STEP_BYTES);
    arena.free(old);
  }
}
