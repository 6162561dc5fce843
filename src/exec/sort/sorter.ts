import { copyBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import type { RowField, RowLayout } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { routine } from '../../codegen/routine';
import { loadField } from '../../codegen/slots';
import type { ColumnId } from '../../plan/expression';
import type { Ordering } from '../../plan/physical/operators';
import { i32, type I32 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import { inBatches } from '../pipeline/batches';
import type { Query } from '../query';
import type { Rows } from '../rows/rows';
import { emitOrder, emitPrefix } from './order';

/** What is sorted is entries: a row's 64-bit prefix, and then its address. */
const ENTRY = 12;
const ROW = 8;
const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
/** Fewer rows than this are sorted by comparing alone. */
const LEAST_FOR_RADIX = 128;

function copyEntry(f: FunctionBuilder, to: I32, from: I32): void {
  f.store(to, from.loadI64());
  f.store(to, from.loadI32(ROW), ROW);
}

/** The bits in which some prefix differs from the first. */
const varyingBits = routine('varyingBits', ['i32', 'i32', 'i32'], 'i32', (f, entries, size, half) => {
  const bits = f.variable(i32(0));
  const first = f.let(entries.add(half).loadI32());
  f.for(0, size, ENTRY, (at) => f.set(bits, bits.or(entries.add(half).add(at).loadI32().xor(first))));
  return bits;
});

const counterOf = (counters: I32, entry: I32, shift: I32): I32 =>
  counters.add(
    entry
      .loadI64()
      .shrU(shift.toI64U())
      .toI32()
      .and(DIGITS - 1)
      .shl(2),
  );

const countDigits = routine('countDigits', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, from, to, shift, counters) => {
  f.for(from, to, ENTRY, (entry) => {
    const counter = f.let(counterOf(counters, entry, shift));
    f.store(counter, counter.loadI32().add(ENTRY));
  });
  return i32(0);
});

/** Each counter holds the address that the next entry with its digit goes to. */
const dealByDigit = routine('dealByDigit', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, from, to, shift, counters) => {
  f.for(from, to, ENTRY, (entry) => {
    const counter = f.let(counterOf(counters, entry, shift));
    const target = f.let(counter.loadI32());
    copyEntry(f, target, entry);
    f.store(counter, target.add(ENTRY));
  });
  return i32(0);
});

const copyRows = routine('copyRows', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, from, to, stride, target) => {
  const cursor = f.variable(target);
  f.for(from, to, ENTRY, (entry) => {
    copyBytes(f, cursor, entry.loadI32(ROW), stride);
    f.set(cursor, cursor.add(stride));
  });
  return i32(0);
});

export interface SortField extends Omit<Ordering, 'id'> {
  readonly field: RowField;
}

export const sortFields = (keys: readonly Ordering[], ids: readonly ColumnId[], { fields }: RowLayout): SortField[] =>
  keys.map((key) => ({ ...key, field: fields[ids.indexOf(key.id)] }));

/** What sorting takes for each row, besides a copy of it. */
export const SORTING_BYTES = 2 * ENTRY;

/** A stable sort: by radix on a prefix of the keys, and then by comparing the rows whose prefixes are equal. */
export class Sorter {
  readonly #program: Program;
  readonly #makeEntries: (row: number, end: number, entry: number) => number;
  readonly #settleTies: (from: number, to: number, ignoresPrefix: number) => number;
  #complete = false;
  #entries = 0;
  #spare = 0;
  #size = 0;

