/** From a result and a few choices to a chart. The workers group the rows, so a result of any size can be drawn. */
import type { Field } from '../../client';
import { VARCHAR } from '../../core/types';
import type { Channel, ChartKind, ChartSpec, Row } from '../charts/spec';
import { valuesCondition } from '../curation/expressions';
import { binsFor, placeable, roleOf, survey, type Role } from './distribution';
import type { Whole } from './whole';

export const AGGREGATES = { avg: 'Average', sum: 'Sum', min: 'Least', max: 'Greatest' };

/** Columns go by their positions. */
export interface Choices {
  readonly kind: ChartKind;
  readonly x: number;
  /** Without it, rows are counted. */
  readonly y?: number;
  readonly aggregate: keyof typeof AGGREGATES;
  /** For a heat map, its rows. */
  readonly series?: number;
}

const MOST_POINTS = 1000;
const MOST_BARS = 30;
const MOST_BINS = 60;
const MOST_SERIES = 8;
const MOST_DOTS = 1500;

export const columnsOf = (fields: readonly Field[], ...roles: Role[]): number[] =>
  [...fields.keys()].filter((column) => roles.includes(roleOf(fields[column].type)));

/** What x may be. A kind that has none, or for a scatter plot no y, cannot be drawn. */
export const columnsForX = (kind: ChartKind, fields: readonly Field[]): number[] =>
  kind === 'histogram' || kind === 'scatter' ? columnsOf(fields, 'number', 'time') : [...fields.keys()];

/** The choices that suit a result, for a kind of chart or for whichever suits it best. */
export function suggest(fields: readonly Field[], wanted?: ChartKind): Choices {
  const [times, numbers, categories] = (['time', 'number', 'category'] as const).map((role) => columnsOf(fields, role));
  const best = times.length > 0 ? 'line' : categories.length > 0 ? 'bar' : numbers.length > 1 ? 'scatter' : 'histogram';
  const kind = wanted ?? best;
  const order = {
    line: [times, categories],
    area: [times, categories],
    bar: [categories, times],
    heatmap: [categories, times],
  };
  const [x = 0, second = x] = [
    ...(kind in order ? order[kind as keyof typeof order].flat() : []),
    ...numbers,
    ...times,
  ];
  const y =
    kind === 'histogram'
      ? undefined
      : numbers.find((column) => column !== x && (kind !== 'heatmap' || column !== second));
  const isLong = fields.length === 3 && y !== undefined && categories.includes(second) && second !== x;
  return {
    kind,
    x,
    y: kind === 'scatter' ? (y ?? numbers[0]) : y,
    aggregate: 'avg',
    series: kind === 'heatmap' || isLong ? second : undefined,
  };
}

/** The chart of one column by itself. */
export const chartOfColumn = (fields: readonly Field[], x: number): Choices => ({
  kind: roleOf(fields[x].type) === 'category' ? 'bar' : 'histogram',
  x,
  aggregate: 'avg',
});

/** One of the things that rows are grouped by. */
interface Grouping {
  readonly sql: string;
  readonly channel: Channel;
  readonly where?: string;
  readonly end?: string;
  readonly note?: string;
}

