import { LochanError, type Span } from '../core/errors';
import { nearest } from '../core/suggest';
import type { Name } from './ast';
import { isFreeWord, reservedWords, suggestedWords } from './keywords';
import { tokenize, type Token } from './lexer';
import { MAX_DEPTH, MAX_ITEMS, MAX_NAME_PARTS, tooDeep, tooLong } from './limits';

const spanOf = ({ start, end }: Span): Span => ({ start, end });

export const unsupported = (feature: string, span: Span): LochanError =>
  new LochanError('unsupported', `Lochan does not support ${feature}.`, spanOf(span));

/** The parser's place in the tokens. The grammar looks ahead but never backs up, so parsing takes linear time. */
export class Cursor {
  readonly #tokens: readonly Token[];
  /** For each opening parenthesis, the index of the one that closes it. */
  readonly #closers = new Map<number, number>();
  #at = 0;
  #depth = 0;
  /** The deepest level reached by what was parsed within the innermost `nested`. */
  #peak = 0;
  #lastBareAlias?: Token;
  /** The highest parameter position so far in the statement. */
  parameterCount = 0;

  constructor(readonly sql: string) {
    this.#tokens = tokenize(sql);
    const open: number[] = [];
    this.#tokens.forEach(({ key }, index) => {
      if (key === '(') open.push(index);
      else if (key === ')') this.#closers.set(open.pop() ?? -1, index);
    });
  }

  get token(): Token {
    return this.#tokens[this.#at];
  }

  peek(ahead: number): Token {
    return this.#tokens[Math.min(this.#at + ahead, this.#tokens.length - 1)];
  }

  /** The token after the parenthesis that closes the one `ahead` tokens on. */
  peekPast(ahead: number): Token {
    return this.peek((this.#closers.get(this.#at + ahead) ?? Infinity) + 1 - this.#at);
  }

  next(): Token {
    const { token } = this;
    if (token.kind !== 'end') this.#at++;
    return token;
  }

  /** Whether these words or symbols come next. */
  at(...keys: readonly string[]): boolean {
    for (let i = 0; i < keys.length; i++) if (this.peek(i).key !== keys[i]) return false;
    return true;
  }

  accept(...keys: readonly string[]): boolean {
    if (!this.at(...keys)) return false;
    this.#at += keys.length;
    return true;
  }

  /** Takes whichever of these comes next. A phrase has its words joined by spaces. */
  acceptOne<const Phrase extends string>(phrases: readonly Phrase[]): Phrase | undefined {
    const { key } = this.token;
    return key ? phrases.find((phrase) => phrase.startsWith(key) && this.accept(...phrase.split(' '))) : undefined;
  }

  expect(...keys: readonly string[]): void {
    for (const key of keys) if (!this.accept(key)) throw this.#expected([key]);
  }

  expectOne<const Phrase extends string>(phrases: readonly Phrase[]): Phrase {
    const found = this.acceptOne(phrases);
    if (found === undefined) throw this.#expected(phrases);
    return found;
  }

  /** Refuses a feature by name where its first words come next. */
  refuse(phrase: string, feature = phrase.toUpperCase()): void {
    const { token } = this;
    if (this.acceptOne([phrase])) throw unsupported(feature, this.since(token));
  }

  /** From the start of `first` to the end of the last token taken. */
  since(first: Span): Span {
    return { start: first.start, end: this.#tokens[this.#at - 1].end };
  }

  textSince(first: Span): string {
    return this.sql.slice(first.start, this.since(first).end);
  }

  atName(): boolean {
    const { kind, key } = this.token;
    return kind === 'quoted' || (kind === 'word' && isFreeWord(key));
  }

  name(what = 'a name'): Name {
    const { kind, key } = this.token;
    if (kind === 'word' && reservedWords.has(key)) throw this.fail(`${what} (a keyword needs "quotes" to be one)`);
    return this.label(what);
  }

  /** A name in a place where even a keyword can be nothing else. */
  label(what = 'a name'): Name {
    const { token } = this;
    if (token.kind !== 'word' && token.kind !== 'quoted') throw this.fail(what);
    return { text: this.next().text, span: spanOf(token) };
  }

  /** Adds the next label to a dotted name. */
  extend(path: string[]): void {
    const { text, span } = this.label();
    if (path.push(text) > MAX_NAME_PARTS)
      throw new LochanError('limit_exceeded', `A name can have at most ${MAX_NAME_PARTS} parts.`, span);
  }

  /** `[AS] name`, if there is one. */
  alias(): Name | undefined {
    if (this.accept('as'))
      return this.token.kind === 'string' ? { text: this.token.text, span: spanOf(this.next()) } : this.label();
    if (!this.atName() || this.at('partitioned', 'by')) return undefined;
    this.#lastBareAlias = this.token;
    return this.label();
  }

  /** Items between commas. A comma may trail where a closing bracket or a clause follows. */
  list<T>(item: (cursor: Cursor) => T, most = MAX_ITEMS): T[] {
    const items = [item(this)];
    while (this.accept(',') && !this.atListEnd()) {
      if (items.length === most) throw tooLong(most, spanOf(this.token));
      items.push(item(this));
    }
    return items;
  }

  atListEnd(): boolean {
    return this.token.kind === 'end' || listEnds.has(this.token.key);
  }

  parenthesized<T>(content: (cursor: Cursor) => T): T {
    this.expect('(');
    const result = content(this);
    this.expect(')');
    return result;
  }

  parenthesizedList<T>(item: (cursor: Cursor) => T, most?: number): T[] {
    return this.parenthesized(() => this.list(item, most));
  }

  names(): Name[] {
    return this.parenthesizedList(() => this.name('a column name'));
  }

  number(): number {
    if (this.token.kind !== 'number') throw this.fail('a number');
    return Number(this.next().text);
  }

  /** Parses something that lies `levels` deeper in the tree. */
  nested<T>(levels: number, parse: () => T): T {
    const outerPeak = this.#peak;
    this.#peak = this.#depth += levels;
    if (this.#peak > MAX_DEPTH) throw tooDeep(spanOf(this.token));
    const result = parse();
    this.#depth -= levels;
    this.#peak = Math.max(this.#peak, outerPeak);
    return result;
  }

  /** Notes that a new node goes on top of all that was parsed within the innermost `nested`. */
  deepen(): void {
    if (++this.#peak > MAX_DEPTH) throw tooDeep(spanOf(this.token));
  }

  #expected(phrases: readonly string[]): LochanError {
    const shown = phrases.map((phrase) => (/\w/.test(phrase) ? phrase.toUpperCase() : `"${phrase}"`));
    const last = shown.pop();
    return this.fail(shown.length ? `${shown.join(', ')} or ${last}` : `${last}`, phrases);
  }

  /** The error for the next token. A misspelt keyword is often taken for an alias, so the fault may lie just before. */
  fail(expected: string, keywords: readonly string[] = []): LochanError {
    const previous = this.#tokens[this.#at - 1] as Token | undefined;
    for (const suspect of previous === this.#lastBareAlias ? [previous, this.token] : [this.token]) {
      if (suspect?.kind !== 'word' || suggestedWords.has(suspect.key) || !isFreeWord(suspect.key)) continue;
      const meant = nearest(suspect.key, keywords) ?? nearest(suspect.key, suggestedWords);
      if (meant && meant !== suspect.key) {
        const message = `Syntax error at "${suspect.text}". Did you mean ${meant.toUpperCase()}?`;
        return new LochanError('syntax', message, spanOf(suspect));
      }
    }
    const { kind, start, end } = this.token;
    if (kind === 'end')
      return new LochanError(
        'syntax',
        `Syntax error at the end: expected ${expected}.`,
        spanOf(previous ?? this.token),
      );
    const written = this.sql.slice(start, Math.min(end, start + 40));
    return new LochanError('syntax', `Syntax error at "${written}": expected ${expected}.`, { start, end });
  }
}

const listEnds = new Set(
  ') ] } ; from where group having window qualify order limit offset fetch union except intersect using into'.split(
    ' ',
  ),
);
