/** Text as lists, and lists as text. */

import { copyBytes } from '../../codegen/bytes';
import { COUNT_SIZE, packedLayout } from '../../codegen/layout';
import { storeField } from '../../codegen/slots';
import { asBytes, bytes, notNull, nullFlag, nullWhere, type Bytes } from '../../codegen/value';
import { packedView } from '../../codegen/views';
import { listType, structType } from '../../core/nested';
import { INTEGER, VARCHAR } from '../../core/types';
import type { Value } from '../../core/values';
import { i32, i64 } from '../../wasm/expressions';
import { emitted, refuse, scalar, takes, takesUpTo, type Emit, type Rule } from '../entries';
import { withPattern, type Pattern } from '../text/patterns';
import { LAST_GROUP, matchesCode } from '../text/regexp-code';
import { countPieces, eachPiece } from '../text/search';
import { checkedSize, LONGEST_TEXT, tooLong } from '../text/length-limit';
import { elementTypeOf } from './signatures';

const TEXTS = listType(VARCHAR);

/** Packs the list as it goes. TypeScript is left the splitting into characters. */
const split: Emit = (emitter, [whole, separator]) =>
  emitter.unlessNull(TEXTS, [whole], ([present]) =>
    emitter.choose(TEXTS, (give) => {
      const { f } = emitter;
      const [text, given] = [asBytes(present), asBytes(separator)];
      const isAbsent = f.let(nullFlag(separator).or(text.length.isZero()));
      f.rarely(isAbsent.isZero().and(given.length.isZero()), () =>
        give(emitter.host((characters: string) => [...characters], [present], TEXTS, false)),
      );
      // What is longer than the text is never found in it.
      const pair = [text, { start: given.start, length: f.let(isAbsent.select(text.length.add(1), given.length)) }];
      const { fields, stride } = packedLayout(TEXTS);
      const pieces = countPieces(emitter, pair);
      emitter.failIf(pieces.mul(stride).gt(4 * LONGEST_TEXT), [], () => tooLong('string_split'));
      const rowBytes = f.let(pieces.toI32().mul(stride).add(COUNT_SIZE));
      const list = emitter.allocate(rowBytes.add(text.length));
      const [row, end] = [f.variable(list.add(COUNT_SIZE)), f.variable(list.add(rowBytes))];
      f.store(list, pieces.toI32());
      eachPiece(emitter, pair, (from, length) => {
        f.store(row, i32(0), stride - 4);
        storeField(f, row, fields[0], bytes(VARCHAR, end.sub(row), length));
        copyBytes(f, end, text.start.add(from), length);
        f.set(end, end.add(length));
        f.set(row, row.add(stride));
      });
      give(bytes(TEXTS, list, f.let(end.sub(list))));
    }),
  );

function splitAtMatches(text: string, regexp: Pattern): string[] {
  const matcher = regexp.matcher(text);
  const pieces: string[] = [];
  let from = 0;
  while (from < text.length && matcher.find(from)) {
    // An empty match at a piece's start makes it one character long.
    const isStuck = matcher.end() === from;
    const end = isStuck ? from + String.fromCodePoint(text.codePointAt(from) ?? 0).length : matcher.start();
    if (isStuck && end === text.length) break;
    pieces.push(text.slice(from, end));
    from = isStuck ? end : matcher.end();
  }
  return [...pieces, text.slice(from)];
}

function extractAll(text: string, regexp: Pattern, group: number): Value[] {
  const matcher = regexp.matcher(text);
  const found: Value[] = [];
  while (group >= 0 && matcher.find()) {
    if (group > regexp.groupCount())
      refuse(`The pattern has ${regexp.groupCount()} groups, so there is no group ${group}.`);
    found.push(matcher.group(group));
  }
  return found;
}

/** The text, the pattern, a constant list of names and perhaps options give a struct with those names. */
const namedGroupsRule: Rule = (args) => {
  const names = args[2]?.constant;
  if (!Array.isArray(names) || names.length === 0 || !names.every((name) => typeof name === 'string')) return undefined;
  if (new Set(names.map((name) => name.toLowerCase())).size < names.length) refuse('The names of groups must differ.');
  return takesUpTo(
    3,
    [VARCHAR, VARCHAR, TEXTS, VARCHAR],
    structType(names.map((name) => ({ name, type: VARCHAR }))),
  )(args);
};

