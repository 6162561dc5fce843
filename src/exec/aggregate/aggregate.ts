import { Heap, type Arena } from '../../codegen/arena';
import { rowLayout, type RowField, type RowLayout } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { fieldSlot, loadField, storeField, type Slot } from '../../codegen/slots';
import { integer, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { INTEGER } from '../../core/types';
import type { Accumulator } from '../../functions/definition';
import type { Call, OperatorOf } from '../../plan/physical/operators';
import type { I32 } from '../../wasm/expressions';
import { canMemoize, combinationCount, memoEntry } from '../pipeline/memo';
import { dropRepeats } from '../pipeline/repeats';
import type { Pipeline, Sink, Stage } from '../pipeline/pipeline';
import { drain, Runner } from '../pipeline/run';
import type { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import type { Run } from '../rows/rows';
import { idsOf, readField, readRows, rowSource, type Relation } from '../rows/source';
import { BlockReader, type Spilled } from '../spill';
import { accumulatorOf, emitIfCounted } from './calls';
import { collector, finishGroups, type Collector } from './collector';
import { Groups, HASH } from './groups';
import { Merging } from './merging';
import { Staging } from './staging';

/** With no more codes than this, most of a segment's rows find their group by their codes, however many the groups are. */
const FEW_CODES = 1 << 15;

interface Measure {
  readonly call: Call;
  readonly accumulator: Accumulator | Collector;
  readonly fields: readonly RowField[];
  /** For DISTINCT: the combinations of a group and arguments that were seen. */
  readonly seen?: Groups;
}

/** GROUP BY: each leaf aggregates its own rows, and then the leaves merge the groups that they share. */
export class Aggregation {
  readonly #arena: Arena;
  readonly #groups: Groups;
  readonly #heap: Heap;
  readonly #merging: Merging;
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
    const arena = (this.#arena = query.arena.child());
    this.#groups = new Groups(query, layout, groups.length, estimatedInput, arena);
    this.#heap = new Heap(arena);
    this.#merging = new Merging(query, operator, {
      groups: this.#groups,
      arena,
      heap: this.#heap,
      makeRoom: () => this.#makeRoom(),
      emitMerge: (...args) => this.#emitMerge(...args),
    });
    const stateFields = layout.fields.slice(groups.length);
    this.#measures = calls.map((call, i) => {
      const keys = [...(groups.length ? [factsOfType(INTEGER, false)] : []), ...call.site.args];
      const seen = call.distinct ? new Groups(query, rowLayout(keys), keys.length, estimatedInput) : undefined;
      return { call, accumulator: accumulators[i], fields: stateFields.splice(0, accumulators[i].state.length), seen };
    });
    if (groups.length === 0) this.#onlyRow = this.#groups.rows.addRun(1, 0);
  }

  get groupCount(): number {
    return this.#groups.rows.count;
  }

  async run(input: readonly Pipeline[]): Promise<Pipeline[]> {
    await this.take(input);
    return this.finish();
  }

  take(input: readonly Pipeline[], isFull?: () => boolean): Promise<void> {
    return drain(this.query, input, { ...this.#sink(), heap: this.#heap, rest: () => this.#merging.relieve(), isFull });
  }

  /** Frees its groups, in place of finishing. */
  abandon(): void {
    this.#arena.release();
  }

  async finish(): Promise<Pipeline[]> {
    const { query, operator } = this;
    if (operator.givesPartials) {
      query.partialsGiven = await this.#merging.pack();
      return [];
    }
    const relation = await this.#merging.finish();
    for (const { seen } of this.#measures) {
      seen?.close();
      seen?.rows.release();
    }

    return this.#read(relation);
  }

  /** For input that was spilled in parts of whole groups. Each part is aggregated when the one before has been read. */
  runInParts(layout: RowLayout, parts: readonly Spilled[][]): Promise<Pipeline[]> {
    const [{ query, operator }, groups, heap] = [this, this.#groups, this.#heap];
    const tables = [groups, ...this.#measures.flatMap(({ seen }) => seen ?? [])];
    const reader = new BlockReader(query, query.arena, layout);
    const input: { -readonly [Key in keyof Relation]: Relation[Key] } = { layout, runs: [], isFleeting: true };
    const source = rowSource(query, input, idsOf(operator.inputs));
    const runner = new Runner(query, { source, steps: [] }, { ...this.#sink(), heap });
    async function* runs(): AsyncGenerator<Run> {
      for (const blocks of parts) {
        for (const table of tables) table.forget();
        for (const table of tables) table.rows.clear();
        heap.reset();
        input.runs = reader.stream(blocks);
        await runner.run();
        yield* groups.rows.runs;
      }
    }
    return this.#read({ layout: groups.layout, runs: { [Symbol.asyncIterator]: runs }, isFleeting: true });
  }

  #makeRoom(): Promise<void> | undefined {
    const crowded = this.#groups.isCrowded ? this.#groups : this.#measures.find(({ seen }) => seen?.isCrowded)?.seen;
    return crowded && this.query.inTurns(crowded.makeRoom());
  }

  async #read(groups: Relation): Promise<Pipeline[]> {
    const { query, operator } = this;
    const finishers = this.#measures.flatMap(({ accumulator, fields }) =>
      'finisher' in accumulator ? accumulator.finisher(fields, groups.layout.stride, this.#heap) : [],
    );
    const isOwn =
      finishers.length > 0 && operator.merge === 'hash'
        ? new Program(query).define('isOwn', (emitter, row) => this.#merging.emitIsOwn(emitter, row))
        : () => 1;
    const relation = finishers.length > 0 ? await finishGroups(query, groups, finishers, isOwn) : groups;
    return readRows(query, relation, idsOf(operator.groups), (scope, row, next) => {
      const { emitter } = scope;
      if (operator.merge === 'hash') emitter.f.jumpIf(this.#merging.emitIsOwn(emitter, row).isZero(), next);
      for (const { call, accumulator, fields } of this.#measures) {
        const load = (): Compiled =>
          accumulator.finish(
            emitter,
            fields.map((field) => readField(emitter, relation, row, field)),
          );
        scope.bind(call.column.id, { load, weight: 8 });
      }
    });
  }

  get #dropsRepeats(): boolean {
    return this.#groups.isHashed && this.operator.calls.length === 0;
  }

  #keys(scope: Scope): Compiled[] {
    return this.operator.groups.map(({ id }) => scope.column(id));
  }

  #sink(): Sink {
    const { query, operator } = this;
    const keys = idsOf(operator.groups);
    if (!this.#groups.isHashed || keys.length === 0)
      return { emit: (stage) => this.#emitUpdate(stage), settle: () => this.#makeRoom() };
    const staging = new Staging(query, operator.inputs, keys, this.#groups, this.#heap, (stage, keyHash) =>
      this.#emitUpdate(stage, keyHash),
    );
    return {
      emit: (stage, next) => {
        const { emitter, scope } = stage;
        const origins = this.#dropsRepeats ? undefined : scope.originsOf(keys);
        if (this.#dropsRepeats) dropRepeats(scope, keys, next);
        const isStaged = emitter.program.assume(
          () => this.#groups.isLarge && !(origins?.length && combinationCount(origins) <= FEW_CODES),
        );
        return isStaged ? staging.emit(stage, next) : this.#emitUpdate(stage);
      },
      settle: () => (this.#groups.isLarge ? staging.flush().then(() => this.#makeRoom()) : this.#makeRoom()),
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
    const keys = idsOf(this.operator.groups);
    // Stored integers that index their groups directly are quicker still, and a repeat that was dropped needs no group.
    const isQuick = !this.#groups.isHashed && keys.every((id) => scope.binding(id).span);
    const origins = isQuick || this.#dropsRepeats ? undefined : scope.originsOf(keys);
    if (!canMemoize(scope, origins)) return find();
    const entry = memoEntry(scope, origins, 4);
    const row = f.variable(entry.loadI32());
    f.rarely(row.isZero(), () => {
      scope.isMemoized = origins.length === 1;
      f.set(row, find());
      scope.isMemoized = false;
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

  #emitMerge(scope: Scope, partial: I32, keyHash?: I32): void {
    const { emitter } = scope;
    const row = this.#emitFind(scope, keyHash);
    for (const { accumulator, fields } of this.#measures) {
      const slots = fields.map((field) => fieldSlot(emitter.f, row, field));
      accumulator.merge(
        emitter,
        slots,
        fields.map((field) => loadField(emitter.f, partial, field)),
      );
    }
  }
}
