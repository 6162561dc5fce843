import type { Emitter } from '../../codegen/emitter';
import { ZONE_ROWS } from '../../segments/stripe';
import { i32, type I32 } from '../../wasm/expressions';
import type { Variable } from '../../wasm/function';
import type { LoopBody } from '../pipeline/pipeline';
import { ALL_ROWS_AT, selectFlagged, tablesIn } from './bit-places';
import type { Test } from './filter';
import { keepMembers, type Membership } from './members';

type VectorTest = Required<Test>['vector'];
type RowTest = Test['row'];

/** A test that lets nearly every row of a batch pass is left out for this many batches. */
const RESTING_BATCHES = 15;

/** The rows of a batch that are still in the running, as 16-bit distances from its first. No test branches on a row. */
export class Selection {
  readonly #tables: I32;
  readonly #buffer: I32;
  readonly #start: Variable<I32>;
  readonly #end: Variable<I32>;

  constructor(
    private readonly emitter: Emitter,
    private readonly from: I32,
    private readonly to: I32,
  ) {
    const { f, program } = emitter;
    this.#tables = emitter.parameter(tablesIn(program.arena.memory));
    this.#buffer = emitter.parameter(program.arena.allocate(2 * (ZONE_ROWS + 64)));
    this.#start = f.variable(this.#tables.add(ALL_ROWS_AT));
    this.#end = f.variable(this.#start.add(to.sub(from).shl(1)));
  }

  /** Only as the first test. A routine does all but the tests themselves, so that there is little to compile. */
  keepVectors(tests: readonly VectorTest[]): void {
    const { emitter, from, to } = this;
    const { f, program } = emitter;
    const flags = emitter.parameter(program.arena.allocate(ZONE_ROWS));
    const origin = f.let(flags.sub(from));
    f.for(from, to, 16, (row) =>
      f.store(
        origin.add(row),
        tests.map((test) => test(row)).reduce((a, b) => a.and(b)),
      ),
    );
    f.set(this.#start, this.#buffer);
    f.set(this.#end, emitter.call(selectFlagged, this.#tables, flags, to.sub(from), this.#buffer));
  }

  /** Only as the first test. `marks` has a bit for each row of the segment. */
  keepMarked(marks: I32): void {
    const { f } = this.emitter;
    const [end, count] = [this.#end, f.let(this.to.sub(this.from))];
    f.set(this.#start, this.#buffer);
    f.set(end, this.#buffer);
    f.for(this.from.and(-64), this.to, 64, (first) => {
      const bits = f.variable(marks.add(first.shrU(3)).loadI64());
      f.while(bits.ne(0), () => {
        const distance = f.let(first.add(bits.trailingZeros().toI32()).sub(this.from));
        f.storeNarrow(end, distance, 2);
        f.set(end, end.add(distance.ltU(count).shl(1)));
        f.set(bits, bits.and(bits.sub(1)));
      });
    });
  }

  keep(test: RowTest): void {
    const { f } = this.emitter;
    const kept = f.variable(this.#buffer);
    f.for(this.#start, this.#end, 2, (at) => {
      const distance = f.let(at.loadU16());
      const passes = f.let(test(f.let(this.from.add(distance))));
      f.storeNarrow(kept, distance, 2);
      f.set(kept, kept.add(passes.shl(1)));
    });
    f.set(this.#start, this.#buffer);
    f.set(this.#end, kept);
  }

  keepMembers({ width, codes, shift, size, bitmap }: Membership): void {
    const { emitter } = this;
    const selection = [this.#tables, this.#start, this.#end, this.#buffer] as const;
    const batch = codes.add(this.from.mul(width));
    emitter.f.set(this.#end, emitter.call(keepMembers[width], ...selection, batch, shift, size, bitmap));
    emitter.f.set(this.#start, this.#buffer);
  }

  /** For a test that only saves later work: it rests while it drops too few rows to pay for itself. */
  ifWorthwhile(keep: () => void): void {
    const { f, frame, program } = this.emitter;
    const restAt = program.reserve(4);
    const before = f.let(this.#end.sub(this.#start));
    f.if(
      frame.loadI32(restAt),
      () => f.store(frame, frame.loadI32(restAt).sub(1), restAt),
      () => {
        keep();
        f.if(this.#end.sub(this.#start).mul(8).gtU(before.mul(7)), () => f.store(frame, i32(RESTING_BATCHES), restAt));
      },
    );
  }

  forEach(body: LoopBody): void {
    const { f } = this.emitter;
    const upTo = (at: I32) => (): I32 => at.sub(this.#start).shrU(1);
    f.for(this.#start, this.#end, 2, (at, next) =>
      body(f.let(this.from.add(at.loadU16())), next, { before: upTo(at), total: upTo(this.#end) }),
    );
  }
}
