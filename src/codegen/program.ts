import type { Session } from '../core/session';
import { i32, type I32 } from '../wasm/expressions';
import { ModuleBuilder } from '../wasm/module';
import { Heap, type Arena } from './arena';
import { Emitter } from './emitter';
import type { Routine } from './routine';
import type { Callback, CompiledFunction, Exports, Runtime } from './runtime';

/** What compiled code runs in. */
export interface Environment {
  readonly runtime: Runtime;
  /** Lasts as long as the query. */
  readonly arena: Arena;
  /** For text that must last as long as the rows that the code keeps. */
  readonly heap: Heap;
  /** For constants, where `heap` does not last as long as the query. */
  readonly constants?: Heap;
  readonly session: Session;
  /** Makes every key hash alike, so that tests meet collisions. */
  readonly constantHash?: boolean;
  /** Is shown each module before its first call. */
  readonly onLink?: (module: ModuleBuilder) => void;
}

/**
 * Some generated functions and their frame: the block of memory from which they read literals, addresses and all else
 * that changes from one run to the next. The code itself then depends only on the shape of the work, so it is reused.
 */
export class Program {
  readonly module = new ModuleBuilder();
  readonly routines = new Set<Routine>();
  readonly callbacks: Callback[] = [];
  /** Lasts as long as the program. */
  readonly arena: Arena;
  /** For text that is needed only during one call. */
  readonly scratch: Heap;
  /** Whether one row may take any time, as it may with TypeScript or a loop over a list. */
  mayBeSlow = false;

  readonly #setters: ((frame: number) => void)[] = [];
  readonly #assumptions: (() => boolean)[] = [];
  #frameSize = 0;
  #frame = 0;
  #exports?: Exports;

  constructor(readonly environment: Environment) {
    this.arena = environment.arena.child();
    this.scratch = new Heap(this.arena);
  }

  get constants(): Heap {
    return this.environment.constants ?? this.environment.heap;
  }

  /** Adds a function of up to three integers. Gives the means to call it, once all functions are defined. */
  define(
    name: string,
    body: (emitter: Emitter, a: I32, b: I32, c: I32) => I32 | void,
  ): (a?: number, b?: number, c?: number) => number {
    this.module.define(
      name,
      ['i32', 'i32', 'i32', 'i32'],
      (f, frame, ...args) => body(new Emitter(this, f, frame), ...args) ?? i32(0),
    );
    const { runtime } = this.environment;
    let compiled: CompiledFunction | undefined;
    return (a = 0, b = 0, c = 0) => {
      compiled ??= (this.#exports ?? this.#link())[name];
      const outer = runtime.callbacks;
      runtime.callbacks = this.callbacks;
      const result = compiled(this.#frame, a, b, c);
      runtime.callbacks = outer;
      return result >>> 0;
    };
  }

  /** Sets aside zeroed bytes of the frame, and gives their offset. `write` fills them now and on each `refresh`. */
  reserve(byteCount: number, write?: (address: number) => void): number {
    const offset = this.#frameSize;
    this.#frameSize += Math.ceil(byteCount / 8) * 8;
    if (write) this.#setters.push((frame) => write(frame + offset));
    return offset;
  }

  /** Reads something that the code will be specialized to, such as the width of a column in the current segment. */
  assume<T extends string | number | boolean>(read: () => T): T {
    const value = read();
    this.#assumptions.push(() => read() === value);
    return value;
  }

  /** Whether all that was assumed still holds. */
  fits(): boolean {
    return this.#assumptions.every((holds) => holds());
  }

  /** Reads every parameter anew. */
  refresh(): void {
    if (this.#exports) for (const set of this.#setters) set(this.#frame);
  }

  release(): void {
    this.arena.release();
  }

  #link(): Exports {
    this.environment.onLink?.(this.module);
    this.#frame = this.arena.zeroed(this.#frameSize);
    this.#exports = this.environment.runtime.link(this.module, this.routines);
    this.refresh();
    return this.#exports;
  }
}

/** The specializations of one piece of work that have been needed so far. */
export class Variants<T> {
  readonly #variants: { program: Program; entry: T }[] = [];

  constructor(
    private readonly environment: Environment,
    private readonly generate: (program: Program) => T,
  ) {}

  /** The one that fits now, with its parameters up to date. */
  current(): T {
    let variant = this.#variants.find(({ program }) => program.fits());
    if (!variant) {
      const program = new Program(this.environment);
      this.#variants.push((variant = { program, entry: this.generate(program) }));
    }
    variant.program.refresh();
    return variant.entry;
  }

  release(): void {
    for (const { program } of this.#variants.splice(0)) program.release();
  }
}
