import { Heap } from '../../codegen/arena';
import { less } from '../../codegen/comparison';
import { fieldReader, fieldWriter, type FieldReader, type FieldWriter } from '../../codegen/fields';
import type { RowField } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import type { Value } from '../../core/values';
import type { Work } from '../../core/work';
import { Column, type Ranking } from '../../functions/aggregates/column';
import { Selection } from '../../functions/aggregates/selection';
import type { Query } from '../query';
import type { Stretch } from '../rows/rows';

type Partition = (from: number, to: number, end: number) => number;

/** Finds a field's values by their rank, by moving rows about where they lie. None of the values is NULL. */
export class Ranker {
  readonly read: FieldReader;
  readonly #write: FieldWriter;
  /** A row with the value that others are compared to, and the heap for its text. */
  readonly #pivot: number;
  readonly #heap: Heap;
  /** For the rows below the pivot, and for those up to it. */
  #partitions?: readonly Partition[];

  constructor(
    private readonly query: Query,
    private readonly field: RowField,
    readonly stride: number,
  ) {
    const { arena, runtime } = query;
    this.#pivot = arena.allocate(stride);
    this.#heap = new Heap(arena);
    this.read = fieldReader(runtime.memory, field);
    this.#write = fieldWriter(runtime.memory, field, this.#heap);
  }

  select({ address, count }: Stretch): Ranking {
    const { stride } = this;
    const partitions = (this.#partitions ??= this.#define());
    return new Selection<Value>(
      count,
      (row) => this.read(address + row * stride),
      (from, to, end, pivot, takesEqual) => {
        this.#heap.reset();
        this.#write(this.#pivot, pivot);
        const partition = partitions[Number(takesEqual)];
        return (partition(address + from * stride, address + to * stride, address + end * stride) - address) / stride;
      },
    );
  }

  /** Each row changes places with the first that is not taken, so no branch depends on its value. */
  #define(): Partition[] {
    const { field, stride } = this;
    const program = new Program(this.query);
    return [false, true].map((takesEqual) =>
      program.define(takesEqual ? 'upTo' : 'below', (emitter, from, to, firstEnd) => {
        const { f } = emitter;
        const pivot = loadField(f, emitter.parameter(this.#pivot), field);
        const end = f.variable(firstEnd);
        f.for(from, to, stride, (row) => {
          const value = loadField(f, row, field);
          const isTaken = f.let(takesEqual ? less(emitter, pivot, value).isZero() : less(emitter, value, pivot));
          for (let at = 0; at < stride; at += 8) {
            const [own, other] = [row, end].map((of) => f.let(at + 8 > stride ? of.loadI32(at) : of.loadI64(at)));
            f.store(row, other, at);
            f.store(end, own, at);
          }
          f.set(end, end.add(isTaken.mul(stride)));
        });
        return end;
      }),
    );
  }
}

/** For an aggregate that asks only for ranks, of rows whose order nothing else needs. */
export class RankedColumn extends Column {
  constructor(
    private readonly ranker: Ranker,
    private readonly rows: Stretch,
  ) {
    super(rows.count, (row) => ranker.read(rows.address + row * ranker.stride));
  }

  // eslint-disable-next-line require-yield -- There is nothing to prepare.
  protected override *select(): Work<Ranking> {
    return this.ranker.select(this.rows);
  }
}
