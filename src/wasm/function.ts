import { list, UNLIKELY, unsigned, type Code } from './encoding';
import {
  expressionOf,
  i32,
  storeCode,
  type Expression,
  type Expressions,
  type I32,
  type Plain,
  type ValueType,
} from './expressions';

export const typeCodes = { i32: 0x7f, i64: 0x7e, f64: 0x7c, v128: 0x7b };
const NO_RESULT = 0x40;
const END = 0x0b;

/** A local that `set` may change. */
export type Variable<T extends Expression> = T & { readonly local: number };

/** A place to jump to: the end of a block, or the top of a loop. */
export interface Label {
  readonly depth: number;
}

/** Statements that were generated aside, to be placed later at the depth that they were generated for. */
export interface Fragment {
  readonly code: Code[];
  readonly depth: number;
}

/** A run of statements. While it is open, what was computed in it is valid for the code being written. */
export interface Region {
  open: boolean;
}

/** Writes one function's body. Generator code that calls it reads like the code that it emits. */
export class FunctionBuilder {
  readonly #locals: ValueType[] = [];
  readonly #prologue: Fragment = { code: [], depth: 0 };
  #code: Code[] = [];
  #depth = 0;
  #region: Region = { open: true };
  /** Within `apart`: the locals that it has taken, and gives back at its end. */
  #borrowed?: number[];
  readonly #spare: Record<ValueType, number[]> = { i32: [], i64: [], f64: [], v128: [] };

  constructor(private readonly parameterCount: number) {}

  get region(): Region {
    return this.#region;
  }

  get isApart(): boolean {
    return this.#borrowed !== undefined;
  }

  /** A local that is zero when the function starts, unless it is declared within `apart`. */
  declare<T extends ValueType>(type: T): Variable<Expressions[T]> {
    const index = (this.#borrowed && this.#spare[type].pop()) ?? this.#locals.push(type) - 1;
    this.#borrowed?.push(index);
    const local = this.parameterCount + index;
    return Object.assign(expressionOf(type, [0x20, unsigned(local)]), { local });
  }

  variable<T extends Expression>(initial: T): Variable<Plain<T>> {
    const variable = this.declare<T['type']>(initial.type);
    this.#code.push(initial.code, 0x21, unsigned(variable.local));
    return variable;
  }

  /** Evaluates an expression here, once, and names its value. */
  let<T extends Expression>(value: T): Plain<T> {
    return expressionOf<T['type']>(value.type, value.settled ? value.code : this.variable(value).code, true);
  }

  set<T extends Expression>(variable: Variable<T>, value: Plain<T>): void {
    this.#code.push(value.code, 0x21, unsigned(variable.local));
  }

  store(address: I32, value: Expression, offset = 0): void {
    this.#code.push(storeCode(address, value, offset));
  }

  /** Stores the low one or two bytes. */
  storeNarrow(address: I32, value: I32, width: 1 | 2, offset = 0): void {
    this.#code.push(storeCode(address, value, offset, width));
  }

  /** The engine's own copy. It has a fixed cost that shows on short text. */
  copy(to: I32, from: I32, length: I32): void {
    this.#code.push(to.code, from.code, length.code, 0xfc, 0x0a, 0, 0);
  }

  if(condition: I32, then: () => void, otherwise?: () => void): void {
    this.#branch(condition.code, then, otherwise);
  }

  /** As `if`, for a condition that seldom holds: the engine lays its body out of the way. */
  rarely(condition: I32, then: () => void, otherwise?: () => void): void {
    this.#branch([condition.code, UNLIKELY], then, otherwise);
  }

  block(body: (end: Label) => void): void {
    this.#nest(0x02, body);
  }

  /** The body runs once unless it jumps to `top`. */
  loop(body: (top: Label) => void): void {
    this.#nest(0x03, body);
  }

  /** `condition` is evaluated before each round. */
  while(condition: I32, body: (end: Label) => void): void {
    this.block((end) => {
      this.jumpIf(condition.isZero(), end);
      this.loop((top) => {
        body(end);
        this.jumpIf(condition, top);
      });
    });
  }

  /** Counts up from `from` to just before `to`, unsigned. Jumping to `next` ends one round, and to `end` all. */
  for(from: I32 | number, to: I32, step: I32 | number, body: (index: I32, next: Label, end: Label) => void): void {
    const index = this.variable(typeof from === 'number' ? i32(from) : from);
    this.while(index.ltU(this.let(to)), (end) => {
      this.block((next) => body(index, next, end));
      this.set(index, index.add(step));
    });
  }

  jump(label: Label): void {
    this.#code.push(0x0c, unsigned(this.#depth - label.depth));
  }

  jumpIf(condition: I32, label: Label): void {
    this.#code.push(condition.code, 0x0d, unsigned(this.#depth - label.depth));
  }

  return(value?: Expression): void {
    this.#code.push(value?.code ?? [], 0x0f);
  }

  unreachable(): void {
    this.#code.push(0x00);
  }

  /** Calls an imported function here, and names its result. */
  call<T extends ValueType>(index: number, args: readonly Expression[], result: T): Expressions[T] {
    return expressionOf(
      result,
      this.let(expressionOf(result, [args.map((arg) => arg.code), 0x10, unsigned(index)])).code,
      true,
    );
  }

  /** Holds this place open, so that statements can be put here once later code has shown what they must be. */
  reserve(): Fragment {
    const fragment: Fragment = { code: [], depth: this.#depth };
    this.#code.push(fragment.code);
    return fragment;
  }

  fill<T>(fragment: Fragment, body: () => T): T {
    const [code, depth] = [this.#code, this.#depth];
    [this.#code, this.#depth] = [fragment.code, fragment.depth];
    const result = body();
    [this.#code, this.#depth] = [code, depth];
    return result;
  }

  /** Emits statements that run once, when the function starts. */
  atEntry<T>(body: () => T): T {
    const borrowed = this.#borrowed;
    this.#borrowed = undefined;
    const result = this.fill(this.#prologue, body);
    this.#borrowed = borrowed;
    return result;
  }

  /**
   * A block whose locals are used again after it. Compiling takes time for each local at each branch, so work that is
   * repeated for thousands of fields must not keep its own.
   */
  apart(body: () => void): void {
    const [outer, borrowed] = [this.#borrowed, new Array<number>()];
    this.#borrowed = borrowed;
    this.block(body);
    for (const index of borrowed) this.#spare[this.#locals[index]].push(index);
    this.#borrowed = outer;
  }

  /** The locals and the code, as the code section wants them. */
  finish(): Code {
    return [list(this.#locals.map((type) => [1, typeCodes[type]])), this.#prologue.code, this.#code, END];
  }

  #branch(condition: Code, then: () => void, otherwise?: () => void): void {
    this.#code.push(condition);
    this.#nest(0x04, () => {
      this.#inRegion(then);
      if (!otherwise) return;
      this.#code.push(0x05);
      otherwise();
    });
  }

  #nest(opcode: number, body: (label: Label) => void): void {
    this.#code.push(opcode, NO_RESULT);
    this.#inRegion(() => body({ depth: ++this.#depth }));
    this.#depth--;
    this.#code.push(END);
  }

  #inRegion(body: () => void): void {
    const outer = this.#region;
    this.#region = { open: true };
    body();
    this.#region.open = false;
    this.#region = outer;
  }
}
