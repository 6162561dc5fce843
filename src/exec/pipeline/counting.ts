import type { Emitter } from '../../codegen/emitter';
import { i64, type I32, type I64 } from '../../wasm/expressions';
import type { Label, Variable } from '../../wasm/function';
import type { Place } from './pipeline';

interface Counter {
  readonly address: I32;
  readonly variable: Variable<I64>;
}

/**
 * Counts the rows that pass some points of a pipeline. Even one addition for each row slows a tight loop, so while the
 * source knows its rows and no step has multiplied them, only those that are dropped are counted.
 */
export class Counting {
  /** Of the rows that were dropped since the point before. */
  readonly #dropped: Counter[] = [];
  readonly #passed: Counter[] = [];
  /** Those of `#passed` that the current row is past, and would pass again after being suspended. */
  readonly #behind: Counter[] = [];
  /** For each step since the last point, the counter that its dropped rows turn out to belong to. */
  #droppers: { counter?: Counter }[] = [];
  #canSubtract: boolean;
  #sourceRows?: Variable<I64>;

  constructor(
    private readonly emitter: Emitter,
    private readonly place?: Place,
  ) {
    this.#canSubtract = place !== undefined;
  }

  /** From here on a row may become many. */
  multiply(): void {
    this.#canSubtract = false;
  }

  /** Emits a step, which drops a row by jumping to the label that it is given. */
  step(next: Label, emit: (drop: Label) => void): void {
    if (!this.#canSubtract) return emit(next);
    const { f } = this.emitter;
    const dropper: { counter?: Counter } = {};
    this.#droppers.push(dropper);
    f.block((drop) => {
      emit(drop);
      f.jump(next);
    });
    if (dropper.counter) f.set(dropper.counter.variable, dropper.counter.variable.add(1));
  }

  count(address: I32, rest: () => void): void {
    const { f } = this.emitter;
    const counter = { address, variable: this.#zero() };
    if (this.#canSubtract) {
      this.#sourceRows ??= this.#zero();
      this.#dropped.push(counter);
      for (const dropper of this.#droppers.splice(0)) dropper.counter = counter;
      return rest();
    }
    f.set(counter.variable, counter.variable.add(1));
    this.#passed.push(counter);
    this.#behind.push(counter);
    rest();
    this.#behind.pop();
  }

  /** The current row will be started again. */
  suspend(): void {
    for (const { variable } of this.#behind) this.emitter.f.set(variable, variable.sub(1));
    this.#leave('before');
  }

  /** The source has given all of the call's rows. */
  finish(): void {
    this.#leave('total');
  }

  /** Adds the call's counts to those in memory. */
  store(): void {
    const { f } = this.emitter;
    const add = (address: I32, rows: I64): void => f.store(address, address.loadI64().add(rows));
    for (const { address, variable } of this.#passed) add(address, variable);
    const left = this.#sourceRows;
    if (!left) return;
    for (const { address, variable } of this.#dropped) {
      f.set(left, left.sub(variable));
      add(address, left);
    }
  }

  #leave(rows: keyof Place): void {
    if (this.#sourceRows && this.place) this.emitter.f.set(this.#sourceRows, this.place[rows]().toI64U());
  }

  #zero(): Variable<I64> {
    const { f } = this.emitter;
    return f.atEntry(() => f.variable(i64(0)));
  }
}
