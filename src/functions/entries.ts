/** Short ways to write the entries of `definition.ts`. A function's name is what its usage starts with. */
import type { Emitter } from '../codegen/emitter';
import type { Compiled } from '../codegen/value';
import { LochanError } from '../core/errors';
import type { SqlType } from '../core/types';
import type { Value } from '../core/values';
import type {
  AggregateFunction,
  AggregateOverload,
  Argument,
  CallSite,
  Macro,
  Overload,
  ScalarFunction,
  ScalarOverload,
  Signature,
} from './definition';

export type Emit = (emitter: Emitter, args: readonly Compiled[], site: CallSite) => Compiled;
export type Run = (...args: never[]) => Value;
export type Traits = Omit<ScalarOverload, 'signature'>;
export type Rule = (args: readonly Argument[]) => Signature | undefined;

export const TOTAL: Traits = { total: true };

const nameIn = (usage: string): string => usage.split('(')[0];

export const scalar = (
  usage: string,
  help: string,
  overloads: readonly ScalarOverload[],
  more?: Partial<ScalarFunction>,
): ScalarFunction => ({ kind: 'scalar', name: nameIn(usage), usage, help, overloads, ...more });

export const macro = (usage: string, help: string, expand: Macro['expand'], more?: Partial<Macro>): Macro => ({
  kind: 'macro',
  name: nameIn(usage),
  usage,
  help,
  expand,
  ...more,
});

export const aggregate = (
  usage: string,
  help: string,
  overloads: readonly AggregateOverload[],
  more?: Partial<AggregateFunction>,
): AggregateFunction => ({ kind: 'aggregate', name: nameIn(usage), usage, help, overloads, ...more });

/** A macro's expansion that takes exactly `count` arguments. */
export const taking =
  (count: number, expand: Macro['expand']): Macro['expand'] =>
  (compose, args, constants) =>
    args.length === count ? expand(compose, args, constants) : undefined;

export const takes = (args: readonly SqlType[], returns: SqlType): Signature => ({ args, returns });

/** As `takes`, where all but the first `required` arguments may be left out. */
export const takesUpTo =
  (required: number, types: readonly SqlType[], returns: SqlType): Rule =>
  (args) =>
    args.length >= required ? takes(types.slice(0, args.length), returns) : undefined;

export const emitted = (signature: Overload['signature'], emit: Emit, traits?: Traits): ScalarOverload => ({
  signature,
  emit,
  ...traits,
});

export const prepared = (
  signature: Overload['signature'],
  prepare: (site: CallSite) => Run,
  traits?: Traits,
): ScalarOverload => ({ signature, prepare, ...traits });

export const hosted = (signature: Overload['signature'], run: Run, traits?: Traits): ScalarOverload =>
  prepared(signature, () => run, traits);

/** The overload of a commutative operator, with its two arguments the other way round. */
export function swapped(overload: ScalarOverload): ScalarOverload {
  const { args, returns } = overload.signature as Signature;
  const { range, shortcut } = overload;
  const traits = { ...overload, signature: takes(args.toReversed(), returns) };
  if (range) traits.range = (facts, type) => range(facts.toReversed(), type);
  const turn = (site: CallSite): CallSite => ({ ...site, args: site.args.toReversed() });
  traits.shortcut = (site) => {
    const take = shortcut?.(turn(site));
    return take && ((emitter, values, decline) => take(emitter, values.toReversed(), decline));
  };
  if ('emit' in overload)
    return { ...traits, emit: (emitter, values, site) => overload.emit(emitter, values.toReversed(), turn(site)) };
  return {
    ...traits,
    prepare(site) {
      const run = overload.prepare(turn(site));
      return (a, b) => run(b, a);
    },
  };
}

/** Remembers the last result, so that a pattern or a format that seldom changes is seldom parsed. */
export function rememberLast<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  let last: { key: Key; result: Result } | undefined;
  return (key) => {
    if (!last || last.key !== key) last = { key, result: compute(key) };
    return last.result;
  };
}

export function refuse(message: string): never {
  throw new LochanError('invalid_argument', message);
}
