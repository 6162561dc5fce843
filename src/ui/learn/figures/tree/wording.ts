import { formatCount } from '../../../figures';
import type { TreeNode } from './run';

/** Such as `segments 1–4, 9`. */
function nameSegments(numbers: readonly number[]): string {
  const starts = numbers.filter((number, place) => numbers[place - 1] !== number - 1);
  const ends = numbers.filter((number, place) => numbers[place + 1] !== number + 1);
  const runs = starts.map((start, run) => (start === ends[run] ? start : `${start}–${ends[run]}`));
  return `segment${numbers.length === 1 ? '' : 's'} ${runs.join(', ')}`;
}

export function describeNode({ parent, level, segments, task, overtaken }: TreeNode): string {
  const work = parent === undefined ? 'Root over' : level === 0 ? 'Scan of' : 'Merge of';
  const moved = overtaken.length > 0 ? `, which overtook leaf ${overtaken.map((leaf) => leaf + 1).join(' and ')}` : '';
  const sent = task.groups === undefined ? '' : `. It sent up ${formatCount(task.groups, 'partial group')}`;
  return `${work} ${nameSegments(segments)}, on leaf ${task.leaf + 1}${moved}${sent}.`;
}

/** A value of `db.rows`, for a table's cell. */
export function cellOf(value: unknown): string | number | null {
  if (value instanceof Date)
    return value
      .toISOString()
      .replace('T', ' ')
      .replace(/( 00:00:00)?\.000Z$|Z$/, '');
  if (typeof value === 'number') return Number.isInteger(value) ? value : Number(value.toPrecision(6));
  if (value === null || typeof value === 'string') return value;
  return JSON.stringify(value instanceof Map ? [...value] : value);
}
