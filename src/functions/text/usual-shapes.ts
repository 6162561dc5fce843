/** The shortcuts of the functions in `shaping.ts`. */
import { copyBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { asBytes, asI32, asI64, bytes, integer, type Bytes, type Compiled } from '../../codegen/value';
import { INTEGER, VARCHAR } from '../../core/types';
import { i32 } from '../../wasm/expressions';
import type { Decline, Shortcut } from '../definition';
import { count, countCharacters, skipCharacters } from './characters';

/** Longer results are left to the code that knows their limit. */
const LONGEST = 1 << 15;

function ascii(emitter: Emitter, text: Compiled, decline: Decline): Bytes {
  const { start, length } = asBytes(text);
  decline(emitter.call(countCharacters, start, length).ne(length));
  return { start, length };
}

export const sameAscii: Shortcut = (emitter, [text], decline) => (ascii(emitter, text, decline), text);

export const asciiLength: Shortcut = (emitter, [text], decline) => count(ascii(emitter, text, decline).length);

export const firstAscii: Shortcut = (_, [text], decline) => {
  const { start, length } = asBytes(text);
  decline(length.isZero().or(start.loadU8().geU(0x80)));
  return integer(INTEGER, start.loadU8());
};

export const reversedAscii: Shortcut = (emitter, [text], decline) => {
  const { f } = emitter;
  const { start, length } = ascii(emitter, text, decline);
  const [copy, last] = [emitter.allocate(length), f.let(start.add(length).sub(1))];
  f.for(0, length, 1, (at) => f.storeNarrow(copy.add(at), last.sub(at).loadU8(), 1));
  return bytes(VARCHAR, copy, length);
};

export const repeated: Shortcut = (emitter, [text, times], decline) => {
  const { f } = emitter;
  const { start, length } = asBytes(text);
  decline(asI64(times).gtU(LONGEST).or(length.gtU(LONGEST)));
  const total = f.let(length.mul(asI32(times)));
  decline(total.gtU(LONGEST));
  const copy = emitter.allocate(total);
  f.for(0, total, length, (at) => copyBytes(f, copy.add(at), start, length));
  return bytes(VARCHAR, copy, total);
};

/** With a filler of one byte. */
export const padded =
  (atStart: boolean): Shortcut =>
  (emitter, [text, width, filler], decline) => {
    const { f } = emitter;
    const [{ start, length }, wanted] = [asBytes(text), asI32(width)];
    decline(wanted.gtU(LONGEST).or(asBytes(filler).length.ne(1)));
    const kept = emitter.call(skipCharacters, start, length, wanted);
    const missing = f.let(wanted.sub(emitter.call(countCharacters, start, kept)));
    const copy = emitter.allocate(kept.add(missing));
    const fill = (): void =>
      f.for(0, missing, 16, (at) =>
        f.store(copy.add(atStart ? at : kept.add(at)), asBytes(filler).start.loadU8().splat(1)),
      );
    if (atStart) fill();
    copyBytes(f, copy.add(atStart ? missing : i32(0)), start, kept);
    if (!atStart) fill();
    return bytes(VARCHAR, copy, f.let(kept.add(missing)));
  };
