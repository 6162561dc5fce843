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

/** The characters below this have one or two bytes. */
const TABLED = 0x800;

/**
 * Copies text, changing its characters by a table. Gives 0 where one has no entry, unless it is of the scripts and
 * symbols that have no case: those of India and East Asia, punctuation and emoji.
 */
const changeByTable = routine('changeByTable', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, to, from, length, table) => {
  const at = f.variable(i32(0));
  f.while(at.ltU(length), () => {
    const [first, second] = [0, 1].map((offset) => f.let(from.add(at).loadU8(offset)));
    const width = f.let(first.ltU(0x80).select(i32(1), first.xor(0xff).shl(24).leadingZeros()));
    const copyCaseless = (): void => {
      const pair = f.let(first.shl(8).or(second));
      const isAsian = first.eq(0xe0).or(first.sub(0xe3).ltU(7)).or(first.sub(0xeb).ltU(3));
      f.if(isAsian.or(pair.eq(0xe280)).or(pair.eq(0xf09f)).isZero(), () => f.return(i32(0)));
      f.store(to.add(at), from.add(at).loadI32());
    };
    f.if(width.gtU(2), copyCaseless, () => {
      const changed = f.let(table.element(width.eq(1).select(first, first.and(0x1f).shl(6).or(second.and(0x3f))), 2));
      f.if(changed.isZero(), () => f.return(i32(0)));
      f.storeNarrow(to.add(at), changed, 2);
    });
    f.set(at, at.add(width));
  });
  return i32(1);
});

/** For each character, the bytes that it changes to, or 0 where they are not as many as its own. */
function tableOf(change: (text: string) => string): Uint8Array {
  const table = new Uint8Array(2 * TABLED);
  for (let character = 0; character < TABLED; character++) {
    const changed = change(String.fromCharCode(character)).charCodeAt(0);
    if (character < 0x80) table[2 * character] = changed;
    else if (changed >= 0x80 && changed < TABLED)
      table.set([0xc0 | (changed >> 6), 0x80 | (changed & 0x3f)], 2 * character);
  }
  return table;
}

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

function caseChange(firstLetter: string, change: (text: string) => string) {
  let table: Uint8Array | undefined;
  return (emitter: Emitter, text: Compiled): Compiled =>
    emitter.choose(VARCHAR, (give) => {
      const { start, length } = asBytes(text);
      const copy = emitter.allocate(length);
      const isAscii = emitter.call(flipAscii, copy, start, length, i32(firstLetter.charCodeAt(0)));
      emitter.f.if(isAscii, () => give(bytes(VARCHAR, copy, length)));
      const entries = emitter.data((table ??= tableOf(change)));
      emitter.f.if(emitter.call(changeByTable, copy, start, length, entries), () => give(bytes(VARCHAR, copy, length)));
      give(emitter.host(change, [text], VARCHAR, false));
    });
}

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
