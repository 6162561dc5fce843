import { groupBy } from '../../core/lists';
import { formatCount } from '../figures';
import { extentOf, type Extent } from './extent';
import { colorOf } from './colors';
import type { Point, Scene } from './scene';
import type { Pick, Range, Row } from './spec';

/** In pixels. */
export interface Box {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** A point that stands for a row. */
export type Spot = Point & { readonly row: Row };

/** A line of a legend or a tooltip. */
export interface Entry {
  readonly label: string;
  readonly text?: string;
  readonly color?: string;
  readonly look?: 'dashed' | 'ramp';
}

const MOST_LISTED = 10;

const outside = (at: number, from: number, to: number): number => Math.max(0, from - at, at - to);

/** A drawn chart, and what lies where in it. */
export class Picture {
  #columns?: Spot[][];

  constructor(
    readonly scene: Scene,
    readonly svg: SVGSVGElement,
    readonly frame: Box,
    private readonly across: Extent,
    private readonly up: Extent,
  ) {}

  /** The spots of each bin or category, in the order of x. */
  get columns(): Spot[][] {
    const spots = (): Spot[] => this.scene.points.filter((point): point is Spot => point.row !== undefined);
    return (this.#columns ??= [...groupBy(spots(), ({ start }) => start).values()].sort(
      ([a], [b]) => a.start - b.start,
    ));
  }

  get canBrush(): boolean {
    return this.scene.x.type !== 'category';
  }

  get legend(): Entry[] {
    const { spec, series, value, valueExtent, isCompared } = this.scene;
    const names = series?.names ?? [];
    const entries = names.slice(0, MOST_LISTED).map((label, index): Entry => ({ label, color: colorOf(index) }));
    if (names.length > MOST_LISTED) entries.push({ label: `and ${names.length - MOST_LISTED} more` });
    if (spec.comparison && isCompared)
      entries.push({ label: spec.comparison.label, color: 'var(--muted)', look: 'dashed' });
    if (value && valueExtent[0] <= valueExtent[1]) {
      entries.push({
        label: `${value.label}: ${valueExtent.map(value.text).join(' to ')}`,
        color: colorOf(0),
        look: 'ramp',
      });
    }
    return entries;
  }

  /** The source, and what the picture does not show. */
  get footnote(): string {
    const { spec, leftOut, x } = this.scene;
    const note = leftOut > 0 && `Not drawn: ${formatCount(leftOut, 'row')} with no ${x.label}`;
    return [spec.source, note].filter(Boolean).join(' · ');
  }

  /** Why there is nothing to see, if so. */
  get emptiness(): string | undefined {
    if (this.scene.spec.rows.length === 0) return 'No rows to draw.';
    return this.scene.points.every(({ y2, compared }) => Number.isNaN(y2) && Number.isNaN(compared))
      ? 'Every value is NULL.'
      : undefined;
  }

  pixelOf(place: number): number {
    const [{ left, right }, [from, to]] = [this.frame, this.across];
    return left + ((place - from) / (to - from)) * (right - left);
  }

  boxOf(spot: Spot): Box {
    const { horizontal, kind } = this.scene;
    const [{ top, bottom }, [from, to]] = [this.frame, this.up];
    const end = Number.isNaN(spot.y2) ? spot.y1 : spot.y2;
    const [xs, ys] =
      kind.spans === 'point'
        ? [[spot.x], [end]]
        : [
            [spot.x1, spot.x2],
            [spot.y1, end],
          ];
    const [left, right] = extentOf((horizontal ? ys : xs).map((place) => this.pixelOf(place)));
    const heights = extentOf(
      (horizontal ? xs : ys).map((place) => bottom - ((place - from) / (to - from)) * (bottom - top)),
    );
    return { left, right, top: heights[0], bottom: heights[1] };
  }

