/** IANA time zones, from the rules that the JavaScript engine carries. */
import { DAYS_PER_CYCLE, floorDivide, MICROS_PER_SECOND } from './calendar';
import { LochanError } from './errors';
import { MICROS_PER_DAY } from './values';

export interface Zone {
  readonly name: string;
  /** Its clocks always show UTC. */
  readonly isUtc: boolean;
  /** How many seconds its clocks are ahead of UTC at an instant. */
  offsetAt(instant: bigint): number;
}

/** One day's offsets: `before` until the second `change`, and `after` from then on. No zone changes twice in a day. */
interface DayOffsets {
  readonly before: number;
  readonly change: number;
  readonly after: number;
}

const SECONDS_PER_DAY = 86_400;
const DAYS_KEPT = 1 << 16;
/** Before 1800 no zone changes, and after 2200 the rules repeat with the calendar. */
const [FIRST_RULED, LAST_RULED] = [Date.UTC(1800, 0) / 1000, Date.UTC(2200, 0) / 1000];

function ruledZone(name: string, format: Intl.DateTimeFormat): Zone {
  const ask = (seconds: number): number => {
    const [, sign, hours = 0, minutes = 0, rest = 0] =
      /([-+−])(\d+):(\d+)(?::(\d+))?$/.exec(format.format(seconds * 1000)) ?? [];
    return (sign === '+' ? 1 : -1) * (+hours * 3600 + +minutes * 60 + +rest) || 0;
  };
  const study = (day: number): DayOffsets => {
    let [low, high] = [day * SECONDS_PER_DAY, (day + 1) * SECONDS_PER_DAY];
    const [before, after] = [ask(low), ask(high)];
    while (before !== after && high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (ask(middle) === before) low = middle;
      else high = middle;
    }
    return { before, change: high, after };
  };
  const days = new Map<number, DayOffsets>();
  const offsetAt = (instant: bigint): number => {
    let seconds = Math.max(Number(floorDivide(instant, MICROS_PER_SECOND)), FIRST_RULED);
    if (seconds > LAST_RULED) seconds = LAST_RULED + ((seconds - LAST_RULED) % (DAYS_PER_CYCLE * SECONDS_PER_DAY));
    const day = Math.floor(seconds / SECONDS_PER_DAY);
    let offsets = days.get(day);
    if (!offsets) {
      if (days.size >= DAYS_KEPT) days.clear();
      days.set(day, (offsets = study(day)));
    }
    return seconds < offsets.change ? offsets.before : offsets.after;
  };
  return { name, isUtc: false, offsetAt };
}

export const UTC: Zone = { name: 'UTC', isUtc: true, offsetAt: () => 0 };

const zones = new Map(['utc', 'etc/utc', 'gmt', 'z'].map((name) => [name, UTC]));

export function findZone(name: string): Zone | undefined {
  const key = name.toLowerCase();
  // Only some engines take an offset for a zone, and SQL dialects disagree about its sign.
  if (zones.has(key) || !/^[a-z]/.test(key)) return zones.get(key);
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset', year: 'numeric' });
    zones.set(key, ruledZone(name, format));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return zones.get(key);
}

export function requireZone(name: string): Zone {
  const zone = findZone(name);
  if (zone) return zone;
  throw new LochanError('invalid_argument', `Unknown time zone '${name}'. Use an IANA name, such as 'Europe/Paris'.`);
}

const shiftAt = (zone: Zone, instant: bigint): bigint => BigInt(zone.offsetAt(instant) * 1e6);

/** What the zone's clocks show at an instant. */
export const toLocal = (instant: bigint, zone: Zone): bigint => instant + shiftAt(zone, instant);

/** When the zone's clocks show a time: the later instant if they show it twice, and by the old offset if they skip it. */
export function toInstant(local: bigint, zone: Zone): bigint {
  const later = shiftAt(zone, local + MICROS_PER_DAY);
  return local - (shiftAt(zone, local - later) === later ? later : shiftAt(zone, local - MICROS_PER_DAY));
}
