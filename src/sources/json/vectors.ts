/** Columns of tokens as vectors of a type. */
import { ARRAY_TOKEN, OBJECT_TOKEN, STRING_TOKEN, TOKEN_WORDS, type Tape } from '../../core/json/tape';
import { printToken } from '../../core/json/write';
import { elementOf } from '../../core/nested';
import { didYouMean } from '../../core/suggest';
import { sameType, typeName, type ListType, type MapType, type SqlType, type StructType } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { layoutOf } from '../../core/values';
import type { Vector } from '../../core/vector';
import { castParser } from '../csv/cast';
import { Slots } from '../csv/slots';
import { Column, Misfit } from './column';
import { readings } from './readings';

/** What the values at one path become. */
export interface Target {
  readonly type: SqlType;
  /** The key of each of a struct's fields. Without these, keys go by the fields' names. */
  readonly keys?: readonly string[];
  /** For a struct's fields, or else for the elements or the values. Without these, there is only their type. */
  readonly parts?: readonly Target[];
}

export interface Rules {
  readonly timeZone: string;
  /** Only strings are text. Otherwise any value can be. */
  readonly isStrict: boolean;
}

const LONGEST_SHOWN = 60;
const CONTAINERS = ARRAY_TOKEN | OBJECT_TOKEN;

const subject = (path: string): string => (path ? `the field "${path}"` : 'the record');

function misfit(tape: Tape, token: number, path: string, type: SqlType): Misfit {
  const kind = tape.words[token];
  const text = kind === ARRAY_TOKEN ? 'an array' : kind === OBJECT_TOKEN ? 'an object' : printToken(tape, token);
  const shown = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
  const wanted = type.kind === 'list' ? 'an array' : type.kind === 'struct' || type.kind === 'map' ? 'an object' : '';
  const problem = `${subject(path)} is ${shown}, which ${wanted ? `is not ${wanted}` : `does not fit ${typeName(type)}`}`;
  return new Misfit(tape.words[token + 1] - Number(kind === STRING_TOKEN), problem);
}

function checkKinds({ tape, tokens, kinds }: Column, allowed: number, path: string, type: SqlType): void {
  if (!(kinds & ~allowed)) return;
  throw misfit(tape, tokens.find((token) => (tape.words[token] & ~allowed) !== 0) ?? 0, path, type);
}

function nullsOf({ rows, count, rowCount }: Column): Uint8Array | undefined {
  if (count === rowCount) return undefined;
  const nulls = new Uint8Array(rowCount).fill(1);
  for (let i = 0; i < count; i++) nulls[rows[i]] = 0;
  return nulls;
}

function textVector(column: Column, type: SqlType): Vector {
  const { tape, tokens, rows, count, rowCount: length } = column;
  const { words, bytes: source } = tape;
  const printed = type.isJson ? -1 : CONTAINERS;
  const texts: Uint8Array[] = [];
  const offsets = new Int32Array(length + 1);
  for (let i = 0; i < count; i++) {
    const token = tokens[i];
    if (words[token] & printed) texts.push(encodeText(printToken(tape, token)));
    offsets[rows[i] + 1] =
      words[token] & printed ? texts[texts.length - 1].length : words[token + 2] - words[token + 1];
  }
  for (let row = 0; row < length; row++) offsets[row + 1] += offsets[row];

  // A word is copied at a time, and the next value overwrites what was too much.
  const bytes = new Uint8Array(offsets[length] + 3);
  const [from, to] = [new DataView(source.buffer, source.byteOffset, source.length), new DataView(bytes.buffer)];
  const lastWord = source.length - 4;
  for (let i = 0, next = 0; i < count; i++) {
    const token = tokens[i];
    let out = offsets[rows[i]];
    if (words[token] & printed) {
      bytes.set(texts[next++], out);
      continue;
    }
    const end = words[token + 2];
    let at = words[token + 1];
    for (; at < end && at <= lastWord; at += 4, out += 4) to.setInt32(out, from.getInt32(at, true), true);
    while (at < end) bytes[out++] = source[at++];
  }
  return { type, length, nulls: nullsOf(column), layout: 'bytes', offsets, bytes: bytes.subarray(0, offsets[length]) };
}

function scalarVector(column: Column, type: SqlType, path: string, rules: Rules): Vector {
  const layout = layoutOf(type);
  if (layout === 'bytes') {
    if (rules.isStrict && !type.isJson) checkKinds(column, STRING_TOKEN, path, type);
    return textVector(column, type);
  }
  checkKinds(column, ~CONTAINERS, path, type);
  const { tape, tokens, rows, count, rowCount: length } = column;
  const { bytes, words } = tape;
  const cast = castParser(type, rules.timeZone);
  const parse = readings.find((reading) => sameType(reading.type, type))?.parse ?? cast;
  const slots = new Slots(layout === 'i128' ? 2 * length : layout === 'i32' ? Math.ceil(length / 2) : length);
  for (let i = 0; i < count; i++) {
    const start = words[tokens[i] + 1];
    const end = words[tokens[i] + 2];
    if (!parse(bytes, start, end, slots, rows[i]) && !cast(bytes, start, end, slots, rows[i]))
      throw misfit(tape, tokens[i], path, type);
  }
  const base = { type, length, nulls: nullsOf(column) };
  if (layout === 'i32') return { ...base, layout, values: slots.words.subarray(0, length) };
  return layout === 'f64' ? { ...base, layout, values: slots.doubles } : { ...base, layout, values: slots.longs };
}

