import { formatBytes } from '../../figures';

/** A measure's value as `db.rows` gives it: text where a number would lose digits. */
export type Amount = number | string | null;

const money = (currency: string): Intl.NumberFormatOptions => ({ style: 'currency', currency });

export const FORMATS = {
  number: {
    label: 'Number',
    options: { maximumFractionDigits: 2, maximumSignificantDigits: 3, roundingPriority: 'morePrecision' },
  },
  whole: { label: 'Whole number', options: { maximumFractionDigits: 0 } },
  decimals: { label: 'Two decimals', options: { minimumFractionDigits: 2, maximumFractionDigits: 2 } },
  short: { label: 'Short', options: { notation: 'compact', maximumSignificantDigits: 3 } },
  percent: { label: 'Percent', options: { style: 'percent', minimumFractionDigits: 1, maximumFractionDigits: 1 } },
  dollars: { label: 'Dollars', options: money('USD') },
  euros: { label: 'Euros', options: money('EUR') },
  pounds: { label: 'Pounds', options: money('GBP') },
  yen: { label: 'Yen', options: money('JPY') },
  bytes: { label: 'Bytes', options: formatBytes },
} as const satisfies Record<string, { label: string; options: Intl.NumberFormatOptions | typeof formatBytes }>;

export type Format = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

export const FORMAT_CHOICES = FORMAT_NAMES.map((format) => [format, FORMATS[format].label] as const);

const made = new Map<Format, Intl.NumberFormat>();

/** A dash for a measure that has no value. */
export function formatAmount(amount: Amount | undefined, format: Format = 'number'): string {
  if (amount === null || amount === undefined || Number.isNaN(amount)) return '–';
  // So that the points of a column line up.
  const hasCents = format === 'number' && Math.abs(Number(amount)) > 1 && Number(amount) % 1 !== 0;
  if (hasCents) return formatAmount(amount, 'decimals');
  const { options } = FORMATS[format];
  if (typeof options === 'function') return options(Number(amount));
  const formatter = made.get(format) ?? new Intl.NumberFormat('en', { ...options, signDisplay: 'negative' });
  made.set(format, formatter);
  // It takes exact text as well as a number.
  return formatter.format(amount as number);
}

/** Null where there is no such ratio. */
export function ratio(part: Amount | undefined, whole: Amount | undefined): number | null {
  const quotient = Number(part ?? NaN) / Number(whole ?? NaN);
  return Number.isFinite(quotient) ? quotient : null;
}

/** The change as a share of the earlier amount's size, so that a rise is positive from below zero too. */
export const changeOf = (now: Amount | undefined, before: Amount | undefined): number | null =>
  ratio(Number(now ?? NaN) - Number(before ?? NaN), Math.abs(Number(before ?? NaN)));

export const formatChange = (change: number | null): string =>
  (change !== null && change > 0 ? '+' : '') + formatAmount(change, 'percent');
