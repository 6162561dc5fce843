/** Schemas as the Dremel paper writes them: `message M { required int64 id; repeated group g { optional string s; } }`. */
import { LochanError } from '../../core/errors';
import { checkNesting, listType, MAX_DEPTH, required, structType, tooDeep } from '../../core/nested';
import { didYouMean } from '../../core/suggest';
import * as types from '../../core/types';
import type { Field, SqlType, StructType } from '../../core/types';

/** Those of Protocol Buffers and of Parquet, and SQL's for what they lack. */
const typesByName = new Map<string, SqlType>(
  Object.entries({
    bool: types.BOOLEAN,
    boolean: types.BOOLEAN,
    int32: types.INTEGER,
    int64: types.BIGINT,
    uint32: types.UINTEGER,
    uint64: types.UBIGINT,
    float: types.FLOAT,
    double: types.DOUBLE,
    string: types.VARCHAR,
    bytes: types.BLOB,
    binary: types.BLOB,
    date: types.DATE,
    time: types.TIME,
    timestamp: types.TIMESTAMP,
    timestamptz: types.TIMESTAMPTZ,
    uuid: types.UUID,
    json: types.JSON_TEXT,
  }),
);

const SUBJECT = 'The option schema';

class MessageParser {
  readonly #tokens: RegExpExecArray[];
  #next = 0;

  constructor(private readonly text: string) {
    const all = text.matchAll(/\/\/.*|#.*|\/\*[^]*?\*\/|"[^"]*"|[\p{L}\p{N}_$]+|\S/gu);
    this.#tokens = [...all].filter(([token]) => !/^(\/[/*]|#)/.test(token));
  }

  message(): StructType {
    this.#expect('message');
    if (this.#peek() !== '{') this.#name();
    const type = this.#group(0);
    if (this.#peek()) throw this.#unexpected('nothing more');
    return type;
  }

  #peek(): string {
    return this.#tokens[this.#next]?.[0] ?? '';
  }

  #take(word: string): boolean {
    if (this.#peek().toLowerCase() !== word) return false;
    this.#next++;
    return true;
  }

  #expect(word: string): void {
    if (!this.#take(word)) throw this.#unexpected(`"${word}"`);
  }

  #error(problem: string): LochanError {
    const line = this.text.slice(0, this.#tokens[this.#next]?.index).split('\n').length;
    return new LochanError('invalid_argument', `${SUBJECT}, in its line ${line}, ${problem}`);
  }

  #unexpected(wanted: string, advice = ''): LochanError {
    return this.#error(`${this.#peek() ? `has "${this.#peek()}"` : 'ends'} where ${wanted} should be.${advice}`);
  }

  #name(): string {
    const name = this.#peek();
    if (!/^("[^"]|[\p{L}\p{N}_$])/u.test(name)) throw this.#unexpected('a name');
    this.#next++;
    return name.replaceAll('"', '');
  }

  #group(depth: number): StructType {
    if (depth > MAX_DEPTH) throw tooDeep(SUBJECT);
    this.#expect('{');
    const fields = new Map<string, Field>();
    do {
      const field = this.#field(depth);
      if (fields.has(field.name.toLowerCase())) throw this.#error(`has a second field named "${field.name}".`);
      fields.set(field.name.toLowerCase(), field);
      this.#take(';');
    } while (!this.#take('}'));
    return structType([...fields.values()]);
  }

  #field(depth: number): Field {
    const label = ['required', 'optional', 'repeated'].find((word) => this.#take(word));
    if (!label) throw this.#unexpected('required, optional or repeated');
    const word = this.#peek().toLowerCase();
    let type = typesByName.get(word);
    if (!type && word !== 'group') throw this.#unexpected('a type', didYouMean(word, [...typesByName.keys(), 'group']));
    this.#next++;
    const name = this.#name();
    // Parquet marks text with (UTF8) or (STRING), and Protocol Buffers number their fields.
    if (type === types.BLOB && this.#take('(')) {
      if (!this.#take('utf8')) this.#expect('string');
      this.#expect(')');
      type = types.VARCHAR;
    }
    if (this.#take('=')) this.#name();
    type ??= this.#group(depth + 1);
    if (label === 'optional') return { name, type };
    return { name, type: required(label === 'repeated' ? listType(required(type)) : type) };
  }
}

export function parseMessage(text: string): StructType {
  const type = new MessageParser(text).message();
  checkNesting(type, SUBJECT);
  return type;
}
