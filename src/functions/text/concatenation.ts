import { copyBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { asBytes, bytes, type Bytes, type Compiled } from '../../codegen/value';
import { BLOB, VARCHAR, type SqlType } from '../../core/types';
import { i32 } from '../../wasm/expressions';
import { emitted, scalar, takes, TOTAL, type Emit, type Rule } from '../entries';
import { joinLists } from '../lists/lists';

export function join(emitter: Emitter, type: SqlType, pieces: readonly Bytes[]): Compiled {
  const { f } = emitter;
  const total = f.variable(i32(0));
  for (const { length } of pieces) f.set(total, total.add(length));
  const start = emitter.allocate(total);
  const at = f.variable(start);
  for (const piece of pieces) {
    copyBytes(f, at, piece.start, piece.length);
    f.set(at, at.add(piece.length));
  }
  return bytes(type, start, total);
}

const emptyIfNull = ({ f }: Emitter, value: Compiled): Bytes => {
  const { start, length } = asBytes(value);
  return { start, length: f.let(value.isNull?.select(i32(0), length) ?? length) };
};

const joinAll: Emit = (emitter, args, { returns }) =>
  join(
    emitter,
    returns,
    args.map((arg) => emptyIfNull(emitter, arg)),
  );

const joinWithSeparator: Emit = (emitter, [separator, ...values]) =>
  emitter.unlessNull(VARCHAR, [separator], () => {
    const { f } = emitter;
    const { start, length } = asBytes(separator);
    let isStarted = i32(0);
    const pieces = values.flatMap((value) => {
      const isPresent = value.isNull?.isZero() ?? i32(1);
      const gap = { start, length: f.let(isStarted.and(isPresent).mul(length)) };
      isStarted = f.let(isStarted.or(isPresent));
      return [gap, emptyIfNull(emitter, value)];
    });
    return join(emitter, VARCHAR, pieces.slice(1));
  });

/** Takes values of any types, as their text. */
export const asText =
  (least: number, most = Infinity): Rule =>
  (args) =>
    args.length >= least && args.length <= most
      ? { args: args.map(() => VARCHAR), returns: VARCHAR, explicit: true }
      : undefined;

/** A list joins only lists. */
const unlessList =
  (rule: Rule): Rule =>
  (args) =>
    args.some(({ type }) => type.kind === 'list') ? undefined : rule(args);

const bothBlobs: Rule = (args) =>
  args.every(({ type }) => type.kind === 'blob' || type.kind === 'null') &&
  args.some(({ type }) => type.kind === 'blob')
    ? takes([BLOB, BLOB], BLOB)
    : undefined;

const SKIPS_NULLS = { total: true, takesNulls: true };

export const concatenationFunctions = [
  scalar(
    'a || b',
    'Joins two lists, two blobs, or the text of two other values; NULL if either is.',
    [
      { ...joinLists, takesNulls: false },
      emitted(bothBlobs, joinAll, TOTAL),
      emitted(unlessList(asText(2, 2)), joinAll, TOTAL),
    ],
    { name: '||' },
  ),
  scalar('concat(value, …)', 'Joins the text of the values that are not NULL, or else lists.', [
    joinLists,
    emitted(unlessList(asText(1)), joinAll, SKIPS_NULLS),
  ]),
  scalar('concat_ws(separator, value, …)', 'Joins the text of the values that are not NULL, with a separator.', [
    emitted(asText(2), joinWithSeparator, SKIPS_NULLS),
  ]),
];
