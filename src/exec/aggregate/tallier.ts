import { fieldReader } from '../../codegen/fields';
import { rowLayout, type RowField } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { factsOfType } from '../../core/facts';
import { zeros } from '../../core/sketch';
import { INTEGER } from '../../core/types';
import type { Value } from '../../core/values';
import { inSteps, STEP_ROWS, type Work } from '../../core/work';
import { Column, type Tallies } from '../../functions/aggregates/column';
import type { Query } from '../query';
import { Groups } from './groups';

/** Counts the different values of a field, by grouping on it. */
export class Tallier {
  readonly #groups: Groups;
  /** Room for the addresses of one step's rows. */
  readonly #list: number;
  readonly #add: (count: number) => void;

  constructor(
    private readonly query: Query,
    field: RowField,
  ) {
    const program = new Program(query);
    const layout = rowLayout([field.facts, factsOfType(INTEGER, false)]);
    const { offset } = layout.fields[1];
    this.#groups = new Groups(query, layout, 1, 0, program.arena);
    this.#list = program.arena.allocate(4 * STEP_ROWS);
    this.#add = program.define('tally', (emitter, count) => {
      const { f } = emitter;
      f.for(0, count, 1, (i) => {
        const row = f.let(emitter.parameter(this.#list).element(i, 4));
        const group = this.#groups.emitFind(emitter, [loadField(f, row, field)]);
        f.store(group, group.loadI32(offset).add(1), offset);
      });
    });
  }

  /** The answer is good until the next question. */
  *count(rows: Uint32Array): Work<Tallies<Value>> {
    const [{ memory }, groups] = [this.query.runtime, this.#groups];
    const { fields, stride } = groups.layout;
    groups.rows.clear();
    for (let from = 0; from < rows.length; from += STEP_ROWS) {
      const some = rows.subarray(from, from + STEP_ROWS);
      memory.words(this.#list, some.length).set(some);
      this.#add(some.length);
      if (rows.length <= STEP_ROWS) break;
      yield* groups.makeRoom();
      yield;
    }
    groups.forget();
    const found = zeros(Uint32Array, groups.rows.count);
    let length = 0;
    for (const { address, count } of groups.rows.runs) {
      yield* inSteps(count, (from, to) => {
        for (let i = from; i < to; i++) found[length++] = address + i * stride;
      });
    }
    const read = fieldReader(memory, fields[0]);
    return {
      values: new Column(length, (i) => read(found[i])),
      counts: new Column(length, (i) => memory.view.getInt32(found[i] + fields[1].offset, true)),
    };
  }
}
