import type { Emitter } from '../../codegen/emitter';
import type { RowLayout } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { INT64, type Compiled } from '../../codegen/value';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { inBatches } from '../pipeline/batches';
import type { Query } from '../query';
import type { Rows } from '../rows/rows';
import { arrayIndex, hashIndex, type KeyIndex, type TableKey } from './indexes';
import { KeySet } from './key-set';
import { markKeys, widenEnds, type KeySweep } from './key-sweeps';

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

function emitSkipNulls({ f }: Emitter, keys: readonly TableKey[], values: readonly Compiled[], label: Label): void {
  values.forEach(({ isNull }, i) => isNull && !keys[i].nullsMatch && f.jumpIf(isNull, label));
}

async function findSet(
  query: Query,
  { address, count, layout }: Block,
  { field, nullsMatch }: TableKey,
): Promise<KeySet | undefined> {
  const { form, offset, presentAt = offset, facts } = field;
  if ((form !== 'i32' && form !== 'i64') || facts.type.kind === 'interval' || nullsMatch) return undefined;
  const { stride } = layout;
  const ends = query.arena.allocate(16);
  const view = (): BigInt64Array => new BigInt64Array(query.runtime.memory.wasm.buffer, ends, 2);
  const run = (sweep: KeySweep, bitmap = 0): Promise<void> =>
    inBatches(query, count, (from, to) =>
      query.runtime.routine(sweep)(
        address + from * stride + offset,
        (to - from) * stride,
        stride,
        presentAt - offset,
        ends,
        bitmap,
      ),
    );
  view().set([INT64[1], INT64[0]]);
  await run(widenEnds[form]);
  const [min, max] = view();
  // Where no row has a key, any range will do, since no bit of it is set.
  const set = new KeySet(query, field, min <= max ? [min, max] : [0n, 0n], count);
  if (set.bitmap) await run(markKeys[form], set.bitmap);
  return set;
}

/** Tells whether any keys repeat. */
async function chainRows(
  query: Query,
  { address, count, layout }: Block,
  keys: readonly TableKey[],
  index: KeyIndex,
  tracksMatches: boolean,
): Promise<boolean> {
  const program = new Program(query);
  const chain = program.define('chain', (emitter, from, to) => {
    const { f } = emitter;
    const repeats = f.variable(i32(0));
    f.for(from, to, 1, (done, next) => {
      // Backwards, so that each chain lists its rows in their order.
      const position = f.let(emitter.parameter(count - 1).sub(done));
      const row = f.let(emitter.parameter(address).add(position.mul(emitter.parameter(layout.stride))));
      if (tracksMatches) f.store(row, i32(0), MATCHED);
      const values = keys.map(({ field }) => loadField(f, row, field));
      emitSkipNulls(emitter, keys, values, next);
      const former = index.emitPut(emitter, values, row, position);
      f.store(row, former, NEXT);
      f.set(repeats, repeats.or(former));
    });
    return repeats;
  });
  let repeats = 0;
  await inBatches(query, count, (from, to) => (repeats |= chain(from, to)));
  program.release();
  return repeats !== 0;
}

export async function buildTable(
  query: Query,
  rows: Rows,
  keys: readonly TableKey[],
  tracksMatches: boolean,
): Promise<JoinTable> {
  const block = { layout: rows.layout, address: rows.compact(), count: rows.count };
  const sets: (KeySet | undefined)[] = [];
  for (const key of keys) sets.push(await findSet(query, block, key));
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