export const extractNamedGroups = withPattern(
  namedGroupsRule,
  (compile) => (text: string, pattern: string, names: readonly string[], options?: string) => {
    const regexp = compile(pattern, options);
    if (names.length > regexp.groupCount()) refuse(`The pattern has fewer groups than the ${names.length} names.`);
    const matcher = regexp.matcher(text);
    const isFound = matcher.find();
    return names.map((_, i) => (isFound && matcher.group(i + 1)) || '');
  },
);

/** As in DuckDB, a list of only NULLs gives NULL, and a NULL separator is a comma. */
const join: Emit = (emitter, [list, separator]) => {
  const { f } = emitter;
  const view = packedView(emitter, list);
  const gap = asBytes(
    emitter.choose(VARCHAR, (give) => {
      f.if(nullFlag(separator), () => give(emitter.constant(',', VARCHAR)));
      give(notNull(separator));
    }),
  );
  const eachText = (visit: (text: Bytes) => void): void =>
    f.for(0, view.count, 1, (i, next) => {
      const item = emitter.settle(view.part(i).load());
      f.jumpIf(nullFlag(item), next);
      visit(asBytes(item));
    });
  emitter.program.mayBeSlow = true;
  const [room, texts] = [f.variable(i64(0)), f.variable(i32(0))];
  eachText(({ length }) => f.set(room, room.add(length.toI64U()).add(gap.length.toI64U())));
  const start = emitter.allocate(checkedSize(emitter, 'array_to_string', room));
  const end = f.variable(start);
  eachText((text) => {
    for (const piece of [{ ...gap, length: f.let(texts.select(gap.length, i32(0))) }, text]) {
      copyBytes(f, end, piece.start, piece.length);
      f.set(end, end.add(piece.length));
    }
    f.set(texts, texts.add(1));
  });
  const isNull = nullFlag(list).or(texts.isZero().and(view.count.ne(0)));
  return nullWhere(bytes(VARCHAR, start, f.let(end.sub(start))), f.let(isNull));
};

const SEES_NULLS = { takesNulls: true, givesNulls: true };

export const textListFunctions = [
  scalar(
    'string_split(text, separator)',
    'The pieces between separators; with an empty separator, the characters.',
    [emitted(takes([VARCHAR, VARCHAR], TEXTS), split, { ...SEES_NULLS, total: true })],
    { aliases: ['split', 'str_split', 'string_to_array'] },
  ),
  scalar(
    'regexp_split_to_array(text, pattern[, options])',
    'The pieces between matches.',
    [
      withPattern(
        takesUpTo(2, [VARCHAR, VARCHAR, VARCHAR], TEXTS),
        (regexp) => (text: string, pattern: string, options?: string) => splitAtMatches(text, regexp(pattern, options)),
        {
          coder: (regexp) => (pattern: string, options?: string) =>
            matchesCode(regexp(pattern, options).program, 'between'),
        },
      ),
    ],
    { aliases: ['string_split_regex', 'str_split_regex'] },
  ),
  scalar('regexp_extract_all(text, pattern[, group[, options]])', 'Every match, or a group of each.', [
    withPattern(
      takesUpTo(2, [VARCHAR, VARCHAR, INTEGER, VARCHAR], TEXTS),
      (regexp) =>
        (text: string, pattern: string, group: number = 0, options?: string) =>
          extractAll(text, regexp(pattern, options), group),
      {
        coder:
          (regexp) =>
          (pattern: string, group: number = 0, options?: string) => {
            const compiled = regexp(pattern, options);
            return group >= 0 && group <= Math.min(LAST_GROUP, compiled.groupCount())
              ? matchesCode(compiled.program, group)
              : undefined;
          },
      },
    ),
  ]),
  scalar('array_to_string(list, separator)', 'Joins the text of the elements that are not NULL.', [
    emitted(
      ([list]) => list && elementTypeOf(list.type) && { args: [TEXTS, VARCHAR], returns: VARCHAR, explicit: true },
      join,
      SEES_NULLS,
    ),
  ]),
];
