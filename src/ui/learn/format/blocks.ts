/** What each kind of live block means. */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { encodeText } from '../../../core/utf8';
import { parse } from '../../../sql/parser';
import { FIGURES } from '../figures/registry';
import type { Fence } from './fence';
import { MOST_WORKERS, type Block, type Editable, type Passage, type Query } from './lesson';
import { blame, MistakeAt, oneOf } from './mistakes';
import { htmlOf, resolved, tokensOf, type Bases } from './prose';

export const KINDS = ['settings', 'data', 'setup', 'run', 'figure', 'exercise'] as const;
const FORMATS = ['csv', 'tsv', 'json', 'sql'] as const;

export const digestOf = (text: string): string => bytesToHex(sha256(encodeText(text))).slice(0, 16);

export const isOneQuery = (sql: string): boolean =>
  parse(sql)
    .map(({ kind }) => kind)
    .join() === 'query';

function checkSql(passage: Passage, takes: 'statements' | 'one query'): void {
  try {
    const fits = takes === 'statements' ? parse(passage.text).length > 0 : isOneQuery(passage.text);
    if (!fits) throw new MistakeAt(passage.line, `There must be ${takes} here.`);
  } catch (error) {
    throw blame(error, passage);
  }
}

/** Reads one lesson's blocks in order, and remembers what must not come twice. */
export class BlockReader {
  workers = 1;
  readonly #bases: Bases;
  readonly #counts = new Map<string, number>();
  readonly #shared = new Map<string, Query>();

  constructor(bases: Bases) {
    this.#bases = bases;
  }

  settings(fence: Fence): undefined {
    this.workers = fence.number('workers', [1, MOST_WORKERS]) ?? 1;
    this.#demandEmpty(fence);
  }

  data(fence: Fence, language?: string): Block {
    const table = this.#name(fence, 'table');
    const url = fence.option('url');
    if (url !== undefined) {
      this.#demandEmpty(fence);
      const whole = /^(s3a?|hf):/i.test(url) ? url : resolved(url, this.#bases.lesson)?.href;
      if (!url || !whole) throw fence.mistake(`"${url}" is not a URL.`);
      return { kind: 'remote', line: fence.line, table, url: whole };
    }
    const format = FORMATS.find((name) => name === language?.toLowerCase());
    if (!format) throw fence.mistake(`Data needs a url=, or else ${oneOf(FORMATS)} before the word data.`);
    const [body, schema] = format === 'json' ? fence.sections(['schema']) : [fence.body];
    const parts = { body: this.#editable(body), schema: schema && this.#editable(schema) };
    return { kind: 'data', table, format, ...parts, isHidden: fence.flag('hidden') };
  }

  setup({ body }: Fence): Block {
    checkSql(body, 'statements');
    return { kind: 'setup', body };
  }

  run(fence: Fence): Block {
    const number = this.#count('cell');
    const title = fence.option('title') ?? `Query ${number}`;
    return { kind: 'cell', title, query: this.#query(fence), isManual: fence.flag('manual') };
  }

  figure(fence: Fence): Block {
    const name = fence.word("a figure's name");
    if (!Object.hasOwn(FIGURES, name))
      throw fence.mistake(`There is no figure "${name}". Choose ${oneOf(Object.keys(FIGURES))}.`);
    const { title, options: defaults = {}, choices = {}, ranges = {}, takesSql } = FIGURES[name];
    const options = Object.entries(defaults).map(([option, fallback]) => {
      const value =
        (ranges[option] ? fence.number(option, ranges[option])?.toString() : fence.option(option)) ?? fallback;
      if (value === null) throw fence.mistake(`The figure ${name} needs ${option}= in its first line.`);
      if (choices[option]?.includes(value) === false)
        throw fence.mistake(`${option} must be ${oneOf(choices[option])}.`);
      return [option, value];
    });
    if (!takesSql) this.#demandEmpty(fence);
    const query = takesSql ? this.#sharedQuery(fence) : undefined;
    const heading = { line: fence.line, name, title: fence.option('title') ?? title };
    return { kind: 'figure', ...heading, options: Object.fromEntries(options), query };
  }

  exercise(fence: Fence): Block {
    const [isOrdered, mustAccelerate] = [fence.flag('ordered'), fence.flag('accelerated')];
    const name = this.#name(fence, 'exercise');
    const [task, ...sections] = fence.sections(['start', 'hint', 'answer']);
    const [start, hint, reference] = ['start', 'hint', 'answer'].map((wanted) =>
      sections.find((section) => section.name === wanted),
    );
    if (!task.text.trim()) throw fence.mistake('An exercise begins with its task, in words.');
    if (!reference) throw fence.mistake('An exercise needs a line "--- answer", and a query below that.');
    checkSql(reference, 'one query');
    if (isOrdered && !parse(reference.text).some((query) => query.kind === 'query' && query.orderBy))
      throw new MistakeAt(reference.line, 'The answer of an ordered exercise needs an ORDER BY.');
    const html = ({ text }: Passage): string => htmlOf(tokensOf(text), this.#bases);
    return {
      kind: 'exercise',
      name,
      number: this.#count('exercise'),
      task: task.text.trim(),
      taskHtml: html(task),
      hintHtml: hint && html(hint),
      start: { text: '', line: fence.line, ...start, key: `answer ${name}` },
      reference,
      isOrdered,
      mustAccelerate,
    };
  }

  #count(what: string): number {
    const count = (this.#counts.get(what) ?? 0) + 1;
    this.#counts.set(what, count);
    return count;
  }

  #name(fence: Fence, what: string): string {
    const name = fence.word(`a name for the ${what}`);
    if (this.#count(`${what} ${name.toLowerCase()}`) > 1) throw fence.mistake(`An earlier ${what} is called ${name}.`);
    return name;
  }

  #demandEmpty({ body }: Fence): void {
    if (body.text.trim()) throw new MistakeAt(body.line, 'This block takes nothing below its first line.');
  }

  #editable({ text, line }: Passage): Editable {
    const digest = digestOf(text);
    return { text, line, key: `edit ${digest} ${this.#count(digest)}` };
  }

  #query(fence: Fence): Query {
    const [first, ...alternatives] = fence.sections(['try']);
    const unnamed = alternatives.find(({ label }) => !label);
    if (unnamed) throw new MistakeAt(unnamed.line - 1, 'Put the words for its button after "--- try".');
    return { ...this.#editable(first), alternatives };
  }

  #sharedQuery(fence: Fence): Query {
    const name = fence.option('shares');
    const earlier = name === undefined ? undefined : this.#shared.get(name);
    const own = this.#query(fence);
    if (earlier && own.text.trim()) throw new MistakeAt(own.line, `The first figure that shares ${name} has its SQL.`);
    const query = earlier ? { ...earlier, alternatives: own.alternatives } : own;
    if (!query.text.trim()) throw fence.mistake('This figure needs SQL below its first line.');
    if (name !== undefined) this.#shared.set(name, query);
    return query;
  }
}
