/** The shortcuts of the functions in `shaping.ts`. */
import { copyBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { asBytes, asI32, bytes, integer, type Bytes, type Compiled } from '../../codegen/value';
import { INTEGER, VARCHAR } from '../../core/types';
import { i32 } from '../../wasm/expressions';
import type { CallSite, Decline, Shortcut } from '../definition';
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

/** No UTF-8 has this byte. */
const DROPPED = 0xff;

/** From and to constant ASCII, which no byte of another character is taken for. */
export function translation({ args: [, { constant: from }, { constant: to }] }: CallSite): Shortcut | undefined {
  if (typeof from !== 'string' || typeof to !== 'string' || /[^\0-\x7f]/.test(from + to)) return undefined;
  const table = Uint8Array.from({ length: 256 }, (_, byte) => {
    const index = from.indexOf(String.fromCharCode(byte));
    return index < 0 ? byte : index < to.length ? to.charCodeAt(index) : DROPPED;
  });
  return (emitter, [text]) => {
    const [{ f }, { start, length }] = [emitter, asBytes(text)];
    const [copy, written, entries] = [emitter.allocate(length), f.variable(i32(0)), emitter.data(table)];
    f.for(0, length, 1, (at) => {
      const byte = f.let(entries.element(start.element(at, 1), 1));
      f.storeNarrow(copy.add(written), byte, 1);
      f.set(written, written.add(byte.ne(DROPPED)));
    });
    return bytes(VARCHAR, copy, f.let(written));
  };
}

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
