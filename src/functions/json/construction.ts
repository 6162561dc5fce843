/** Functions that make JSON of values, and values of JSON. */
import { formatValue } from '../../core/format';
import { ARRAY_TOKEN, childrenOf, keyOf, OBJECT_TOKEN, STRING_TOKEN, textOf, type Tape } from '../../core/json/tape';
import { jsonWriter, quoteJson, type JsonWriter } from '../../core/json/write';
import { checkNesting, listType, structType } from '../../core/nested';
import { typesByName } from '../../core/type-names';
import { decimalType, JSON_TEXT, MAX_PRECISION, VARCHAR, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { Work } from '../../core/work';
import { joinTexts, type Column } from '../aggregates/column';
import type { CallSite, ScalarOverload } from '../definition';
import { aggregate, prepared, refuse, scalar, takes, TOTAL, type Rule } from '../entries';
import { jsonReader } from './conversion';
import { DocumentReader, jsonAt, ROOT } from './document';
import { takesJson } from './extraction';

/** The JSON of a group's rows between a pair of brackets, or NULL for no rows. */
function* enclosed([open, close]: string, count: number, textAt: (row: number) => string): Work<Value> {
  return count > 0 ? open + (yield* joinTexts(count, textAt, ',')) + close : null;
}

/** Takes values of any types as they are, if there are as many as `fits` allows. */
const anyValues =
  (fits: (count: number) => boolean): Rule =>
  (args) =>
    fits(args.length)
      ? takes(
          args.map(({ type }) => type),
          JSON_TEXT,
        )
      : undefined;

const writersOf = ({ args, session }: CallSite): JsonWriter[] =>
  args.map(({ type }) => jsonWriter(type, session.timeZone));

const memberWriter = (site: CallSite, at: number): ((key: Value, value: Value) => string) => {
  const write = jsonWriter(site.args[at + 1].type, site.session.timeZone);
  return (key, value) =>
    key === null
      ? refuse('The key of a JSON object cannot be NULL.')
      : `${quoteJson(formatValue(key, site.args[at].type, site.session.timeZone))}:${write(value)}`;
};

function scalarType(name: string): SqlType | undefined {
  const [, precision, scale = 0] = /^(?:decimal|numeric)\s*\((\d+)(?:,\s*(\d+))?\)$/.exec(name) ?? [];
  if (!precision) return name === 'null' ? JSON_TEXT : typesByName.get(name);
  return +precision >= Math.max(1, +scale) && +precision <= MAX_PRECISION ? decimalType(+precision, +scale) : undefined;
}

/** The type that a structure such as `{"a": ["INTEGER"]}` stands for. */
function typeOfStructure(tape: Tape, token: number): SqlType {
  const kind = tape.words[token];
  const children = childrenOf(tape, token);
  const names = kind === OBJECT_TOKEN ? children.map((child) => keyOf(tape, child)) : [];
  if (kind === ARRAY_TOKEN && children.length === 1) return listType(typeOfStructure(tape, children[0]));
  if (names.length > 0 && new Set(names.map((name) => name.toLowerCase())).size === names.length)
    return structType(children.map((child, i) => ({ name: names[i], type: typeOfStructure(tape, child) })));
  const [, name = '', brackets = ''] = (kind === STRING_TOKEN && /^(.*?)((?:\[\])*)$/.exec(textOf(tape, token))) || [];
  let type = scalarType(name.trim().toLowerCase());
  for (let i = 0; type && i < brackets.length; i += 2) type = listType(type);
  return (
    type ?? refuse(`${jsonAt(tape, token)} is not a type. A structure looks like {"a": "INTEGER", "b": ["DATE"]}.`)
  );
}

const transforming = (givesNulls: boolean): ScalarOverload =>
  prepared(
    ([document, structure]) => {
      if (typeof structure?.constant !== 'string') return undefined;
      const type = typeOfStructure(new DocumentReader().read(structure.constant), ROOT);
      checkNesting(type, 'The structure');
      return takesJson([document], [VARCHAR], type);
    },
    ({ returns, session: { timeZone } }) => {
      const [reader, read] = [
        new DocumentReader(),
        jsonReader(returns, { givesNulls, skipsUnknownKeys: true, timeZone }),
      ];
      return (text: string) => read(reader.read(text), ROOT);
    },
    { givesNulls: true },
  );

export const jsonConstructionFunctions = [
  scalar(
    'to_json(value)',
    'A value as JSON: a list is an array, and a struct or a map is an object.',
    [
      prepared(
        anyValues((count) => count === 1),
        (site) => writersOf(site)[0],
        TOTAL,
      ),
    ],
    { aliases: ['json_quote', 'array_to_json', 'row_to_json'] },
  ),
  scalar('json_array(value, …)', 'An array of the values, with `null` for NULL.', [
    prepared(
      anyValues(() => true),
      (site) => {
        const writers = writersOf(site);
        return (...values: Value[]) => `[${writers.map((write, i) => write(values[i])).join(',')}]`;
      },
      { takesNulls: true, total: true },
    ),
  ]),
  scalar('json_object(key, value, …)', 'An object of the keys and values, with `null` for NULL.', [
    prepared(
      anyValues((count) => count % 2 === 0),
      (site) => {
        const writers = Array.from({ length: site.args.length / 2 }, (_, i) => memberWriter(site, 2 * i));
        return (...all: Value[]) => `{${writers.map((write, i) => write(all[2 * i], all[2 * i + 1])).join(',')}}`;
      },
      { takesNulls: true },
    ),
  ]),
  aggregate(
    'json_group_array(x)',
    'An array of the values of a group, with `null` for NULL.',
    [
      {
        signature: anyValues((count) => count === 1),
        takesNulls: [0],
        collect(site) {
          const [write] = writersOf(site);
          return (values: Column) => enclosed('[]', values.length, (row) => write(values.at(row)));
        },
      },
    ],
    { ordered: true },
  ),
  aggregate(
    'json_group_object(key, value)',
    'An object of the keys and values of a group.',
    [
      {
        signature: anyValues((count) => count === 2),
        takesNulls: [0, 1],
        collect(site) {
          const write = memberWriter(site, 0);
          return (keys: Column, values: Column) =>
            enclosed('{}', keys.length, (row) => write(keys.at(row), values.at(row)));
        },
      },
    ],
    { ordered: true },
  ),
  scalar(
    'from_json(json, structure)',
    'The JSON as a value of a constant structure, such as `\'{"a": ["INTEGER"]}\'`. What is missing or does not fit is NULL.',
    [transforming(true)],
    { aliases: ['json_transform'] },
  ),
  scalar('from_json_strict(json, structure)', 'The same, but that is an error.', [transforming(false)], {
    aliases: ['json_transform_strict'],
  }),
];
