import { Program } from '../../codegen/program';
import type { Routine } from '../../codegen/routine';
import { loadField } from '../../codegen/slots';
import { inSteps, type Work } from '../../core/work';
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

/** What sorting takes for each row, besides a copy of it. */
export const SORTING_BYTES = 2 * ENTRY;

/** A stable sort: by radix on a prefix of the keys, and then by comparing the rows whose prefixes are equal. */
export class Sorter {
  readonly #program: Program;
  readonly #workspace: Workspace = { entries: 0, spare: 0, size: 0 };
  readonly #makeEntries: (row: number, end: number, entry: number) => number;
  readonly #ties: Ties;
  #complete = false;
  /** How many entries the workspace has room for. */
  #room = 0;

  constructor(
    private readonly query: Query,
    private readonly stride: number,
    keys: readonly SortField[],
  ) {
    this.#program = new Program(query);
    this.#makeEntries = this.#program.define('entries', (emitter, first, end, firstEntry) => {
      const { f } = emitter;
      const entry = f.variable(firstEntry);
      f.for(first, end, stride, (row) => {
        const { prefix, complete } = emitPrefix(emitter, keys, (i) => loadField(f, row, keys[i].field));
        this.#complete = complete;
        f.store(entry, prefix);
        f.store(entry, row, ROW);
        f.set(entry, entry.add(ENTRY));
      });
      return entry;
    });
    this.#ties = new Ties(query, this.#program, keys, this.#workspace);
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
        (from, to) => (entry = this.#makeEntries(address + from * stride, address + to * stride, entry)),
      );
      if (stretches.length > 1) yield;
    }
    const byRadix = count >= (this.query.tuning.batchRows ?? LEAST_FOR_RADIX);
    if (byRadix) yield* this.#sortPrefixes(count);
    this.#program.refresh();
    if (!byRadix) this.#ties.sortAll(0, count * ENTRY);
    else if (!this.#complete) yield* this.#ties.settle(Math.min(count, limit) * ENTRY);
  }

  /** The address of the row that has this place in the order. */
  rowAt(place: number): number {
    return this.query.runtime.memory.view.getUint32(this.#workspace.entries + place * ENTRY + ROW, true);
  }

  #inSteps(count: number, step: (from: number, to: number) => unknown): Work {
    return inSteps(count, step, this.query.tuning.batchRows);
  }

  #makeRoom(count: number): void {
    const [{ arena }, workspace] = [this.#program, this.#workspace];
    workspace.size = count * ENTRY;
    if (count <= this.#room) return;
    if (this.#room > 0) for (const block of [workspace.entries, workspace.spare]) arena.free(block);
    [workspace.entries, workspace.spare] = [arena.allocate(workspace.size), arena.allocate(workspace.size)];
    this.#room = count;
  }

  *#sortPrefixes(count: number): Work {
    const { runtime } = this.query;
    const [{ arena }, workspace] = [this.#program, this.#workspace];
    const counters = arena.zeroed(4 * DIGITS);
    const pass = (routine: Routine, argument: number): Work => {
      const [step, { entries }] = [runtime.routine(routine), workspace];
      return this.#inSteps(count, (from, to) => step(entries + from * ENTRY, entries + to * ENTRY, argument, counters));
    };
    yield* pass(varyingBits, workspace.entries);
    const varying = [...runtime.memory.words(counters, 2)];
    for (let shift = 0; shift < 64; shift++) {
      if (((varying[shift >> 5] >> (shift & 31)) & 1) === 0) continue;
      runtime.memory.words(counters, DIGITS).fill(0);
      yield* pass(countDigits, shift);
      runtime.routine(placeDigits)(counters, workspace.spare);
      yield* pass(dealByDigit, shift);
      [workspace.entries, workspace.spare] = [workspace.spare, workspace.entries];
      shift += DIGIT_BITS - 1;
    }
    arena.free(counters);
  }
}
