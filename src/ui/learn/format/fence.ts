/** A live block's first line, `[language] kind [name] [flag] [option=value]`, and the sections of its body. */
import type { Passage } from './lesson';
import { MistakeAt, oneOf } from './mistakes';

/** A word, or an option whose value may stand in quotes. Word processors curl those. */
const WORD = /([^\s="]+)(?:=(?:("[^"]*"|“[^”]*”|'[^']*'|‘[^’]*’)|([^\s"]*)))?(?=\s|$)|\S+/g;
const SECTION = /^--- *([a-z]+)\b *(.*?)\s*$/i;

interface Section extends Passage {
  readonly name: string;
  /** What follows the name. */
  readonly label: string;
}

/** Each word and option is taken once, and `finish` refuses those that nobody took. */
export class Fence {
  readonly line: number;
  readonly body: Passage;
  readonly #words: string[] = [];
  readonly #options = new Map<string, string>();
  readonly #known: string[] = [];

  constructor(info: string, content: string, line: number) {
    this.line = line;
    this.body = { text: content.replace(/\n+$/, ''), line: line + 1 };
    for (const [word, key, quoted, bare] of info.matchAll(WORD)) {
      const value: string | undefined = quoted?.slice(1, -1) ?? bare;
      if (!key) throw this.mistake(`${word} cannot be read. Write an option as name=value or name="two words".`);
      if (value === undefined) this.#words.push(key);
      else if (this.#options.has(key)) throw this.mistake(`This block has ${key}= twice.`);
      else this.#options.set(key, value);
    }
  }

  mistake(message: string): MistakeAt {
    return new MistakeAt(this.line, message);
  }

  /** The next word. */
  word(what: string): string {
    const word = this.#words.shift();
    if (word === undefined) throw this.mistake(`This block needs ${what} in its first line.`);
    return word;
  }

  flag(name: string): boolean {
    this.#known.push(name);
    const index = this.#words.indexOf(name);
    return index >= 0 && this.#words.splice(index, 1).length > 0;
  }

  option(name: string): string | undefined {
    this.#known.push(`${name}=`);
    const value = this.#options.get(name);
    this.#options.delete(name);
    return value;
  }

  /** An option that must be a whole number in a range. */
  number(name: string, [least, most]: readonly [number, number]): number | undefined {
    const text = this.option(name);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw this.mistake(`${name} must be a whole number from ${least} to ${most}.`);
  }

  /** The body's start, and the sections that lines such as `--- answer` begin. */
  sections(names: readonly string[]): [Passage, ...Section[]] {
    const found = [{ name: '', label: '', line: this.body.line, lines: [] as string[] }];
    for (const [index, text] of this.body.text.split('\n').entries()) {
      const [, word, label] = SECTION.exec(text) ?? [];
      const name = word?.toLowerCase();
      const line = this.body.line + index;
      if (name === undefined) found[found.length - 1].lines.push(text);
      else if (!names.includes(name))
        throw new MistakeAt(line, `"${name}" is no section of this block, which may have ${oneOf(names)}.`);
      else if (found.some((other) => other.name === name && other.label === label))
        throw new MistakeAt(line, `This block has "${text.trim()}" twice.`);
      else found.push({ name, label, line: line + 1, lines: [] });
    }
    const [first, ...rest] = found.map(({ lines, ...section }) => ({ ...section, text: lines.join('\n').trimEnd() }));
    return [first, ...rest];
  }

  finish(): void {
    const [extra] = [...this.#words, ...this.#options.keys()];
    if (extra === undefined) return;
    const takes = this.#known.length > 0 ? oneOf(this.#known) : 'nothing more';
    throw this.mistake(`"${extra}" means nothing to this block, which takes ${takes}.`);
  }
}
