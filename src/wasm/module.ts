import { byte, bytesOf, list, sized, UNLIKELY, unsigned, type Code } from './encoding';
import { expressionOf, type Expression, type Expressions, type ValueType } from './expressions';
import { FunctionBuilder, typeCodes } from './function';

export type Arguments<Types extends readonly ValueType[]> = { [I in keyof Types]: Expressions[Types[I]] };

const MAGIC_AND_VERSION = '\0asm\x01\0\0\0';

/** A module that imports `env.memory` and functions from `env`, and exports each function that it defines. */
export class ModuleBuilder {
  readonly #imports = new Map<string, { index: number; type: Code }>();
  readonly #functions: { name: string; type: Code; code: Code }[] = [];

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
    const args = parameters.map((type, index) => expressionOf(type, byte(0x20, index), true));
    const result = body(f, ...(args as readonly Expression[] as Arguments<Types>));
    f.return(result);
    this.#functions.push({ name: field, type: functionType(parameters, result.type), code: f.finish() });
  }

  /** Equal for modules that do the same, given that a name always has one type. It is quicker to make than the module. */
  key(): string {
    const bodies = this.#functions.map(({ name, code }) => `${name}:${code.length}:${code}`);
    return `${[...this.#imports.keys()].join()};${bodies.join()}`;
  }

  finish(): Uint8Array<ArrayBuffer> {
    const [imports, functions] = [[...this.#imports], this.#functions];
    const indexOf = (defined: number): Code => unsigned(imports.length + defined);
    const hints = functions.map(({ code }, i) => indexOf(i) + hintsIn(code));
    const fromEnv = (field: string, description: Code): Code => sized('env') + sized(field) + description;
    // At least one page, which spares a check on each access where the engine has no guard pages.
    const memory = fromEnv('memory', '\x02\x00\x01');
    const section = (id: number, content: Code): Code => byte(id) + sized(content);

    // Each function has the type with its own index.
    const sections = [
      section(1, list([...imports.map(([, { type }]) => type), ...functions.map(({ type }) => type)])),
      section(2, list([memory, ...imports.map(([field, { index }]) => fromEnv(field, '\x00' + unsigned(index)))])),
      section(3, list(functions.map((_, i) => indexOf(i)))),
      section(7, list(functions.map(({ name }, i) => sized(name) + '\x00' + indexOf(i)))),
      section(0, sized('metadata.code.branch_hint') + list(hints)),
      section(10, list(functions.map(({ code }) => sized(code.replaceAll(UNLIKELY, ''))))),
    ];
    return bytesOf(MAGIC_AND_VERSION + sections.join(''));
  }
}

function hintsIn(code: Code): Code {
  let offset = 0;
  const stretches = code.split(UNLIKELY).slice(0, -1);
  return list(stretches.map(({ length }) => unsigned((offset += length)) + '\x01\x00'));
}

function functionType(parameters: readonly ValueType[], result: ValueType): Code {
  return '\x60' + list(parameters.map((type) => typeCodes[type])) + list([typeCodes[result]]);
}
