/** JSON text, as DuckDB writes it. */
import { formatValue } from '../format';
import type { SqlType } from '../types';
import type { Value } from '../values';
import { ARRAY_TOKEN, childrenOf, keyOf, OBJECT_TOKEN, STRING_TOKEN, textOf, type Tape } from './tape';

export function quoteJson(text: string): string {
  const quoted = JSON.stringify(text);
  if (!quoted.includes('\\u')) return quoted;
  return quoted.replace(/\\(?:u(....)|.)/g, (escape, digits?: string) =>
    digits ? `\\u${digits.toUpperCase()}` : escape,
  );
}

export function doubleToJson(value: number): string {
  const text = Object.is(value, -0) ? '-0' : String(value).replace('e+', 'e');
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}

export interface JsonStyle {
  /** Rewrites numbers, `true`, `false` and `null`, which otherwise stay as they were written. */
  readonly respell?: (text: string) => string;
  /** With an indent, each element has a line of its own. */
  readonly indent?: string;
}

/** The value at a token, without needless space. */
export function printToken(tape: Tape, token: number, style: JsonStyle = {}, margin = '\n'): string {
  const kind = tape.words[token];
  if (kind === STRING_TOKEN) return quoteJson(textOf(tape, token));
  if (kind < ARRAY_TOKEN) return style.respell?.(textOf(tape, token)) ?? textOf(tape, token);
  const { indent } = style;
  const inner = indent ? margin + indent : '';
  const items = childrenOf(tape, token).map((child) => {
    const key = kind === OBJECT_TOKEN ? `${quoteJson(keyOf(tape, child))}:${indent ? ' ' : ''}` : '';
    return inner + key + printToken(tape, child, style, inner);
  });
  const body = items.join(',') + (indent && items.length > 0 ? margin : '');
  return kind === OBJECT_TOKEN ? `{${body}}` : `[${body}]`;
}

export type JsonWriter = (value: Value) => string;

/** A DECIMAL of up to this many digits is written as the DOUBLE that it is nearest to. */
const DOUBLE_DIGITS = 15;

/** Gives the writers of the types, at any depth, that are to be written otherwise. */
type Exceptions = (type: SqlType) => JsonWriter | undefined;

function writerOf(type: SqlType, timeZone: string, exceptions?: Exceptions): (value: never) => string {
  const text = (value: Value): string => formatValue(value, type, timeZone);
  switch (type.kind) {
    case 'boolean':
    case 'integer':
      return String;
    case 'decimal':
      return type.precision > DOUBLE_DIGITS
        ? (value) => text(value).replace(/^(-?)\./, '$10.')
        : (value) => doubleToJson(Number(text(value)));
    case 'float':
    case 'double':
      return doubleToJson;
    case 'list': {
      const write = jsonWriter(type.element, timeZone, exceptions);
      return (items: readonly Value[]) => `[${items.map(write).join(',')}]`;
    }
    case 'struct': {
      const keys = type.fields.map(({ name }) => `${quoteJson(name)}:`);
      const writers = type.fields.map((field) => jsonWriter(field.type, timeZone, exceptions));
      return (fields: readonly Value[]) => `{${fields.map((field, i) => keys[i] + writers[i](field)).join(',')}}`;
    }
    case 'map': {
      const write = jsonWriter(type.value, timeZone, exceptions);
      return (entries: readonly (readonly Value[])[]) =>
        `{${entries.map(([key, value]) => `${quoteJson(formatValue(key, type.key, timeZone))}:${write(value)}`).join(',')}}`;
    }
    default:
      return type.isJson ? (json: string) => minify(json) : (value) => quoteJson(text(value));
  }
}

/** Takes the space out of valid JSON. */
const minify = (json: string): string =>
  /\s/.test(json) ? json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1') : json;

/** Writes the values of a type. What JSON has no form for becomes its text. */
export function jsonWriter(type: SqlType, timeZone: string, exceptions?: Exceptions): JsonWriter {
  const write = exceptions?.(type) ?? writerOf(type, timeZone, exceptions);
  return (value) => (value === null ? 'null' : write(value as never));
}
