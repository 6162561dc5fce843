import { LochanError } from '../core/errors';
import { BIGINT, DOUBLE, type SqlType } from '../core/types';
import type { Argument, Signature, WindowCursor, WindowFunction, WindowOverload, WindowPick } from './definition';

function ranking(
  name: string,
  help: string,
  returns: SqlType,
  compute: (cursor: WindowCursor) => number,
  aliases?: string[],
): WindowFunction {
  return {
    kind: 'window',
    name,
    aliases,
    usage: `${name}()`,
    help,
    overloads: [{ signature: { args: [], returns }, compute }],
  };
}

/** The first `size % count` tiles get one row more than the rest. */
function tileOf(cursor: WindowCursor): number | null {
  const argument = cursor.argument(0, cursor.row);
  if (argument === null) return null;
  if (Number(argument) < 1)
    throw new LochanError(
      'invalid_argument',
      `The argument of ntile must be greater than zero, not ${String(argument)}.`,
    );
  const count = Math.min(Number(argument), cursor.size);
  const [small, largeCount] = [Math.floor(cursor.size / count), cursor.size % count];
  const inLarge = largeCount * (small + 1);
  return (
    1 +
    (cursor.row < inLarge
      ? Math.floor(cursor.row / (small + 1))
      : largeCount + Math.floor((cursor.row - inLarge) / small))
  );
}

/** A value of any type, and then the other arguments, of which the first `least - 1` are required. */
const valueAnd =
  (least: number, others: (type: SqlType) => SqlType[]) =>
  (args: readonly Argument[]): Signature | undefined => {
    if (args.length < least) return undefined;
    const types = [args[0].type, ...others(args[0].type)];
    return args.length <= types.length ? { args: types.slice(0, args.length), returns: args[0].type } : undefined;
  };

const valueIn = (row: number | undefined): WindowPick | undefined =>
  row === undefined ? undefined : { argument: 0, row };

const shifted = (direction: 1 | -1): WindowOverload => ({
  signature(args) {
    const signature = valueAnd(1, (type) => [BIGINT, type])(args);
    // The default is cast to the value's type, whatever its own.
    const distance = args.at(1)?.type.kind;
    return signature && { ...signature, explicit: distance === 'integer' };
  },
  pick(cursor, argumentCount) {
    const distance = argumentCount > 1 ? cursor.argument(1, cursor.row) : 1;
    if (distance === null) return undefined;
    return (
      valueIn(cursor.neighbour(direction * Number(distance))) ??
      (argumentCount > 2 ? { argument: 2, row: cursor.row } : undefined)
    );
  },
});

const picking = (name: string, usage: string, help: string, overload: WindowOverload): WindowFunction => ({
  kind: 'window',
  name,
  usage,
  help,
  overloads: [overload],
});

export const windowFunctions: readonly WindowFunction[] = [
  ranking('row_number', "The row's place in its partition, from 1.", BIGINT, ({ row }) => row + 1),
  ranking('rank', "The place of the row's first peer, so ties leave gaps.", BIGINT, ({ peersStart }) => peersStart + 1),
  ranking('dense_rank', 'The rank without gaps.', BIGINT, ({ peerGroup }) => peerGroup + 1, ['rank_dense']),
  ranking(
    'percent_rank',
    'The rank on a scale from 0 to 1.',
    DOUBLE,
    ({ peersStart, size }) => peersStart / Math.max(1, size - 1),
  ),
  ranking(
    'cume_dist',
    'The share of the partition that comes before the row or ties with it.',
    DOUBLE,
    ({ peersEnd, size }) => peersEnd / size,
  ),
  picking('ntile', 'ntile(count)', 'Which of so many nearly equal tiles the row falls in, from 1.', {
    signature: { args: [BIGINT], returns: BIGINT },
    compute: tileOf,
  }),
  picking('lag', 'lag(x[, distance[, default]])', 'The x of an earlier row of the partition.', shifted(-1)),
  picking('lead', 'lead(x[, distance[, default]])', 'The x of a later row of the partition.', shifted(1)),
  picking('first_value', 'first_value(x)', "The x of the frame's first row.", {
    signature: valueAnd(1, () => []),
    pick: (cursor) => valueIn(cursor.nthInFrame(0)),
  }),
  picking('last_value', 'last_value(x)', "The x of the frame's last row.", {
    signature: valueAnd(1, () => []),
    pick: (cursor) => valueIn(cursor.nthInFrame(-1)),
  }),
  picking('nth_value', 'nth_value(x, n)', "The x of the frame's nth row, from 1.", {
    signature: valueAnd(2, () => [BIGINT]),
    pick(cursor) {
      const n = Number(cursor.argument(1, cursor.row));
      return n >= 1 ? valueIn(cursor.nthInFrame(n - 1)) : undefined;
    },
  }),
];
