import { LochanError, type Span } from '../core/errors';

export interface Token extends Span {
  readonly kind: 'word' | 'quoted' | 'string' | 'number' | 'parameter' | 'symbol' | 'end';
  /** Without quotes and escapes. */
  readonly text: string;
  /** What the grammar matches: a word in lower case, or a symbol. Empty for the other kinds. */
  readonly key: string;
  /** The text of a hint comment just before the token. */
  readonly hint?: string;
}

const SPACE = /(?:[\s\u200b]+|--[^\n\r]*)/y;
/** A word goes on with letters, digits, `_`, `$` and all beyond ASCII. One class, unlike a choice, takes no stack. */
const WORD = /[a-z_\u0080-\uffff][^\s\u200b\0-#%-/:-@[-^`{-\x7f]*/iy;
const NUMBER = /(?:\d[\d_]*(?:\.(?:\d[\d_]*)?)?|\.\d[\d_]*)(?:e[+-]?\d+)?/iy;
const PARAMETER = /\?\d*|\$\w+/y;
const DOLLAR_QUOTE = /\$(?:[a-z_]\w*)?\$/iy;
const SYMBOL =
  /!?~~[~*]?|!?~\*?|->>?|&&|@>|<@|<[=><]|>[=>]|[!=:]=|=>|::|\|\||\/\/|\*\*|\^@|[-+*/%^&|@#<>=!(),.;:[\]{}]/y;
const COMMENT_MARK = /\/\*|\*\//g;
const ESCAPE = /\\(?:x([\da-f]{1,2})|u([\da-f]{4})|([0-7]{1,3})|([^]))|''/gi;
const controls: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

function matchAt(pattern: RegExp, sql: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.test(sql) ? sql.slice(at, pattern.lastIndex) : undefined;
}

const unclosed = (what: string, sql: string, start: number): LochanError =>
  new LochanError('syntax', `Syntax error: this ${what} is never closed.`, { start, end: sql.length });

/** Block comments nest. */
function endOfComment(sql: string, start: number): number {
  COMMENT_MARK.lastIndex = start;
  let depth = 0;
  do {
    const mark = COMMENT_MARK.exec(sql);
    if (!mark) throw unclosed('comment', sql, start);
    depth += mark[0] === '/*' ? 1 : -1;
  } while (depth > 0);
  return COMMENT_MARK.lastIndex;
}

function quoted(sql: string, start: number): Token {
  const quote = sql[start];
  const isString = quote === "'";
  let end = start;
  do {
    end = sql.indexOf(quote, end + 1) + 1;
    if (end === 0) throw unclosed(isString ? 'string' : 'quoted name', sql, start);
  } while (sql[end] === quote);
  const text = sql.slice(start + 1, end - 1).replaceAll(quote + quote, quote);
  if (!isString && !text) throw new LochanError('syntax', 'Syntax error: a name cannot be empty.', { start, end });
  return { kind: isString ? 'string' : 'quoted', text, key: '', start, end };
}

/** `E'…'`, in which a backslash escapes. */
function escaped(sql: string, start: number): Token {
  let end = start + 2;
  while (sql[end] !== "'" || sql[end + 1] === "'") {
    if (end >= sql.length) throw unclosed('string', sql, start);
    end += sql[end] === '\\' || sql[end] === "'" ? 2 : 1;
  }
  const text = sql
    .slice(start + 2, end)
    .replace(ESCAPE, (_, byte?: string, unit?: string, octal?: string, other: string = "'") => {
      const hex = byte ?? unit;
      if (hex) return String.fromCharCode(parseInt(hex, 16));
      return octal ? String.fromCharCode(parseInt(octal, 8)) : (controls[other] ?? other);
    });
  return { kind: 'string', text, key: '', start, end: end + 1 };
}

function dollarQuoted(sql: string, start: number, mark: string): Token {
  const close = sql.indexOf(mark, start + mark.length);
  if (close < 0) throw unclosed('string', sql, start);
  return { kind: 'string', text: sql.slice(start + mark.length, close), key: '', start, end: close + mark.length };
}

function number(sql: string, start: number, written: string): Token {
  const end = start + written.length;
  if (written === '0' && /^(x[\da-f]|b[01])/i.test(sql.slice(end, end + 2))) {
    const message = "Hexadecimal and binary numbers are written as text, as in '0xFF'::INTEGER.";
    throw new LochanError('syntax', message, { start, end: end + 2 });
  }
  return { kind: 'number', text: written.replaceAll('_', ''), key: '', start, end };
}

function tokenAt(sql: string, start: number): Token {
  const first = sql[start];
  if (first === "'" || first === '"') return quoted(sql, start);
  if ((first === 'e' || first === 'E') && sql[start + 1] === "'") return escaped(sql, start);
  if ('“”‘’`'.includes(first)) {
    const message = `Syntax error at ${first}: write 'text' in straight single quotes, and "names" in double ones.`;
    throw new LochanError('syntax', message, { start, end: start + 1 });
  }
  let text: string | undefined;
  if ((text = matchAt(WORD, sql, start)))
    return { kind: 'word', text, key: text.toLowerCase(), start, end: start + text.length };
  if ((text = matchAt(NUMBER, sql, start))) return number(sql, start, text);
  if ((text = matchAt(SYMBOL, sql, start))) return { kind: 'symbol', text, key: text, start, end: start + text.length };
  if ((text = matchAt(DOLLAR_QUOTE, sql, start))) return dollarQuoted(sql, start, text);
  if ((text = matchAt(PARAMETER, sql, start)))
    return { kind: 'parameter', text: text.slice(1), key: '', start, end: start + text.length };
  const message = `Syntax error: the character ${JSON.stringify(first)} has no meaning here.`;
  throw new LochanError('syntax', message, { start, end: start + 1 });
}

/** The last token is of the kind `end`. */
export function tokenize(sql: string): Token[] {
  const tokens: Token[] = [];
  let hint: string | undefined;
  for (let at = 0; at < sql.length;) {
    const space = matchAt(SPACE, sql, at);
    if (space) at += space.length;
    else if (sql.startsWith('/*', at)) {
      const end = endOfComment(sql, at);
      if (sql[at + 2] === '+') hint = sql.slice(at + 3, end - 2);
      at = end;
    } else {
      const token = tokenAt(sql, at);
      tokens.push(hint ? { ...token, hint } : token);
      hint = undefined;
      at = token.end;
    }
  }
  tokens.push({ kind: 'end', text: '', key: '', start: sql.length, end: sql.length });
  return tokens;
}
