/** Functions that rebuild text character by character. */
import { copyBytes } from '../../codegen/bytes';
import { asBytes, asI32, asI64, bytes } from '../../codegen/value';
import { BIGINT, BLOB, BOOLEAN, INTEGER, VARCHAR, type SqlType } from '../../core/types';
import { i32, i64 } from '../../wasm/expressions';
import type { ScalarOverload, Shortcut } from '../definition';
import { emitted, hosted, macro, refuse, scalar, takes, takesUpTo, TOTAL, type Emit, type Traits } from '../entries';
import { repeatList } from '../lists/lists';
import { checkedSize, checkLength } from './length-limit';
import { asciiLength, firstAscii, padded, reversedAscii, sameAscii, translation } from './usual-shapes';

let segmenter: Intl.Segmenter | undefined;

/** What a reader takes for one character each: a letter with its accents, a flag, a family. */
function graphemes(text: string): string[] {
  if (!/[\u0080-\uffff]/.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter('en');
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

const repeat = (type: SqlType): ScalarOverload =>
  emitted(takes([type, BIGINT], type), (emitter, [text, times]) => {
    const [{ f }, { start, length }] = [emitter, asBytes(text)];
    const product = length.toI64U().toF64().mul(asI64(times).toF64()).toI64();
    const total = checkedSize(emitter, 'repeat', asI64(times).gt(0).select(product, i64(0)));
    const copy = emitter.allocate(total);
    emitter.program.mayBeSlow = true;
    f.for(0, total, length, (at) => copyBytes(f, copy.add(at), start, length));
    return bytes(type, copy, total);
  });

const padding = (name: 'lpad' | 'rpad'): ScalarOverload =>
  hosted(
    takes([VARCHAR, INTEGER, VARCHAR], VARCHAR),
    (text: string, length: number, filler: string) => {
      const [characters, fillers] = [[...text], [...filler]];
      const missing = length - characters.length;
      if (missing <= 0) return characters.slice(0, Math.max(0, length)).join('');
      if (filler === '') refuse(`${name} cannot pad with empty text.`);
      checkLength(name, (missing * filler.length) / fillers.length);
      const fill = filler.repeat(missing / fillers.length) + fillers.slice(0, missing % fillers.length).join('');
      return name === 'lpad' ? fill + text : text + fill;
    },
    { shortcut: () => padded(name === 'lpad') },
  );

function translate(text: string, from: string, to: string): string {
  const [sources, targets] = [[...from], [...to]];
  const change = (character: string): string => {
    const index = sources.indexOf(character);
    return index < 0 ? character : (targets[index] ?? '');
  };
  return Array.from(text, change).join('');
}

const chr: Emit = (emitter, args) => {
  const [{ f }, code] = [emitter, asI32(args[0])];
  const isInvalid = code.gtU(0x10ffff).or(code.sub(0xd800).ltU(0x800));
  emitter.failIf(isInvalid, args, (given: number) => refuse(`${given} is not a Unicode character.`));
  const [start, more] = [emitter.allocate(i32(4)), f.let(code.geU(0x80).add(code.geU(0x800)).add(code.geU(0x10000)))];
  f.storeNarrow(start, code.shrU(more.mul(6)).or(more.select(i32(0xf80).shrU(more), i32(0))), 1);
  f.for(0, more, 1, (i) => f.storeNarrow(start.add(more).sub(i), code.shrU(i.mul(6)).and(0x3f).or(0x80), 1));
  return bytes(VARCHAR, start, f.let(more.add(1)));
};

function graphemeSlice(text: string, start: bigint, length = 1n << 40n): string {
  const all = graphemes(text);
  const from = Number(start) + (start < 0n ? all.length : -1);
  const ends = [from, from + Number(length)].map((end) => Math.max(0, end));
  return all.slice(Math.min(...ends), Math.max(...ends)).join('');
}

const rightGraphemes = (text: string, count: bigint): string =>
  count === 0n ? '' : graphemes(text).slice(-Number(count)).join('');

const separators = new Map([
  ['both_slash', /[/\\]/],
  ['forward_slash', /\//],
  ['system', /\//],
  ['backslash', /\\/],
]);

const pathPieces = (path: string, kind = 'both_slash'): string[] =>
  path.split(separators.get(kind) ?? refuse(`The separator must be one of ${[...separators.keys()].join(', ')}.`));

function fileName(path: string, dropsExtension = false, kind?: string): string {
  const [name] = pathPieces(path, kind).slice(-1);
  return dropsExtension && name.includes('.') ? name.slice(0, name.lastIndexOf('.')) : name;
}

function topDirectory(path: string, kind?: string): string {
  const pieces = pathPieces(path, kind);
  return pieces.length > 1 ? pieces[0] || path[0] : '';
}

function directoryPath(path: string, kind?: string): string {
  const name = fileName(path, false, kind);
  return path.length === 1 && name === '' ? path : path.slice(0, Math.max(0, path.length - name.length - 1));
}

const usually = (shortcut: Shortcut): Traits => ({ total: true, shortcut: () => shortcut });

const textual = (change: (text: string) => string, shortcut: Shortcut): ScalarOverload =>
  hosted(takes([VARCHAR], VARCHAR), change, usually(shortcut));
const firstCode = (ifEmpty: number): ScalarOverload =>
  hosted(takes([VARCHAR], INTEGER), (text: string) => text.codePointAt(0) ?? ifEmpty, usually(firstAscii));

export const shapingFunctions = [
  scalar('repeat(text, count)', 'Text, a blob or a list, that many times.', [
    repeat(VARCHAR),
    repeat(BLOB),
    repeatList,
  ]),
  scalar('lpad(text, length, filler)', 'Pads the start, or cuts the end, to make that length.', [padding('lpad')]),
  scalar('rpad(text, length, filler)', 'Pads or cuts the end, to make that length.', [padding('rpad')]),
  scalar('reverse(text)', 'The text backwards.', [
    textual((text) => graphemes(text).reverse().join(''), reversedAscii),
  ]),
  scalar('translate(text, from, to)', 'Replaces each character in `from` with that at its place in `to`, if any.', [
    hosted(takes([VARCHAR, VARCHAR, VARCHAR], VARCHAR), translate, { total: true, shortcut: translation }),
  ]),
  macro(
    'overlay(text, replacement, start[, length])',
    'Replaces the characters from `start`: as many as the replacement has, unless `length` is given.',
    ({ call, literal }, args) => {
      if (args.length !== 3 && args.length !== 4) return undefined;
      const [text, replacement, start, length = call('length', replacement)] = args;
      const one = literal(1, INTEGER);
      const before = call('substring', text, one, call('-', start, one));
      return call('||', call('||', before, replacement), call('substring', text, call('+', start, length)));
    },
  ),
  scalar('ascii(text)', 'The code point of the first character; 0 for empty text.', [firstCode(0)]),
  scalar('unicode(text)', 'The code point of the first character; -1 for empty text.', [firstCode(-1)], {
    aliases: ['ord'],
  }),
  scalar('chr(code)', 'The character with this code point.', [emitted(takes([INTEGER], VARCHAR), chr)]),
  scalar('nfc_normalize(text)', "The text in Unicode's composed form.", [
    textual((text) => text.normalize(), sameAscii),
  ]),
  scalar('strip_accents(text)', 'The text without accents.', [
    textual((text) => text.normalize('NFD').replace(/\p{M}/gu, '').normalize(), sameAscii),
  ]),
  scalar('length_grapheme(text)', 'The number of characters as a reader counts them.', [
    hosted(takes([VARCHAR], BIGINT), (text: string) => BigInt(graphemes(text).length), usually(asciiLength)),
  ]),
  scalar('substring_grapheme(text, start[, length])', 'As `substring`, counting as a reader does.', [
    hosted(takesUpTo(2, [VARCHAR, BIGINT, BIGINT], VARCHAR), graphemeSlice, TOTAL),
  ]),
  scalar('left_grapheme(text, count)', 'As `left`, counting as a reader does.', [
    hosted(
      takes([VARCHAR, BIGINT], VARCHAR),
      (text: string, count: bigint) => graphemes(text).slice(0, Number(count)).join(''),
      TOTAL,
    ),
  ]),
  scalar('right_grapheme(text, count)', 'As `right`, counting as a reader does.', [
    hosted(takes([VARCHAR, BIGINT], VARCHAR), rightGraphemes, TOTAL),
  ]),
  scalar('parse_filename(path[, drop_extension][, separator])', 'The last piece of a path.', [
    hosted(takes([VARCHAR, VARCHAR], VARCHAR), (path: string, kind: string) => fileName(path, false, kind)),
    hosted(takesUpTo(1, [VARCHAR, BOOLEAN, VARCHAR], VARCHAR), fileName),
  ]),
  scalar('parse_dirname(path[, separator])', 'The first directory of a path.', [
    hosted(takesUpTo(1, [VARCHAR, VARCHAR], VARCHAR), topDirectory),
  ]),
  scalar('parse_dirpath(path[, separator])', 'A path without its last piece.', [
    hosted(takesUpTo(1, [VARCHAR, VARCHAR], VARCHAR), directoryPath),
  ]),
];