  constructor(
    private readonly query: Query,
    private readonly rows: Rows,
    private readonly keys: readonly SortField[],
  ) {
    this.#program = new Program(query);
    this.#makeEntries = this.#program.define('entries', (emitter, first, end, firstEntry) => {
      const { f } = emitter;
      const entry = f.variable(firstEntry);
      f.for(first, end, rows.layout.stride, (row) => {
        const { prefix, complete } = emitPrefix(emitter, keys, (i) => loadField(f, row, keys[i].field));
        this.#complete = complete;
        f.store(entry, prefix);
        f.store(entry, row, ROW);
        f.set(entry, entry.add(ENTRY));
      });
      return entry;
    });
    this.#settleTies = this.#program.define('ties', (emitter, from, to, ignoresPrefix) =>
      this.#emitTies(emitter, from, to, ignoresPrefix),
    );
  }

  /** Leaves the first `limit` rows, in order, in one run, and gives its address. */
  async sort(limit = Infinity): Promise<number> {
    const { query, rows } = this;
    const { count } = rows;
    const { stride } = rows.layout;
    if (count <= 1 && limit >= count) return rows.compact();
    const { arena } = this.#program;
    this.#size = count * ENTRY;
    [this.#entries, this.#spare] = [arena.allocate(this.#size), arena.allocate(this.#size)];
    let entry = this.#entries;
    for (const { address, count } of rows.runs) {
      await inBatches(
        query,
        count,
        (from, to) => (entry = this.#makeEntries(address + from * stride, address + to * stride, entry)),
      );
    }

    const byRadix = count >= (query.tuning.batchRows ?? LEAST_FOR_RADIX);
    if (byRadix) await this.#sortPrefixes(count);
    const kept = Math.min(count, limit);
    if (!byRadix || !this.#complete) {
      this.#program.refresh();
      let settled = 0;
      await inBatches(query, kept, (_, to) => (settled = this.#settleTies(settled, to * ENTRY, Number(!byRadix))));
    }
    arena.free(this.#spare);
    const address = rows.replace(kept, (target) =>
      query.runtime.routine(copyRows)(this.#entries, this.#entries + kept * ENTRY, stride, target),
    );
    arena.free(this.#entries);
    return address;
  }

  async #sortPrefixes(count: number): Promise<void> {
    const { query } = this;
    const { runtime } = query;
    const counters = this.#program.arena.allocate(4 * DIGITS);
    const [low, high] = [0, 4].map((half) =>
      BigInt(runtime.routine(varyingBits)(this.#entries, this.#size, half) >>> 0),
    );
    const varying = (high << 32n) | low;
    for (let shift = 0; shift < 64; shift++) {
      if (((varying >> BigInt(shift)) & 1n) === 0n) continue;
      const pass = (step: typeof countDigits): Promise<void> =>
        inBatches(query, count, (from, to) =>
          runtime.routine(step)(this.#entries + from * ENTRY, this.#entries + to * ENTRY, shift, counters),
        );
      runtime.memory.words(counters, DIGITS).fill(0);
      await pass(countDigits);
      const starts = runtime.memory.words(counters, DIGITS);
      for (let digit = 0, next = this.#spare; digit < DIGITS; digit++)
        [starts[digit], next] = [next, next + starts[digit]];
      await pass(dealByDigit);
      [this.#entries, this.#spare] = [this.#spare, this.#entries];
      shift += DIGIT_BITS - 1;
    }
    this.#program.arena.free(counters);
  }

  /** Sorts each stretch of equal prefixes that starts from `from` up to `to`, and gives the end of the last. */
  #emitTies(emitter: Emitter, from: I32, to: I32, ignoresPrefix: I32): I32 {
    const { f } = emitter;
    const [entries, size] = [emitter.parameter(() => this.#entries), emitter.parameter(() => this.#size)];
    const start = f.variable(from);
    f.while(start.ltU(to), () => {
      const prefix = f.let(entries.add(start).loadI64());
      const end = f.variable(start.add(ENTRY));
      f.while(end.ltU(size).and(entries.add(end).loadI64().eq(prefix).or(ignoresPrefix)), () =>
        f.set(end, end.add(ENTRY)),
      );
      this.#emitMergeSort(emitter, entries, start, end);
      f.set(start, end);
    });
    return start;
  }

  #emitMergeSort(emitter: Emitter, entries: I32, start: I32, end: I32): void {
    const { f } = emitter;
    const { keys } = this;
    const atMostEnd = (offset: I32): I32 => f.let(offset.ltU(end).select(offset, end));
    const [source, target] = [f.variable(entries), f.variable(emitter.parameter(() => this.#spare))];
    const width = f.variable(i32(ENTRY));
    f.while(width.ltU(end.sub(start)), () => {
      f.for(start, end, width.shl(1), (first) => {
        const middle = atMostEnd(first.add(width));
        const last = atMostEnd(middle.add(width));
        const [left, right] = [f.variable(first), f.variable(middle)];
        f.for(first, last, ENTRY, (out) => {
          const takesRight = f.variable(left.eq(middle));
          f.if(left.ne(middle).and(right.ne(last)), () => {
            const [a, b] = [right, left].map((offset) => f.let(source.add(offset).loadI32(ROW)));
            f.set(
              takesRight,
              emitOrder(
                emitter,
                keys,
                (i) => loadField(f, a, keys[i].field),
                (i) => loadField(f, b, keys[i].field),
              ).lt(0),
            );
          });
          copyEntry(f, f.let(target.add(out)), f.let(source.add(takesRight.select(right, left))));
          f.set(right, right.add(takesRight.mul(ENTRY)));
          f.set(left, left.add(takesRight.isZero().mul(ENTRY)));
        });
      });
      const merged = f.let(target);
      f.set(target, source);
      f.set(source, merged);
      f.set(width, width.shl(1));
    });
    f.if(source.ne(entries), () =>
      f.for(start, end, ENTRY, (at) => copyEntry(f, f.let(entries.add(at)), f.let(source.add(at)))),
    );
  }
}
