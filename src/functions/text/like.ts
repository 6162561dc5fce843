import { findBytes, sameBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { findAhead } from '../../codegen/lookahead';
import { routine } from '../../codegen/routine';
import { asBytes, boolean, type Bytes, type Compiled } from '../../codegen/value';
import { LochanError } from '../../core/errors';
import { BOOLEAN, VARCHAR } from '../../core/types';
import { i32, type I32 } from '../../wasm/expressions';
import type { Macro, ScalarOverload } from '../definition';
import { emitted, macro, scalar, takes, taking, TOTAL, type Emit } from '../entries';
import { lower, lowerText } from './case';
import { isContinuation } from './characters';

const [PERCENT, UNDERSCORE] = [0x25, 0x5f];
const NO_ESCAPE = -1;
const DANGLING_ESCAPE = -1;

/** Gives 0, 1 or `DANGLING_ESCAPE`. Only the latest `%` is ever retried, so no pattern takes exponential time. */
const matchLike = routine(
  'matchLike',
  ['i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, text, length, pattern, patternLength, escape) => {
    const [at, next, retryAt, retryNext] = [0, 0, 0, 0].map((zero) => f.variable(i32(zero)));
    const passCharacter = (cursor: typeof at): void => {
      f.set(cursor, cursor.add(1));
      f.while(cursor.ltU(length).and(isContinuation(text.add(cursor).loadU8())), () => f.set(cursor, cursor.add(1)));
    };
    f.loop((top) => {
      f.block((mismatch) => {
        f.if(next.eq(patternLength), () => {
          f.if(at.eq(length), () => f.return(i32(1)));
          f.jump(mismatch);
        });
        const symbol = f.variable(pattern.add(next).loadU8());
        const isEscaped = f.let(symbol.eq(escape));
        f.set(next, next.add(1));
        f.if(symbol.eq(PERCENT).gt(isEscaped), () => {
          f.if(next.eq(patternLength), () => f.return(i32(1)));
          f.set(retryAt, at);
          f.set(retryNext, next);
          f.jump(top);
        });
        f.if(at.eq(length), () => f.return(i32(0)));
        f.if(symbol.eq(UNDERSCORE).gt(isEscaped), () => {
          passCharacter(at);
          f.jump(top);
        });
        f.if(isEscaped, () => {
          f.if(next.eq(patternLength), () => f.return(i32(DANGLING_ESCAPE)));
          f.set(symbol, pattern.add(next).loadU8());
          f.set(next, next.add(1));
        });
        f.jumpIf(text.add(at).loadU8().ne(symbol), mismatch);
        f.set(at, at.add(1));
        f.jump(top);
      });
      f.if(retryNext.isZero(), () => f.return(i32(0)));
      passCharacter(retryAt);
      f.set(at, retryAt);
      f.set(next, retryNext);
      f.jump(top);
    });
    return i32(0);
  },
);

/** Matches a pattern whose only wildcard is `%`, given as the pieces between them. */
function matchPieces(emitter: Emitter, text: Bytes, pieces: readonly string[], inStripe: boolean): I32 {
  const { f } = emitter;
  const constant = (piece: string): Bytes => asBytes(emitter.constant(piece, VARCHAR));
  const [matches, start, rest] = [i32(0), text.start, text.length].map((value) => f.variable(value));
  const pass = (byteCount: I32): void => {
    f.set(start, start.add(byteCount));
    f.set(rest, rest.sub(byteCount));
  };
  f.block((end) => {
    const expect = (piece: Bytes, at: I32): void => {
      f.jumpIf(rest.ltU(piece.length), end);
      f.jumpIf(sameBytes(f, f.let(at), piece.start, piece.length).isZero(), end);
    };
    const [prefix, ...middle] = pieces;
    const suffix = middle.pop();
    if (prefix) {
      const piece = constant(prefix);
      expect(piece, start);
      pass(piece.length);
    }
    if (suffix === undefined) f.jumpIf(rest, end);
    if (suffix) {
      const piece = constant(suffix);
      expect(piece, start.add(rest).sub(piece.length));
      f.set(rest, rest.sub(piece.length));
    }
    for (const [index, piece] of middle.filter(Boolean).map(constant).entries()) {
      const place =
        inStripe && index === 0 && !prefix && !suffix
          ? findAhead(emitter, text, piece)
          : emitter.call(findBytes, start, rest, piece.start, piece.length);
      f.jumpIf(place.lt(0), end);
      pass(f.let(place.add(piece.length)));
    }
    f.set(matches, i32(1));
  });
  return f.let(matches);
}

const MOST_PIECES = 16;

const invalid = (message: string): LochanError => new LochanError('invalid_argument', message);

function escapeByte(emitter: Emitter, escape: Compiled): I32 {
  const { start, length } = asBytes(escape);
  emitter.failIf(length.gtU(1), [escape], (text: string) =>
    invalid(`The ESCAPE of a LIKE must be one ASCII character, not '${text}'.`),
  );
  return length.select(start.loadU8(), i32(NO_ESCAPE));
}

function likeOverloads(ignoresCase: boolean): ScalarOverload[] {
  const emit: Emit = (emitter, [subject, pattern, escape], site) => {
    const fold = (value: Compiled): Bytes => asBytes(ignoresCase ? lower(emitter, value) : value);
    const text = fold(subject);
    const written = site.args[1].constant;
    const fixed = typeof written === 'string' ? (ignoresCase ? lowerText(written) : written) : undefined;
    const pieces = escape ? undefined : fixed?.split(/[%_]/);
    return emitter.choose(BOOLEAN, (give) => {
      if (pieces && pieces.length <= MOST_PIECES) {
        // Reading `_` as `%` lets through every match, and rules out most other text quickly.
        const mayMatch = matchPieces(emitter, text, pieces, !ignoresCase && !!site.args[0].inStripe);
        if (!fixed?.includes('_')) return give(boolean(mayMatch));
        emitter.f.if(mayMatch.isZero(), () => give(boolean(mayMatch)));
      }
      const { start, length } = fixed === undefined ? fold(pattern) : asBytes(emitter.constant(fixed, VARCHAR));
      const byte = escape ? escapeByte(emitter, escape) : i32(NO_ESCAPE);
      const result = emitter.call(matchLike, text.start, text.length, start, length, byte);
      if (escape)
        emitter.failIf(result.eq(DANGLING_ESCAPE), [pattern], (shown: string) =>
          invalid(`The LIKE pattern '${shown}' ends with its escape character. Double it to match it.`),
        );
      return give(boolean(result));
    });
  };
  return [
    emitted(takes([VARCHAR, VARCHAR], BOOLEAN), emit, TOTAL),
    emitted(takes([VARCHAR, VARCHAR, VARCHAR], BOOLEAN), emit),
  ];
}

const negated = (name: string): Macro['expand'] =>
  taking(3, ({ call, compare, literal }, args) => compare('=', call(name, ...args), literal(false, BOOLEAN)));

export const likeFunctions = [
  scalar(
    'like(text, pattern[, escape])',
    'LIKE: whether the text matches, where `%` is any characters and `_` is any one.',
    likeOverloads(false),
    { aliases: ['like_escape'] },
  ),
  scalar('ilike(text, pattern[, escape])', 'ILIKE: as LIKE, without regard to case.', likeOverloads(true), {
    aliases: ['ilike_escape'],
  }),
  macro('not_like_escape(text, pattern, escape)', 'NOT LIKE with an escape character.', negated('like')),
  macro('not_ilike_escape(text, pattern, escape)', 'NOT ILIKE with an escape character.', negated('ilike')),
];
