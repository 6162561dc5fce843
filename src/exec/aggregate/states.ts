import { rowLayout, type RowField } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { fieldSlot, loadField, storeField } from '../../codegen/slots';
import type { Accumulator } from '../../functions/definition';
import type { ColumnId } from '../../plan/expression';
import type { Call } from '../../plan/physical/operators';
import type { Query } from '../query';
import { emitIfCounted } from './calls';

/** An accumulator's code as functions that TypeScript calls, on states that it keeps in memory. All take addresses. */
export class States {
  readonly size: number;
  readonly update: (state: number, row: number) => void;
  readonly merge: (state: number, later: number) => void;
  /** Writes the result into a row. */
  readonly finish: (state: number, row: number) => void;
  readonly #program: Program;

  constructor(
    query: Query,
    call: Call,
    accumulator: Accumulator,
    fieldOf: (id: ColumnId) => RowField,
    result: RowField,
  ) {
    const { fields, stride } = rowLayout(accumulator.state);
    const program = (this.#program = new Program(query));
    this.size = stride;
    this.update = program.define('update', (emitter, state, row) => {
      const slots = fields.map((field) => fieldSlot(emitter.f, state, field));
      emitIfCounted(
        emitter,
        call,
        (id) => loadField(emitter.f, row, fieldOf(id)),
        (args) => accumulator.update(emitter, slots, args),
      );
    });
    this.merge = program.define('merge', (emitter, state, later) => {
      const slots = fields.map((field) => fieldSlot(emitter.f, state, field));
      accumulator.merge(
        emitter,
        slots,
        fields.map((field) => loadField(emitter.f, later, field)),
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
    const { bytes } = this.#program.arena.memory;
    for (let i = 0; i < this.size; i++) bytes[state + i] = 0;
  }
}
