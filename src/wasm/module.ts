import { flatten, list, name, sized, unsigned, type Code } from './encoding';
import { expressionOf, type Expression, type Expressions, type ValueType } from './expressions';
import { FunctionBuilder, typeCodes } from './function';

export type Arguments<Types extends readonly ValueType[]> = { [I in keyof Types]: Expressions[Types[I]] };

const keyDecoder = new TextDecoder('latin1');
const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/** A module that imports `env.memory` and functions from `env`, and exports each function that it defines. */
export class ModuleBuilder {
  readonly #imports = new Map<string, { index: number; type: Code }>();
  readonly #functions: { name: string; type: Code; bytes: number[]; unlikely: number[] }[] = [];

  /** The index by which `FunctionBuilder.call` reaches an import. */
  import(field: string, parameters: readonly ValueType[], result: ValueType): number {
    const entry = this.#imports.get(field) ?? { index: this.#imports.size, type: functionType(parameters, result) };
    this.#imports.set(field, entry);
    return entry.index;
  }

  /** `body` gives the value that the function returns when it runs to its end. */
  define<const Types extends readonly ValueType[]>(
    field: string,
    parameters: Types,
    body: (f: FunctionBuilder, ...args: Arguments<Types>) => Expression,
  ): void {
    const f = new FunctionBuilder(parameters.length);
    const args = parameters.map((type, index) => expressionOf(type, [0x20, index], true));
    const result = body(f, ...(args as readonly Expression[] as Arguments<Types>));
    f.return(result);
    const unlikely: number[] = [];
    const bytes = flatten(f.finish(), [], unlikely);
    this.#functions.push({ name: field, type: functionType(parameters, result.type), bytes, unlikely });
  }

  /** Equal for modules that do the same, given that a name always has one type. It is quicker to make than the module. */
  key(): string {
    const bodies = this.#functions.map(
      ({ name, bytes }) => `${name}:${bytes.length}:${keyDecoder.decode(new Uint8Array(bytes))}`,
    );
    return `${[...this.#imports.keys()].join()};${bodies.join()}`;
  }

  finish(): Uint8Array<ArrayBuffer> {
    const [imports, functions] = [[...this.#imports], this.#functions];
    const indexOf = (defined: number): Code => unsigned(imports.length + defined);
    const hints = functions.map(({ unlikely }, i) => [
      indexOf(i),
      list(unlikely.map((offset) => [unsigned(offset), 1, 0])),
    ]);
    // At least one page, which spares a check on each access where the engine has no guard pages.
    const memory = [name('env'), name('memory'), 0x02, 0x00, 1];
    const section = (id: number, content: Code): Code => [id, sized(content)];

    // Each function has the type with its own index.
    return Uint8Array.from(
      flatten([
        MAGIC_AND_VERSION,
        section(1, list([...imports.map(([, { type }]) => type), ...functions.map(({ type }) => type)])),
        section(
          2,
          list([memory, ...imports.map(([field, { index }]) => [name('env'), name(field), 0x00, unsigned(index)])]),
        ),
        section(3, list(functions.map((_, i) => indexOf(i)))),
        section(7, list(functions.map((defined, i) => [name(defined.name), 0x00, indexOf(i)]))),
        section(0, [name('metadata.code.branch_hint'), list(hints)]),
        section(10, list(functions.map(({ bytes }) => list(bytes)))),
      ]),
    );
  }
}

function functionType(parameters: readonly ValueType[], result: ValueType): Code {
  return [0x60, list(parameters.map((type) => typeCodes[type])), list([typeCodes[result]])];
}
