import { equal, same } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { hash } from '../../codegen/hash';
import type { RowField, RowLayout } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { asI64, INT64, nullFlag, type Compiled } from '../../codegen/value';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { inBatches } from '../pipeline/batches';
import type { Query } from '../query';
import type { Rows } from '../rows/rows';
import { isSmallInteger, KeySet } from './key-set';

/** A build row starts with the address of the next row in its bucket, and then a word that is 1 once it has matched. */
export const NEXT = 0;
export const MATCHED = 4;

/** A single integer key indexes the buckets itself if that takes no more of them than this. */
const directLimit = (rowCount: number): number => Math.max(1 << 18, 8 * rowCount);

export interface TableKey {
  readonly field: RowField;
  readonly nullsMatch: boolean;
}

/** The build side of a join: rows in one block, chained into buckets by their keys. */
export class JoinTable {
  readonly layout: RowLayout;
  readonly address: number;
  readonly count: number;
  /** For each key that is an integer and never matches NULL. */
  sets: readonly (KeySet | undefined)[] = [];
  /** Whether no two rows have the same keys. */
  unique = true;

  #direct?: KeySet;
  #buckets = 0;
  #shift = 0;

  private constructor(
    private readonly query: Query,
    rows: Rows,
    private readonly keys: readonly TableKey[],
  ) {
    this.layout = rows.layout;
    this.address = rows.compact();
    this.count = rows.count;
  }

  static async build(query: Query, rows: Rows, keys: readonly TableKey[], tracksMatches: boolean): Promise<JoinTable> {
    const table = new JoinTable(query, rows, keys);
    await table.#findRanges();
    await table.#fillBuckets(tracksMatches);
    return table;
  }

  /** The first row that may have these keys, or 0. */
  emitFirst(emitter: Emitter, values: readonly Compiled[]): I32 {
    const { f } = emitter;
    if (this.#direct) return this.#emitBucket(emitter, values).loadI32();
    const first = f.variable(i32(0));
    f.block((none) => {
      this.#emitSkipNulls(emitter, values, none);
      this.sets.forEach((set, i) => set?.bitmap && f.jumpIf(set.emitContains(emitter, values[i]).isZero(), none));
      f.set(first, this.#emitBucket(emitter, values).loadI32());
    });
    return first;
  }

  /** Jumps unless a row of the keys' bucket has those keys. */
  emitRequireKeys(emitter: Emitter, row: I32, values: readonly Compiled[], otherwise: Label): void {
    if (this.#direct) return;
    this.keys.forEach(({ field, nullsMatch }, i) => {
      const isEqual = (nullsMatch ? same : equal)(emitter, values[i], loadField(emitter.f, row, field));
      emitter.f.jumpIf(isEqual.isZero(), otherwise);
    });
  }

  #emitSkipNulls({ f }: Emitter, values: readonly Compiled[], label: Label): void {
    values.forEach(({ isNull }, i) => isNull && !this.keys[i].nullsMatch && f.jumpIf(isNull, label));
  }

  #emitBucket(emitter: Emitter, values: readonly Compiled[]): I32 {
    const index =
      this.#direct?.emitPlace(emitter, values[0]) ?? hash(emitter, values).shrU(emitter.parameter(this.#shift));
    return emitter.f.let(emitter.parameter(this.#buckets).add(index.shl(2)));
  }

  async #findRanges(): Promise<void> {
    const { query, layout } = this;
    const fields = this.keys.map(({ field, nullsMatch }) => (isSmallInteger(field) && !nullsMatch ? field : undefined));
    if (!fields.some(Boolean)) return;
    const program = new Program(query);
    const ends = program.arena.allocate(16 * fields.length);
    const view = (): BigInt64Array => new BigInt64Array(query.runtime.memory.wasm.buffer, ends, 2 * fields.length);
    view().set(fields.flatMap(() => [INT64[1], INT64[0]]));
    const widen = program.define('ranges', (emitter, from, to) => {
      const { f } = emitter;
      const [base, state] = [emitter.parameter(this.address), emitter.parameter(ends)];
      fields.forEach((field, i) => {
        if (!field) return;
        const [min, max] = [f.variable(state.loadI64(16 * i)), f.variable(state.loadI64(16 * i + 8))];
        f.for(from, to, 1, (index, next) => {
          const value = loadField(f, f.let(base.add(index.mul(layout.stride))), field);
          f.jumpIf(nullFlag(value), next);
          f.set(min, asI64(value).lt(min).select(asI64(value), min));
          f.set(max, asI64(value).gt(max).select(asI64(value), max));
        });
        f.store(state, min, 16 * i);
        f.store(state, max, 16 * i + 8);
      });
    });
    await inBatches(query, this.count, widen);
    const found = [...view()];
    // Where no row has a key, any range will do, since no bit of it is set.
    const rangeOf = (i: number): [bigint, bigint] =>
      found[2 * i] <= found[2 * i + 1] ? [found[2 * i], found[2 * i + 1]] : [0n, 0n];
    this.sets = fields.map((field, i) => field && new KeySet(query, field, rangeOf(i), this.count));
    program.release();
  }

  async #fillBuckets(tracksMatches: boolean): Promise<void> {
    const { query, count, layout } = this;
    const [only] = this.sets;
    if (this.keys.length === 1 && only?.bitmap && only.size <= directLimit(count) && !query.constantHash)
      this.#direct = only;
    const bits = this.keys.length ? Math.max(1, Math.ceil(Math.log2(2 * count))) : 1;
    this.#shift = 32 - bits;
    this.#buckets = query.arena.zeroed(4 * (this.#direct ? this.#direct.size + 1 : 2 ** bits));

    const program = new Program(query);
    const insert = program.define('insert', (emitter, from, to, wasUnique) => {
      const { f } = emitter;
      const unique = f.variable(wasUnique);
      // Backwards, so that each chain lists its rows in their order.
      const last = emitter.parameter(this.address + (count - 1) * layout.stride);
      f.for(from, to, 1, (index, next) => {
        const row = f.let(last.sub(index.mul(layout.stride)));
        if (tracksMatches) f.store(row, i32(0), MATCHED);
        const values = this.keys.map(({ field }) => loadField(f, row, field));
        this.#emitSkipNulls(emitter, values, next);
        this.sets.forEach((set, i) => set?.bitmap && set.emitAdd(emitter, set.emitPlace(emitter, values[i])));
        const bucket = this.#emitBucket(emitter, values);
        const other = f.variable(bucket.loadI32());
        f.store(row, other, NEXT);
        f.store(bucket, row);
        f.jumpIf(unique.isZero(), next);
        f.while(other, () => {
          f.block((differs) => {
            this.emitRequireKeys(emitter, other, values, differs);
            f.set(unique, i32(0));
          });
          f.set(other, other.loadI32(NEXT));
        });
      });
      return unique;
    });
    await inBatches(query, count, (from, to) => (this.unique = insert(from, to, Number(this.unique)) === 1));
    program.release();
  }
}