/** A list that is required is what Dremel calls a repeated field: where it is missing, it is empty. */
const isRepeated = (type: SqlType): boolean => type.kind === 'list' && Boolean(type.required);

/** The first token of `outer` whose row `inner` has nothing for. */
const firstLacking = (outer: Column, inner: Column): number =>
  outer.tokens[outer.rows.findIndex((row, i) => i >= inner.count || inner.rows[i] !== row)];

function listVector(column: Column, type: ListType, target: Target, path: string, rules: Rules): Vector {
  checkKinds(column, ARRAY_TOKEN, path, type);
  const { offsets, column: elements } = column.elements();
  if (type.element.required && elements.count < elements.rowCount) {
    const gap = elements.rows.findIndex((row, i) => i >= elements.count || row !== i);
    const index = column.rows.findIndex((row) => offsets[row + 1] > (gap < 0 ? elements.count : gap));
    throw new Misfit(column.tape.words[column.tokens[index] + 1], `${subject(path)} has null among its values`);
  }
  const child = vectorFrom(elements, target.parts?.[0] ?? { type: type.element }, path, rules);
  const nulls = isRepeated(type) ? undefined : nullsOf(column);
  return { type, length: column.rowCount, nulls, layout: 'list', offsets, child };
}

function mapVector(column: Column, type: MapType, target: Target, path: string, rules: Rules): Vector {
  checkKinds(column, OBJECT_TOKEN, path, type);
  const { offsets, column: keys } = column.keys();
  const children = [
    vectorFrom(keys, { type: type.key }, path, rules),
    vectorFrom(column.values().column, target.parts?.[0] ?? { type: type.value }, path, rules),
  ];
  const child: Vector = { type: elementOf(type), length: keys.count, layout: 'struct', children };
  return { type, length: column.rowCount, nulls: nullsOf(column), layout: 'list', offsets, child };
}

/** Finds the field for a key: by name in any case, or by the name that sets it apart from one in another case. */
function fieldFinder({ fields }: StructType, keys?: readonly string[]): (key: string) => number | undefined {
  const exact = new Map((keys ?? fields.map(({ name }) => name)).map((name, i) => [name, i]));
  if (keys) return (key) => exact.get(key);
  const folded = new Map(fields.map(({ name }, i) => [name.toLowerCase(), i]));
  return (key) => {
    const alike = folded.get(key.toLowerCase());
    return exact.get(key) ?? (alike === undefined ? undefined : (exact.get(`${key}_1`) ?? alike));
  };
}

function structVector(column: Column, type: StructType, target: Target, path: string, rules: Rules): Vector {
  checkKinds(column, OBJECT_TOKEN, path, type);
  const { tape, rowCount: length } = column;
  const pathTo = (name: string): string => (path ? `${path}.${name}` : name);
  const find = fieldFinder(type, target.keys);
  const members: Column[] = [];
  for (const [key, member] of column.members()) {
    const field = find(key);
    if (field !== undefined && !members[field]) members[field] = member;
    else if (member.count > 0) {
      const names = type.fields.map(({ name }) => name);
      const advice = didYouMean(key, names).replace(/(.+)/, '.$1');
      const at = tape.words[member.tokens[0] - TOKEN_WORDS + 1] - 1;
      throw new Misfit(at, `${subject(pathTo(key))} is not in the schema${advice}`);
    }
  }
  const children = type.fields.map(({ name, type: fieldType }, i) => {
    const member = members[i] ?? new Column(tape, length);
    if (fieldType.required && !isRepeated(fieldType) && member.count < column.count) {
      throw new Misfit(tape.words[firstLacking(column, member) + 1], `the required field "${pathTo(name)}" is missing`);
    }
    return vectorFrom(member, target.parts?.[i] ?? { type: fieldType }, pathTo(name), rules);
  });
  return { type, length, nulls: nullsOf(column), layout: 'struct', children };
}

/** Throws a `Misfit` for a value that the target does not take. */
export function vectorFrom(column: Column, target: Target, path: string, rules: Rules): Vector {
  const { type } = target;
  if (type.kind === 'struct') return structVector(column, type, target, path, rules);
  if (type.kind === 'list') return listVector(column, type, target, path, rules);
  if (type.kind === 'map') return mapVector(column, type, target, path, rules);
  return scalarVector(column, type, path, rules);
}
