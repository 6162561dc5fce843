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
