import { LochanError } from '../core/errors';
import { typeName } from '../core/types';
import { castCost, type Operand } from './coercion';
import type { Overload, Signature, SqlFunction } from './definition';

export interface Resolution {
  /** An index into the overloads. */
  readonly overload: number;
  readonly signature: Signature;
}

/** More than any implicit cast costs. */
const EXPLICIT_COST = 200;

function totalCost(operands: readonly Operand[], { args, explicit }: Signature): number {
  if (args.length !== operands.length) return Infinity;
  return operands.reduce(
    (sum, operand, i) => sum + (castCost(operand, args[i]) ?? (explicit ? EXPLICIT_COST : Infinity)),
    0,
  );
}

/** The overload that needs the cheapest implicit casts; among equals, the first. */
export function resolveOverload(overloads: readonly Overload[], operands: readonly Operand[]): Resolution | undefined {
  let best: Resolution | undefined;
  let least = Infinity;
  for (let overload = 0; overload < overloads.length && least > 0; overload++) {
    const rule = overloads[overload].signature;
    const signature = typeof rule === 'function' ? rule(operands) : rule;
    const cost = signature ? totalCost(operands, signature) : Infinity;
    if (signature && cost < least) [best, least] = [{ overload, signature }, cost];
  }
  return best;
}

export function noOverload({ name, usage }: SqlFunction, operands: readonly Operand[]): LochanError {
  const types = operands.map(({ type }) => typeName(type));
  const message = /^\w/.test(name)
    ? `The function ${name} does not take (${types.join(', ')}). It is called as ${usage}; a CAST may help.`
    : `The operator ${name} does not take ${types.join(' and ')}. A CAST may help.`;
  return new LochanError('type_mismatch', message);
}
