/** Functions that make and search maps, and those of whole structs. */
import { showValue } from '../../core/format';
import { listType, mapType, structType } from '../../core/nested';
import { BOOLEAN, NULL, VARCHAR, type Field, type MapType, type SqlType } from '../../core/types';
import { compareValues, type Value } from '../../core/values';
import { commonType } from '../coercion';
import type { CallSite } from '../definition';
import { hosted, prepared, refuse, scalar, takes, TOTAL, type Rule } from '../entries';
import { identityOf, tallies } from './identity';
import { elementTypeOf, type List } from './signatures';

type Entries = readonly List[];

function checked(entries: readonly (List | null)[], { returns }: CallSite): Entries {
  const keys = entries.map((entry) => entry?.[0] ?? refuse("A map's key cannot be NULL."));
  const repeated = tallies(keys).find(({ count }) => count > 1);
  if (repeated) refuse(`A map's keys must differ, but ${showValue(repeated.value, (returns as MapType).key)} repeats.`);
  return entries as Entries;
}

const pairsRule: Rule = (args) => {
  const [key, value] = args.map(({ type }) => elementTypeOf(type));
  return key && value && takes([listType(key), listType(value)], mapType(key, value));
};

const entriesRule: Rule = ([list]) => {
  const entry = list && elementTypeOf(list.type);
  if (entry?.kind !== 'struct' || entry.fields.length !== 2) return undefined;
  return takes([list.type], mapType(entry.fields[0].type, entry.fields[1].type));
};

/** A map, and then values that are compared with its keys or its values. */
const searching =
  (parts: readonly ('key' | 'value')[], returns: (map: MapType) => SqlType = () => BOOLEAN): Rule =>
  ([first, ...wanted]) => {
    let map = first?.type.kind === 'null' ? mapType(NULL, NULL) : first?.type;
    if (map?.kind !== 'map' || wanted.length !== parts.length) return undefined;
    for (const [i, part] of parts.entries()) {
      const type = commonType([{ type: map[part] }, wanted[i]]);
      if (!type) return undefined;
      map = { ...map, [part]: type } as MapType;
    }
    const common = map;
    return takes([common, ...parts.map((part) => common[part])], returns(common));
  };

const mapsRule: Rule = (args) => {
  const type = args.length > 0 ? commonType(args) : undefined;
  return type?.kind === 'map'
    ? takes(
        args.map(() => type),
        type,
      )
    : undefined;
};

function mergeMaps(...maps: (Entries | null)[]): Entries | null {
  if (maps.every((map) => map === null)) return null;
  return [...new Map(maps.flatMap((map) => map ?? []).map((entry) => [identityOf(entry[0]), entry])).values()];
}

const structsRule: Rule = (args) => {
  const types = args.map(({ type }) => type);
  if (types.length === 0 || !types.every((type) => type.kind === 'struct')) return undefined;
  const fields = types.flatMap((type) => type.fields);
  const repeated = tallies(fields.map(({ name }) => name.toLowerCase())).find(({ value, count }) => value && count > 1);
  if (repeated) refuse(`The field "${repeated.value}" is in more than one of the structs.`);
  return takes(types, structType(fields));
};

const fieldsOf = (type: SqlType): readonly Field[] => (type.kind === 'struct' ? type.fields : []);

const ofStruct =
  (returns: (fields: readonly Field[]) => SqlType): Rule =>
  ([arg]) =>
    arg?.type.kind === 'struct' ? takes([arg.type], returns(arg.type.fields)) : undefined;

const same = (a: Value, b: Value): boolean => compareValues(a, b) === 0;

export const mapFunctions = [
  scalar('map([keys, values])', 'A map of two lists of one length; also `MAP {key: value, …}`.', [
    hosted(takes([], mapType(NULL, NULL)), () => [], TOTAL),
    prepared(pairsRule, (site) => (keys: List, values: List) => {
      if (keys.length !== values.length)
        refuse(`A map needs a value for each key, not ${values.length} for ${keys.length}.`);
      return checked(
        keys.map((key, i) => [key, values[i]]),
        site,
      );
    }),
  ]),
  scalar('map_from_entries(entries)', 'A map of a list of structs, each of a key and a value.', [
    prepared(entriesRule, (site) => (entries: Entries) => checked(entries, site)),
  ]),
  scalar('map_concat(map, …)', 'Merges the maps that are not NULL. A key has its last value.', [
    hosted(mapsRule, mergeMaps, { takesNulls: true, givesNulls: true, total: true }),
  ]),
  scalar(
    'map_extract(map, key)',
    "A list of the key's value, which is empty where the map lacks the key.",
    [
      hosted(
        searching(['key'], ({ value }) => listType(value)),
        (map: Entries | null, key: Value) => map && map.filter((entry) => same(entry[0], key)).map((entry) => entry[1]),
        { takesNulls: true, givesNulls: true, total: true },
      ),
    ],
    { aliases: ['element_at'] },
  ),
  scalar('map_contains_value(map, value)', 'Whether some key has the value.', [
    hosted(searching(['value']), (map: Entries, value: Value) => map.some((entry) => same(entry[1], value)), TOTAL),
  ]),
  scalar('map_contains_entry(map, key, value)', 'Whether the key has the value.', [
    hosted(
      searching(['key', 'value']),
      (map: Entries, ...wanted: Value[]) => map.some((entry) => same(entry, wanted)),
      TOTAL,
    ),
  ]),
  scalar('struct_concat(struct, …)', 'A struct with the fields of all. Those of a NULL struct are NULL.', [
    prepared(
      structsRule,
      ({ args }) =>
        (...structs: (List | null)[]) =>
          structs.flatMap((fields, i) => fields ?? fieldsOf(args[i].type).map(() => null)),
      { takesNulls: true, total: true },
    ),
  ]),
  scalar('struct_keys(struct)', 'The names of the fields.', [
    prepared(
      ofStruct(() => listType(VARCHAR)),
      ({ args }) =>
        () =>
          fieldsOf(args[0].type).map(({ name }) => name),
      TOTAL,
    ),
  ]),
  scalar('struct_values(struct)', 'The fields as a row without names.', [
    hosted(
      ofStruct((fields) => structType(fields.map(({ type }) => ({ name: '', type })))),
      (fields: List) => fields,
      TOTAL,
    ),
  ]),
];