export async function chartOf(
  whole: Whole,
  { kind, x, y, aggregate, series }: Choices,
  signal: AbortSignal,
): Promise<ChartSpec> {
  const { fields, pages } = whole;
  const table = whole.table({ x, y, s: series });
  const measure = y === undefined ? 'count(*)' : `${aggregate}(CAST(y AS DOUBLE))`;
  const timeZone = fields[x].type.kind === 'timestamptz' ? pages.timeZone : 'UTC';

  /** A number or a time with too many values goes into bins, and any other column keeps its greatest values. */
  async function grouping(field: 'x' | 's', column: number, most: number, alwaysBinned = false): Promise<Grouping> {
    const { name, type } = fields[column];
    const channel = { field, label: name, type: roleOf(type) };
    if (channel.type === 'category') {
      const sql = `CAST(${field} AS VARCHAR)`;
      const top = await whole.rows<{ text: string | null }>(
        `SELECT ${sql} AS text FROM ${table} GROUP BY 1 ORDER BY ${measure} DESC, 1 LIMIT ${most + 1}`,
        signal,
      );
      if (top.length <= most) return { sql, channel };
      const where = valuesCondition(
        sql,
        VARCHAR,
        top.slice(0, most).map(({ text }) => text),
        true,
      );
      return { sql, channel, where, note: `The top ${most} of ${name}` };
    }
    const found = await survey(whole, column, signal);
    if (!alwaysBinned && found.distinct_count <= most) return { sql: field, channel };
    const { start, end, size } = binsFor(type, found, most);
    const sql = `CASE WHEN ${placeable(field, type)} THEN ${start(field)} END`;
    return { sql, channel, end: end('x'), note: `${name} ${channel.type === 'time' ? 'by' : 'in steps of'} ${size}` };
  }

  const colors =
    series === undefined ? undefined : await grouping('s', series, kind === 'heatmap' ? MOST_BARS : MOST_SERIES);
  const selected = colors ? `, ${colors.sql} AS s` : '';
  const label = y === undefined ? 'Rows' : fields[y].name;
  if (kind === 'scatter') {
    const rows = await whole.rows<Row>(
      `SELECT x, y${selected} FROM (FROM ${table} WHERE ${colors?.where ?? 'true'}) USING SAMPLE ${MOST_DOTS} ROWS REPEATABLE (1)`,
      signal,
    );
    const source = [colors?.note, rows.length === MOST_DOTS && `A sample of ${MOST_DOTS.toLocaleString('en')} rows`]
      .filter(Boolean)
      .join(' · ');
    const across = { field: 'x', label: fields[x].name, type: roleOf(fields[x].type) };
    return { kind, rows, x: across, y: { field: 'y', label }, series: colors?.channel, timeZone, source };
  }

  const isLine = (kind === 'line' || kind === 'area') && roleOf(fields[x].type) !== 'category';
  const across = await grouping(
    'x',
    x,
    isLine ? MOST_POINTS : kind === 'histogram' ? MOST_BINS : MOST_BARS,
    kind === 'histogram',
  );
  // A short result is taken to be in the order that its author wants.
  const isShort = !whole.isTruncated && pages.rowCount <= MOST_POINTS && !across.where;
  const order =
    across.channel.type !== 'category' ? 'x' : `${isShort ? 'min(place)' : '-sum(y)'} OVER (PARTITION BY x), x`;
  const conditions = [across.where, colors?.where].map((where) => `(${where ?? 'true'})`).join(' AND ');
  const rows = await whole.rows<Row & { n: number }>(
    `SELECT *, ${across.end ?? 'NULL'} AS x_end FROM (
       SELECT ${across.sql} AS x${selected}, ${measure} AS y, count(*) AS n, min(place) AS place
       FROM (SELECT *, ${isShort ? 'row_number() OVER ()' : '0'} AS place FROM ${table}) WHERE ${conditions} GROUP BY ${colors ? '1, 2' : '1'}
     ) ORDER BY ${order}${colors ? ', s' : ''}`,
    signal,
  );
  const isSummed = y === undefined || aggregate === 'sum';
  const isAsGiven = y === undefined || rows.every(({ n }) => n === 1);
  const value = { field: 'y', label: isAsGiven ? label : `${AGGREGATES[aggregate]} of ${label}` };
  const shared = {
    kind,
    rows,
    x: across.channel,
    end: 'x_end',
    timeZone,
    source: [across.note, colors?.note].filter(Boolean).join(' · '),
  };
  if (kind === 'heatmap') return { ...shared, y: colors?.channel ?? across.channel, value };
  return { ...shared, y: value, series: colors?.channel, stacked: isSummed };
}
