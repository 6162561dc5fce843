import * as Plot from '@observablehq/plot';
import type { Axis } from './axis';
import { extentOf, roundStep, type Extent } from './extent';
import { Picture } from './picture';
import { toScene, type Scene } from './scene';
import type { ChartSpec } from './spec';

const MARKS = { areaY: Plot.areaY, dot: Plot.dot, line: Plot.line, rect: Plot.rect };
const CHARACTER_WIDTH = 6.4;
/** So that charts above one another mostly start at the same place. */
const LEAST_TICK_LENGTH = 5;
const DAY = 86_400_000;

/** A lone value gets room on both sides. */
function widened([from, to]: Extent, { type }: Axis): Extent {
  if (from > to) return [0, 1];
  const room = type === 'time' ? DAY : Math.max(1, Math.abs(from) / 100);
  return from < to ? [from, to] : [from - room, to + room];
}

function xExtent({ spec, kind, x, points }: Scene): Extent {
  if (x.type === 'category') return [0, x.names.length];
  if (spec.domain) return widened([+spec.domain[0], +spec.domain[1]], x);
  const [from, to] = widened(
    extentOf(points.flatMap((point) => (kind.spans === 'bin' ? [point.start, point.end] : point.x))),
    x,
  );
  const margin = kind.base === 'free' ? to / 40 - from / 40 : 0;
  return [from - margin, to + margin];
}

function yExtent({ kind, y, points }: Scene, tickCount: number): Extent {
  if (y.type === 'category') return [y.names.length, 0];
  let [from, to] = extentOf(points.flatMap(({ y2, compared }) => [y2, compared]));
  const isFar = from < to && (from > to / 2 || to < from / 2);
  if (kind.base === 'zero' || (kind.base === 'near' && !isFar)) [from, to] = [Math.min(from, 0), Math.max(to, 0)];
  if (from === 0 && to === 0) return [0, 1];
  [from, to] = widened([from, to], y);
  const step = roundStep([from, to], tickCount);
  return y.type === 'time' ? [from, to] : [Math.floor(from / step) * step, Math.ceil(to / step) * step];
}

const longestOf = (texts: Iterable<string>): number => Math.max(1, extentOf([...texts].map(({ length }) => length))[1]);

function shortened(text: string, room: number): string {
  const most = Math.max(2, Math.floor(room / CHARACTER_WIDTH));
  const line = text.replace(/\s+/g, ' ');
  return line.length > most ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

/** Plot's own axes take longer than all the rest of a chart. */
function labels(ticks: Map<number, string>, options: Plot.TextOptions): Plot.Markish {
  return Plot.text([...ticks], { text: ([, text]) => text, fill: 'var(--muted)', ...options });
}

export function draw(spec: ChartSpec, width: number, height: number): Picture {
  const scene = toScene(spec, width);
  const { horizontal, kind } = scene;
  const [across, up] = horizontal ? [scene.y, scene.x] : [scene.x, scene.y];
  const [marginTop, marginRight, marginBottom] = [22, 20, across.type === 'time' ? 34 : 36];
  const innerHeight = height - marginTop - marginBottom;
  const upCount = Math.max(2, Math.floor(innerHeight / (up.type === 'category' ? 14 : 28)));
  const upExtent: Extent = horizontal ? [up.names.length, 0] : yExtent(scene, upCount);
  const upTicks = up.ticks(upExtent, upCount);
  const marginLeft = Math.round(
    Math.min(Math.max(longestOf(upTicks.values()), LEAST_TICK_LENGTH) * CHARACTER_WIDTH + 16, width * 0.35),
  );
  const innerWidth = width - marginLeft - marginRight;
  const labelWidth = across.type === 'category' ? Math.min(longestOf(across.names), 12) * CHARACTER_WIDTH + 8 : 70;
  const acrossCount = Math.max(2, Math.floor(innerWidth / labelWidth));
  const acrossExtent = horizontal ? yExtent(scene, acrossCount) : xExtent(scene);
  let acrossTicks = across.ticks(acrossExtent, acrossCount);
  const fitting = Math.floor(innerWidth / (longestOf(acrossTicks.values()) * CHARACTER_WIDTH + 12));
  if (across.type === 'number' && fitting < acrossCount) acrossTicks = across.ticks(acrossExtent, Math.max(2, fitting));
  for (const [at, text] of upTicks) upTicks.set(at, shortened(text, marginLeft - 10));
  if (across.type === 'category') {
    for (const [at, text] of acrossTicks) acrossTicks.set(at, shortened(text, innerWidth / acrossTicks.size - 4));
  }

  const [grid, gridTicks] = horizontal ? [Plot.ruleX, acrossTicks] : [Plot.ruleY, upTicks];
  const room = (horizontal ? innerHeight : innerWidth) / new Set(scene.points.map(({ x1 }) => x1)).size;
  const caption = { fill: 'var(--muted)', fontWeight: 600 };
  const svg = Plot.plot({
    width,
    height,
    marginTop,
    marginRight,
    marginBottom,
    marginLeft,
    x: { type: 'linear', domain: acrossExtent, axis: null },
    y: { type: 'linear', domain: upExtent, axis: null },
    color: { type: 'identity' },
    opacity: { type: 'identity' },
    marks: [
      kind.base === 'categories' ? null : grid([...gridTicks.keys()], { stroke: 'var(--line)' }),
      labels(upTicks, { y: ([at]) => at, frameAnchor: 'left', textAnchor: 'end', dx: -8 }),
      labels(acrossTicks, { x: ([at]) => at, frameAnchor: 'bottom', lineAnchor: 'top', dy: 7 }),
      Plot.text([shortened(up.label, width)], { ...caption, frameAnchor: 'top-left', dx: 2 - marginLeft, dy: -20 }),
      across.type === 'time'
        ? null
        : Plot.text([shortened(across.label, innerWidth)], { ...caption, frameAnchor: 'bottom-right', dy: 33 }),
      ...kind.marks(MARKS, scene, room > 4 ? 0.5 : 0),
    ],
  });
  svg.setAttribute('font-size', '11');
  svg.setAttribute('aria-hidden', 'true');
  // Its rules are of no use here, and each new style sheet has the whole page styled anew.
  svg.querySelector('style')?.remove();
  const frame = { left: marginLeft, right: width - marginRight, top: marginTop, bottom: height - marginBottom };
  return new Picture(scene, svg as SVGSVGElement, frame, acrossExtent, upExtent);
}
