import type * as Plot from '@observablehq/plot';
import type { Point, Scene } from './scene';
import type { ChartKind } from './spec';

/** Plot's marks come as an argument, so that listing the kinds does not load it, and drawing loads no others. */
type Marks = (
  plot: Pick<typeof Plot, 'areaY' | 'dot' | 'line' | 'rect'>,
  scene: Scene,
  inset: number,
) => Plot.Markish[];

export interface Kind {
  readonly label: string;
  /** What a row takes up along x. */
  readonly spans: 'point' | 'bin' | 'category';
  /** Where y starts. With 'near', at zero unless the values keep far from it. A heat map's y has categories. */
  readonly base: 'zero' | 'near' | 'free' | 'categories';
  readonly marks: Marks;
}

const DASHED = { strokeDasharray: '4 3', strokeWidth: 1.25 };

/** A point between two gaps, which a line alone would not show. */
const isAlone = (point: Point, index: number, all: readonly Point[]): boolean =>
  [all[index - 1], all[index + 1]].every((other) => other?.series !== point.series || Number.isNaN(other.y2));

const lines: Marks = (plot, { points, isCompared }) => [
  isCompared
    ? plot.line(points, { x: 'x', y: 'compared', z: 'series', stroke: 'color', ...DASHED, opacity: 0.7 })
    : null,
  plot.line(points, { x: 'x', y: 'y2', z: 'series', stroke: 'color', strokeWidth: 1.75 }),
  plot.dot(points.filter(isAlone), { x: 'x', y: 'y2', fill: 'color', r: 3 }),
];

const areas: Marks = (plot, scene, inset) => [
  plot.areaY(scene.points, { x: 'x', y1: 'y1', y2: 'y2', z: 'series', fill: 'color', fillOpacity: 0.25 }),
  ...lines(plot, scene, inset),
];

const boxes: Marks = (plot, { points, horizontal, isCompared }, inset) => {
  const upTo = (end: keyof Point): Plot.RectOptions =>
    horizontal
      ? { y1: 'x1', y2: 'x2', x1: 'y1', x2: end, insetTop: inset, insetBottom: inset }
      : { x1: 'x1', x2: 'x2', y1: 'y1', y2: end, insetLeft: inset, insetRight: inset };
  const from = horizontal ? 'x1' : 'y1';
  return [
    plot.rect(points, { ...upTo('y2'), fill: 'color' }),
    isCompared
      ? plot.rect(points, {
          ...upTo('compared'),
          [from]: 'comparedFrom',
          stroke: 'var(--text)',
          ...DASHED,
          opacity: 0.7,
        })
      : null,
  ];
};

const cells: Marks = (plot, { points }, inset) => [
  plot.rect(points, { x1: 'x1', x2: 'x2', y1: 'y1', y2: 'y2', fill: 'color', fillOpacity: 'strength', inset }),
];

const dots: Marks = (plot, { points }) => [
  plot.dot(points, { x: 'x', y: 'y2', fill: 'color', fillOpacity: 0.65, r: points.length > 500 ? 2.5 : 4 }),
];

export const KINDS: Readonly<Record<ChartKind, Kind>> = {
  line: { label: 'Line', spans: 'point', base: 'near', marks: lines },
  area: { label: 'Area', spans: 'point', base: 'zero', marks: areas },
  bar: { label: 'Bar', spans: 'category', base: 'zero', marks: boxes },
  histogram: { label: 'Histogram', spans: 'bin', base: 'zero', marks: boxes },
  heatmap: { label: 'Heat map', spans: 'category', base: 'categories', marks: cells },
  scatter: { label: 'Scatter', spans: 'point', base: 'free', marks: dots },
};
