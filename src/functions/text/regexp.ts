import { BOOLEAN, INTEGER, VARCHAR } from '../../core/types';
import type { ScalarOverload } from '../definition';
import { hosted, refuse, rememberLast, scalar, takes, takesUpTo, TOTAL } from '../entries';
import { extractNamedGroups } from '../lists/text';
import { escapeRegexp, withPattern, type Pattern } from './patterns';
import { extractCode, LAST_GROUP, replaceCode, testCode } from './regexp-code';
import { checkLength } from './length-limit';

const testing = (method: 'test' | 'testExact'): ScalarOverload =>
  withPattern(
    takesUpTo(2, [VARCHAR, VARCHAR, VARCHAR], BOOLEAN),
    (regexp) => (text: string, pattern: string, options?: string) => regexp(pattern, options)[method](text),
    {
      coder: (regexp) => (pattern: string, options?: string) =>
        testCode(regexp(pattern, options).program, method === 'testExact'),
    },
  );

// Testing is much faster than finding groups, so it goes first.

function extract(text: string, regexp: Pattern, group: number): string {
  if (group < 0 || group > LAST_GROUP) refuse(`The group must be from 0 to ${LAST_GROUP}, not ${group}.`);
  if (group > regexp.groupCount() || !regexp.test(text)) return '';
  const matcher = regexp.matcher(text);
  return (matcher.find() && matcher.group(group)) || '';
}

/** Text as it stands, and the numbers of groups. An escape that means nothing is a group that no pattern has. */
const parseReplacement = (replacement: string): (string | number)[] =>
  replacement.split(/(\\.?)/s).map((piece, i) => {
    if (i % 2 === 0) return piece;
    return piece === '\\\\' ? '\\' : /\d/.test(piece) ? Number(piece[1]) : Infinity;
  });

/** Each piece of a replacement has code of its own. */
const MOST_PIECES = 40;

const lacksGroup = (regexp: Pattern, pieces: readonly (string | number)[]): boolean =>
  pieces.some((piece) => typeof piece === 'number' && piece > regexp.groupCount());

function replace(text: string, regexp: Pattern, pieces: readonly (string | number)[], isGlobal: boolean): string {
  if (lacksGroup(regexp, pieces) || !regexp.test(text)) return text;
  const matcher = regexp.matcher(text);
  let [result, copied, lastEnd] = ['', 0, -1];
  while (matcher.find()) {
    // An empty match right after another does not count.
    if (matcher.end() === lastEnd) continue;
    result += text.slice(copied, matcher.start());
    for (const piece of pieces) result += typeof piece === 'string' ? piece : (matcher.group(piece) ?? '');
    checkLength('regexp_replace', result.length);
    copied = lastEnd = matcher.end();
    if (!isGlobal) break;
  }
  return result + text.slice(copied);
}

const NOTHING = '[^\\s\\S]';

function globToRegexp(glob: string): string {
  return glob.replace(/\[(!?)([^][^\]]*)(\]?)|\\([^])|[^]/gu, (token, ...groups: (string | undefined)[]) => {
    const [not, set, closing, escaped] = groups;
    if (set) return closing ? `[${not ? '^' : ''}${set.replace(/[\\[\]^]/g, '\\$&')}]` : NOTHING;
    if (token === '[' || token === '\\') return NOTHING;
    return token === '*' ? '.*' : token === '?' ? '.' : escapeRegexp(escaped ?? token);
  });
}

export const regexpFunctions = [
  scalar(
    'regexp_matches(text, pattern[, options])',
    'Whether some part matches. The options: `i` ignores case, `s` lets `.` match a line break, `l` is literal.',
    [testing('test')],
  ),
  scalar('regexp_full_match(text, pattern[, options])', 'Whether the whole text matches; also `~` and SIMILAR TO.', [
    testing('testExact'),
  ]),
  scalar(
    'regexp_extract(text, pattern[, group[, options]])',
    'The first match, or a group of it; empty if none. A list of names for the groups gives a struct.',
    [
      withPattern(
        takesUpTo(2, [VARCHAR, VARCHAR, INTEGER, VARCHAR], VARCHAR),
        (regexp) =>
          (text: string, pattern: string, group: number = 0, options?: string) =>
            extract(text, regexp(pattern, options), group),
        {
          coder:
            (regexp) =>
            (pattern: string, group: number = 0, options?: string) =>
              group >= 0 && group <= LAST_GROUP ? extractCode(regexp(pattern, options).program, group) : undefined,
        },
      ),
      extractNamedGroups,
    ],
  ),
  scalar(
    'regexp_replace(text, pattern, replacement[, options])',
    'Replaces the first match, or every one with the option `g`. In the replacement, `\\1` is the first group.',
    [
      withPattern(
        takesUpTo(3, [VARCHAR, VARCHAR, VARCHAR, VARCHAR], VARCHAR),
        (regexp) => {
          const parse = rememberLast(parseReplacement);
          return (text: string, pattern: string, replacement: string, options: string = '') =>
            replace(text, regexp(pattern, options), parse(replacement), options.includes('g'));
        },
        {
          more: 'g',
          coder:
            (regexp) =>
            (pattern: string, replacement: string, options: string = '') => {
              const [compiled, pieces] = [regexp(pattern, options), parseReplacement(replacement)];
              const isPlain = pieces.length <= MOST_PIECES && !lacksGroup(compiled, pieces);
              return isPlain ? replaceCode(compiled.program, pieces, options.includes('g')) : undefined;
            },
        },
      ),
    ],
  ),
  scalar('regexp_escape(text)', 'A pattern that matches just this text.', [
    hosted(takes([VARCHAR], VARCHAR), escapeRegexp, TOTAL),
  ]),
  scalar('glob(text, pattern)', 'GLOB: whether the text matches a pattern with `*`, `?` and `[a-z]`.', [
    withPattern(
      takes([VARCHAR, VARCHAR], BOOLEAN),
      (regexp) => {
        const translate = rememberLast(globToRegexp);
        return (text: string, pattern: string) => regexp(translate(pattern), 's').testExact(text);
      },
      { coder: (regexp) => (pattern: string) => testCode(regexp(globToRegexp(pattern), 's').program, true) },
    ),
  ]),
];
