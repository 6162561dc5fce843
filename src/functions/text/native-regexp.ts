/**
 * JavaScript's own regular expressions are many times faster than RE2's, but backtrack. They are used for a pattern
 * that means the same in both, on text so short that even the worst case takes few steps.
 */
import type { Matcher, Pattern } from './patterns';

const MOST_STEPS = 100_000;

const ESCAPE = String.raw`\\[dwtnr!-/:-@[-\x60{-~]`;
const ATOM = String.raw`\[\^?(?:${ESCAPE}|\\s|[^\\[\]])+\]|${ESCAPE}|\\[DWsS]|[^\\()[\]{}|*+?^$]`;
/** An atom or the end of a group with its quantifier, the start of a group, a bar, or an anchor. */
const TOKEN = new RegExp(
  String.raw`(${ATOM}|\))((?:[*+?]|\{\d{1,3}(?:,\d{0,3})?\})\??)?|\((?:\?:|(?!\?))|[|^$]|\\b`,
  'uy',
);

/** RE2's spaces are only these, and its dot stops only at a line feed. */
const SPACES = String.raw`\t\n\f\r `;

function translateAtom(atom: string, dotAll: boolean): string {
  if (atom === '.') return dotAll ? '[^]' : '[^\\n]';
  if (atom === '\\s' || atom === '\\S') return `[${atom === '\\S' ? '^' : ''}${SPACES}]`;
  return atom.replace(/\\(.)/g, (escape, character: string) => {
    if (character === 's') return SPACES;
    return /[a-zA-Z]/.test(character) ? escape : `\\x${character.charCodeAt(0).toString(16)}`;
  });
}

/** The same pattern for JavaScript, and the longest text that it may be given. Nothing if it uses anything else. */
function translate(pattern: string, dotAll: boolean): { source: string; longest: number } | undefined {
  const tokens: RegExpExecArray[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < pattern.length;) {
    const token = TOKEN.exec(pattern);
    if (!token) return undefined;
    tokens.push(token);
  }
  // A search tries each start and each length of each loop. A loop that the next character ends has one length to try.
  let [source, choices, degree, hasDecidedLoop] = [
    '',
    1,
    pattern.startsWith('^') && !pattern.includes('|') ? 0 : 1,
    false,
  ];
  for (const [index, [text, atom, quantifier = '']] of tokens.entries()) {
    // The two disagree on what a repeated group captures.
    if (atom === ')' && quantifier) return undefined;
    const translated = atom ? translateAtom(atom, dotAll) : text;
    source += translated + quantifier;
    if (text === '|' || quantifier.startsWith('?')) choices *= 2;
    else if (/[*+,]/.test(quantifier)) {
      const [, next, nextQuantifier] = tokens.slice(index + 1).find(([token]) => token !== ')') ?? [];
      const character = nextQuantifier
        ? undefined
        : /^(?:\\(\W)|([^.[\\]))$/u
            .exec(next ?? '')
            ?.slice(1)
            .join('');
      if (character && !new RegExp(translated, 'u').test(character)) hasDecidedLoop = true;
      else degree++;
    }
  }
  degree += Number(hasDecidedLoop);
  return { source, longest: choices > MOST_STEPS ? -1 : (MOST_STEPS / choices) ** (1 / Math.max(1, degree)) };
}

class NativeMatcher implements Matcher {
  #match: RegExpExecArray | null = null;
  #from = 0;

  constructor(
    private readonly regexp: RegExp,
    private readonly text: string,
  ) {}

  find(from = this.#from): boolean {
    this.regexp.lastIndex = from;
    const match = (this.#match = this.regexp.exec(this.text));
    // After an empty match, the search goes on one character later.
    if (match) this.#from = this.end() + (match[0] ? 0 : (this.text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1);
    return match !== null;
  }

  start(): number {
    return this.#match?.index ?? 0;
  }

  end(): number {
    return this.start() + (this.#match?.[0].length ?? 0);
  }

  group(index: number): string | null {
    return this.#match?.[index] ?? null;
  }
}

/** `linear` is RE2's reading of the same pattern, so the pattern is valid. It takes the text that is too long. */
export function quickened(linear: Pattern, pattern: string, dotAll: boolean): Pattern {
  let translation: ReturnType<typeof translate>, search: RegExp, whole: RegExp;
  try {
    translation = translate(pattern, dotAll);
    if (!translation) return linear;
    [search, whole] = [new RegExp(translation.source, 'gu'), new RegExp(`^(?:${translation.source})$`, 'u')];
  } catch (error) {
    // JavaScript is stricter about such things as [\w-.].
    if (error instanceof SyntaxError) return linear;
    throw error;
  }
  const { longest } = translation;
  return {
    groupCount: () => linear.groupCount(),
    test: (text) => (text.length > longest ? linear.test(text) : ((search.lastIndex = 0), search.test(text))),
    testExact: (text) => (text.length > longest ? linear.testExact(text) : whole.test(text)),
    matcher: (text) => (text.length > longest ? linear.matcher(text) : new NativeMatcher(search, text)),
  };
}
