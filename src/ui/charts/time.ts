/** Times are placed as instants, in milliseconds, so that an hour which a zone repeats is drawn twice. */
import { utcInterval, type LiteralTimeInterval } from '@observablehq/plot';
import { findZone, toInstant, toLocal, UTC, type Zone } from '../../core/zones';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const DATE = { year: 'numeric', month: 'short', day: 'numeric' } as const;
const STYLES = {
  year: { year: 'numeric' },
  month: { month: 'short' },
  day: { month: 'short', day: 'numeric' },
  minute: CLOCK,
  second: { ...CLOCK, second: '2-digit' },
  fraction: { second: '2-digit', minute: '2-digit', fractionalSecondDigits: 3 },
  fullMonth: { year: 'numeric', month: 'short' },
  fullDay: DATE,
  fullMinute: { ...DATE, ...CLOCK },
  fullSecond: { ...DATE, ...CLOCK, second: '2-digit' },
  fullFraction: { ...DATE, ...CLOCK, second: '2-digit', fractionalSecondDigits: 3 },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

type Style = keyof typeof STYLES;

/** The steps between ticks, with the style of a tick and of the line below it. */
const STEPS = (
  [
    ['second', SECOND, [1, 5, 15, 30], 'second', 'day'],
    ['minute', MINUTE, [1, 5, 15, 30], 'minute', 'day'],
    ['hour', HOUR, [1, 3, 6, 12], 'minute', 'day'],
    ['day', DAY, [1, 2], 'day', 'year'],
    ['monday', 7 * DAY, [1, 2], 'day', 'year'],
    ['month', 30 * DAY, [1, 3, 6], 'month', 'year'],
    ['year', 365 * DAY, [1, 2, 5, 10, 20, 50, 100, 500, 2000, 100_000], 'year', undefined],
  ] as const
).flatMap(([unit, millis, counts, style, context]) =>
  counts.map((count) => ({ unit, count, millis: count * millis, style, context })),
);

const formats = new Map<Style, Intl.DateTimeFormat>();

function show(local: number, style: Style): string {
  const format = formats.get(style) ?? new Intl.DateTimeFormat('en', { ...STYLES[style], timeZone: 'UTC' });
  formats.set(style, format);
  return format.format(local);
}

const shift = (convert: typeof toLocal, millis: number, zone: Zone): number =>
  zone.isUtc ? millis : Number(convert(BigInt(Math.round(millis)) * 1000n, zone) / 1000n);

export const zoneOf = (name = 'UTC'): Zone => findZone(name) ?? UTC;

/** A timestamp with microseconds comes as text. */
export function toMillis(value: unknown): number {
  if (typeof value !== 'string') return value === null ? NaN : Number(value);
  const [, clock, hours = '+00', minutes = ':00'] = /^(\S+(?: [\d:.]+)?)([-+]\d\d)?(:\d\d)?$/.exec(value) ?? [];
  return Date.parse(clock?.includes(' ') ? clock.replace(' ', 'T') + hours + minutes : clock);
}

/** Spells times as finely as these need. */
export function timeFormat(instants: readonly number[], zone: Zone): (instant: number) => string {
  const locals = instants.filter(Number.isFinite).map((instant) => shift(toLocal, instant, zone));
  const areWhole = (unit: number): boolean => locals.every((local) => local % unit === 0);
  let style: Style = areWhole(MINUTE) ? 'fullMinute' : areWhole(SECOND) ? 'fullSecond' : 'fullFraction';
  if (areWhole(DAY)) {
    const areMonths =
      locals.some((local) => local !== locals[0]) && locals.every((at) => new Date(at).getUTCDate() === 1);
    style = areMonths ? 'fullMonth' : 'fullDay';
  }
  return (instant) => show(shift(toLocal, instant, zone), style);
}

/** At most about `most` round times of the zone, each with its text. */
export function timeTicks(from: number, to: number, most: number, zone: Zone): Map<number, string> {
  if (to - from < 2 * SECOND) return new Map([from, to].map((at) => [at, show(shift(toLocal, at, zone), 'fraction')]));
  const { unit, count, style, context } = STEPS.find(({ millis }) => (to - from) / millis <= most) ?? STEPS[0];
  const [first, last] = [from, to + 1].map((instant) => new Date(shift(toLocal, instant, zone)));
  const ticks = new Map<number, string>();
  let shown = '';
  for (const date of utcInterval(`${count} ${unit}s` as LiteralTimeInterval).range(first, last)) {
    const below = context ? show(+date, context) : '';
    const instant = shift(toInstant, +date, zone);
    if (instant <= to) ticks.set(instant, show(+date, style) + (below === shown ? '' : `\n${below}`));
    shown = below;
  }
  return ticks;
}
