/** Between JSON and the other types. */
import { LochanError } from '../../core/errors';
import { showValue } from '../../core/format';
import { MalformedJson } from '../../core/json/scanner';
import * as tokens from '../../core/json/tape';
import { childrenOf, keyOf, textOf, type Tape } from '../../core/json/tape';
import { jsonWriter } from '../../core/json/write';
import { parserOf } from '../../core/parse';
import { isNumeric, typeName, VARCHAR, type MapType, type SqlType, type StructType } from '../../core/types';
import type { Value } from '../../core/values';
import type { Conversion } from '../casts/conversion';
import { distinct } from '../lists/identity';
import { DocumentReader, jsonAt, plainTextAt, ROOT } from './document';

export interface Leniency {
  /** A value that does not fit is NULL, and so is a missing field. */
  readonly givesNulls: boolean;
  readonly skipsUnknownKeys: boolean;
  readonly timeZone: string;
}

type Reader = (tape: Tape, token: number) => Value;
/** Gives nothing for a value that does not fit. */
type Attempt = (tape: Tape, token: number) => Value | undefined;

function fail(tape: Tape, token: number, problem: string): never {
  throw new LochanError('conversion', `The JSON ${showValue(jsonAt(tape, token), VARCHAR)} ${problem}.`);
}

function structAttempt({ fields }: StructType, leniency: Leniency): Attempt {
  const places = new Map(fields.map(({ name }, i) => [name, i]));
  const readers = fields.map(({ type }) => jsonReader(type, leniency));
  return (tape, token) => {
    if (tape.words[token] !== tokens.OBJECT_TOKEN) return leniency.givesNulls ? fields.map(() => null) : undefined;
    const values: Value[] = [];
    for (const member of childrenOf(tape, token)) {
      const place = places.get(keyOf(tape, member));
      if (place !== undefined) values[place] ??= readers[place](tape, member);
      else if (!leniency.skipsUnknownKeys)
        fail(
          tape,
          token,
          `has the key "${keyOf(tape, member)}", which the struct lacks. from_json passes over such keys`,
        );
    }
    return fields.map(({ name }, i) =>
      i in values || leniency.givesNulls
        ? (values[i] ?? null)
        : fail(tape, token, `has no key "${name}". from_json gives NULL for it`),
    );
  };
}

function mapAttempt(type: MapType, leniency: Leniency): Attempt {
  const [parse, read] = [parserOf(type.key, leniency.timeZone), jsonReader(type.value, leniency)];
  return (tape, token) => {
    if (tape.words[token] !== tokens.OBJECT_TOKEN) return undefined;
    const members = childrenOf(tape, token);
    const keys = members.map((member) => parse(keyOf(tape, member)) ?? null);
    if (keys.includes(null) || distinct(keys).length < keys.length) return undefined;
    return members.map((member, i) => [keys[i], read(tape, member)]);
  };
}

function attemptOf(type: SqlType, leniency: Leniency): Attempt {
  if (type.kind === 'struct') return structAttempt(type, leniency);
  if (type.kind === 'map') return mapAttempt(type, leniency);
  if (type.kind === 'varchar') return type.isJson ? jsonAt : plainTextAt;
  if (type.kind === 'list') {
    const read = jsonReader(type.element, leniency);
    return (tape, token) =>
      tape.words[token] === tokens.ARRAY_TOKEN ? childrenOf(tape, token).map((child) => read(tape, child)) : undefined;
  }
  const parse = parserOf(type, leniency.timeZone);
  return (tape, token) => {
    const kind = tape.words[token];
    if (kind >= tokens.ARRAY_TOKEN) return undefined;
    const text = textOf(tape, token);
    if (kind === tokens.BOOLEAN_TOKEN && isNumeric(type)) return parse(text === 'true' ? '1' : '0');
    // A fraction is a DOUBLE, whose half goes to the even neighbour.
    if (kind === tokens.FRACTION_TOKEN && type.kind === 'integer' && Math.abs(Number(text) % 2) === 0.5)
      return parse(String(Math.trunc(Number(text))));
    return kind & tokens.NUMBER_TOKENS && type.kind === 'boolean' ? Number(text) !== 0 : parse(text);
  };
}

/** Reads the JSON at a token as a value of a type. */
export function jsonReader(type: SqlType, leniency: Leniency): Reader {
  const attempt = attemptOf(type, leniency);
  return (tape, token) => {
    if (tape.words[token] === tokens.NULL_TOKEN) return null;
    return attempt(tape, token) ?? (leniency.givesNulls ? null : fail(tape, token, `does not fit ${typeName(type)}`));
  };
}

/** The cast where one of two different types is JSON. */
export function jsonConversion(from: SqlType, to: SqlType, orNull: boolean): Conversion {
  if (from.isJson && to.kind === 'varchar')
    return { total: true, emit: (_, value) => ({ value: { ...value, type: to } }) };
  if (from.kind !== 'varchar') return { total: true, prepare: ({ timeZone }) => jsonWriter(from, timeZone) };
  return {
    prepare({ timeZone }) {
      const reader = new DocumentReader();
      const read = jsonReader(to, { givesNulls: orNull, skipsUnknownKeys: orNull, timeZone });
      return (text: string) => {
        const tape = orNull ? reader.attempt(text) : reader.read(text);
        return tape instanceof MalformedJson ? undefined : to.isJson ? text : read(tape, ROOT);
      };
    },
  };
}
