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

export const typeCodes = { i32: '\x7f', i64: '\x7e', f64: '\x7c', v128: '\x7b' };
const NO_RESULT = '\x40';
const END = '\x0b';

/** A local that `set` may change. The mark is for the type checker alone. */
export type Variable<T extends Expression> = T & { readonly isVariable: true };

/** A place to jump to: the end of a block, or the top of a loop. */
export interface Label {
  readonly depth: number;
}

/** Statements that were generated aside, to be placed later at the depth that they were generated for. */
export interface Fragment {
  /** Those up to the last place that it holds open, with that place. */
  readonly parts: (Code | Fragment)[];
  rest: Code;
  readonly depth: number;
}

const codeOf = ({ parts, rest }: Fragment): Code =>
  parts.map((part) => (typeof part === 'string' ? part : codeOf(part))).join('') + rest;

/** A run of statements. While it is open, what was computed in it is valid for the code being written. */
export interface Region {
  open: boolean;
}

/** Writes one function's body. Generator code that calls it reads like the code that it emits. */
export class FunctionBuilder {
  readonly #locals: ValueType[] = [];
  readonly #prologue: Fragment = { parts: [], rest: '', depth: 0 };
  readonly #body: Fragment = { parts: [this.#prologue], rest: '', depth: 0 };
  #fragment = this.#body;
  #depth = 0;
  #region: Region = { open: true };
  /** Within `apart`: the locals that it has taken, and gives back at its end. */
  #borrowed?: number[];
  readonly #spare: Record<ValueType, number[]> = { i32: [], i64: [], f64: [], v128: [] };
  #declared = 0;

  constructor(private readonly parameterCount: number) {}

  /** How many locals were asked for so far, which tells how large the function has grown. */
  get declared(): number {
    return this.#declared;
  }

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
    this.#declared++;
    return expressionOf(type, '\x20' + unsigned(this.parameterCount + index)) as Variable<Expressions[T]>;
  }

  variable<T extends Expression>(initial: T): Variable<Plain<T>> {
    const variable = this.declare<T['type']>(initial.type);
    this.#assign(variable, initial);
    return variable;
  }

  /** Evaluates an expression here, once, and names its value. */
  let<T extends Expression>(value: T): Plain<T> {
    return expressionOf<T['type']>(value.type, value.settled ? value.code : this.variable(value).code, true);
  }

  set<T extends Expression>(variable: Variable<T>, value: Plain<T>): void {
    this.#assign(variable, value);
  }

  store(address: I32, value: Expression, offset = 0): void {
    this.#fragment.rest += storeCode(address, value, offset);
  }

  /** Stores the low one or two bytes. */
  storeNarrow(address: I32, value: I32, width: 1 | 2, offset = 0): void {
    this.#fragment.rest += storeCode(address, value, offset, width);
  }

  /** The engine's own copy. It has a fixed cost that shows on short text. */
  copy(to: I32, from: I32, length: I32): void {
    this.#fragment.rest += to.code + from.code + length.code + '\xfc\x0a\x00\x00';
  }

  if(condition: I32, then: () => void, otherwise?: () => void): void {
    this.#branch(condition.code, then, otherwise);
  }

  /** As `if`, for a condition that seldom holds: the engine lays its body out of the way. */
  rarely(condition: I32, then: () => void, otherwise?: () => void): void {
    this.#branch(condition.code + UNLIKELY, then, otherwise);
  }

  block(body: (end: Label) => void): void {
    this.#nest('\x02', body);
  }

  /** The body runs once unless it jumps to `top`. */
  loop(body: (top: Label) => void): void {
    this.#nest('\x03', body);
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
    this.#fragment.rest += '\x0c' + unsigned(this.#depth - label.depth);
  }

  jumpIf(condition: I32, label: Label): void {
    this.#fragment.rest += condition.code + '\x0d' + unsigned(this.#depth - label.depth);
  }

  return(value?: Expression): void {
    this.#fragment.rest += (value?.code ?? '') + '\x0f';
  }

  unreachable(): void {
    this.#fragment.rest += '\x00';
  }

  /** Calls an imported function here, and names its result. */
  call<T extends ValueType>(index: number, args: readonly Expression[], result: T): Expressions[T] {
    return expressionOf(
      result,
      this.let(expressionOf(result, args.map((arg) => arg.code).join('') + '\x10' + unsigned(index))).code,
      true,
    );
  }

  /** Holds this place open, so that statements can be put here once later code has shown what they must be. */
  reserve(): Fragment {
    const [outer, fragment] = [this.#fragment, { parts: [], rest: '', depth: this.#depth }];
    outer.parts.push(outer.rest, fragment);
    outer.rest = '';
    return fragment;
  }

  fill<T>(fragment: Fragment, body: () => T): T {
    const outer = this.#fragment;
    const depth = this.#depth;
    this.#fragment = fragment;
    this.#depth = fragment.depth;
    const result = body();
    this.#fragment = outer;
    this.#depth = depth;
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
    return list(this.#locals.map((type) => '\x01' + typeCodes[type])) + codeOf(this.#body) + END;
  }

  /** The code that sets a local differs from the code that gets it in its first byte. */
  #assign(variable: Expression, value: Expression): void {
    this.#fragment.rest += value.code + '\x21' + variable.code.slice(1);
  }

  #branch(condition: Code, then: () => void, otherwise?: () => void): void {
    this.#fragment.rest += condition;
    this.#nest('\x04', () => {
      this.#inRegion(then);
      if (!otherwise) return;
      this.#fragment.rest += '\x05';
      otherwise();
    });
  }

  #nest(opcode: Code, body: (label: Label) => void): void {
    this.#fragment.rest += opcode + NO_RESULT;
    this.#inRegion(() => body({ depth: ++this.#depth }));
    this.#depth--;
    this.#fragment.rest += END;
  }

  #inRegion(body: () => void): void {
    const outer = this.#region;
    this.#region = { open: true };
    body();
    this.#region.open = false;
    this.#region = outer;
  }
}
