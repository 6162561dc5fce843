import { MICROS_PER_HOUR, timeOfClock } from './calendar';
import { findDatePart, isUnit, units, validInterval, type Unit } from './calendar-units';
import { fractionMicros } from './parse-time';
import type { Interval } from './values';

const CLOCK = /^(-?)(\d{1,10}):([0-5]?\d)(?::([0-5]?\d)(?:\.(\d*))?)?(?!\S)\s*/;
const QUANTITY = /^(-?)(\d{1,19})(?:\.(\d*))?\s*([a-z]*)\s*/i;

/** A fraction of a unit runs over into the next smaller field, and no further. */
function quantity(unit: Unit, whole: bigint, fraction: number): Interval {
  const { months, days, micros } = units[unit];
  const count = Number(whole);
  if (months) {
    const rest = unit === 'month' || unit === 'quarter' ? (fraction * months) % 1 : 0;
    return { months: count * months + Math.trunc(fraction * months), days: Math.trunc(rest * 30), micros: 0n };
  }
  const rest = Math.round(days ? ((fraction * days) % 1) * 864e8 : fraction * Number(micros));
  return { months: 0, days: count * days + Math.trunc(fraction * days), micros: whole * micros + BigInt(rest) };
}

/** The term that the text starts with, without its sign, and how many characters it takes. */
function leadingTerm(text: string, isFirst: boolean): [term: Interval, length: number] | undefined {
  const clock = CLOCK.exec(text);
  if (clock) {
    const [whole, , hours, minute, second = 0, fraction] = clock;
    const rest = timeOfClock({ hour: 0, minute: +minute, second: +second, micro: fractionMicros(fraction) });
    return [{ months: 0, days: 0, micros: BigInt(hours) * MICROS_PER_HOUR + BigInt(rest) }, whole.length];
  }
  const match = QUANTITY.exec(text);
  if (!match) return undefined;
  const [whole, , count, fraction = '', word] = match;
  const part = !word && isFirst && whole === text ? 'second' : findDatePart(word);
  return part && isUnit(part) ? [quantity(part, BigInt(count), Number(`0.${fraction}`)), whole.length] : undefined;
}

/** Reads `1 year 2 months`, `3d 04:05:06`, `1.5 hours ago` and the like. A lone number counts seconds. */
export function parseInterval(text: string): Interval | undefined {
  const bare = text.trim().replace(/^@\s*/, '');
  const isPast = /\sago$/i.test(bare);
  let rest = isPast ? bare.slice(0, -3) : bare;
  let sum: Interval | undefined;
  while (rest) {
    const found = leadingTerm(rest, !sum);
    if (!found) return undefined;
    const [term, length] = found;
    const sign = rest.startsWith('-') === isPast ? 1 : -1;
    const { months = 0, days = 0, micros = 0n } = sum ?? {};
    sum = validInterval(months + sign * term.months, days + sign * term.days, micros + BigInt(sign) * term.micros);
    if (!sum) return undefined;
    rest = rest.slice(length);
  }
  return sum;
}
