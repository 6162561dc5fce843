import {
  INFINITE_DATE,
  INFINITE_TIMESTAMP,
  isFiniteTimestamp,
  joinTimestamp,
  splitTimestamp,
  timeOfClock,
  validDate,
} from './calendar';
import { MICROS_PER_DAY } from './values';
import { findZone, toInstant, type Zone } from './zones';

/** A value, and the text that follows it. */
type Prefix = readonly [value: number, rest: string];

/** 1 or -1 for the words that stand for an infinity, and 0 for the one that stands for 1970. */
export function specialTime(text: string): number | undefined {
  const match = /^(-?)inf(?:inity)?$|^epoch$/i.exec(text.trim());
  return match ? ({ '': 1, '-': -1 }[match[1]] ?? 0) : undefined;
}

function leadingDate(text: string): Prefix | undefined {
  const match = /^\s*(-?\d{1,7})([-/\\ ])(\d\d?)\2(\d\d?)(?!\d)( \(BC\))?/i.exec(text);
  if (!match || (match[5] && +match[1] <= 0)) return undefined;
  const days = validDate(match[5] ? 1 - +match[1] : +match[1], +match[3], +match[4]);
  return days === undefined ? undefined : [days, text.slice(match[0].length)];
}

/** Digits past the sixth are dropped. */
export const fractionMicros = (digits = ''): number => Number(digits.slice(0, 6).padEnd(6, '0'));

function leadingTime(text: string): Prefix | undefined {
  const match = /^\s*(\d{1,9}):(?:$|([0-5]?\d)(?!\d)(?::$|:([0-5]?\d)(?!\d)(?:\.(\d*))?|(?!:)))/.exec(text);
  if (!match) return undefined;
  const [whole, hour, minute = 0, second = 0, fraction] = match;
  const time = timeOfClock({ hour: +hour, minute: +minute, second: +second, micro: fractionMicros(fraction) });
  return time <= MICROS_PER_DAY ? [time, text.slice(whole.length)] : undefined;
}

/** The seconds that `+05:30`, `-0800`, `+02` or `Z` stands for. */
export function parseOffset(text: string): number | undefined {
  if (text === 'Z') return 0;
  const match = /^([-+])(\d\d)(?::?(\d\d)(?::(\d\d))?)?$/.exec(text);
  if (!match) return undefined;
  const [, sign, hours, minutes = 0, seconds = 0] = match;
  return (sign === '-' ? -1 : 1) * (+hours * 3600 + +minutes * 60 + +seconds);
}

export function parseDate(text: string): number | undefined {
  const days = leadingDate(text)?.[0];
  if (days !== undefined) return days;
  const special = specialTime(text);
  return special && special * INFINITE_DATE;
}

/** Without a `zone`, gives the time as it is written and ignores any offset. With one, gives an instant. */
export function parseTimestamp(text: string, zone?: Zone): bigint | undefined {
  const date = leadingDate(text);
  if (!date) {
    const special = specialTime(text);
    return special === undefined ? undefined : BigInt(special) * INFINITE_TIMESTAMP;
  }
  const time = date[1].trim() === '' ? ([0, ''] as const) : leadingTime(date[1].replace(/^T/, ''));
  if (!time) return undefined;

  let micros = joinTimestamp(date[0], time[0]);
  const suffix = time[1].trim();
  const offset = parseOffset(suffix);
  if (offset !== undefined) {
    if (zone) micros -= BigInt(offset * 1e6);
  } else {
    const named = suffix ? findZone(suffix) : zone;
    if (suffix && !(zone ? named : named?.isUtc)) return undefined;
    if (named) micros = toInstant(micros, named);
  }
  return isFiniteTimestamp(micros) ? micros : undefined;
}

export function parseTime(text: string): bigint | undefined {
  const time = leadingTime(text);
  if (time) {
    const suffix = time[1].trim();
    return suffix === '' || parseOffset(suffix) !== undefined ? BigInt(time[0]) : undefined;
  }
  const timestamp = parseTimestamp(text);
  return timestamp !== undefined && isFiniteTimestamp(timestamp) ? BigInt(splitTimestamp(timestamp)[1]) : undefined;
}
