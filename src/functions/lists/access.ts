/** The functions of lists, structs and maps that become loops over the value where it lies. */
import { LochanError } from '../../core/errors';
import { childrenOf, listType, structType } from '../../core/nested';
import { didYouMean } from '../../core/suggest';
import { BIGINT, BOOLEAN, NULL, type SqlType, type StructType } from '../../core/types';
import type { Composer, Macro } from '../definition';
import { macro, refuse, taking } from '../entries';
import { isLookedUp } from './position';

/** What a function of text is called when it is given a list, a struct or a map. */
const spellings = new Map([
  ['length list', 'array_length'],
  ['len list', 'array_length'],
  ['contains list', 'list_contains'],
  ['contains map', 'map_contains'],
  ['array_extract list', 'list_extract'],
  ['array_extract struct', 'struct_extract'],
  ['array_extract map', 'map_extract_value'],
  ['array_slice list', 'list_slice'],
]);

export const listSpelling = (name: string, [first]: readonly (SqlType | undefined)[]): string =>
  spellings.get(`${name} ${first?.kind}`) ?? name;

/** An expansion whose first argument is a list or a map, with from `least` to `most` arguments in all. */
const over =
  (kind: 'list' | 'map', [least, most = least]: readonly number[], expand: Macro['expand']): Macro['expand'] =>
  (compose, [first, ...rest], constants) => {
    if (constants.length < least || constants.length > most) return undefined;
    const type = constants[0].type;
    if (type.kind !== 'null') return type.kind === kind ? expand(compose, [first, ...rest], constants) : undefined;
    const absent = compose.literal(null, kind === 'list' ? listType(NULL) : { kind, key: NULL, value: NULL });
    return expand(compose, [absent, ...rest], constants);
  };

function fieldIndex({ fields }: StructType, name: string): number {
  const exact = fields.findIndex((field) => field.name === name);
  const index = exact >= 0 ? exact : fields.findIndex((field) => field.name.toLowerCase() === name.toLowerCase());
  if (index >= 0) return index;
  const names = fields.map((field) => field.name).filter(Boolean);
  const listing = names.length
    ? ` The fields are ${names.slice(0, 8).join(', ')}${names.length > 8 ? ' and more' : ''}.`
    : ' The fields of a row value go by their place, as in row[1].';
  throw new LochanError('not_found', `There is no field named "${name}".${didYouMean(name, names) || listing}`);
}

const structExtract = taking(2, ({ field, literal }, [struct], [{ type }, { constant: key }]) => {
  if (type.kind === 'null') return literal(null, NULL);
  if (type.kind !== 'struct') return undefined;
  if (typeof key === 'string') return field(struct, fieldIndex(type, key));
  if (typeof key === 'number' && type.fields[key - 1]?.name === '') return field(struct, key - 1);
  return refuse('A field is chosen by a constant: its name, or in a row value its place from 1.');
});

const slice = over('list', [3, 4], (compose, [list, ...bounds], constants) => {
  const { call, cast, compare, filterElements, literal, operation } = compose;
  const [first, last] = bounds.map((bound) => cast(bound, BIGINT));
  if (bounds.length === 2) return operation('slice', list, first, last);
  const step = Number(constants[3].constant ?? 0);
  if (!Number.isInteger(step) || step === 0)
    return refuse('The step of a slice is a constant integer other than zero.');
  const whole =
    step > 0 ? operation('slice', list, first, last) : call('list_reverse', operation('slice', list, last, first));
  const [one, stride] = [1n, BigInt(Math.abs(step))].map((value) => literal(value, BIGINT));
  return filterElements(whole, (_, place) => compare('=', call('%', place, stride), call('%', one, stride)));
});

function has<E>(compose: Composer<E>, list: E, value: E, keyOf = (element: E): E => element): E {
  const { compare, filterElements, isNull, literal, operation, when } = compose;
  const matches = filterElements(list, (element) => compare('=', keyOf(element), value));
  return when(isNull(value), literal(null, NULL), compare('>', operation('length', matches), literal(0n, BIGINT)));
}

const contains: Macro['expand'] = (compose, [list, value], [{ type, constant }, wanted]) => {
  const { call, compare, isNull, literal, when } = compose;
  const { kind } = childrenOf(type)[0].type;
  // Only for these is it sure that a comparison and `list_position` convert their arguments alike.
  const isPlain = kind === wanted.type.kind && (kind === 'integer' || kind === 'varchar');
  if (!isPlain || !isLookedUp(constant)) return has(compose, list, value);
  const isAbsent = isNull(call('list_position', list, value));
  return when(isNull(value), literal(null, NULL), compare('<>', isAbsent, literal(true, BOOLEAN)));
};

const length: Macro['expand'] = ({ operation }, [list], [, dimension]) =>
  !dimension || Number(dimension.constant) === 1 ? operation('length', list) : undefined;
