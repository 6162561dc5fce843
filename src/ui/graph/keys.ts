interface Point {
  readonly x: number;
  readonly y: number;
}

const STEPS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** A node that lies straight ahead is preferred to one that is this many times nearer but to the side. */
const SIDEWAYS_WEIGHT = 2;

/** The node that an arrow key leads to: the nearest one that way, or the same one where there is none. */
export function nodeToward(key: string, from: string, places: ReadonlyMap<string, Point>): string | undefined {
  const [step, start] = [STEPS[key], places.get(from)];
  if (!step || !start) return undefined;
  let best = { id: from, distance: Infinity };
  for (const [id, { x, y }] of places) {
    const ahead = (x - start.x) * step.x + (y - start.y) * step.y;
    const distance = ahead + SIDEWAYS_WEIGHT * Math.abs((x - start.x) * step.y + (y - start.y) * step.x);
    if (ahead > 0 && distance < best.distance) best = { id, distance };
  }
  return best.id;
}
