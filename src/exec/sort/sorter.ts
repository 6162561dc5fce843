import { Program } from '../../codegen/program';
import type { Routine } from '../../codegen/routine';
import { loadField } from '../../codegen/slots';
import { asBytes } from '../../codegen/value';
import { isNested } from '../../core/nested';
import { inSteps, type Work } from '../../core/work';
import { i32 } from '../../wasm/expressions';
import type { Query } from '../query';
import { countOf, type Rows, type Stretch } from '../rows/rows';
import {
  copyRows,
  countDigits,
  dealByDigit,
  DIGIT_BITS,
  DIGITS,
  ENTRY,
  placeDigits,
  ROW,
  varyingBits,
} from './entries';
import { emitPrefix, type SortField } from './order';
import { Ties, type Workspace } from './ties';

/** Fewer rows than this are sorted by comparing alone. */
const LEAST_FOR_RADIX = 128;

/** How many bytes of a text a prefix is sure to tell apart, since one bit may go to NULL. */
const PREFIX_BYTES = 7;
/** Texts that are alike for longer than this are compared. */
const DEEPEST = 16 * PREFIX_BYTES;

const isText = ({ field }: SortField): boolean => field.form === 'bytes' && !isNested(field.facts.type);

/** What sorting takes for each row, besides a copy of it. */
export const SORTING_BYTES = 2 * ENTRY;

interface Code {
  readonly makeEntries: (row: number, end: number, entry: number) => number;
  readonly ties: Ties;
}

/** A stable sort: by radix on a prefix of the keys, and then by comparing the rows whose prefixes are equal. */
export class Sorter {
  readonly #program: Program;
  readonly #workspace: Workspace = { entries: 0, spare: 0 };
  #code?: Code;
  /** These two are by the key that prefixes start with. */
  readonly #renewers: ((from: number, to: number, depth: number) => number)[] = [];
  readonly #isComplete: boolean[] = [];
  /** How many entries the workspace has room for. */
  #room = 0;

  constructor(
    private readonly query: Query,
    private readonly stride: number,
    private readonly keys: readonly SortField[],
  ) {
    this.#program = new Program(query);
  }

