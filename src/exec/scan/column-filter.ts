import type { Emitter } from '../../codegen/emitter';
import { Variants } from '../../codegen/program';
import { isTrue } from '../../codegen/value';
import { and, type Expr } from '../../plan/expression';
import { i32, type I32, type LaneWidth, type V128 } from '../../wasm/expressions';
import { Expressions } from '../pipeline/expressions';
import { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import { asBound, codesWithin, mayMeet, type Bound } from './bounds';
import { isCoded, type ScannedColumn } from './column';
import type { Hint } from './hints';
import type { RowTest, VectorTest } from './selection';

/** A table of this many answers fits one vector. */
const VECTOR_TABLE = 16;
/** Past this many codes of a packed column, most may not even occur. */
const MOST_PACKED_CODES = 4096;

/** A set with a lower density may lack the whole range of a zone. */
const SPARSE = 1 / 1000;

/** Sixteen codes' lanes, tested by `test` and narrowed to one byte each. */
function testLanes(address: I32, width: LaneWidth, test: (codes: V128) => V128): V128 {
  const vector = (index: number): V128 => test(address.loadV128(16 * index));
  if (width === 1) return vector(0);
  return width === 2
    ? vector(0).narrow(vector(1), 2)
    : vector(0)
        .narrow(vector(1), 4)
        .narrow(vector(2).narrow(vector(3), 4), 2);
}

/**
 * The conditions of a scan that look at one column and cannot fail. Where the column is coded they are decided for
 * its codes before any row is read: bounds become a range of codes, and the rest a table with an answer for each code.
 */
export class ColumnFilter {
  readonly hints: Hint[] = [];

  readonly #bounds: Bound[] = [];
  readonly #boundConditions: Expr[] = [];
  readonly #others: Expr[] = [];
  readonly #fillTable: Variants<(table: number, count: number) => number>;
  /** The codes that may pass. */
  #codes: [from: number, to: number] = [0, 0];
  #hints: readonly Bound[] = [];
  #table = 0;
  #hasTable = false;

  constructor(
    private readonly query: Query,
    private readonly column: ScannedColumn,
  ) {
    this.#fillTable = new Variants(query, (program) =>
      program.define('answers', (emitter, table, count) => this.#emitTable(emitter, table, count)),
    );
  }

  add(condition: Expr): void {
    const bound = asBound(condition);
    if (bound) this.#bounds.push(bound);
    (bound ? this.#boundConditions : this.#others).push(condition);
  }

  /** Takes up the column's current stripe, and tells whether any of its rows may pass. */
  enter(): boolean {
    const { stripe } = this.column;
    const { encoding } = stripe;
    const { arena, runtime } = this.query;
    this.#hints = this.hints.flatMap((hint) => hint.bounds());
    this.#hasTable =
      this.#others.length > 0 &&
      isCoded(encoding) &&
      (encoding.kind === 'dictionary' || encoding.codeCount <= MOST_PACKED_CODES);
    if (!isCoded(encoding)) return true;

    const count = encoding.codeCount + Number(stripe.nullCount > 0);
    const within = (bounds: readonly Bound[]): [number, number] =>
      bounds.length ? codesWithin(runtime.memory, stripe, encoding, bounds) : [0, count];
    this.#codes = within([...this.#bounds, ...this.#hints]);
    if (this.#hasTable && this.#codes[0] < this.#codes[1]) {
      arena.free(this.#table);
      this.#table = arena.allocate(count);
      this.#fillTable.current()(this.#table, count);
      const answers = runtime.memory.bytes.subarray(this.#table, this.#table + count);
      this.#codes = [
        Math.max(this.#codes[0], answers.indexOf(0xff)),
        Math.min(this.#codes[1], answers.lastIndexOf(0xff) + 1),
      ];
    }
    return this.#codes[0] < this.#codes[1];
  }

  wants(zone: number): boolean {
    const { encoding } = this.column.stripe;
    if (!('zones' in encoding) || !encoding.zones) return true;
    const [min, max] = [encoding.zones[2 * zone], encoding.zones[2 * zone + 1]];
    if (isCoded(encoding) && (max < this.#codes[0] || min >= this.#codes[1])) return false;
    if (encoding.kind === 'packed') {
      const valueOf = (code: number | bigint): bigint => encoding.base + encoding.step * BigInt(code);
      return this.hints.every(({ set }) => !set || set.density > SPARSE || set.mayHave(valueOf(min), valueOf(max)));
    }
    if (encoding.kind === 'dictionary') return true;
    return (
      this.#bounds.every((bound) => mayMeet(min, max, bound)) && this.#hints.every((bound) => mayMeet(min, max, bound))
    );
  }

  /** How the current kind of stripe is tested: sixteen rows at a time, through the table, or by evaluating. */
  plan(emitter: Emitter): { vectors: VectorTest[]; lookUps: RowTest[]; conditions: Expr[] } {
    const { column } = this;
    const { f, program } = emitter;
    const encoding = column.specialize(emitter);
    if (!isCoded(encoding))
      return { vectors: [], lookUps: [], conditions: [...this.#boundConditions, ...this.#others] };

    const { width } = encoding;
    const [vectors, lookUps]: [VectorTest[], RowTest[]] = [[], []];
    const codesAt = (row: I32): I32 => f.let(column.emitAddress(emitter).add(row.mul(width)));
    // A hint with a set is tested by that set.
    if (this.#bounds.length > 0 || this.hints.some(({ set }) => !set)) {
      const first = f.let(emitter.parameter(() => this.#codes[0]).splat(width));
      const spread = f.let(emitter.parameter(() => this.#codes[1] - 1 - this.#codes[0]).splat(width));
      vectors.push((row) => testLanes(codesAt(row), width, (codes) => codes.sub(first, width).leU(spread, width)));
    }
    if (!program.assume(() => this.#hasTable)) return { vectors, lookUps, conditions: this.#others };

    const table = emitter.parameter(() => this.#table);
    if (width === 1 && program.assume(() => column.encoding<'packed'>().codeCount < VECTOR_TABLE)) {
      const answers = f.let(table.loadV128());
      vectors.push((row) => answers.lookUp(codesAt(row).loadV128()));
    } else lookUps.push((row) => table.element(column.emitAddress(emitter).element(row, width), 1).and(1));
    return { vectors, lookUps, conditions: [] };
  }

  #emitTable(emitter: Emitter, table: I32, count: I32): void {
    const { f } = emitter;
    this.column.specialize(emitter);
    f.for(0, count, 1, (code) => {
      const scope = new Scope(emitter);
      scope.bind(this.column.column.id, { load: () => this.column.decode(emitter, code), inStripe: true });
      const passes = isTrue(new Expressions(scope).value(and(this.#others)));
      f.storeNarrow(table.add(code), i32(0).sub(passes), 1);
    });
  }
}
