import type { Expression, Expressions, ValueType } from '../wasm/expressions';
import type { FunctionBuilder } from '../wasm/function';
import { ModuleBuilder, type Arguments } from '../wasm/module';

/**
 * A Wasm function that many pipelines call, such as a search in text. It is compiled on first use and then kept, so
 * the engine optimizes it once for all queries.
 */
export interface Routine<
  Parameters extends readonly ValueType[] = readonly ValueType[],
  Result extends ValueType = ValueType,
> {
  /** Unique among routines. */
  readonly name: string;
  readonly parameters: Parameters;
  readonly result: Result;
  /** Its module, or a function of JavaScript that takes and gives plain numbers. */
  readonly code: { assemble(): Uint8Array<ArrayBuffer> } | ((...args: number[]) => number);
}

export function routine<const Parameters extends readonly ValueType[], Result extends ValueType>(
  name: string,
  parameters: Parameters,
  result: Result,
  body: (f: FunctionBuilder, ...args: Arguments<Parameters>) => Expressions[Result] & Expression,
): Routine<Parameters, Result> {
  const assemble = (): Uint8Array<ArrayBuffer> => {
    const module = new ModuleBuilder();
    module.define(name, parameters, body);
    return module.finish();
  };
  return { name, parameters, result, code: { assemble } };
}
