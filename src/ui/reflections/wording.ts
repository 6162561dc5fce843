import type { Reflection } from '../catalog/items';
import { formatBytes } from '../figures';
import type { FieldLists } from './layout';

export const TYPE_NAMES = { RAW: 'Raw', AGGREGATION: 'Aggregation', EXTERNAL: 'External' };

export const OUTCOME_NAMES = {
  used: 'Used',
  too_expensive: 'Too expensive',
  did_not_cover: 'Did not cover the query',
  unavailable: 'Unavailable',
};

export const isReady = ({ status }: Reflection): boolean => status.startsWith('CAN_ACCELERATE');

/** A status in words, and the class of its badge. */
export function stateOf(reflection: Reflection): { words: string; tone?: 'good' | 'warning' | 'bad' } {
  const { status } = reflection;
  if (isReady(reflection)) return { words: 'Ready', tone: 'good' };
  if (status === 'DISABLED') return { words: 'Off' };
  if (status === 'REFRESHING') return { words: 'Refreshing…', tone: 'warning' };
  if (/^(CANNOT_ACCELERATE|OUT_OF_SYNC)/.test(status)) return { words: 'Out of date', tone: 'warning' };
  return { words: status === 'FAILED' ? 'Failed' : 'Cannot be used', tone: 'bad' };
}

/** With the size of all versions in parentheses, while an old one waits to be deleted. */
export function footprintOf({ current_footprint_bytes: current, total_footprint_bytes: total }: Reflection): string {
  return formatBytes(current ?? 0) + (total && total !== current ? ` (${formatBytes(total)})` : '');
}

export function summarize({ display_columns, sort_columns, dimensions, measures }: Partial<FieldLists>): string {
  const parts = [
    display_columns || measures?.replace(/ \([A-Z, ]+\)(?=, |$)/g, '') || 'Row counts',
    dimensions && `by ${dimensions}`,
    sort_columns && `in order of ${sort_columns}`,
  ];
  const unquoted = (_: string, name: string): string => name.replaceAll('""', '"');
  return parts
    .filter(Boolean)
    .join(' ')
    .replace(/"((?:[^"]|"")*)"/g, unquoted);
}

export const PURPOSES = {
  RAW: 'A copy of some columns. Queries that filter on the first sorted column read only the rows that they need.',
  AGGREGATION: 'Totals of its measures. It answers queries that group and filter by its dimensions.',
  EXTERNAL: 'Rows that were built elsewhere.',
};
