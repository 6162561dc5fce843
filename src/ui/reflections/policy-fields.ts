/** A refresh policy as the choices of a form. Each choice's value is the SQL that follows SET. */
import { quoteName } from '../../sql/names';
import type { Column } from '../catalog/items';
import { formatCount } from '../figures';
import { isComparable } from './columns';

export interface PolicyRow {
  readonly refresh: string;
  readonly refresh_period_millis: number | null;
  readonly expire_after_millis: number | null;
  readonly method: string;
}

export interface PolicyField {
  readonly label: string;
  readonly current: string;
  readonly choices: readonly (readonly [sql: string, words: string])[];
}

const UNITS = { week: 604_800, day: 86_400, hour: 3600, minute: 60 };
const PERIODS = [60, 600, 3600, 3 * 3600, 6 * 3600, 86_400, 604_800];

function spell(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return formatCount(seconds / size, unit);
}

/** The usual periods, and any other that is set. */
const periods = (clause: string, words: string, setMillis: number | null): PolicyField['choices'] =>
  [...new Set([...PERIODS, ...(setMillis ? [setMillis / 1000] : [])])]
    .sort((a, b) => a - b)
    .map((seconds) => [`${clause} ${seconds} SECONDS`, `${words} ${spell(seconds)}`.replace('Every 1 ', 'Every ')]);

export const periodicChoices = (setMillis: number | null): PolicyField['choices'] => [
  ...periods('REFRESH EVERY', 'Every', setMillis),
  ['REFRESH NEVER', 'Only when asked'],
];

export const expiryChoices = (setMillis: number | null): PolicyField['choices'] => [
  ['EXPIRE NEVER', 'Never'],
  ...periods('EXPIRE AFTER', 'After', setMillis),
];

export function policyFields(policy: PolicyRow, columns: readonly Column[]): PolicyField[] {
  const { refresh, refresh_period_millis: period, expire_after_millis: expiry, method } = policy;
  const increasing = columns.filter((column) => isComparable(column) && column.type !== 'BOOLEAN');
  return [
    {
      label: 'Refresh',
      current: period ? `REFRESH EVERY ${period / 1000} SECONDS` : `REFRESH ${refresh}`,
      choices: [['REFRESH ON CHANGE', 'When the data changes'], ...periodicChoices(period)],
    },
    {
      label: 'Expire',
      current: expiry ? `EXPIRE AFTER ${expiry / 1000} SECONDS` : 'EXPIRE NEVER',
      choices: expiryChoices(expiry),
    },
    {
      label: 'Method',
      current: `REFRESH METHOD ${method}`,
      choices: [
        ['REFRESH METHOD AUTO', 'Only new rows, where possible'],
        ['REFRESH METHOD FULL', 'Always all rows'],
        ...increasing.map(
          ({ name }) =>
            [`REFRESH METHOD INCREMENTAL BY ${quoteName(name)}`, `Rows beyond the greatest ${name}`] as const,
        ),
      ],
    },
  ];
}
