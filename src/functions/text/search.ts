/** Functions that look for text in text, on its bytes. In UTF-8, no character matches within another. */
import { copyBytes, findBytes, sameBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { exactConstant } from '../../codegen/exact';
import { findAhead } from '../../codegen/lookahead';
import { asBytes, boolean, bytes, type Bytes } from '../../codegen/value';
import { BIGINT, BOOLEAN, VARCHAR } from '../../core/types';
import { i32, i64, type I32, type I64 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import type { ScalarOverload } from '../definition';
import { emitted, scalar, takes, takesUpTo, TOTAL, type Emit } from '../entries';
import { count, countCharacters, isContinuation, slice } from './characters';
import { LONGEST_TEXT, tooLong } from './length-limit';
import { COUNTS, position, substring } from './slices';

const find = (emitter: Emitter, text: Bytes, needle: Bytes, from: I32 = i32(0)): I32 =>
  emitter.call(findBytes, text.start.add(from), text.length.sub(from), needle.start, needle.length);

/** Visits the pieces between the occurrences of a separator that is not empty. `isLast` is 0 or 1. */
export function eachPiece(
  emitter: Emitter,
  [text, separator]: readonly Bytes[],
  visit: (from: I32, length: I32, isLast: I32, end: Label) => void,
): void {
  const { f } = emitter;
  const from = f.variable(i32(0));
  f.block((end) =>
    f.loop((top) => {
      const place = find(emitter, text, separator, from);
      const isLast = f.let(place.lt(0));
      visit(from, f.let(isLast.select(text.length.sub(from), place)), isLast, end);
      f.set(from, from.add(place).add(separator.length));
      f.jumpIf(isLast.isZero(), top);
    }),
  );
}

export function countPieces(emitter: Emitter, args: readonly Bytes[]): I64 {
  const { f } = emitter;
  const total = f.variable(i64(0));
  eachPiece(emitter, args, () => f.set(total, total.add(1)));
  return f.let(total);
}

const contains: Emit = (emitter, [text, needle], { args }) =>
  boolean((args[0].inStripe && args[1].constant ? findAhead : find)(emitter, asBytes(text), asBytes(needle)).ge(0));

const replace: Emit = (emitter, args) =>
  emitter.choose(VARCHAR, (give) => {
    const { f } = emitter;
    const [text, needle, replacement] = args.map(asBytes);
    f.if(needle.length.isZero(), () => give(args[0]));
    const found = f.let(countPieces(emitter, [text, needle]).sub(1));
    f.if(found.isZero(), () => give(args[0]));
    const size = f.let(text.length.toI64U().add(found.mul(replacement.length.sub(needle.length).toI64())));
    emitter.failIf(size.gt(LONGEST_TEXT), [], () => tooLong('replace'));
    const start = emitter.allocate(size.toI32());
    const at = f.variable(start);
    const append = (from: I32, length: I32): void => {
      copyBytes(f, at, from, length);
      f.set(at, at.add(length));
    };
    eachPiece(emitter, [text, needle], (from, length, isLast, end) => {
      append(text.start.add(from), length);
      f.jumpIf(isLast, end);
      append(replacement.start, replacement.length);
    });
    give(bytes(VARCHAR, start, size.toI32()));
  });

const splitPart: Emit = (emitter, [text, separator, index], site) =>
  emitter.choose(VARCHAR, (give) => {
    const { f } = emitter;
    const pair = [text, separator].map(asBytes);
    f.rarely(pair[1].length.isZero(), () => give(substring(emitter, [text, index, exactConstant(1n)], site)));
    const left = f.variable(position(emitter, index));
    f.if(left.lt(0), () => f.set(left, left.add(countPieces(emitter, pair)).add(1)));
    eachPiece(emitter, pair, (from, length) => {
      f.set(left, left.sub(1));
      f.if(left.isZero(), () => give(slice(text, from, from.add(length))));
    });
    give(slice(text, i32(0), i32(0)));
  });

const strpos: Emit = (emitter, args) => {
  const [text, needle] = args.map(asBytes);
  const place = find(emitter, text, needle);
  const before = emitter.call(countCharacters, text.start, place.lt(0).select(i32(0), place));
  return count(before.add(place.ge(0)));
};

const affix =
  (isPrefix: boolean): Emit =>
  ({ f }, args) => {
    const [text, piece] = args.map(asBytes);
    const matches = f.variable(piece.length.leU(text.length));
    const at = f.let(isPrefix ? text.start : text.start.add(text.length).sub(piece.length));
    f.if(matches, () => f.set(matches, sameBytes(f, at, piece.start, piece.length)));
    return boolean(f.let(matches));
  };

/** Unicode's space separators. Tabs and line breaks are not among them. */
const SPACES = ' \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000';

function trimming(...sides: ('start' | 'end')[]): ScalarOverload {
  const emit: Emit = (emitter, [text, characters]) => {
    const { f } = emitter;
    const set = asBytes(characters ?? emitter.constant(SPACES, VARCHAR));
    const { start, length } = asBytes(text);
    const [from, to] = [f.variable(i32(0)), f.variable(length)];
    for (const side of sides)
      f.while(from.ltU(to), (done) => {
        const [edge, step] = side === 'start' ? [from, 1] : [to, -1];
        const next = f.variable(edge.add(step));
        f.while(
          next
            .gtU(from)
            .and(next.ltU(to))
            .and(isContinuation(start.add(next).loadU8())),
          () => f.set(next, next.add(step)),
        );
        const [first, last] = side === 'start' ? [edge, next] : [next, edge];
        f.jumpIf(find(emitter, set, { start: start.add(first), length: last.sub(first) }).lt(0), done);
        f.set(edge, next);
      });
    return emitter.settle(slice(text, from, to));
  };
  return emitted(takesUpTo(1, [VARCHAR, VARCHAR], VARCHAR), emit, TOTAL);
}

const test = (emit: Emit): ScalarOverload => emitted(takes([VARCHAR, VARCHAR], BOOLEAN), emit, TOTAL);

export const searchFunctions = [
  scalar('contains(text, search)', 'Whether `search` occurs in the text.', [test(contains)], {
    aliases: ['text_contains'],
  }),
  scalar('starts_with(text, search)', 'Whether the text starts with `search`; also `^@`.', [test(affix(true))], {
    aliases: ['prefix'],
  }),
  scalar('ends_with(text, search)', 'Whether the text ends with `search`.', [test(affix(false))], {
    aliases: ['suffix'],
  }),
  scalar(
    'strpos(text, search)',
    'Where `search` first occurs, counted from 1; 0 if it does not.',
    [emitted(takes([VARCHAR, VARCHAR], BIGINT), strpos, COUNTS)],
    { aliases: ['instr', 'position'] },
  ),
  scalar('replace(text, search, replacement)', 'Replaces every occurrence of `search`.', [
    emitted(takes([VARCHAR, VARCHAR, VARCHAR], VARCHAR), replace),
  ]),
  scalar(
    'split_part(text, separator, n)',
    'The `n`th piece between separators, from the end if `n` is negative; empty if there is none.',
    [emitted(takes([VARCHAR, VARCHAR, BIGINT], VARCHAR), splitPart, TOTAL)],
  ),
  scalar(
    'trim(text[, characters])',
    'Removes spaces, or these characters, from both ends.',
    [trimming('start', 'end')],
    { aliases: ['btrim'] },
  ),
  scalar('ltrim(text[, characters])', 'Removes spaces, or these characters, from the start.', [trimming('start')]),
  scalar('rtrim(text[, characters])', 'Removes spaces, or these characters, from the end.', [trimming('end')]),
];
