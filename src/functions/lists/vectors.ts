/** Lists of numbers as points in space. */
import { listType } from '../../core/nested';
import { DOUBLE, FLOAT } from '../../core/types';
import type { ScalarFunction } from '../definition';
import { hosted, refuse, scalar, takes } from '../entries';

type Point = readonly number[];

const dot = (a: Point, b: Point): number => a.reduce((sum, x, i) => sum + x * b[i], 0);

/** As in DuckDB, it is -1 where a point has no direction. */
function cosine(a: Point, b: Point): number {
  const value = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  return value > -1 ? Math.min(1, value) : -1;
}

function measure(
  name: string,
  help: string,
  compute: (a: Point, b: Point) => number,
  ...more: string[]
): ScalarFunction {
  const overloads = [DOUBLE, FLOAT].map((type) =>
    hosted(takes([listType(type), listType(type)], type), (a: readonly (number | null)[], b: typeof a) => {
      if (a.length !== b.length) refuse(`list_${name} needs lists of one length, not ${a.length} and ${b.length}.`);
      if (a.includes(null) || b.includes(null)) refuse(`list_${name} needs lists without NULLs.`);
      const value = compute(a as Point, b as Point);
      return type === FLOAT ? Math.fround(value) : value;
    }),
  );
  const aliases = [`array_${name}`, ...more.flatMap((other) => [`list_${other}`, `array_${other}`])];
  return scalar(`list_${name}(a, b)`, help, overloads, { aliases });
}

export const vectorFunctions = [
  measure('dot_product', 'The sum of the products of the elements.', dot, 'inner_product'),
  measure('negative_dot_product', 'Its negative.', (a, b) => -dot(a, b), 'negative_inner_product'),
  measure('distance', 'The Euclidean distance.', (a, b) =>
    Math.sqrt(a.reduce((sum, x, i) => sum + (x - b[i]) ** 2, 0)),
  ),
  measure('cosine_similarity', 'The cosine of the angle between them.', cosine),
  measure('cosine_distance', 'One less that cosine.', (a, b) => 1 - cosine(a, b)),
];
