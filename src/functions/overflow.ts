import type { Emitter } from '../codegen/emitter';
import { fitInto, type Exact } from '../codegen/exact';
import type { Compiled } from '../codegen/value';
import { LochanError } from '../core/errors';
import { showValue } from '../core/format';
import { isExact, typeName, type SqlType } from '../core/types';
import type { Value } from '../core/values';
import type { I32 } from '../wasm/expressions';

/** A call of the function or operator `name`, as an error shows it. */
export interface Operation {
  readonly name: string;
  readonly args: readonly Compiled[];
}

export function overflowError(name: string, shown: readonly string[], type: SqlType): LochanError {
  const isInfix = shown.length === 2 && !/^\w/.test(name);
  const call = isInfix ? shown.join(` ${name} `) : `${name}(${shown.join(', ')})`;
  const advice = isExact(type) ? ' Cast to a wider type first.' : '';
  return new LochanError('overflow', `Overflow: ${call} is out of range for ${typeName(type)}.${advice}`);
}

export function overflowIf(emitter: Emitter, condition: I32 | undefined, type: SqlType, operation: Operation): void {
  if (!condition) return;
  const { name, args } = operation;
  emitter.failIf(condition, args, (...values: Value[]) => {
    const shown = values.map((value, i) => showValue(value, args[i].type));
    return overflowError(name, shown, type);
  });
}

/** A result as a value of `type`. The query fails where it does not fit. */
export function checked(emitter: Emitter, type: SqlType, result: Exact, operation: Operation): Compiled {
  const { value, misfit } = fitInto(type, result);
  overflowIf(emitter, misfit, type, operation);
  return value;
}
