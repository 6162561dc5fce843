import { LochanError } from '../../core/errors';
import { tokenize, type Token } from '../../sql/lexer';

const LONGEST_TEXT = 4000;
const HIDDEN = '…';

/** After one of these words, any string in the statement may be a secret. */
const SECRET_WORD = /secret|passw|token|credential|authoriz|headers|signature|(?:access|api|account)_?key|key_?id/i;

/** A password may have a slash in it, and a path an at sign. */
const USER_INFO = /:\/\/(?:[^/:[]*:(?!\d+\/)[^]*|[^/]*)@/g;

/** The first URL in a string, and all after it, without user info, query string and fragment. */
const bareUrl = (text: string): string =>
  text.replace(USER_INFO, '://').replace(/(:\/\/[^?#]*)[?#][^]*/, `$1?${HIDDEN}`);

export const bareUrls = (prose: string): string => prose.replace(/(?<!\S)\S*?:\/\/\S*/g, bareUrl);

export const hasSecrets = (sql: string): boolean => SECRET_WORD.test(sql) || /:\/\/[^]*[?#@]/.test(sql);

/** Prose that quotes SQL, without the constants in that. */
export const withoutValues = (prose: string): string => prose.replace(/(?<!\w)(?:'[^]*'|\d[\d.]*)/g, HIDDEN);

/** Text that does not split into tokens is cut where that fails, since it may be an open string. */
export function readablePart(text: string): { text: string; tokens: Token[] } {
  try {
    return { text, tokens: tokenize(text) };
  } catch (error) {
    if (!(error instanceof LochanError)) throw error;
    return readablePart(text.slice(0, Math.min(error.span?.start ?? 0, text.length - 1)));
  }
}

/** A job's SQL and error message as they may be kept. */
export function withoutSecrets(sql: string, message?: string): { text: string; error?: string } {
  const start = sql.slice(0, LONGEST_TEXT);
  const isSuspect = start.includes('://') || SECRET_WORD.test(start);
  const { text, tokens } = isSuspect ? readablePart(start) : { text: start, tokens: [] };
  let [kept, error, at] = ['', message, 0];
  let hidesStrings = false;
  for (const token of tokens) {
    if (token.key === ';') hidesStrings = false;
    const isUrl = token.text.includes('://');
    let shown = token.text;
    if (isUrl) shown = bareUrl(token.text);
    else if (hidesStrings && token.kind === 'string') shown = HIDDEN;
    // The rest of a URL may be joined to it from further strings.
    hidesStrings ||= isUrl
      ? /[?&=:]$/.test(token.text)
      : SECRET_WORD.test(token.text) || /^subscribe$/i.test(token.text);
    if (shown === token.text || token.text === '') continue;
    const quote = token.kind === 'string' ? "'" : '"';
    kept += bareUrls(text.slice(at, token.start)) + quote + shown.replaceAll(quote, quote + quote) + quote;
    at = token.end;
    error = error?.replaceAll(token.text, () => shown);
  }
  kept += bareUrls(text.slice(at)) + (text.length < sql.length ? HIDDEN : '');
  return { text: kept, error: error && bareUrls(error).slice(0, LONGEST_TEXT) };
}
