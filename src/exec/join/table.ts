import { INT64 } from '../../codegen/value';
import type { Query } from '../query';
import type { Rows } from '../rows/rows';
import { sweepKey, type Block, type TableKey } from './block';
import { arrayIndex, hashIndex, type KeyIndex } from './indexes';
import { KeySet } from './key-set';
import { markKeys, widenEnds } from './sweeps';

/** The build side of a join. */
export interface JoinTable extends Block, KeyIndex {
  /** For each key that is an integer and never matches NULL. */
  readonly sets: readonly (KeySet | undefined)[];
}

/** What the probe needs: only whether there is a match, the rows that match, or to mark those rows too. */
export type TableUse = 'keys' | 'rows' | 'marks';

async function findSet(query: Query, block: Block, { field, nullsMatch }: TableKey): Promise<KeySet | undefined> {
  const { form, facts } = field;
  if ((form !== 'i32' && form !== 'i64') || facts.type.kind === 'interval' || nullsMatch) return undefined;
  const { memory } = query.runtime;
  const ends = query.arena.allocate(16);
  memory.view.setBigInt64(ends, INT64[1], true);
  memory.view.setBigInt64(ends + 8, INT64[0], true);
  await sweepKey(query, block, field, widenEnds[form], ends);
  const [min, max] = [memory.view.getBigInt64(ends, true), memory.view.getBigInt64(ends + 8, true)];
  // Where no row has a key, any range will do, since no bit of it is set.
  const set = new KeySet(query, field, min <= max ? [min, max] : [0n, 0n], block.count);
  if (set.bitmap) await sweepKey(query, block, field, markKeys, set.leastWord, set.bitmap);
  return set;
}

export async function buildTable(
  query: Query,
  rows: Rows,
  keys: readonly TableKey[],
  use: TableUse,
): Promise<JoinTable> {
  const block = { layout: rows.layout, address: rows.compact(), count: rows.count, tracksMatches: use === 'marks' };
  const sets: (KeySet | undefined)[] = [];
  for (const key of keys) sets.push(await findSet(query, block, key));
  const only = keys.length === 1 && sets[0]?.bitmap && !query.constantHash ? sets[0] : undefined;
  // Any address but 0 tells that there is a match.
  if (only && use === 'keys')
    return { ...block, sets, unique: true, emitFirst: (emitter, [key]) => only.emitContains(emitter, key) };
  const index = await (only ? arrayIndex(query, block, keys[0].field, only) : hashIndex(query, block, keys, sets));
  return { ...block, sets, ...index };
}
