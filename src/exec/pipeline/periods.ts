import { asI64 } from '../../codegen/value';
import { daysOfCivil, floorDivide, joinTimestamp, MICROS_PER_MINUTE } from '../../core/calendar';
import { within, type Range } from '../../core/facts';
import { requireZone } from '../../core/zones';
import type { Expr } from '../../plan/expression';
import { periodOf } from '../../plan/properties';
import { i32 } from '../../wasm/expressions';
import type { Origin, Scope } from './scope';

/** The infinities lie outside, since each shares its period with finite values. */
const TIMESTAMPS: Range = [-(1n << 62n), 1n << 62n];
/** Since 1973 every zone is a whole number of minutes from UTC, and changes on the minute. */
const INSTANTS: Range = [joinTimestamp(daysOfCivil(1973, 1, 1), 0), TIMESTAMPS[1]];
/** A column's own codes serve, unless there are this many times fewer periods. */
const LEAST_GAIN = 8;

/** For a function such as `date_trunc('hour', column)`: the place of a row's hour among those of its segment. */
export function periodOrigin(scope: Scope, expr: Expr): Origin | undefined {
  const period = periodOf(expr);
  const column = expr.args.find(({ kind }) => kind !== 'literal');
  if (!period || column?.kind !== 'column') return undefined;
  const { span, origins } = scope.binding(column.id);
  if (!span) return undefined;

  const { emitter } = scope;
  const isInstant = column.type.kind === 'timestamptz';
  const isZoned = isInstant && !requireZone(emitter.program.environment.session.timeZone).isUtc;
  if (isZoned && period % MICROS_PER_MINUTE !== 0n) return undefined;
  const size = isZoned ? MICROS_PER_MINUTE : period;
  const start = (): bigint => floorDivide(span()[0], size) * size;
  // The first place is for NULL.
  const count = (): number =>
    within(span(), isInstant ? INSTANTS : TIMESTAMPS) ? Number((span()[1] - start()) / size) + 2 : Infinity;
  if (!emitter.program.assume(() => count() * LEAST_GAIN < (origins?.[0].count() ?? Infinity))) return undefined;

  const code: Origin['code'] = () => {
    const value = scope.column(column.id);
    const place = asI64(value)
      .sub(emitter.longParameter(() => start() - size))
      .divU(size)
      .toI32();
    return emitter.f.let(value.isNull?.select(i32(0), place) ?? place);
  };
  return { code, count, perMorsel: true };
}