const ofEntries = (index: number): Macro['expand'] =>
  over('map', [1], ({ mapElements, field }, [map]) => mapElements(map, (entry) => field(entry, index)));

/** The binder makes these itself, since their arguments are lambdas, have names, or make rows. */
const special = (usage: string, help: string, aliases?: string[]): Macro =>
  macro(usage, help, () => undefined, { aliases });

const SUMMARIES =
  'sum min max avg count first last any_value product median mode mad entropy bool_and bool_or bit_and bit_or bit_xor string_agg stddev_pop stddev_samp var_pop var_samp sem skewness kurtosis kurtosis_pop approx_count_distinct histogram';

export const accessFunctions = [
  macro(
    'list_value(value, …)',
    '`[a, b]`: a list of the values.',
    ({ build, typeOf, unify }, args) => {
      const elements = unify(...args);
      return build(listType(elements.length ? typeOf(elements[0]) : NULL), elements);
    },
    { aliases: ['list_pack', 'array_value'] },
  ),
  macro('row(value, …)', '`(a, b)`: a struct whose fields have no names.', ({ build }, args, constants) =>
    args.length ? build(structType(constants.map(({ type }) => ({ name: '', type }))), args) : undefined,
  ),
  special('struct_pack(name := value, …)', '`{name: value}`: a struct of the values.'),
  special('struct_insert(struct, name := value, …)', 'The struct with more fields.'),
  special('struct_update(struct, name := value, …)', 'The struct with those fields replaced, or added.'),
  macro('struct_extract(struct, name)', '`struct.name`: one field.', structExtract),
  macro(
    'list_extract(list, place)',
    '`list[place]`: one element, counted from 1, or from the end if negative; NULL if there is none.',
    over('list', [2], ({ cast, operation }, [list, place]) => operation('element', list, cast(place, BIGINT))),
    { aliases: ['list_element'] },
  ),
  macro('list_slice(list, first, last[, step])', '`list[first:last]`: the elements between, both included.', slice),
  macro('array_length(list[, 1])', 'The number of elements, as `len(list)` gives it.', over('list', [1, 2], length)),
  macro(
    'list_contains(list, value)',
    '`value IN list`: whether an element equals the value.',
    over('list', [2], contains),
    { aliases: ['list_has', 'array_contains', 'array_has'] },
  ),
  special('list_transform(list, lambda x[, place]: value)', 'The value for each element.', [
    'array_transform',
    'list_apply',
    'array_apply',
    'apply',
  ]),
  special('list_filter(list, lambda x[, place]: condition)', 'The elements that meet the condition.', [
    'array_filter',
    'filter',
  ]),
  special('list_reduce(list, lambda result, x[, place]: value[, start])', 'Folds the elements into one value.', [
    'array_reduce',
    'reduce',
  ]),
  macro(
    'list_aggregate(list, name, …)',
    'The aggregate of that name over the elements.',
    over('list', [2, Infinity], ({ summarize }, [list, , ...more], [, { constant: name }]) =>
      typeof name === 'string' ? summarize(name, list, ...more) : undefined,
    ),
    { aliases: ['list_aggr', 'array_aggregate', 'array_aggr', 'aggregate'] },
  ),
  ...SUMMARIES.split(' ').map((name) =>
    macro(
      `list_${name}(list)`,
      `\`${name}\` over the elements.`,
      over('list', [1], ({ summarize }, [list]) => summarize(name, list)),
    ),
  ),
  special(
    'unnest(value[, recursive := true])',
    'A row for each element of a list, or a column for each field of a struct.',
  ),
  special('generate_subscripts(list, 1)', 'A row for each place in the list, from 1.'),
  special('regexp_split_to_table(text, pattern)', 'A row for each piece of `regexp_split_to_array`.'),
  macro(
    'cardinality(map)',
    'The number of entries.',
    over('map', [1], ({ cast, operation }, [map]) => cast(operation('length', map), { ...BIGINT, signed: false })),
  ),
  macro('map_keys(map)', 'The keys, as a list.', ofEntries(0)),
  macro('map_values(map)', 'The values, as a list.', ofEntries(1)),
  macro(
    'map_entries(map)',
    'A list of structs of `key` and `value`.',
    over('map', [1], ({ mapElements }, [map]) => mapElements(map, (entry) => entry)),
  ),
  macro(
    'map_contains(map, key)',
    'Whether the map has the key.',
    over('map', [2], (compose, [map, key]) => has(compose, map, key, (entry) => compose.field(entry, 0))),
  ),
  macro(
    'map_extract_value(map, key)',
    "`map[key]`: the key's value, or NULL.",
    over('map', [2], ({ compare, field, filterElements, literal, operation }, [map, key]) => {
      const matches = filterElements(map, (entry) => compare('=', field(entry, 0), key));
      return field(operation('element', matches, literal(1n, BIGINT)), 1);
    }),
  ),
];
