import fc from 'fast-check';
import {
  childrenOf,
  elementOf,
  isNested,
  listType,
  mapType,
  required,
  structType,
  withChildren,
} from '../../../src/core/nested';
import * as types from '../../../src/core/types';
import { decode } from '../storage/decode';

const { BIGINT, VARCHAR } = types;
export const struct = (fields) => structType(Object.entries(fields).map(([name, type]) => ({ name, type })));
const repeated = (type) => required(listType(required(type)));

/** The schema and the two records of the paper's Figure 2. */
export const DOCUMENT = required(
  struct({
    DocId: required(BIGINT),
    Links: struct({ Backward: repeated(BIGINT), Forward: repeated(BIGINT) }),
    Name: repeated(struct({ Language: repeated(struct({ Code: required(VARCHAR), Country: VARCHAR })), Url: VARCHAR })),
  }),
);
// prettier-ignore
export const DOCUMENTS = [
  [10n, [[], [20n, 40n, 60n]], [[[['en-us', 'us'], ['en', null]], 'http://A'], [[], 'http://B'], [[['en-gb', 'gb']], null]]],
  [20n, [[10n, 30n], [80n]], [[[], 'http://C']]],
];

const leafValues = new Map([
  [types.BOOLEAN, fc.boolean()],
  [types.INTEGER, fc.integer()],
  [types.SMALLINT, fc.integer({ min: 0, max: 255 })],
  [BIGINT, fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })],
  [types.HUGEINT, fc.bigInt({ min: -(2n ** 100n), max: 2n ** 100n })],
  [types.DOUBLE, fc.double()],
  [VARCHAR, fc.string({ maxLength: 4 })],
]);

const maybeRequired = (type) => fc.tuple(type, fc.boolean()).map(([t, is]) => (is ? required(t) : t));

function typeOf(depth) {
  const leaf = fc.constantFrom(...leafValues.keys());
  return depth === 0 ? maybeRequired(leaf) : fc.oneof(maybeRequired(leaf), nestedType(depth));
}

export function nestedType(depth = 4) {
  const inner = typeOf(depth - 1);
  const fields = fc.array(inner, { minLength: 1, maxLength: 4 });
  return maybeRequired(
    fc.oneof(
      { weight: 2, arbitrary: inner.map(listType) },
      { weight: 3, arbitrary: fields.map((all) => structType(all.map((type, i) => ({ name: `f${i}`, type })))) },
      { weight: 1, arbitrary: inner.map((value) => mapType(required(VARCHAR), value)) },
    ),
  );
}

export function valueOf(type) {
  const value =
    type.kind === 'struct'
      ? fc.tuple(...type.fields.map((field) => valueOf(field.type)))
      : isNested(type)
        ? fc.uniqueArray(valueOf(elementOf(type)), {
            maxLength: 3,
            selector: (item) => (type.kind === 'map' ? item[0] : {}),
          })
        : [...leafValues].find(([leaf]) => types.sameType(leaf, type))[1];
  return type.required ? value : fc.option(value, { freq: 4 });
}

/** Some of a type's fields, in any order, with some parts left unread. */
export function prunedOf(type) {
  const pruneField = (field) =>
    fc
      .oneof({ weight: 6, arbitrary: prunedOf(field.type) }, { weight: 1, arbitrary: fc.constant(types.NULL) })
      .map((t) => ({ ...field, type: t }));
  if (type.kind === 'map') return prunedOf(type.value).map((value) => mapType(type.key, value));
  const fields = type.kind === 'struct' ? fc.shuffledSubarray([...type.fields]) : fc.constant(childrenOf(type));
  return fields.chain((kept) => fc.tuple(...kept.map(pruneField))).map((kept) => withChildren(type, kept));
}

export function prune(value, type, pruned) {
  if (value === null || pruned.kind === 'null') return null;
  if (!isNested(type)) return value;
  if (type.kind !== 'struct') return value.map((item) => prune(item, elementOf(type), elementOf(pruned)));
  return pruned.fields.map((field) => {
    const index = type.fields.findIndex(({ name }) => name === field.name);
    return index < 0 ? null : prune(value[index], type.fields[index].type, field.type);
  });
}

/** Reads a loaded nested column by nothing but what stripe.ts says. */
export function recordsOf({ bytes, encoding }) {
  function slotsOf(node) {
    if (node.kind === 'leaf') return decode({ ...node.stripe, bytes: bytes.subarray(node.at) });
    const children = (node.children ?? [node.child]).map(slotsOf);
    const offsets = node.kind === 'list' && new Int32Array(bytes.buffer, node.offsetsAt, node.slotCount + 1);
    return Array.from({ length: node.slotCount }, (_, slot) => {
      const items = offsets
        ? children[0].slice(offsets[slot], offsets[slot + 1])
        : children.map((child) => child[slot]);
      if (node.nullsAt === undefined || !bytes[node.nullsAt + slot]) return items;
      return (offsets ? items.length === 0 : items.every((item) => item === null)) ? null : 'something under a NULL';
    });
  }
  return slotsOf(encoding.root);
}
