import type { Zone } from '../../core/zones';
import { roundStep, type Extent } from './extent';
import type { Channel, Row } from './spec';
import { timeFormat, timeTicks, toMillis } from './time';

/** Turns a channel's values into numbers and into text. The nth category lies from n to n + 1. */
export interface Axis {
  readonly type: NonNullable<Channel['type']>;
  readonly label: string;
  /** The names of the categories. */
  readonly names: readonly string[];
  /** NaN for a value that has no place. */
  place(value: unknown): number;
  text(value: unknown): string;
  /** At most about `most` places to mark, each with its text. */
  ticks(extent: Extent, most: number): Map<number, string>;
}

const formats = new Map<string, Intl.NumberFormat>();

function numberFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  const key = JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.NumberFormat('en', options);
  formats.set(key, format);
  return format.format;
}

/** A year has no comma. */
const plain = numberFormat({ maximumSignificantDigits: 15, useGrouping: 'min2' });
const rounded = numberFormat({
  maximumFractionDigits: 2,
  maximumSignificantDigits: 4,
  roundingPriority: 'morePrecision',
});

const plainText = (value: unknown): string => {
  if (typeof value === 'number') return Number.isInteger(value) ? plain(value) : rounded(value);
  return typeof value === 'object' ? JSON.stringify(value) : String(value) || '(empty)';
};

function numberTicks(extent: Extent, most: number, whole: boolean, { format }: Channel): Map<number, string> {
  const step = Math.max(roundStep(extent, most), whole ? 1 : 0);
  const size = Math.max(...extent.map(Math.abs));
  const first = Math.ceil(extent[0] / step - 1e-9);
  const length = Math.min(Math.floor(extent[1] / step + 1e-9) - first + 1, most + 2);
  const isHuge = size >= 1e15 || size < 1e-5;
  const notation = isHuge ? 'scientific' : size >= 1e4 && step >= size / 1000 ? 'compact' : 'standard';
  const text =
    typeof format === 'function'
      ? (format as (value: number) => string)
      : numberFormat({ useGrouping: 'min2', ...format, notation, maximumSignificantDigits: 15 });
  return new Map(
    Array.from({ length }, (_, index) => (first + index) * step + 0).map((at) => [
      at,
      at === 0 && isHuge ? '0' : text(at),
    ]),
  );
}

function typeOf(values: readonly unknown[]): Axis['type'] {
  if (values.some((value) => value instanceof Date)) return 'time';
  return values.some((value) => typeof value === 'number') ? 'number' : 'category';
}

/** `as` overrules the channel's own type, as where bars take times for categories. */
export function toAxis(channel: Channel, rows: readonly Row[], zone: Zone, as?: Axis['type']): Axis {
  const { field, label = field, format } = channel;
  const values = rows.map((row) => row[field] ?? null);
  const own = as === 'number' ? as : (channel.type ?? typeOf(values));
  const type = as ?? own;
  const showTime = own === 'time' || typeOf(values) === 'time' ? timeFormat(values.map(toMillis), zone) : undefined;

  function text(value: unknown): string {
    if (value === null || value === undefined) return 'NULL';
    if (typeof format === 'function') return format(value as never);
    if (showTime && Number.isFinite(toMillis(value))) return showTime(toMillis(value));
    // The format takes exact text as well as a number.
    return format && own === 'number' ? numberFormat(format)(value as number) : plainText(value);
  }

  if (type === 'category') {
    const keyOf = (value: unknown): unknown => (value && typeof value === 'object' ? JSON.stringify(value) : value);
    const distinct = new Map(values.map((value) => [keyOf(value), value]));
    const places = new Map([...distinct.keys()].map((key, index) => [key, index]));
    const names = [...distinct.values()].map(text);
    const ticks = (_: Extent, most: number): Map<number, string> => {
      const every = Math.ceil(names.length / most);
      return new Map(names.flatMap((name, index) => (index % every === 0 ? [[index + 0.5, name]] : [])));
    };
    return { type, label, names, text, ticks, place: (value) => places.get(keyOf(value ?? null)) ?? NaN };
  }

  function place(value: unknown): number {
    const number = type === 'time' ? toMillis(value) : Number(value ?? NaN);
    return Number.isFinite(number) ? number : NaN;
  }
  const ticks = (extent: Extent, most: number): Map<number, string> =>
    type === 'time'
      ? timeTicks(...extent, most, zone)
      : numberTicks(
          extent,
          most,
          values.every((value) => value === null || Number.isInteger(value)),
          channel,
        );
  return { type, label, names: [], text, place, ticks };
}
