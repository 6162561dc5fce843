const LOCALE = 'en';

const compact = new Intl.NumberFormat(LOCALE, { notation: 'compact', maximumFractionDigits: 1 });
const threeDigits = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });

export const formatCount = (count: number, noun: string): string =>
  `${count.toLocaleString(LOCALE)} ${noun}${count === 1 ? '' : 's'}`;

export const formatRoughRows = (count: number): string =>
  count < 10_000 ? formatCount(count, 'row') : `${compact.format(count)} rows`;

export function formatBytes(bytes: number): string {
  const power = [1e3, 1e6, 1e9].filter((unit) => bytes >= unit * 0.9995).length;
  return `${threeDigits.format(bytes / 1000 ** power)} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}

export const formatDuration = (millis: number): string =>
  millis < 999.5 ? `${Math.max(1, Math.round(millis))} ms` : `${(millis / 1000).toFixed(1)} s`;

export function formatAge(millis: number): string {
  const units = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };
  const [unit, size] = Object.entries(units).find(([, size]) => millis >= size) ?? ['second', 1000];
  return formatCount(Math.floor(millis / size), unit);
}

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** In the user's own zone, and without the date if that is today. */
export const formatMoment = (moment: number | Date): string =>
  (new Date(moment).toDateString() === new Date().toDateString() ? timeOfDay : dayAndTime).format(moment);