  /** Leaves the first `limit` rows, in order, in one run, and gives its address. */
  async sort(rows: Rows, limit = Infinity): Promise<number> {
    const { query, stride } = this;
    const { arena } = this.#program;
    if (rows.count <= 1 && limit >= rows.count) return rows.compact();
    const kept = Math.min(rows.count, limit);
    await query.inTurns(this.order(rows.runs, kept));
    const { entries, spare } = this.#workspace;
    arena.free(spare);
    const copy = query.runtime.routine(copyRows);
    const address = await rows.replaceSlowly(kept, (target) =>
      query.inTurns(
        this.#inSteps(kept, (from, to) =>
          copy(entries + from * ENTRY, entries + to * ENTRY, stride, target + from * stride),
        ),
      ),
    );
    arena.free(entries);
    this.#room = 0;
    return address;
  }

  /** Finds the order of some rows without moving them. `rowAt` then knows the first `limit`. */
  *order(stretches: readonly Stretch[], limit = Infinity): Work {
    const { stride } = this;
    const count = countOf(stretches);
    this.#makeRoom(count);
    let entry = this.#workspace.entries;
    for (const { address, count } of stretches) {
      yield* this.#inSteps(
        count,
        (from, to) => (entry = this.#compiled.makeEntries(address + from * stride, address + to * stride, entry)),
      );
      if (stretches.length > 1) yield;
    }
    if (count >= (this.query.tuning.batchRows ?? LEAST_FOR_RADIX))
      yield* this.#sortStretch(0, count * ENTRY, limit * ENTRY, 0, 0);
    else this.#compiled.ties.sortAll(0, count * ENTRY);
  }

  /** The address of the row that has this place in the order. */
  rowAt(place: number): number {
    return this.query.runtime.memory.view.getUint32(this.#workspace.entries + place * ENTRY + ROW, true);
  }

  /** It is written when first needed, since most leaves have nothing to sort at the end of a query. */
  get #compiled(): Code {
    if (this.#code) return this.#code;
    const { query, stride, keys } = this;
    const makeEntries = this.#program.define('entries', (emitter, first, end, firstEntry) => {
      const { f } = emitter;
      const entry = f.variable(firstEntry);
      f.for(first, end, stride, (row) => {
        const { prefix, complete } = emitPrefix(emitter, keys, (i) => loadField(f, row, keys[i].field));
        this.#isComplete[0] = complete;
        f.store(entry, prefix);
        f.store(entry, row, ROW);
        f.set(entry, entry.add(ENTRY));
      });
      return entry;
    });
    return (this.#code = { makeEntries, ties: new Ties(query, this.#program, keys, this.#workspace) });
  }

  #inSteps(count: number, step: (from: number, to: number) => unknown): Work {
    return inSteps(count, step, this.query.tuning.batchRows);
  }

  #makeRoom(count: number): void {
    const [{ arena }, workspace] = [this.#program, this.#workspace];
    if (count <= this.#room) return;
    if (this.#room > 0) for (const block of [workspace.entries, workspace.spare]) arena.free(block);
    [workspace.entries, workspace.spare] = [arena.allocate(count * ENTRY), arena.allocate(count * ENTRY)];
    this.#program.refresh();
    this.#room = count;
  }

  /** Sorts the entries between two offsets, at least up to `wanted`. Their prefixes start `depth` bytes into a key. */
  *#sortStretch(start: number, end: number, wanted: number, key: number, depth: number): Work {
    yield* this.#sortPrefixes(start, end);
    if (this.#isComplete[key]) return;
    yield* this.#compiled.ties.settle(start, Math.min(end, wanted), end, (from, to) =>
      this.#sortAlike(from, to, wanted, key, depth + PREFIX_BYTES),
    );
  }

  /** Many rows with one prefix of a text get new prefixes: from further on in it, or else from the next key. */
  *#sortAlike(start: number, end: number, wanted: number, key: number, depth: number): Work {
    if (!isText(this.keys[key]) || depth > DEEPEST) return yield* this.#compiled.ties.sortMany(start, end);
    if (yield* this.#renewPrefixes(start, end, key, depth))
      return yield* this.#sortStretch(start, end, wanted, key, depth);
    if (key + 1 === this.keys.length) return;
    yield* this.#renewPrefixes(start, end, key + 1, 0);
    yield* this.#sortStretch(start, end, wanted, key + 1, 0);
  }

  /** Tells whether texts that were alike up to the depth may still differ. */
  *#renewPrefixes(start: number, end: number, key: number, depth: number): Work<boolean> {
    const [renew, first] = [(this.#renewers[key] ??= this.#defineRenewer(key)), this.#workspace.entries + start];
    let mayDiffer = 0;
    yield* this.#inSteps(
      (end - start) / ENTRY,
      (from, to) => (mayDiffer |= renew(first + from * ENTRY, first + to * ENTRY, depth)),
    );
    return mayDiffer !== 0;
  }

  #defineRenewer(key: number): (from: number, to: number, depth: number) => number {
    const keys = this.keys.slice(key);
    return new Program({ ...this.query, arena: this.#program.arena }).define('renew', (emitter, from, to, depth) => {
      const { f } = emitter;
      const mayDiffer = f.variable(i32(0));
      f.for(from, to, ENTRY, (entry) => {
        const row = f.let(entry.loadI32(ROW));
        const { prefix, complete } = emitPrefix(emitter, keys, (i) => {
          const value = loadField(f, row, keys[i].field);
          if (i > 0 || !isText(keys[0])) return value;
          const { start, length } = asBytes(value);
          const skipped = f.let(length.ltU(depth).select(length, depth));
          // A prefix cannot tell a last byte of zero from none.
          f.if(length, () =>
            f.set(mayDiffer, mayDiffer.or(length.gtU(depth)).or(start.add(length).sub(1).loadU8().isZero())),
          );
          return { ...value, start: f.let(start.add(skipped)), length: f.let(length.sub(skipped)) };
        });
        this.#isComplete[key] = complete;
        f.store(entry, prefix);
      });
      return mayDiffer;
    });
  }

  *#sortPrefixes(start: number, end: number): Work {
    const { runtime } = this.query;
    const { arena } = this.#program;
    const [home, count] = [this.#workspace.entries + start, (end - start) / ENTRY];
    let [source, target] = [home, this.#workspace.spare + start];
    const counters = arena.zeroed(4 * DIGITS);
    const pass = (routine: Routine, argument: number): Work => {
      const step = runtime.routine(routine);
      return this.#inSteps(count, (from, to) => step(source + from * ENTRY, source + to * ENTRY, argument, counters));
    };
    yield* pass(varyingBits, source);
    const varying = [...runtime.memory.words(counters, 2)];
    for (let shift = 0; shift < 64; shift++) {
      if (((varying[shift >> 5] >> (shift & 31)) & 1) === 0) continue;
      runtime.memory.words(counters, DIGITS).fill(0);
      yield* pass(countDigits, shift);
      runtime.routine(placeDigits)(counters, target);
      yield* pass(dealByDigit, shift);
      [source, target] = [target, source];
      shift += DIGIT_BITS - 1;
    }
    arena.free(counters);
    if (source === home) return;
    yield* this.#inSteps(count, (from, to) =>
      runtime.memory.bytes.copyWithin(home + from * ENTRY, source + from * ENTRY, source + to * ENTRY),
    );
  }
}
