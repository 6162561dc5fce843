/** Druid's functions of multi-value dimensions, which are lists here. A lone value counts as a list of one. */
import { listType } from '../../core/nested';
import { BIGINT, NULL, VARCHAR } from '../../core/types';
import type { Composer, Macro } from '../definition';
import { macro, taking } from '../entries';

function asList<E>({ build, isNull, literal, typeOf, when }: Composer<E>, value: E): E {
  const type = typeOf(value);
  if (type.kind === 'list') return value;
  const none = literal(null, listType(type.kind === 'null' ? VARCHAR : type));
  return type.kind === 'null' ? none : when(isNull(value), none, build(listType(type), [value]));
}

/** An expansion of `count` arguments, whose first is made a list. */
const ofList = (count: number, expand: Macro['expand']): Macro['expand'] =>
  taking(count, (compose, [list, ...rest], constants) => expand(compose, [asList(compose, list), ...rest], constants));

const plus = <E>({ call, literal }: Composer<E>, place: E, step: bigint): E => call('+', place, literal(step, BIGINT));

/** Unlike `list_contains`, it finds a NULL. */
const holds = <E>({ call, coalesce, compare, literal }: Composer<E>, list: E, value: E): E =>
  compare('>', coalesce(call('list_position', list, value), literal(0n, BIGINT)), literal(0n, BIGINT));

/** Druid has no empty list: a dimension without values is NULL. */
function kept<E>({ compare, filterElements, literal, operation, when }: Composer<E>, list: E, test: (x: E) => E): E {
  const rest = filterElements(list, test);
  return when(compare('=', operation('length', rest), literal(0n, BIGINT)), literal(null, NULL), rest);
}

const filter = (test: <E>(compose: Composer<E>, element: E, other: E) => E): Macro['expand'] =>
  ofList(2, (compose, [list, other]) => kept(compose, list, (element) => test(compose, element, other)));

const elementAt = (first: bigint): Macro['expand'] =>
  ofList(2, (compose, [list, given]) => {
    const { cast, compare, literal, operation, when } = compose;
    const place = plus(compose, cast(given, BIGINT), 1n - first);
    return when(compare('>', place, literal(0n, BIGINT)), operation('element', list, place), literal(null, NULL));
  });

const placeOf = (first: bigint): Macro['expand'] =>
  ofList(2, (compose, [list, value]) => plus(compose, compose.call('list_position', list, value), first - 1n));

const withOthers = (one: string, several: string): Macro['expand'] =>
  ofList(2, ({ call }, args, [, { type }]) => call(type.kind === 'list' ? several : one, ...args));

/** As Druid's, these give NULL for a NULL list. */
function unlessNull<E>({ isNull, literal, when }: Composer<E>, list: E, result: E): E {
  return when(isNull(list), literal(null, NULL), result);
}

const slice: Macro['expand'] = (compose, [given, start, end], { length }) => {
  if (length < 2 || length > 3) return undefined;
  const { cast, compare, literal, operation, when } = compose;
  const [list, zero] = [asList(compose, given), literal(0n, BIGINT)];
  const [from, to] = [cast(start, BIGINT), length > 2 ? cast(end, BIGINT) : operation('length', list)];
  const isOutside = compare('<', compose.call('least', from, to), zero);
  return when(isOutside, literal(null, NULL), operation('slice', list, plus(compose, from, 1n), to));
};

export const multiValueFunctions = [
  macro(
    'mv_to_array(values)',
    'The values as a list.',
    ofList(1, (_, [list]) => list),
    { aliases: ['array_to_mv'] },
  ),
  macro(
    'mv_length(values)',
    'The number of values.',
    ofList(1, ({ operation }, [list]) => operation('length', list)),
  ),
  macro(
    'mv_contains(values, x)',
    'Whether x is among the values; for a list, whether all of it is.',
    withOthers('list_contains', 'list_has_all'),
  ),
  macro('mv_overlap(values, list)', 'Whether any value is in the list.', withOthers('list_contains', 'list_has_any')),
  macro(
    'mv_filter_only(values, list)',
    'The values that are in the list. As with the other filters, NULL if none is left.',
    filter((compose, element, list) => holds(compose, asList(compose, list), element)),
  ),
  macro(
    'mv_filter_none(values, list)',
    'The values that are not in the list.',
    filter((compose, element, list) => compose.isNull(compose.call('list_position', asList(compose, list), element))),
  ),
  macro(
    'mv_filter_regex(values, pattern)',
    'The values that match a regular expression as a whole.',
    filter(({ call }, element, pattern) => call('regexp_full_match', element, pattern)),
  ),
  macro(
    'mv_filter_prefix(values, prefix)',
    'The values that start with a prefix.',
    filter(({ call }, element, prefix) => call('starts_with', element, prefix)),
  ),
  macro('mv_offset(values, place)', 'The value at a place, counted from 0.', elementAt(0n)),
  macro('mv_ordinal(values, place)', 'The value at a place, counted from 1.', elementAt(1n)),
  macro('mv_offset_of(values, x)', 'Where x first is, counted from 0; NULL if it is not there.', placeOf(0n)),
  macro('mv_ordinal_of(values, x)', 'Where x first is, counted from 1; NULL if it is not there.', placeOf(1n)),
  macro('mv_slice(values, start[, end])', 'The values from a place, counted from 0, to just before another.', slice),
  macro(
    'mv_append(values, x)',
    'The values, and then x.',
    ofList(2, (compose, [list, value]) => unlessNull(compose, list, compose.call('list_append', list, value))),
  ),
  macro(
    'mv_prepend(x, values)',
    'x, and then the values.',
    taking(2, (compose, [value, list]) =>
      unlessNull(compose, list, compose.call('list_prepend', value, asList(compose, list))),
    ),
  ),
  macro(
    'mv_concat(values, others)',
    'The values, and then the others.',
    ofList(2, (compose, [list, others]) =>
      unlessNull(compose, list, compose.call('list_concat', list, asList(compose, others))),
    ),
  ),
  macro(
    'mv_to_string(values, separator)',
    'Joins the values that are not NULL.',
    ofList(2, ({ call }, args) => call('array_to_string', ...args)),
  ),
  macro(
    'string_to_mv(text, separator)',
    'The pieces between separators.',
    taking(2, ({ call }, args) => call('string_split', ...args)),
  ),
];
