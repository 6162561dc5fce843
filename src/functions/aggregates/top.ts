/** The forms of MIN, MAX and their like that give a list of the best few. */
import { listType } from '../../core/nested';
import { BIGINT } from '../../core/types';
import { compareValues, type Value } from '../../core/values';
import type { AggregateOverload } from '../definition';
import { refuse, takes } from '../entries';

export const checkedCount = (count: Value): number =>
  Number(count) > 0 ? Number(count) : refuse(`The number of values to keep must be above zero, not ${Number(count)}.`);

/** Of `width` arguments and a count: the first arguments of the rows whose last are the least, or the greatest. */
export const bestFew = (width: 1 | 2, direction: 1 | -1): AggregateOverload => ({
  signature: (args) =>
    args.length === width + 1
      ? takes([...args.slice(0, width).map(({ type }) => type), BIGINT], listType(args[0].type))
      : undefined,
  collect:
    () =>
    (...columns: Value[][]) => {
      const [values, keys, counts] = [columns[0], columns[width - 1], columns[width]];
      if (values.length === 0) return null;
      const rows = [...keys.keys()].sort((a, b) => direction * compareValues(keys[a], keys[b]));
      return rows.slice(0, checkedCount(counts[0])).map((row) => values[row]);
    },
});
