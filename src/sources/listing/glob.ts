const WILDCARD = /[*?[{]/;

export const isGlob = (pattern: string): boolean => WILDCARD.test(pattern);

/** What every match starts with. */
export const literalPrefix = (pattern: string): string => pattern.split(WILDCARD)[0];

const PIECE = /\*\*\/?|\*|\?|\[!?[^\]]+\]|\{[^{}]*\}|[^]/gu;

function translate(pattern: string): string {
  return pattern.replace(/\*{3,}/g, '**').replace(PIECE, (piece) => {
    if (piece === '**/') return '(?:[^]*/)?';
    if (piece === '**') return '[^]*';
    if (piece === '*') return '[^/]*';
    if (piece === '?') return '[^/]';
    const inside = piece.slice(1, -1);
    if (piece.length > 2 && piece[0] === '[') return `[${inside.replace(/[\\^[]/g, '\\$&').replace(/^!(?=.)/, '^/')}]`;
    if (piece.length > 1 && piece[0] === '{') return `(?:${inside.split(',').map(translate).join('|')})`;
    return piece.replace(/[$()+.[\\\]^{|}]/, '\\$&');
  });
}

/** `*` and `?` stay within a folder and `**` crosses any number. Gives nothing for a range such as `[z-a]`. */
export function compileGlob(pattern: string): RegExp | undefined {
  try {
    return new RegExp(`^${translate(pattern)}$`, 'u');
  } catch {
    return undefined;
  }
}
