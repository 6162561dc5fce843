import type { Emitter } from '../../codegen/emitter';
import { rowLayout, type RowField } from '../../codegen/layout';
import { copyBytes } from '../../codegen/bytes';
import { fieldSlot, loadField, storeField, type Slot } from '../../codegen/slots';
import { integer, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { INTEGER } from '../../core/types';
import type { Accumulator } from '../../functions/definition';
import type { Call, OperatorOf } from '../../plan/physical/operators';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { ownerOf, Partitions, tradeRows } from '../exchange';
import { canMemoize, memoEntry } from '../pipeline/memo';
import type { Pipeline, Sink, Stage } from '../pipeline/pipeline';
import { drain } from '../pipeline/run';
import type { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import { Rows } from '../rows/rows';
import { idsOf, readRows, type Relation } from '../rows/source';
import { accumulatorOf, emitIfCounted } from './calls';
import { collector } from './collector';
import { Groups, HASH } from './groups';
import { readHashed, Staging } from './staging';

interface Measure {
  readonly call: Call;
  readonly accumulator: Accumulator;
  readonly fields: readonly RowField[];
  /** For DISTINCT: the combinations of a group and arguments that were seen. */
  readonly seen?: Groups;
}

/** GROUP BY: each leaf aggregates its own rows, and then the leaves merge the groups that they share. */
export class Aggregation {
  readonly #groups: Groups;
  readonly #measures: readonly Measure[];
  /** Without keys there is one group, even of no rows. */
  readonly #onlyRow?: number;

  constructor(
    private readonly query: Query,
    private readonly operator: OperatorOf<'aggregate'>,
  ) {
    const { groups, calls, estimatedInput, merge } = operator;
    const accumulators = calls.map(
      (call) => (call.orderBy.length ? undefined : accumulatorOf(call)) ?? collector(query, call),
    );
    const layout = rowLayout(
      [...groups, ...accumulators.flatMap(({ state }) => state)],
      merge === 'hash' ? HASH + 4 : 0,
    );
    this.#groups = new Groups(query, layout, groups.length, estimatedInput);
    const stateFields = layout.fields.slice(groups.length);
    this.#measures = calls.map((call, i) => {
      const keys = [...(groups.length ? [factsOfType(INTEGER, false)] : []), ...call.site.args];
      const seen = call.distinct ? new Groups(query, rowLayout(keys), keys.length, estimatedInput) : undefined;
      return { call, accumulator: accumulators[i], fields: stateFields.splice(0, accumulators[i].state.length), seen };
    });
    if (groups.length === 0) this.#onlyRow = this.#groups.rows.addRun(1, 0);
  }

  async run(input: readonly Pipeline[]): Promise<Pipeline[]> {
    const { query, operator } = this;
    const { rows, layout } = this.#groups;
    await drain(query, input, this.#sink());
    if (operator.merge)
      await this.#merge(await (operator.merge === 'hash' ? this.#sendToOwners() : this.#sendToFirst()));
    this.#groups.close();
    for (const { seen } of this.#measures) {
      seen?.close();
      seen?.rows.release();
    }

    const isSpent = query.leafIndex > 0 && (operator.merge === 'gather' || this.#onlyRow !== undefined);
    return this.#read(isSpent ? { layout, runs: [] } : rows, (scope, row, next) => {
      const { emitter } = scope;
      if (operator.merge === 'hash') emitter.f.jumpIf(this.#emitIsOwn(emitter, row).isZero(), next);
      for (const { call, accumulator, fields } of this.#measures) {
        const load = (): Compiled =>
          accumulator.finish(
            emitter,
            fields.map((field) => loadField(emitter.f, row, field)),
          );
        scope.bind(call.column.id, { load, weight: 8 });
      }
    });
  }

  #read(relation: Relation, visit: (scope: Scope, row: I32, next: Label) => void): Pipeline[] {
    return readRows(this.query, relation, idsOf(this.operator.groups), visit);
  }

  #keys(scope: Scope): Compiled[] {
    return this.operator.groups.map(({ id }) => scope.column(id));
  }

  #emitIsOwn(emitter: Emitter, row: I32): I32 {
    return ownerOf(this.query, row.loadI32(HASH)).eq(emitter.parameter(this.query.leafIndex));
  }

  #sink(): Sink {
    const { query, operator } = this;
    const keys = idsOf(operator.groups);
    if (!this.#groups.isHashed || keys.length === 0) return { emit: (stage) => this.#emitUpdate(stage) };
    const staging = new Staging(query, operator.inputs, keys, this.#groups, (stage, keyHash) =>
      this.#emitUpdate(stage, keyHash),
    );
    return {
      emit: (stage, next) => {
        const { emitter, scope } = stage;
        const isStaged =
          !canMemoize(scope, scope.originsOf(keys)) && emitter.program.assume(() => this.#groups.isLarge);
        return isStaged ? staging.emit(stage, next) : this.#emitUpdate(stage);
      },
      settle: () => (this.#groups.isLarge ? staging.flush() : undefined),
    };
  }

  /** Where codes decide the keys, a row finds its group by its codes, and the keys are not even computed. */
  #emitFind(scope: Scope, knownHash?: I32): I32 {
    const { emitter } = scope;
    const { f } = emitter;
    if (this.#onlyRow !== undefined) return emitter.parameter(this.#onlyRow);
    const keepHash = (row: I32, keyHash: () => I32): void =>
      this.operator.merge === 'hash' ? f.store(row, keyHash(), HASH) : undefined;
    const find = (): I32 => this.#groups.emitFind(emitter, this.#keys(scope), keepHash, knownHash);
    const origins = scope.originsOf(idsOf(this.operator.groups));
    if (!canMemoize(scope, origins)) return find();
    const entry = memoEntry(scope, origins, 4);
    const row = f.variable(entry.loadI32());
    f.rarely(row.isZero(), () => {
      f.set(row, find());
      f.store(entry, row);
    });
    return row;
  }

  /** The one group of an aggregate without keys stays in locals for the length of a call. */
  #slot({ emitter, atExit }: Stage, row: I32, field: RowField): Slot {
    const { f } = emitter;
    if (this.#onlyRow === undefined) return fieldSlot(f, row, field);
    const slot = emitter.slot(field.facts);
    f.atEntry(() => slot.set(loadField(f, row, field)));
    atExit(() => storeField(f, row, field, slot.get()));
    return slot;
  }

  #emitUpdate(stage: Stage, keyHash?: I32): void {
    const { emitter, scope } = stage;
    const row = this.#emitFind(scope, keyHash);
    for (const { call, accumulator, fields, seen } of this.#measures) {
      const slots = fields.map((field) => this.#slot(stage, row, field));
      emitIfCounted(
        emitter,
        call,
        (id) => scope.column(id),
        (args) => {
          const update = (): void =>
            accumulator.update(emitter, slots, [...args, ...call.orderBy.map(({ id }) => scope.column(id))]);
          if (seen)
            seen.emitFind(emitter, this.#onlyRow === undefined ? [integer(INTEGER, row), ...args] : args, update);
          else update();
        },
      );
    }
  }

  async #sendToFirst(): Promise<Rows> {
    const incoming = new Rows(this.query.arena, this.#groups.layout);
    await tradeRows(this.query, [this.query.leafIndex === 0 ? incoming : this.#groups.rows], incoming);
    return incoming;
  }

  async #sendToOwners(): Promise<Rows> {
    const { query } = this;
    const { rows, layout } = this.#groups;
    const partitions = new Partitions(query, layout);
    const send = (scope: Scope, row: I32, next: Label): void => {
      const { emitter } = scope;
      emitter.f.jumpIf(this.#emitIsOwn(emitter, row), next);
      copyBytes(emitter.f, partitions.emitAppend(emitter, ownerOf(query, row.loadI32(HASH))), row, i32(layout.stride));
    };
    await drain(query, this.#read(rows, send), { emit: () => undefined });
    return partitions.trade();
  }

  async #merge(incoming: Rows): Promise<void> {
    const merge = (emitter: Emitter, row: I32, other: I32): void => {
      for (const { accumulator, fields } of this.#measures) {
        const slots = fields.map((field) => fieldSlot(emitter.f, row, field));
        accumulator.merge(
          emitter,
          slots,
          fields.map((field) => loadField(emitter.f, other, field)),
        );
      }
    };
    const { query, operator } = this;
    const isHashed = operator.merge === 'hash';
    const visit = (scope: Scope, other: I32): void =>
      merge(scope.emitter, this.#emitFind(scope, isHashed ? other.loadI32(HASH) : undefined), other);
    const pipelines = isHashed
      ? [readHashed(query, incoming, idsOf(operator.groups), this.#groups, visit)]
      : this.#read(incoming, visit);
    await drain(query, pipelines, { emit: () => undefined });
    incoming.release();
  }
}
