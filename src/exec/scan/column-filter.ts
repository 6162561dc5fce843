import type { Emitter } from '../../codegen/emitter';
import { Variants } from '../../codegen/program';
import { isTrue } from '../../codegen/value';
import { encodeText } from '../../core/utf8';
import { and, type Expr } from '../../plan/expression';
import { i32, i64, type I32, type LaneWidth, type V128 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';
import { Expressions } from '../pipeline/expressions';
import { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import type { CodeRange } from './bitmap-index';
import { asBound, codesWithin, mayMeet, type Bound } from './bounds';
import type { LoadedStripe } from './cache';
import { isCoded, type CodedEncoding, type ScannedColumn } from './column';
import type { Evaluate, Filter, Test } from './filter';
import type { Hint } from './hints';
import { lookUpCodes, type Lookup } from './lookup';

/** A table of this many answers fits one vector. */
const VECTOR_TABLE = 16;
/** Past this many codes of a packed column, most may not even occur. */
const MOST_PACKED_CODES = 4096;

/** Scattered codes are not looked up in an index past this many ranges. */
const MOST_RANGES = 512;

/** A set with a lower density may lack the whole range of a zone. */
const SPARSE = 1 / 1000;

/** Sixteen codes' lanes, tested by `test` and narrowed to one byte each. */
function testLanes(address: I32, width: LaneWidth, test: (codes: V128, offset: number) => V128): V128 {
  const vector = (index: number): V128 => test(address.loadV128(16 * index), 16 * index);
  if (width === 1) return vector(0);
  return width === 2
    ? vector(0).narrow(vector(1), 2)
    : vector(0)
        .narrow(vector(1), 4)
        .narrow(vector(2).narrow(vector(3), 4), 2);
}

/** Turns a table of 256 answers into bits, which two vectors hold, and gives the test of sixteen codes by those. */
function emitBitTable(f: FunctionBuilder, table: I32): (codes: V128) => V128 {
  const bytes = (byte: number): V128 => f.let(i32(byte).splat(1));
  // Lane `code % 16` of a half has bit `code / 16 % 8`.
  const [low, high] = [0, 128].map((start) => {
    const parts = Array.from({ length: 8 }, (_, bit) => table.loadV128(start + 16 * bit).and(i32(1 << bit).splat(1)));
    return f.let(parts.reduce((a, b) => a.or(b)));
  });
  const [bits, laneAndHalf, half] = [f.let(i64(0x8040_2010_0804_0201n).splat()), bytes(0x8f), bytes(0x80)];
  return (codes) => {
    const [lanes, bit] = [f.let(codes.and(laneAndHalf)), f.let(bits.lookUp(codes.shrBytes(4)))];
    return low
      .lookUp(lanes)
      .or(high.lookUp(lanes.sub(half, 1)))
      .and(bit)
      .eq(bit, 1);
  };
}

/**
 * The conditions of a scan that look at one column and cannot fail. Where the column is coded they are decided for
 * its codes before any row is read: bounds become a range of codes, and the rest a table with an answer for each code.
 */
export class ColumnFilter implements Filter {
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
      this.#table = arena.allocate(Math.max(count, 256));
      this.#fillTable.current()(this.#table, count);
      const answers = runtime.memory.bytes.subarray(this.#table, this.#table + count);
      this.#codes = [
        Math.max(this.#codes[0], answers.indexOf(0xff)),
        Math.min(this.#codes[1], answers.lastIndexOf(0xff) + 1),
      ];
    }
    return this.#codes[0] < this.#codes[1];
  }

  strike(zones: boolean[]): void {
    const { encoding } = this.column.stripe;
    if (isCoded(encoding)) return this.#strikeCoded(zones, encoding);
    const ends = encoding.kind === 'plain' ? encoding.zones : undefined;
    if (!ends) return;
    for (const bound of [...this.#bounds, ...this.#hints])
      zones.forEach((isWanted, zone) => (zones[zone] = isWanted && mayMeet(ends[2 * zone], ends[2 * zone + 1], bound)));
  }

  tests(emitter: Emitter, evaluate: Evaluate): Test[] {
    const { column } = this;
    const { f, program } = emitter;
    const encoding = column.specialize(emitter);
    if (!isCoded(encoding)) {
      const lengths = encoding.kind === 'text' ? this.#lengthTests(emitter) : [];
      return [...lengths, ...[...this.#boundConditions, ...this.#others].map(evaluate)];
    }

    const { width } = encoding;
    const tests: Test[] = [];
    const address = column.emitAddress(emitter);
    const codesAt = (row: I32): I32 => f.let(address.add(row.mul(width)));
    // A hint with a set is tested by that set.
    if (this.#bounds.length > 0 || this.hints.some(({ set }) => !set)) {
      const first = emitter.parameter(() => this.#codes[0]);
      const spread = emitter.parameter(() => this.#codes[1] - 1 - this.#codes[0]);
      const [firsts, spreads] = [f.let(first.splat(width)), f.let(spread.splat(width))];
      tests.push({
        row: (row) => address.element(row, width).sub(first).leU(spread),
        vector: (row) => testLanes(codesAt(row), width, (codes) => codes.sub(firsts, width).leU(spreads, width)),
      });
    }
    if (!program.assume(() => this.#hasTable)) return [...tests, ...this.#others.map(evaluate)];

    const table = emitter.parameter(() => this.#table);
    const row = (row: I32): I32 => table.element(address.element(row, width), 1).and(1);
    if (width > 1) return [...tests, { row }];
    const fitsVector = program.assume(() => column.encoding<'packed'>().codeCount < VECTOR_TABLE);
    const answers = fitsVector ? f.let(table.loadV128()) : undefined;
    const lookUp = answers ? (codes: V128) => answers.lookUp(codes) : emitBitTable(f, table);
    return [...tests, { row, vector: (row) => lookUp(f.let(codesAt(row).loadV128())) }];
  }

  lookUp(): Lookup | undefined {
    return this.lookUpIn(this.column.stripe);
  }

  /** `indexed` is the column's stripe, or that of the list whose elements it is. */
  lookUpIn(indexed: LoadedStripe): Lookup | undefined {
    const { encoding } = this.column.stripe;
    if (!isCoded(encoding) || (this.#bounds.length === 0 && !this.#hasTable)) return undefined;
    const ranges = this.#hasTable ? this.#passingRanges() : [this.#codes];
    const column = { codeCount: encoding.codeCount, isText: encoding.kind === 'dictionary' };
    return ranges && lookUpCodes(this.query, indexed, ranges, column);
  }

  /** Text that is stored row by row can equal a constant only where it has that one's length. */
  #lengthTests(emitter: Emitter): Test[] {
    const { column } = this;
    const { f } = emitter;
    return this.#bounds.flatMap(({ op, value }) => {
      if (op !== '=' || typeof value !== 'string') return [];
      const offsets = emitter.parameter(() => column.stripe.address + column.encoding<'text'>().offsetsAt);
      const length = emitter.parameter(encodeText(value).length);
      const lengths = f.let(length.splat(4));
      const startOf = (row: I32): I32 => f.let(offsets.add(row.shl(2)));
      return {
        row: (row) => offsets.element(row.add(1), 4).sub(offsets.element(row, 4)).eq(length),
        vector(row) {
          const at = startOf(row);
          return testLanes(at, 4, (starts, offset) =>
            at
              .loadV128(offset + 4)
              .sub(starts, 4)
              .eq(lengths, 4),
          );
        },
      };
    });
  }

  #strikeCoded(zones: boolean[], encoding: CodedEncoding): void {
    const ends = encoding.zones;
    const { 0: from, 1: to } = this.#codes;
    for (let zone = 0; zone < zones.length; zone++) zones[zone] &&= ends[2 * zone + 1] >= from && ends[2 * zone] < to;
    if (encoding.kind !== 'packed') return;
    for (const { set } of this.hints) {
      if (!set || set.density > SPARSE) continue;
      const [shift, step] = [encoding.base - set.least, encoding.step];
      const placeOf = (code: number): number => Number(shift + step * BigInt(code));
      for (let zone = 0; zone < zones.length; zone++)
        zones[zone] &&= set.mayHave(placeOf(ends[2 * zone]), placeOf(ends[2 * zone + 1]));
    }
  }

  #passingRanges(): CodeRange[] | undefined {
    const answers = this.query.runtime.memory.bytes.subarray(this.#table, this.#table + this.#codes[1]);
    const ranges: CodeRange[] = [];
    for (let from = answers.indexOf(0xff, this.#codes[0]); from >= 0;) {
      if (ranges.length === MOST_RANGES) return undefined;
      const to = answers.indexOf(0, from);
      ranges.push([from, to < 0 ? answers.length : to]);
      from = to < 0 ? to : answers.indexOf(0xff, to);
    }
    return ranges;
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
