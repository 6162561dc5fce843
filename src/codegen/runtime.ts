import { LochanError } from '../core/errors';
import type { ModuleBuilder } from '../wasm/module';
import { Memory } from './memory';
import type { Routine } from './routine';

/** Takes and gives 32-bit integers; the result is signed. */
export type CompiledFunction = (...args: number[]) => number;
export type Exports = Readonly<Record<string, CompiledFunction>>;

/** JavaScript that compiled code calls. Its argument arrives unsigned. */
export type Callback = (argument: number) => number | void;

const MODULES_KEPT = 256;

/** One memory, and the compiled code that works on it. */
export class Runtime {
  readonly memory: Memory;
  /** Those of the program that is running. Modules outlive queries, so they reach callbacks by number. */
  callbacks: readonly Callback[] = [];

  readonly #routines = new Map<Routine, CompiledFunction>();
  /** By their code, the least recently used first. A module that is found here has already been optimized. */
  readonly #modules = new Map<string, Exports>();
  readonly #callback = (index: number, argument: number): number => this.callbacks[index](argument >>> 0) ?? 0;

  constructor(memoryLimit: number) {
    this.memory = new Memory(memoryLimit);
  }

  routine(routine: Routine): CompiledFunction {
    const { name, code } = routine;
    if (typeof code === 'function') return code;
    const known = this.#routines.get(routine) ?? this.#instantiate(code.assemble(), [])[name];
    this.#routines.set(routine, known);
    return known;
  }

  link(module: ModuleBuilder, routines: Iterable<Routine>): Exports {
    const key = module.key();
    const exports = this.#modules.get(key) ?? this.#instantiate(module.finish(), [...routines]);
    this.#modules.delete(key);
    this.#modules.set(key, exports);
    for (const oldest of this.#modules.keys()) {
      if (this.#modules.size <= MODULES_KEPT) break;
      this.#modules.delete(oldest);
    }
    return exports;
  }

  #instantiate(bytes: Uint8Array<ArrayBuffer>, routines: readonly Routine[]): Exports {
    const imports = Object.fromEntries(routines.map((routine) => [routine.name, this.routine(routine)]));
    const env = { ...imports, memory: this.memory.wasm, callback: this.#callback };
    try {
      return new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports as Exports;
    } catch (error) {
      if (!(error instanceof WebAssembly.CompileError && /too large|maximum|limit/.test(error.message))) throw error;
      throw new LochanError('limit_exceeded', 'The query has too many expressions to compile. Split it into several.');
    }
  }
}