  /** A scatter plot's nearest in any direction, and otherwise first the nearest along x. */
  nearest(x: number, y: number): Spot | undefined {
    const { horizontal, kind } = this.scene;
    const weight = kind.base === 'free' ? 1 : horizontal ? 1e-6 : 1e6;
    let [best, least]: [Spot | undefined, number] = [undefined, Infinity];
    for (const spot of this.columns.flat()) {
      const { left, right, top, bottom } = this.boxOf(spot);
      const distance = Math.hypot(outside(x, left, right) * weight, outside(y, top, bottom));
      if (distance < least) [best, least] = [spot, distance];
    }
    return best;
  }

  /** From the start of the first to the end of the last, or just past it where points have no bins. */
  extentFrom(a: Spot, b: Spot): Extent {
    const [first, last] = a.start <= b.start ? [a, b] : [b, a];
    if (last.end > last.start) return [first.start, last.end];
    const next = this.columns.find(([{ start }]) => start > last.start)?.[0].start;
    return [first.start, next ?? last.start + 1];
  }

  /** What a drag from one pixel to another covers, in whole bins where there are bins. */
  extentBetween(a: number, b: number): Extent {
    const [{ left, right }, [least, most]] = [this.frame, this.across];
    const placeOf = (pixel: number): number =>
      least + Math.min(Math.max((pixel - left) / (right - left), 0), 1) * (most - least);
    const [from, to] = extentOf([a, b].map(placeOf));
    const bins = this.columns
      .map(([spot]) => spot)
      .filter(({ start, end }) => end > start && end > from && start <= to);
    if (bins.length > 0) return [bins[0].start, bins[bins.length - 1].end];
    const digits = -Math.floor(Math.log10((most - least) / (right - left)));
    const unit = 10 ** Math.abs(digits);
    const round = (place: number, way: (value: number) => number): number =>
      digits > 0 ? way(place * unit) / unit : way(place / unit) * unit;
    return [round(from, Math.floor), round(to, (value) => Math.floor(value) + 1)];
  }

  rangeOf([from, to]: Extent): Range {
    return this.scene.x.type === 'time' ? [new Date(from), new Date(to)] : [from, to];
  }

  pickOf({ row }: Spot): Pick {
    const { x, y, series } = this.scene.spec;
    return { row, x: row[x.field] ?? null, y: row[y.field] ?? null, series: series && (row[series.field] ?? null) };
  }

  /** A tooltip: its heading, then the spot's values and those of the other series beside it. */
  describe(spot: Spot): { heading?: string; entries: Entry[] } {
    const { spec, kind, x, y, series, value, details } = this.scene;
    const { row } = spot;
    const entries = details.map(([field, axis]): Entry => ({ label: axis.label, text: axis.text(row[field]) }));
    const nameOf = (other: Spot): string => series?.names[other.series] ?? y.label;
    const [xText, yText] = [x.text(row[spec.x.field]), y.text(row[spec.y.field])];
    if (kind.base === 'free' || kind.base === 'categories') {
      if (series) entries.push({ label: series.label, text: nameOf(spot), color: spot.color });
      entries.push({ label: x.label, text: xText }, { label: y.label, text: yText });
      if (value && spec.value) entries.push({ label: value.label, text: value.text(row[spec.value.field]) });
      return { entries };
    }
    const others = this.columns.find(([{ start }]) => start === spot.start)?.filter((other) => other !== spot) ?? [];
    const [own, ...rest] = [spot, ...others.slice(0, MOST_LISTED - 1)].map((other): Entry => ({
      label: nameOf(other),
      text: y.text(other.row[spec.y.field]),
      color: other.color,
    }));
    const { comparison } = spec;
    const compared: Entry[] = comparison
      ? [{ label: comparison.label, text: y.text(row[comparison.field]), color: spot.color, look: 'dashed' }]
      : [];
    const isRange = x.type === 'number' && spot.end > spot.start;
    const heading = spec.heading?.(row) ?? (isRange ? `${xText} to ${x.text(spot.end)}` : xText);
    return { heading, entries: [own, ...compared, ...rest, ...entries] };
  }
}
