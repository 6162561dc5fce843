/** Casts among dates, times and timestamps. */
import type { Emitter } from '../../codegen/emitter';
import { asI64, integer, nullWhere, notNull, rangeOf, type Compiled } from '../../codegen/value';
import { floorDivide, FINITE_TIMESTAMPS, INFINITE_DATE } from '../../core/calendar';
import { spanOf, within, type Range } from '../../core/facts';
import { DATE, TIME, type SqlType } from '../../core/types';
import { MICROS_PER_DAY } from '../../core/values';
import { requireZone, type Zone } from '../../core/zones';
import {
  finiteRange,
  fitTimestamp,
  instantOf,
  isInfinite,
  localOf,
  localRange,
  momentOf,
  unlessInfinite,
} from '../time/moment';
import type { Conversion } from './conversion';

function dayRange(from: SqlType, range: Range): Range {
  const finite = finiteRange(from, range) && localRange(from, range);
  const infinity = BigInt(INFINITE_DATE);
  return finite ? spanOf(finite.map((end) => floorDivide(end, MICROS_PER_DAY))) : [-infinity, infinity];
}

function toDate(emitter: Emitter, value: Compiled, zone: Zone): Compiled {
  const result = unlessInfinite(emitter, value, DATE, () => integer(DATE, momentOf(emitter, value, zone).days.toI32()));
  return { ...result, range: dayRange(value.type, rangeOf(value)) };
}

/** NULL where it is out of range. */
function toTimestamp(emitter: Emitter, value: Compiled, to: SqlType, zone: Zone): Compiled {
  return unlessInfinite(emitter, value, to, () => {
    const local = localOf(emitter, value, zone);
    const fitted = fitTimestamp(to, to.kind === 'timestamptz' ? instantOf(emitter, local, zone) : local);
    return nullWhere(fitted.value, fitted.misfit);
  });
}

const isTimestamp = ({ kind }: SqlType): boolean => kind === 'timestamp' || kind === 'timestamptz';

export function timeConversion(from: SqlType, to: SqlType): Conversion | undefined {
  if (isTimestamp(from) && to.kind === 'date')
    return {
      total: true,
      range: (range) => dayRange(from, range),
      period: MICROS_PER_DAY,
      emit: (emitter, value, { timeZone }) => ({ value: toDate(emitter, value, requireZone(timeZone)) }),
    };
  if (isTimestamp(from) && to.kind === 'time')
    return {
      emit: (emitter, value, { timeZone }) => ({
        value: integer(TIME, momentOf(emitter, value, requireZone(timeZone)).time),
        misfit: isInfinite(value),
      }),
    };
  if (!isTimestamp(to) || !(isTimestamp(from) || from.kind === 'date')) return undefined;
  return {
    range(range) {
      const reach = localRange(to, localRange(from, range));
      return within(reach, FINITE_TIMESTAMPS) ? reach : undefined;
    },
    emit(emitter, value, { timeZone }) {
      const result = toTimestamp(emitter, value, to, requireZone(timeZone));
      return { value: integer(to, asI64(notNull(result)), result.range), misfit: result.isNull };
    },
  };
}
