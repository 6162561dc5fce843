/** Lays a chart's rows out in the units of its axes. Every kind is then drawn on two linear scales. */
import { groupBy } from '../../core/lists';
import { toAxis, type Axis } from './axis';
import { colorOf } from './colors';
import { extentOf, type Extent } from './extent';
import { KINDS, type Kind } from './kinds';
import type { ChartSpec, Row } from './spec';
import { zoneOf } from './time';

export interface Point {
  /** Absent where a stacked area has no row, and passes through zero. */
  readonly row?: Row;
  readonly series: number;
  readonly color: string;
  /** Its bin or category, which the points of all series share. */
  readonly start: number;
  readonly end: number;
  /** Its middle and its edges. */
  x: number;
  x1: number;
  x2: number;
  y1: number;
  y2: number;
  comparedFrom: number;
  compared: number;
  /** How dark a heat map's cell is, up to 1. */
  strength: number;
}

export interface Scene {
  readonly spec: ChartSpec;
  readonly kind: Kind;
  readonly x: Axis;
  readonly y: Axis;
  readonly series?: Axis;
  readonly value?: Axis;
  readonly details: readonly (readonly [field: string, axis: Axis])[];
  /** By series, and within one by x. */
  readonly points: readonly Point[];
  readonly valueExtent: Extent;
  readonly horizontal: boolean;
  readonly isCompared: boolean;
  /** How many rows have no place along x. */
  readonly leftOut: number;
}

function leastGap(starts: readonly number[]): number {
  const sorted = [...new Set(starts)].sort((a, b) => a - b);
  return sorted.length > 1 ? extentOf(sorted.slice(1).map((start, index) => start - sorted[index]))[0] : 1;
}

/** Gains go up from zero and losses down. */
function stack(column: readonly Point[], from: 'y1' | 'comparedFrom', to: 'y2' | 'compared'): void {
  const tops = [0, 0];
  for (const point of column) {
    if (Number.isNaN(point[to])) continue;
    const side = Number(point[to] < 0);
    point[from] = tops[side];
    point[to] = tops[side] += point[to];
  }
}

function fillIn(column: Point[], seriesCount: number): Point[] {
  const present = new Set(column.map(({ series }) => series));
  for (let series = 0; series < seriesCount; series++) {
    if (!present.has(series))
      column.push({ ...column[0], row: undefined, series, color: colorOf(series), y2: 0, compared: 0 });
  }
  for (const point of column) point.y2 ||= 0;
  return column.sort((a, b) => a.series - b.series);
}

/** Bars take part of their category's width, which they share where they do not stack. */
function narrow(point: Point, margin: number, place: number, places: number): void {
  const width = point.end - point.start;
  const share = (width * (1 - 2 * margin)) / places;
  point.x1 = point.start + width * margin + place * share;
  point.x2 = point.x1 + share;
  point.x = point.x1 + share / 2;
}

export function toScene(spec: ChartSpec, width: number): Scene {
  const { rows, comparison } = spec;
  const [kind, zone] = [KINDS[spec.kind], zoneOf(spec.timeZone)];
  const isHeatMap = kind.base === 'categories';
  const x = toAxis(spec.x, rows, zone, kind.spans === 'category' ? 'category' : undefined);
  const y = toAxis(spec.y, rows, zone, isHeatMap ? 'category' : spec.y.type === 'time' ? 'time' : 'number');
  const series = spec.series && !isHeatMap ? toAxis(spec.series, rows, zone, 'category') : undefined;
  const value = spec.value && isHeatMap ? toAxis(spec.value, rows, zone, 'number') : undefined;
  const read = (axis: Axis | undefined, row: Row, field = ''): number => axis?.place(row[field]) ?? NaN;

  const placed = rows.filter((row) => !Number.isNaN(read(x, row, spec.x.field)));
  const starts = placed.map((row) => read(x, row, spec.x.field));
  const step = x.type === 'category' ? 1 : (spec.step ?? (kind.spans === 'bin' ? leastGap(starts) : 0));
  const valueExtent = extentOf(placed.map((row) => read(value, row, spec.value?.field)));
  let points = placed.map((row, index): Point => {
    const start = starts[index];
    const given = x.type === 'category' ? NaN : read(x, row, spec.end);
    const end = Number.isNaN(given) ? start + step : given;
    const [order, measure] = [read(series, row, spec.series?.field) || 0, read(y, row, spec.y.field)];
    const level = read(value, row, spec.value?.field);
    const [least, most] = valueExtent;
    return {
      row,
      series: order,
      color: isHeatMap && Number.isNaN(level) ? 'var(--line)' : colorOf(order),
      start,
      end,
      x: kind.spans === 'point' && x.type !== 'category' ? start : (start + end) / 2,
      x1: start,
      x2: end,
      y1: isHeatMap ? measure : 0,
      y2: isHeatMap ? measure + 1 : measure,
      comparedFrom: 0,
      compared: isHeatMap ? NaN : read(y, row, comparison?.field),
      strength: most > least && level >= least ? 0.1 + (0.9 * (level - least)) / (most - least) : 1,
    };
  });
  points.sort((a, b) => a.series - b.series || a.start - b.start);

  const seriesCount = series?.names.length ?? 1;
  const isStacked = kind.base === 'zero' && seriesCount > 1 && spec.stacked !== false;
  if (isStacked) {
    let columns = [...groupBy(points, ({ start }) => start).values()];
    if (kind.spans === 'point') columns = columns.map((column) => fillIn(column, seriesCount));
    for (const column of columns) {
      stack(column, 'y1', 'y2');
      stack(column, 'comparedFrom', 'compared');
    }
    points = columns.flat().sort((a, b) => a.series - b.series || a.start - b.start);
  }
  const isBars = kind.spans === 'category' && !isHeatMap;
  if (kind.spans !== 'point' && !isHeatMap) {
    const margin = isBars ? Math.max(0.12, 0.5 - x.names.length * 0.08) : 0;
    for (const point of points) narrow(point, margin, isStacked ? 0 : point.series, isStacked ? 1 : seriesCount);
  }

  const longest = extentOf(x.names.map(({ length }) => length))[1];
  const isCrowded = (longest * 7 + 8) * x.names.length > width - 60 && x.names.length <= 40;
  return {
    spec,
    kind,
    x,
    y,
    series,
    value,
    details: (spec.details ?? []).map((channel) => [channel.field, toAxis(channel, rows, zone)]),
    points,
    valueExtent,
    horizontal: isBars && (spec.horizontal ?? (isCrowded && rows.some((row) => typeof row[spec.x.field] === 'string'))),
    isCompared: points.some(({ compared }) => !Number.isNaN(compared)),
    leftOut: rows.length - placed.length,
  };
}
