import type { Emitter } from '../../codegen/emitter';
import type { RowLayout } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { asI64, INT64, nullFlag, type Compiled } from '../../codegen/value';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { inBatches } from '../pipeline/batches';
import type { Query } from '../query';
import type { Rows } from '../rows/rows';
import { arrayIndex, hashIndex, type KeyIndex, type TableKey } from './indexes';
import { isSmallInteger, KeySet } from './key-set';

/** A build row starts with the address of the next row of the same keys, and then a word that is 1 once it has matched. */
export const NEXT = 0;
export const MATCHED = 4;

/** Build rows in one block. */
interface Block {
  readonly layout: RowLayout;
  readonly address: number;
  readonly count: number;
}

/** The build side of a join: rows of equal keys are chained, and an index finds the first. */
export interface JoinTable extends Block {
  /** For each key that is an integer and never matches NULL. */
  readonly sets: readonly (KeySet | undefined)[];
  /** Whether no two rows have the same keys. */
  readonly unique: boolean;
  /** The first row with these keys, or 0. */
  emitFirst(emitter: Emitter, values: readonly Compiled[]): I32;
}

/** Generates a function over some of the rows and runs it on all. Tells whether any call gave other than 0. */
async function sweep(
  query: Query,
  { count }: Block,
  emit: (emitter: Emitter, from: I32, to: I32) => I32 | void,
): Promise<boolean> {
  const program = new Program(query);
  const call = program.define('sweep', emit);
  let result = 0;
  await inBatches(query, count, (from, to) => (result |= call(from, to)));
  program.release();
  return result !== 0;
}

const rowAt = (emitter: Emitter, { address, layout }: Block, index: I32): I32 =>
  emitter.f.let(emitter.parameter(address).add(index.mul(layout.stride)));

function emitSkipNulls({ f }: Emitter, keys: readonly TableKey[], values: readonly Compiled[], label: Label): void {
  values.forEach(({ isNull }, i) => isNull && !keys[i].nullsMatch && f.jumpIf(isNull, label));
}

async function findSets(query: Query, block: Block, keys: readonly TableKey[]): Promise<(KeySet | undefined)[]> {
  const fields = keys.map(({ field, nullsMatch }) => (isSmallInteger(field) && !nullsMatch ? field : undefined));
  if (!fields.some(Boolean)) return [];
  const forEachKey = (emitter: Emitter, from: I32, to: I32, key: number, body: (value: Compiled) => void): void => {
    const field = fields[key];
    if (!field) return;
    emitter.f.for(from, to, 1, (index, next) => {
      const value = loadField(emitter.f, rowAt(emitter, block, index), field);
      emitter.f.jumpIf(nullFlag(value), next);
      body(value);
    });
  };

  const ends = query.arena.allocate(16 * fields.length);
  const view = (): BigInt64Array => new BigInt64Array(query.runtime.memory.wasm.buffer, ends, 2 * fields.length);
  view().set(fields.flatMap(() => [INT64[1], INT64[0]]));
  await sweep(query, block, (emitter, from, to) => {
    const { f } = emitter;
    const state = emitter.parameter(ends);
    for (const key of fields.keys()) {
      const [min, max] = [f.variable(state.loadI64(16 * key)), f.variable(state.loadI64(16 * key + 8))];
      forEachKey(emitter, from, to, key, (value) => {
        f.set(min, asI64(value).lt(min).select(asI64(value), min));
        f.set(max, asI64(value).gt(max).select(asI64(value), max));
      });
      f.store(state, min, 16 * key);
      f.store(state, max, 16 * key + 8);
    }
  });
  const found = [...view()];
  // Where no row has a key, any range will do, since no bit of it is set.
  const rangeOf = (key: number): [bigint, bigint] =>
    found[2 * key] <= found[2 * key + 1] ? [found[2 * key], found[2 * key + 1]] : [0n, 0n];
  const sets = fields.map((field, key) => field && new KeySet(query, field, rangeOf(key), block.count));
  await sweep(query, block, (emitter, from, to) =>
    sets.forEach(
      (set, key) => set?.bitmap && forEachKey(emitter, from, to, key, (value) => set.emitAdd(emitter, value)),
    ),
  );
  return sets;
}

/** Tells whether any keys repeat. */
function chainRows(
  query: Query,
  block: Block,
  keys: readonly TableKey[],
  index: KeyIndex,
  tracksMatches: boolean,
): Promise<boolean> {
  return sweep(query, block, (emitter, from, to) => {
    const { f } = emitter;
    const repeats = f.variable(i32(0));
    f.for(from, to, 1, (done, next) => {
      // Backwards, so that each chain lists its rows in their order.
      const position = f.let(emitter.parameter(block.count - 1).sub(done));
      const row = rowAt(emitter, block, position);
      if (tracksMatches) f.store(row, i32(0), MATCHED);
      const values = keys.map(({ field }) => loadField(f, row, field));
      emitSkipNulls(emitter, keys, values, next);
      const former = index.emitPut(emitter, values, row, position);
      f.store(row, former, NEXT);
      f.set(repeats, repeats.or(former));
    });
    return repeats;
  });
}

export async function buildTable(
  query: Query,
  rows: Rows,
  keys: readonly TableKey[],
  tracksMatches: boolean,
): Promise<JoinTable> {
  const block = { layout: rows.layout, address: rows.compact(), count: rows.count };
  const sets = await findSets(query, block, keys);
  const only = keys.length === 1 && sets[0]?.bitmap && !query.constantHash ? sets[0] : undefined;
  const index = only
    ? arrayIndex(query, only, block.count)
    : hashIndex(query, keys, block.address, block.layout.stride, block.count);
  const unique = !(await chainRows(query, block, keys, index, tracksMatches));

  function emitFirst(emitter: Emitter, values: readonly Compiled[]): I32 {
    const { f } = emitter;
    if (only) return index.emitFind(emitter, values);
    const first = f.variable(i32(0));
    f.block((none) => {
      emitSkipNulls(emitter, keys, values, none);
      sets.forEach((set, i) => set?.bitmap && f.jumpIf(set.emitContains(emitter, values[i]).isZero(), none));
      f.set(first, index.emitFind(emitter, values));
    });
    return first;
  }
  return { ...block, sets, unique, emitFirst };
}
