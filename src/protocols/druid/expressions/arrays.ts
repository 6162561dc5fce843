/** The functions of Druid's expressions that take arrays or JSON. */
import { atPath, parsePath } from '../paths';
import { asJson, asList, asOutput, asString, asTest, asType, elementOf, NULL, term, unify, type Term } from '../terms';
import { asInteger, asWide, constantOf, type Definition } from './signature';

const taking = (least: number, most: number, translate: Definition['translate']): Definition => ({
  least,
  most,
  translate,
  takesLists: true,
});

/** A function of an array and a value of its kind, or a second array. */
const pair = (write: (list: Term, other: Term) => Term): Definition =>
  taking(2, 2, (list, other) => {
    const [a, b] = unify([asOutput(asList(list)), asOutput(other)]);
    return write(a, b);
  });

const unlessNull = (list: Term, sql: string): Term =>
  term(list.kind, `(CASE WHEN ${list.sql} IS NOT NULL THEN ${sql} END)`, true);
const distinct = (list: Term): Term => term(list.kind, `list_sort(list_distinct(${list.sql}))`, true);
const append = (list: Term, value: Term): Term => unlessNull(list, `list_append(${list.sql}, ${value.sql})`);
const concat = (a: Term, b: Term): Term => unlessNull(a, `list_concat(${a.sql}, ${asList(b).sql})`);

const elementAt = (shift: number): Definition =>
  taking(2, 2, (list, index) => {
    const place = `${asInteger(index).sql} + ${shift}`;
    return term(list.kind, `(CASE WHEN ${place} > 0 THEN list_extract(${asList(list).sql}, ${place}) END)`);
  });

const placeOf = (shift: number): Definition =>
  pair((list, value) => term('long', `(list_position(${list.sql}, ${value.sql}) - ${shift})`));

const contains = pair((list, other) =>
  term('boolean', `${other.isList ? 'list_has_all' : 'list_contains'}(${list.sql}, ${other.sql})`),
);

const partOf = (value: Term, path: Term): Term => atPath(value, parsePath(constantOf(path, 'A JSON path')));

/** The string, number or array at a path. */
export function plainValue(part: Term, type?: string): Term {
  if (part.kind !== 'json') return asType(part, type);
  const { sql } = asJson(part);
  if (part.isList || type?.toUpperCase().includes('ARRAY')) {
    const items = `CASE json_type(${sql}) WHEN 'ARRAY' THEN json_extract_string(${sql}, '$[*]') WHEN 'OBJECT' THEN NULL ELSE ${asList(plainValue(asJson(part))).sql} END`;
    return asType(term('string', `(${items})`, true), type);
  }
  return asType(term('string', `json_extract_string(json_value(${sql}, '$'), '$')`), type);
}

export const arrayFunctions: Readonly<Record<string, Definition>> = {
  cast: taking(2, 2, (value, type) => asType(value, constantOf(type, 'The type of a cast'))),
  array: taking(0, Infinity, (...values) => {
    const items = unify(values.map(asOutput));
    return term(items[0]?.kind ?? 'null', `[${items.map(({ sql }) => sql).join(', ')}]`, true);
  }),
  mv_to_array: taking(1, 1, asList),
  array_to_mv: taking(1, 1, (list) => asString(asList(list))),
  array_length: taking(1, 1, (list) => term('long', `len(${asList(list).sql})`)),
  array_offset: elementAt(1),
  array_ordinal: elementAt(0),
  array_offset_of: placeOf(1),
  array_ordinal_of: placeOf(0),
  array_contains: contains,
  scalar_in_array: taking(2, 2, (value, list) => contains.translate(list, value)),
  array_overlap: pair((a, b) => term('boolean', `list_has_any(${a.sql}, ${asList(b).sql})`)),
  array_append: pair(append),
  array_prepend: taking(2, 2, (value, list) =>
    pair((a, b) => unlessNull(a, `list_prepend(${b.sql}, ${a.sql})`)).translate(list, value),
  ),
  array_concat: pair(concat),
  array_set_add: pair((list, value) => distinct(append(list, value))),
  array_set_add_all: pair((a, b) => distinct(concat(a, b))),
  array_slice: taking(2, 3, (given, start, end) => {
    const [{ sql, kind }, first] = [asList(given), asInteger(start).sql];
    const last = end ? asInteger(end).sql : `len(${sql})`;
    const fits = `${first} BETWEEN 0 AND least(len(${sql}), ${last})`;
    return term(kind, `(CASE WHEN ${fits} THEN list_slice(${sql}, ${first} + 1, ${last}) END)`, true);
  }),
  array_to_string: taking(2, 2, (list, separator) =>
    term('string', `array_to_string(${asString(asList(list)).sql}, ${asString(separator).sql})`),
  ),
  string_to_array: taking(2, 2, (text, pattern) =>
    term('string', `regexp_split_to_array(${asString(text).sql}, ${asString(pattern).sql})`, true),
  ),

  json_value: taking(2, 3, (value, path, type) => plainValue(partOf(value, path), type && constantOf(type, 'A type'))),
  json_query: taking(2, 2, (value, path) => asJson(partOf(value, path))),
  json_keys: taking(2, 2, (value, path) => term('string', `json_keys(${asJson(partOf(value, path)).sql})`, true)),
  json_object: taking(0, Infinity, (...args) =>
    term('json', `json_object(${args.map((arg) => asOutput(arg).sql).join(', ')})`),
  ),
  parse_json: taking(1, 1, (text) => term('json', `CAST(${asString(text).sql} AS JSON)`)),
  try_parse_json: taking(1, 1, (text) => term('json', `TRY_CAST(${asString(text).sql} AS JSON)`)),
  to_json_string: taking(1, 1, (value) => term('string', `CAST(${asJson(value).sql} AS VARCHAR)`)),
};

interface Applier {
  /** Of the lambda's parameters, and of the arguments after it. */
  readonly count: number;
  readonly translate: (parameters: readonly string[], body: (...values: Term[]) => Term, ...args: Term[]) => Term;
}

const overElements = (write: (list: Term, lambda: string, body: Term) => Term): Applier => ({
  count: 1,
  translate: ([parameter], body, given) =>
    write(asList(given), `${asList(given).sql}, lambda ${parameter}:`, body(elementOf(given, parameter))),
});

export const higherOrder: Readonly<Record<string, Applier>> = {
  map: overElements((_, lambda, body) =>
    term(asOutput(body).kind, `list_transform(${lambda} ${asOutput(body).sql})`, true),
  ),
  filter: overElements(({ kind }, lambda, body) =>
    term(kind, `nullif(list_filter(${lambda} ${asTest(body).sql}), [])`, true),
  ),
  any: overElements((_, lambda, body) => term('boolean', `(len(list_filter(${lambda} ${asTest(body).sql})) > 0)`)),
  all: overElements((list, lambda, body) =>
    term('boolean', `(len(list_filter(${lambda} ${asTest(body).sql})) = len(${list.sql}))`),
  ),
  fold: {
    count: 2,
    translate([element, result], body, given, start = NULL) {
      // SQL's reduction keeps one type throughout, so the elements, the start and the results all get it.
      const trial = body(elementOf(given, element), term(start.kind, result));
      const [list, first] = unify([asOutput(asList(given)), start.kind === 'long' ? asWide(start) : start, trial]);
      const [next] = unify([body(elementOf(list, element), term(first.kind, result)), first]);
      return term(first.kind, `list_reduce(${list.sql}, lambda ${result}, ${element}: ${next.sql}, ${first.sql})`);
    },
  },
};
