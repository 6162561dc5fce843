import type { Emitter } from '../../codegen/emitter';
import { isTrue, notNull, type Compiled } from '../../codegen/value';
import { aggregateOverload } from '../../functions/registry';
import type { Accumulator } from '../../functions/definition';
import type { ColumnId } from '../../plan/expression';
import type { Call } from '../../plan/physical/operators';

/** Absent for an aggregate that needs all of a group's values at once. */
export function accumulatorOf({ name, overload: index, site }: Call): Accumulator | undefined {
  const overload = aggregateOverload(name, index);
  return 'accumulate' in overload ? overload.accumulate(site) : undefined;
}

export const skipsNull = ({ name, overload }: Call, argument: number): boolean =>
  !aggregateOverload(name, overload).takesNulls?.includes(argument);

/** Emits `body` for a row that counts for the call: it passes the FILTER and has no NULL that the aggregate skips. */
export function emitIfCounted(
  { f }: Emitter,
  call: Call,
  column: (id: ColumnId) => Compiled,
  body: (args: readonly Compiled[]) => void,
): void {
  const withArguments = (): void => {
    const args = call.args.map(column);
    const flags = args.flatMap((arg, i) => (arg.isNull && skipsNull(call, i) ? [arg.isNull] : []));
    if (flags.length === 0) return body(args);
    f.if(flags.reduce((a, b) => a.or(b)).isZero(), () =>
      body(args.map((arg, i) => (skipsNull(call, i) ? notNull(arg) : arg))),
    );
  };
  if (call.filter === undefined) withArguments();
  else f.if(isTrue(column(call.filter)), withArguments);
}
