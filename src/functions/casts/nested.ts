/** Reads the text of a list, struct or map, as DuckDB writes it, into a value whose leaves are still text. */
import { childrenOf, isNested } from '../../core/nested';
import type { NestedType, SqlType } from '../../core/types';
import type { Value } from '../../core/values';

const CLOSERS: Readonly<Record<string, string | undefined>> = { '[': ']', '{': '}', '(': ')' };
const isQuote = (character: string): boolean => character === "'" || character === '"';

/** Splits at separators that lie outside quotes and brackets, into at most `most` pieces. Nothing if one stays open. */
function split(text: string, separator: string, most = Infinity): string[] | undefined {
  const pieces: string[] = [];
  const open: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const [character, awaited] = [text[at], open.at(-1) ?? ''];
    if (character === '\\' && (isQuote(awaited) || isQuote(text[at + 1]))) at++;
    else if (character === awaited) open.pop();
    else if (isQuote(awaited)) continue;
    else if (isQuote(character) || CLOSERS[character]) open.push(CLOSERS[character] ?? character);
    else if (character === separator && !awaited && pieces.length + 1 < most) {
      pieces.push(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  return open.length ? undefined : [...pieces, text.slice(start).trim()];
}

/** Text in brackets may be read again, so it keeps its quotes. */
const unquoted = (text: string): string =>
  CLOSERS[text[0]]
    ? text
    : text.replace(
        /\\(['"])|(['"])((?:\\.|(?!\2).)*)\2/gs,
        (_, quote?: string, __?: string, inside: string = '') => quote ?? inside.replace(/\\(.)/gs, '$1'),
      );

function parsePart(text: string, type: SqlType): Value | undefined {
  if (text.toLowerCase() === 'null') return null;
  return isNested(type) ? parseNested(unquoted(text), type) : unquoted(text);
}

const whole = (parts: readonly (Value | undefined)[]): Value | undefined =>
  parts.includes(undefined) ? undefined : (parts as Value[]);

export function parseNested(written: string, type: NestedType): Value | undefined {
  const text = written.trim();
  const isRow = type.kind === 'struct' && text[0] === '(';
  const opener = isRow ? '(' : type.kind === 'list' ? '[' : '{';
  if (text[0] !== opener || text.at(-1) !== CLOSERS[opener]) return undefined;
  const inside = text.slice(1, -1).trim();
  const items = inside ? split(inside, ',') : [];
  if (!items) return undefined;
  if (type.kind === 'list') return whole(items.map((item) => parsePart(item, type.element)));
  const fields = childrenOf(type);
  if (isRow)
    return items.length > fields.length
      ? undefined
      : whole(fields.map((field, i) => parsePart(items[i] ?? 'null', field.type)));

  const pairs = items.map((item) => split(item, type.kind === 'map' ? '=' : ':', 2) ?? []);
  if (pairs.some((pair) => pair.length < 2)) return undefined;
  const byKey = new Map(pairs.map(([key, value]) => [unquoted(key), value]));
  if (type.kind === 'map') {
    const entries = pairs.map(([key, value]) =>
      whole([parsePart(key, type.key) ?? undefined, parsePart(value, type.value)]),
    );
    return byKey.size < pairs.length ? undefined : whole(entries);
  }
  if ([...byKey.keys()].some((key) => !fields.some(({ name }) => name === key))) return undefined;
  return whole(fields.map((field) => parsePart(byKey.get(field.name) ?? 'null', field.type)));
}
