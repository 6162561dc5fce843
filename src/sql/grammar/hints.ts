import type { Hint } from '../ast';

const HINT = /(\w+)(?:\s*\(((?:'[^']*'|"[^"]*"|[^)'"])*)\))?/g;
const ARGUMENT = /'((?:[^']|'')*)'|"((?:[^"]|"")*)"|[^\s,]+/g;

const argumentsIn = (list = ''): string[] =>
  [...list.matchAll(ARGUMENT)].map(
    ([bare, single, double]: (string | undefined)[]) =>
      single?.replaceAll("''", "'") ?? double?.replaceAll('""', '"') ?? bare ?? '',
  );

/** A hint is still a comment, so whatever else it holds is passed over. */
export function parseHints(comment = ''): Hint[] | undefined {
  const hints = [...comment.matchAll(HINT)].map(([, name, list]) => ({
    name: name.toUpperCase(),
    args: argumentsIn(list),
  }));
  return hints.length ? hints : undefined;
}
