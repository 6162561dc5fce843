import type { Emitter } from '../../codegen/emitter';
import { routine } from '../../codegen/routine';
import { asBytes, bytes, type Compiled } from '../../codegen/value';
import { VARCHAR } from '../../core/types';
import { i32 } from '../../wasm/expressions';
import { emitted, hosted, scalar, takes, TOTAL } from '../entries';
import { liveBits } from './characters';

/** Copies text, flipping the case of the 26 letters from `first`. Gives 0 as soon as a byte is not ASCII. */
const flipAscii = routine('flipAscii', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, to, from, length, first) => {
  f.for(0, length, 16, (at) => {
    const chunk = f.let(from.add(at).loadV128());
    f.if(chunk.bitmask().and(liveBits(f.let(length.sub(at)))), () => f.return(i32(0)));
    const isLetter = chunk.sub(first.splat(1), 1).leU(i32(25).splat(1), 1);
    const step = first.eq(0x41).select(i32(32), i32(-32)).splat(1);
    f.store(to.add(at), chunk.add(isLetter.and(step), 1));
  });
  return i32(1);
});

/** SQL maps each character to one, whatever stands around it. These are where JavaScript would give several. */
const singleForms: Record<string, string> = { ß: 'ẞ', İ: 'i', ᾳ: 'ᾼ', ῃ: 'ῌ', ῳ: 'ῼ' };

export const lowerText = (text: string): string =>
  text.replace(/[Σİ]/g, (letter) => singleForms[letter] ?? 'σ').toLowerCase();

function upperCharacter(character: string): string {
  const upper = character.toUpperCase();
  if (upper.length === character.length) return upper;
  const code = character.charCodeAt(0);
  const hasTitleForm = code >= 0x1f80 && code < 0x1fb0;
  return hasTitleForm ? String.fromCharCode(code | 8) : (singleForms[character] ?? character);
}

function upperText(text: string): string {
  const upper = text.toUpperCase();
  return upper.length === text.length ? upper : Array.from(text, upperCharacter).join('');
}

const caseChange =
  (firstLetter: string, change: (text: string) => string) =>
  (emitter: Emitter, text: Compiled): Compiled =>
    emitter.choose(VARCHAR, (give) => {
      const { start, length } = asBytes(text);
      const copy = emitter.allocate(length);
      const isAscii = emitter.call(flipAscii, copy, start, length, i32(firstLetter.charCodeAt(0)));
      emitter.f.if(isAscii, () => give(bytes(VARCHAR, copy, length)));
      give(emitter.host(change, [text], VARCHAR, false));
    });

export const lower = caseChange('A', lowerText);
const upper = caseChange('a', upperText);

const signature = takes([VARCHAR], VARCHAR);

const capitalized = (text: string): string => lowerText(text).replace(/(?<![\p{L}\p{N}\p{M}])\p{L}/gu, upperCharacter);

export const caseFunctions = [
  scalar('initcap(text)', 'With the first letter of each word in upper case, and the rest in lower.', [
    hosted(signature, capitalized, TOTAL),
  ]),
  scalar('lower(text)', 'In lower case.', [emitted(signature, (emitter, [text]) => lower(emitter, text), TOTAL)], {
    aliases: ['lcase'],
  }),
  scalar('upper(text)', 'In upper case.', [emitted(signature, (emitter, [text]) => upper(emitter, text), TOTAL)], {
    aliases: ['ucase'],
  }),
];
