/** Views and their parts, in words. */
import { requireZone, type Zone } from '../../../core/zones';
import { named, type Definition, type Model } from '../model/fields';
import { inPhrase } from '../model/summaries';
import { clockAt, GRAINS, startOf, type Grain, type Period } from './calendar';
import type { Filter, FilterOf, Key, View } from './view';

const DATE = { year: 'numeric', month: 'short', day: 'numeric' } as const;
const CLOCK = { ...DATE, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const timeFormat = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat('en', { ...options, timeZone: 'UTC' });
const TIMES = {
  second: timeFormat({ ...CLOCK, second: '2-digit' }),
  minute: timeFormat(CLOCK),
  day: timeFormat(DATE),
  month: timeFormat({ year: 'numeric', month: 'short' }),
};

const lists = new Intl.ListFormat('en');
/** A year has no comma. */
const numbers = new Intl.NumberFormat('en', { maximumSignificantDigits: 15, useGrouping: 'min2' });

export const numberText = (number: number): string => numbers.format(number);

/** It has nothing to show, so words stand in for it. */
export const isAbsent = (key: Key | undefined): boolean => String(key ?? '').trim() === '';

export function keyText(key: Key): string {
  if (key === null) return 'NULL';
  return isAbsent(key) ? (key ? '(blank)' : '(empty)') : String(key);
}

export function bucketText(start: number, grain: Grain, zone: Zone): string {
  const clock = new Date(clockAt(start, zone));
  if (grain === 'year') return String(clock.getUTCFullYear());
  if (grain === 'quarter') return `Q${clock.getUTCMonth() / 3 + 1} ${clock.getUTCFullYear()}`;
  if (grain === 'week') return `Week of ${TIMES.day.format(clock)}`;
  return TIMES[grain === 'second' || grain === 'day' || grain === 'month' ? grain : 'minute'].format(clock);
}

/** Whole days are named with the last one included. */
export function periodText([from, to]: Period, zone: Zone): string {
  const isIn = (grain: Grain): boolean => [from, to].every((edge) => startOf(edge, GRAINS[grain], zone) === edge);
  const [format, last] = isIn('day')
    ? [TIMES.day, Math.max(from, to - 1)]
    : [TIMES[isIn('minute') ? 'minute' : 'second'], to];
  return format.formatRange(clockAt(from, zone), clockAt(last, zone));
}

export function relativeText({
  count,
  unit,
  anchor,
  complete,
}: Omit<FilterOf<'relative'>, 'kind' | 'dimension'>): string {
  const units = count === 1 ? unit : `${count} ${unit}s`;
  if (anchor === 'newest')
    return complete ? `Latest ${count === 1 ? 'full ' + unit : `${count} full ${unit}s`}` : `Latest ${units}`;
  if (units === 'day') return complete ? 'Yesterday' : 'Today';
  return `${complete ? 'Previous' : count === 1 ? 'This' : 'Last'} ${units}`;
}

const SIGNS = { '>=': '≥', '>': '>', '<=': '≤', '<': '<', '=': '=', '<>': '≠' };

export const labelOf = (fields: readonly Definition[], name: string): string => named(fields, name)?.label ?? name;

function rangeText({ from, to }: FilterOf<'range'>): string {
  if (from === undefined) return to === undefined ? 'any number' : `under ${numberText(to)}`;
  return to === undefined ? `${numberText(from)} or more` : `${numberText(from)} to under ${numberText(to)}`;
}

/** What a filter is on, and what it keeps. */
export function filterText(
  filter: Filter,
  model: Pick<Model, 'dimensions' | 'measures'>,
  zoneName = 'UTC',
): [string, string] {
  const label = labelOf(model.dimensions, filter.dimension);
  const not = 'exclude' in filter && filter.exclude ? 'not ' : '';
  switch (filter.kind) {
    case 'values': {
      const [first, second, ...more] = filter.values.map(keyText);
      return [
        label,
        not + (more.length > 0 ? `${first} and ${more.length + 1} more` : [first, second].filter(Boolean).join(', ')),
      ];
    }
    case 'contains':
      return [label, `${not ? 'without' : 'contains'} “${filter.text}”`];
    case 'regexp':
      return [label, `${not}matching /${filter.text}/`];
    case 'range':
      return [label, not + rangeText(filter)];
    case 'fixed': {
      const isDate = named(model.dimensions, filter.dimension)?.type.kind === 'date';
      return [label, periodText([filter.from, filter.to], requireZone(isDate ? 'UTC' : zoneName))];
    }
    case 'relative':
      return [label, relativeText(filter)];
    case 'measure':
      return [
        label,
        `with ${inPhrase(labelOf(model.measures, filter.measure))} ${SIGNS[filter.op]} ${numberText(filter.value)}`,
      ];
  }
}

/** Its own title, or such as "Count by page and user". */
export function titleOf({ title, measures, splits }: View, model: Model): string {
  const phrase = (labels: string[]): string =>
    lists.format(labels.map((label, index) => (index ? inPhrase(label) : label)));
  const what = phrase(measures.map(({ name, label }) => label ?? labelOf(model.measures, name)));
  const by = phrase(splits.map(({ dimension, label }) => label ?? labelOf(model.dimensions, dimension)));
  return title ?? (by ? `${what} by ${inPhrase(by)}` : what);
}
