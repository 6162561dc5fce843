import { Graph, layout, type Point } from '@dagrejs/dagre';
import type { Direction, Edge, Size } from './shape';

const MARGIN = 12;

export interface Layout extends Size {
  /** The top left corner of each node, by its id. */
  readonly corners: ReadonlyMap<string, Point>;
  readonly lines: readonly { readonly edge: Edge; readonly path: string; readonly middle: Point }[];
}

/** Passes through the first and the last point, and rounds the corners between. */
function curve([first, ...rest]: readonly Point[]): string {
  const bends = rest.slice(0, -1).map(({ x, y }, i) => {
    const next = rest[i + 1];
    const end = i === rest.length - 2 ? next : { x: (x + next.x) / 2, y: (y + next.y) / 2 };
    return `Q${x},${y} ${end.x},${end.y}`;
  });
  return `M${first.x},${first.y} ${bends.join(' ') || `L${rest[0].x},${rest[0].y}`}`;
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
  const lines = drawn.map(({ edge, v, w }) => {
    const { points } = graph.edge(v, w) as { points: Point[] };
    return { edge, path: curve(points), middle: points[points.length >> 1] };
  });
  const { width, height } = graph.graph() as Size;
  return { width, height, corners, lines };
}
