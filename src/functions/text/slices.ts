/** Functions that measure text or give a part of it, without copying. */
import type { Emitter } from '../../codegen/emitter';
import { exactConstant } from '../../codegen/exact';
import { asBytes, asI64, integer, rangeOf, type Compiled } from '../../codegen/value';
import { within } from '../../core/facts';
import { BIGINT, BLOB, VARCHAR } from '../../core/types';
import { i32, i64, type I32, type I64 } from '../../wasm/expressions';
import { emitted, scalar, takes, takesUpTo, TOTAL, type Emit, type Traits } from '../entries';
import { count, countCharacters, LENGTHS, skipCharacters, slice } from './characters';

export const COUNTS: Traits = { total: true, range: () => LENGTHS };

/** Far past the end of any text, yet safe to add to. */
const FAR = 1n << 40n;

const limited = (value: I64, min: bigint, max: bigint): I64 =>
  value.lt(min).select(i64(min), value.gt(max).select(i64(max), value));

export const position = (emitter: Emitter, value: Compiled): I64 =>
  emitter.f.let(within(rangeOf(value), [-FAR, FAR]) ? asI64(value) : limited(asI64(value), -FAR, FAR));

/** The characters from `from` to just before `to`, counted from 0. Either may lie outside the text. */
function characters(emitter: Emitter, text: Compiled, from: I64, to: I64): Compiled {
  const { f } = emitter;
  const { start, length } = asBytes(text);
  const [first, last] = [from, to].map((end): I32 => f.let(limited(f.let(end), ...LENGTHS).toI32()));
  const skipped = f.variable(i32(0));
  f.if(first, () => f.set(skipped, emitter.call(skipCharacters, start, length, first)));
  const taken = emitter.call(skipCharacters, start.add(skipped), length.sub(skipped), last.sub(first));
  return emitter.settle(slice(text, skipped, skipped.add(taken)));
}

/** `index`, counted back from the end of the text where `isFromEnd` holds. */
function fromEnd(emitter: Emitter, text: Compiled, index: I64, isFromEnd: I32): I64 {
  const { f } = emitter;
  const { start, length } = asBytes(text);
  const result = f.variable(index);
  f.if(isFromEnd, () => f.set(result, result.add(emitter.call(countCharacters, start, length).toI64U())));
  return f.let(result);
}

export const substring: Emit = (emitter, [text, first, size]) => {
  const offset = position(emitter, first);
  const from = fromEnd(emitter, text, offset.sub(offset.ge(0).toI64U()), offset.lt(0));
  const to = emitter.f.let(size ? from.add(position(emitter, size)) : i64(2n * FAR));
  return characters(emitter, text, to.lt(from).select(to, from), to.lt(from).select(from, to));
};

const left: Emit = (emitter, [text, size]) => {
  const wanted = position(emitter, size);
  return characters(emitter, text, i64(0), fromEnd(emitter, text, wanted, wanted.lt(0)));
};

const right: Emit = (emitter, [text, size]) => {
  const wanted = position(emitter, size);
  return characters(emitter, text, fromEnd(emitter, text, i64(0).sub(wanted), wanted.ge(0)), i64(2n * FAR));
};

const between: Emit = (emitter, [text, ...ends]) => {
  const [first, last] = ends.map((end) => {
    const index = position(emitter, end);
    return fromEnd(emitter, text, index.add(index.lt(0).toI64U()), index.lt(0));
  });
  return characters(emitter, text, first.sub(1), last.lt(first).select(first.sub(1), last));
};

const byteLength: Emit = (_, [value]) => count(asBytes(value).length);

export const sliceFunctions = [
  scalar(
    'length(text)',
    'The number of characters.',
    [
      emitted(
        takes([VARCHAR], BIGINT),
        (emitter, [text]) => count(emitter.call(countCharacters, asBytes(text).start, asBytes(text).length)),
        COUNTS,
      ),
    ],
    { aliases: ['len', 'char_length', 'character_length'] },
  ),
  scalar('strlen(text)', 'The number of bytes in UTF-8.', [emitted(takes([VARCHAR], BIGINT), byteLength, COUNTS)]),
  scalar('octet_length(blob)', 'The number of bytes.', [emitted(takes([BLOB], BIGINT), byteLength, COUNTS)]),
  scalar('bit_length(text)', 'The number of bits in UTF-8.', [
    emitted(takes([VARCHAR], BIGINT), (_, [text]) => integer(BIGINT, asBytes(text).length.toI64U().shl(3)), TOTAL),
  ]),
  scalar(
    'substring(text, start[, length])',
    'The characters from `start`, which counts from 1, or from the end if it is negative.',
    [emitted(takesUpTo(2, [VARCHAR, BIGINT, BIGINT], VARCHAR), substring, TOTAL)],
    { aliases: ['substr'] },
  ),
  scalar('array_extract(text, index)', '`text[index]`: one character, counted from 1, or from the end if negative.', [
    emitted(
      takes([VARCHAR, BIGINT], VARCHAR),
      (emitter, args, site) => substring(emitter, [...args, exactConstant(1n)], site),
      TOTAL,
    ),
  ]),
  scalar('array_slice(text, first, last)', '`text[first:last]`: the characters between, both included.', [
    emitted(takes([VARCHAR, BIGINT, BIGINT], VARCHAR), between, TOTAL),
  ]),
  scalar('left(text, count)', 'The first characters, or all but the last if `count` is negative.', [
    emitted(takes([VARCHAR, BIGINT], VARCHAR), left, TOTAL),
  ]),
  scalar('right(text, count)', 'The last characters, or all but the first if `count` is negative.', [
    emitted(takes([VARCHAR, BIGINT], VARCHAR), right, TOTAL),
  ]),
];
