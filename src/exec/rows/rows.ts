import { CURSOR, LIMIT, type Arena, type Heap } from '../../codegen/arena';
import type { Emitter } from '../../codegen/emitter';
import type { RowLayout } from '../../codegen/layout';
import { storeField } from '../../codegen/slots';
import type { ColumnId } from '../../plan/expression';
import type { I32 } from '../../wasm/expressions';
import type { Sink } from '../pipeline/pipeline';
import type { Scope } from '../pipeline/scope';

/** Rows that lie one after another. */
export interface Stretch {
  readonly address: number;
  readonly count: number;
}

/** A stretch that came from one morsel. */
export interface Run extends Stretch {
  readonly sequence: number;
}

export const countOf = (runs: readonly Pick<Run, 'count'>[]): number => runs.reduce((sum, { count }) => sum + count, 0);

const FIRST_PAGE = 1024;
const LARGEST_PAGE = 1 << 20;

/** A growing list of rows, in pages that never move. Compiled code appends to it through a cursor. */
export class Rows {
  /** The address of the cursor and of the end of its page. */
  readonly state: number;
  readonly #arena: Arena;
  #runs: Run[] = [];
  #pages: number[] = [];
  #closedCount = 0;
  #runStart = 0;
  #sequence = 0;
  #pageSize = FIRST_PAGE / 2;

  /** With `zeroed`, a new row is all zeros. */
  constructor(
    arena: Arena,
    readonly layout: RowLayout,
    private readonly zeroed = false,
  ) {
    this.#arena = arena.child();
    this.state = this.#arena.zeroed(8);
  }

  get count(): number {
    return this.#closedCount + (this.#cursor - this.#runStart) / this.layout.stride;
  }

  get runs(): readonly Run[] {
    this.#closeRun();
    return this.#runs;
  }

  /** Rows appended from now on belong to this morsel. */
  begin(sequence: number): void {
    this.#closeRun();
    this.#sequence = sequence;
  }

  /** Emits the code that adds a row, and gives its address. */
  emitAppend(emitter: Emitter): I32 {
    return emitAppend(emitter, emitter.parameter(this.state), this.layout.stride, () => this);
  }

  /** Starts a new page, and gives its address. */
  turnPage(): number {
    this.#closeRun();
    const { stride } = this.layout;
    this.#pageSize = Math.min(2 * this.#pageSize, LARGEST_PAGE);
    const size = Math.ceil(this.#pageSize / stride) * stride;
    this.#runStart = this.#newPage(size);
    this.#arena.memory.view.setUint32(this.state + CURSOR, this.#runStart, true);
    this.#arena.memory.view.setUint32(this.state + LIMIT, this.#runStart + size, true);
    return this.#runStart;
  }

  /** Adds a run of rows for the caller to fill, and gives its address. */
  addRun(count: number, sequence: number): number {
    return this.addRuns([{ count, sequence }]);
  }

  /** The same for several, which lie one after another. */
  addRuns(runs: readonly Omit<Run, 'address'>[]): number {
    this.#closeRun();
    const page = this.#newPage(countOf(runs) * this.layout.stride);
    let address = page;
    for (const { count, sequence } of runs) {
      if (count > 0) this.#runs.push({ address, count, sequence });
      this.#closedCount += count;
      address += count * this.layout.stride;
    }
    return page;
  }

  /** Puts the runs in another order, or leaves rows out. */
  arrange(runs: readonly Run[]): void {
    this.#closeRun();
    this.#runs = [...runs];
    this.#closedCount = countOf(runs);
  }

  /** Moves all rows into one run, and gives its address. */
  compact(): number {
    const { runs, count, layout } = this;
    if (runs.length === 1) return runs[0].address;
    return this.replace(count, (target) => {
      for (const { address, count } of runs) {
        this.#arena.memory.bytes.copyWithin(target, address, address + count * layout.stride);
        target += count * layout.stride;
      }
    });
  }

  /** Replaces the rows with one run that `fill` writes while the old rows are still there. Gives its address. */
  replace(count: number, fill: (address: number) => void): number {
    const address = this.#arena.allocate(count * this.layout.stride);
    fill(address);
    return this.#keepOnly(address, count);
  }

  /** The same, for a `fill` that takes turns. */
  async replaceSlowly(count: number, fill: (address: number) => Promise<void>): Promise<number> {
    const address = this.#arena.allocate(count * this.layout.stride);
    await fill(address);
    return this.#keepOnly(address, count);
  }

  #keepOnly(address: number, count: number): number {
    this.clear();
    this.#pages = [address];
    this.arrange(count > 0 ? [{ address, count, sequence: 0 }] : []);
    return address;
  }

  clear(): void {
    // The next page has room for twice the rows that there were.
    this.#pageSize = Math.max(FIRST_PAGE / 2, this.count * this.layout.stride);
    for (const page of this.#pages.splice(0)) this.#arena.free(page);
    this.#arena.memory.bytes.fill(0, this.state, this.state + 8);
    this.#runs = [];
    this.#runStart = this.#closedCount = 0;
  }

  release(): void {
    this.#arena.release();
  }

  get #cursor(): number {
    return this.#arena.memory.view.getUint32(this.state + CURSOR, true);
  }

  #newPage(size: number): number {
    const page = this.zeroed ? this.#arena.zeroed(size) : this.#arena.allocate(size);
    this.#pages.push(page);
    return page;
  }

  #closeRun(): void {
    const count = (this.#cursor - this.#runStart) / this.layout.stride;
    if (count > 0) this.#runs.push({ address: this.#runStart, count, sequence: this.#sequence });
    this.#closedCount += count;
    this.#runStart = this.#cursor;
  }
}

/** Adds a row to the list whose state is at `state`; `listAt` finds that list when its page is full. */
export function emitAppend(emitter: Emitter, state: I32, stride: number, listAt: (state: number) => Rows): I32 {
  const { f } = emitter;
  const row = f.variable(state.loadI32(CURSOR));
  f.rarely(row.eq(state.loadI32(LIMIT)), () =>
    f.set(
      row,
      emitter.callBack((address) => listAt(address).turnPage(), state),
    ),
  );
  f.store(state, row.add(stride), CURSOR);
  return f.let(row);
}

/** Stores columns of the current row in the first fields of another. Their text is kept in `heap`. */
export function storeColumns(
  scope: Scope,
  ids: readonly ColumnId[],
  row: I32,
  { fields }: RowLayout,
  heap?: Heap,
): void {
  const { emitter } = scope;
  ids.forEach((id, i) => storeField(emitter.f, row, fields[i], emitter.retain(scope.column(id), heap)));
  // An exchange follows the address in every text field, so those that are filled later must be empty until then.
  for (const field of fields.slice(ids.length)) storeField(emitter.f, row, field, emitter.null(field.facts.type));
}

export const rowSink = (rows: Rows, ids: readonly ColumnId[], heap?: Heap): Sink => ({
  emit: ({ emitter, scope }) => storeColumns(scope, ids, rows.emitAppend(emitter), rows.layout, heap),
  begin: (sequence) => rows.begin(sequence),
});

/** The part of some runs that starts `offset` rows in and has at most `count` rows. */
export function sliceRuns(runs: readonly Run[], stride: number, offset: number, count: number): Run[] {
  const end = offset + count;
  let position = 0;
  return runs.flatMap((run) => {
    const [from, to] = [Math.max(0, offset - position), Math.min(run.count, end - position)];
    position += run.count;
    return from < to ? [{ ...run, address: run.address + from * stride, count: to - from }] : [];
  });
}
