import { rowLayout, type RowField } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { fieldSlot, loadField, storeField } from '../../codegen/slots';
import type { Accumulator } from '../../functions/definition';
import type { ColumnId } from '../../plan/expression';
import type { Call } from '../../plan/physical/operators';
import type { Query } from '../query';
import { emitIfCounted } from './calls';

/** A call whose arguments are fields of stored rows, and whose result is a field of some other row. */
export interface StoredCall {
  readonly call: Call;
  readonly fieldOf: (id: ColumnId) => RowField;
  /** Of the rows that have the arguments. */
  readonly stride: number;
  readonly result: RowField;
}

/** An accumulator's code as functions that TypeScript calls, on states that it keeps in memory. All take addresses. */
export class States {
  readonly size: number;
  /** Takes in the rows from `from` up to `to`. */
  readonly update: (state: number, from: number, to: number) => void;
  /** The same for the states of later rows. */
  readonly merge: (state: number, from: number, to: number) => void;
  /** Writes the result into a row. */
  readonly finish: (state: number, row: number) => void;
  readonly #program: Program;

  constructor(query: Query, { call, fieldOf, stride, result }: StoredCall, accumulator: Accumulator) {
    const { fields, stride: size } = rowLayout(accumulator.state);
    const program = (this.#program = new Program(query));
    this.size = size;
    this.update = program.define('update', (emitter, state, from, to) => {
      const { f } = emitter;
      const slots = fields.map((field) => fieldSlot(f, state, field));
      f.for(from, to, stride, (row) =>
        emitIfCounted(
          emitter,
          call,
          (id) => loadField(f, row, fieldOf(id)),
          (args) => accumulator.update(emitter, slots, args),
        ),
      );
    });
    this.merge = program.define('merge', (emitter, state, from, to) => {
      const { f } = emitter;
      const slots = fields.map((field) => fieldSlot(f, state, field));
      f.for(from, to, size, (later) =>
        accumulator.merge(
          emitter,
          slots,
          fields.map((field) => loadField(f, later, field)),
        ),
      );
    });
    this.finish = program.define('finish', (emitter, state, row) => {
      const value = accumulator.finish(
        emitter,
        fields.map((field) => loadField(emitter.f, state, field)),
      );
      storeField(emitter.f, row, result, emitter.retain(value));
    });
  }

  /** Empty states, one after another. */
  allocate(count: number): number {
    return this.#program.arena.zeroed(count * this.size);
  }

  free(address: number): void {
    this.#program.arena.free(address);
  }

  clear(state: number): void {
    const { view } = this.#program.arena.memory;
    for (let at = 0; at < this.size; at += 4) view.setInt32(state + at, 0);
  }
}
