import { Graph, layout, type Point } from '@dagrejs/dagre';
import type { Direction, Edge, Size } from './shape';

const MARGIN = 12;

export interface Layout extends Size {
  /** The top left corner of each node, by its id. */
  readonly corners: ReadonlyMap<string, Point>;
  readonly lines: readonly { readonly edge: Edge; readonly path: string; readonly middle: Point }[];
}

/** Passes through the points, at each of them along the direction of the graph. */
function curve(points: readonly Point[], direction: Direction): string {
  const bends = points.slice(1).map(({ x, y }, i) => {
    const from = points[i];
    const [midX, midY] = [(from.x + x) / 2, (from.y + y) / 2];
    return direction === 'up'
      ? `C${from.x},${midY} ${x},${midY} ${x},${y}`
      : `C${midX},${from.y} ${midX},${y} ${x},${y}`;
  });
  return `M${points[0].x},${points[0].y} ${bends.join(' ')}`;
}

export function layOut(ids: readonly string[], edges: readonly Edge[], size: Size, direction: Direction): Layout {
  const graph = new Graph();
  const rankdir = direction === 'up' ? 'BT' : 'LR';
  graph.setGraph({ rankdir, nodesep: 20, ranksep: direction === 'up' ? 34 : 48, marginx: MARGIN, marginy: MARGIN });
  // Dagre keeps its nodes in plain objects, where a name such as `__proto__` would go astray.
  const keys = new Map(ids.map((id, index) => [id, `n${index}`]));
  for (const key of keys.values()) graph.setNode(key, { ...size });
  const drawn = edges.flatMap((edge) => {
    const [v, w] = [keys.get(edge.from), keys.get(edge.to)];
    return v && w ? { edge, v, w } : [];
  });
  for (const { v, w } of drawn) graph.setEdge(v, w, {});
  layout(graph);

  const corners = new Map<string, Point>();
  for (const [id, key] of keys) {
    const { x, y } = graph.node(key) as Point;
    corners.set(id, { x: x - size.width / 2, y: y - size.height / 2 });
  }
  /** Where lines leave (1) or enter (-1) a node with this centre. */
  const port = ({ x, y }: Point, side: 1 | -1): Point =>
    direction === 'up' ? { x, y: y - (side * size.height) / 2 } : { x: x + (side * size.width) / 2, y };
  const lines = drawn.map(({ edge, v, w }) => {
    const { points } = graph.edge(v, w) as { points: Point[] };
    // Dagre's points alternate between the gaps and the ranks. A line keeps to its lane across each rank that it skips.
    const lanes = points.slice(1, -1).filter((_, i) => i % 2 === 1);
    const centres = [graph.node(v) as Point, ...lanes, graph.node(w) as Point];
    const way = centres.flatMap((centre) => [port(centre, -1), port(centre, 1)]).slice(1, -1);
    const [from, to] = way.slice(way.length / 2 - 1);
    return { edge, path: curve(way, direction), middle: { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 } };
  });
  const { width, height } = graph.graph() as Size;
  return { width, height, corners, lines };
}
