/** Filters on rows, as SQL. */
import { UTC, type Zone } from '../../../core/zones';
import type { Dimension } from '../model/fields';
import { GRAINS, moved, startOf, type Period } from '../state/calendar';
import type { FilterOf, Key } from '../state/view';
import { anyOf, type Bind, type Sql } from './statement';

/** A date is the same day everywhere. A timestamp without a zone is taken to be in UTC. */
export const zoneFor = ({ type }: Dimension, zone: Zone): Zone => (type.kind === 'date' ? UTC : zone);

/** Text that the dimension's type reads the same in every session. A date's is the first day that is not before. */
export function timeText({ type }: Dimension, instant: number): string {
  const at = type.kind === 'date' ? moved(startOf(instant - 1, GRAINS.day, UTC), GRAINS.day, 1, UTC) : instant;
  const [, day, clock] = /^\+?(.*)T(.*?)(?:\.000)?Z$/.exec(new Date(at).toISOString()) ?? [];
  return type.kind === 'date' ? day : `${day} ${clock}${type.kind === 'timestamptz' ? '+00' : ''}`;
}

export const during = (dimension: Dimension, value: string, [from, to]: Period, bind: Bind): string =>
  `${value} >= ${bind(timeText(dimension, from))} AND ${value} < ${bind(timeText(dimension, to))}`;

export function isAmong(value: string, keys: readonly Key[], bind: Bind): string {
  const known = keys.filter((key) => key !== null).map(bind);
  const terms = known.length > 1 ? [`${value} IN (${known.join(', ')})`] : known.map((one) => `${value} = ${one}`);
  return anyOf(keys.includes(null) ? [...terms, `${value} IS NULL`] : terms);
}

/** A list passes if one of its elements does. */
const holds = ({ sql, isList }: Dimension, test: (value: string) => string): string =>
  isList ? `len(list_filter(${sql}, lambda element: ${test('element')})) > 0` : test(sql);

function hasValues(dimension: Dimension, keys: readonly Key[], bind: Bind): string {
  const { sql, isList, type } = dimension;
  if (!isList) return isAmong(sql, keys, bind);
  const known = keys.filter((key) => key !== null);
  const terms = keys.includes(null) ? [`coalesce(len(list_distinct(${sql})), 0) = 0`] : [];
  if (known.length === 0) return anyOf(terms);
  // This form can be answered from an index.
  if (type.kind === 'varchar') return anyOf([`list_has_any(${sql}, [${known.map(bind).join(', ')}])`, ...terms]);
  return anyOf([holds(dimension, (value) => isAmong(value, known, bind)), ...terms]);
}

export type ValueFilter = FilterOf<'values' | 'contains' | 'regexp' | 'range'>;

/** The test of one value, or of one element of a list. */
export function passes(filter: ValueFilter, { type }: Dimension, value: string, bind: Bind): string {
  const text = type.kind === 'varchar' ? value : `CAST(${value} AS VARCHAR)`;
  switch (filter.kind) {
    case 'values':
      return isAmong(value, filter.values, bind);
    case 'contains':
      return `contains(lower(${text}), lower(${bind(filter.text)}))`;
    case 'regexp':
      return `regexp_matches(${text}, ${bind(filter.text)})`;
    case 'range': {
      const { from, to } = filter;
      const ends = [from !== undefined && `${value} >= ${bind(from)}`, to !== undefined && `${value} < ${bind(to)}`];
      return ends.filter(Boolean).join(' AND ') || `${value} IS NOT NULL`;
    }
  }
}

/** Excluding keeps exactly the rows that including does not, those with NULL too. */
export const valueCondition =
  (filter: ValueFilter, dimension: Dimension): Sql =>
  (bind) => {
    const test =
      filter.kind === 'values'
        ? hasValues(dimension, filter.values, bind)
        : holds(dimension, (value) => passes(filter, dimension, value, bind));
    return filter.exclude ? `(${test}) IS NOT TRUE` : test;
  };

export const timeCondition =
  (dimension: Dimension, period: Period): Sql =>
  (bind) =>
    holds(dimension, (value) => during(dimension, value, period, bind));
