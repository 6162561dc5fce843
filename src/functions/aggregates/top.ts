/** The forms of MIN, MAX and their like that give a list of the best few. */
import { listType } from '../../core/nested';
import { BIGINT } from '../../core/types';
import { compareValues, type Value } from '../../core/values';
import type { Work } from '../../core/work';
import type { AggregateOverload } from '../definition';
import { refuse, takes } from '../entries';
import type { Column } from './column';

/** The rows with the least keys, or the greatest, the best first. Among equals the earlier is better. */
export function* bestRows(keys: Column, wanted: Value, direction: 1 | -1): Work<number[]> {
  if (!(Number(wanted) > 0)) refuse(`The number of values to keep must be above zero, not ${Number(wanted)}.`);
  const count = Math.min(Number(wanted), keys.length);
  const worst = yield* keys.nth(direction > 0 ? count - 1 : keys.length - count);
  const [better, equal] = [new Array<{ key: Value; row: number }>(), new Array<number>()];
  yield* keys.each((key, row) => {
    const order = direction * compareValues(key, worst);
    if (order < 0) better.push({ key, row });
    else if (order === 0 && equal.length < count) equal.push(row);
  });
  better.sort((a, b) => direction * compareValues(a.key, b.key));
  return [...better.map(({ row }) => row), ...equal].slice(0, count);
}

/** Of `width` arguments and a count: the first arguments of the rows whose last are the least, or the greatest. */
export const bestFew = (width: 1 | 2, direction: 1 | -1): AggregateOverload => ({
  signature: (args) =>
    args.length === width + 1
      ? takes([...args.slice(0, width).map(({ type }) => type), BIGINT], listType(args[0].type))
      : undefined,
  collect: () =>
    function* (...columns: Column[]) {
      const [values, keys, counts] = [columns[0], columns[width - 1], columns[width]];
      return values.length ? (yield* bestRows(keys, counts.at(0), direction)).map((row) => values.at(row)) : null;
    },
});
