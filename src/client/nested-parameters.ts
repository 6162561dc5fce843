/** Lists, structs and maps of parameters, whose items need one type between them. */
import { formatValue } from '../core/format';
import { childrenOf, isNested, listType, mapType, structType, withChildren } from '../core/nested';
import { DOUBLE, isNumeric, NULL, sameType, TIMESTAMPTZ, VARCHAR, type SqlType } from '../core/types';
import { fromInteger, toInteger, type Value } from '../core/values';
import type { Constant } from '../plan/bind/environment';

function commonType(a: SqlType | undefined, b: SqlType): SqlType | undefined {
  if (!a || b.kind === 'null' || sameType(a, b)) return a;
  if (a.kind === 'null') return b;
  if (isNested(a) || isNested(b)) {
    if (a.kind !== b.kind) return undefined;
    const fields = new Map(childrenOf(a).map(({ name, type }) => [name, type]));
    for (const { name, type } of childrenOf(b)) {
      const common = commonType(fields.get(name) ?? NULL, type);
      if (!common) return undefined;
      fields.set(name, common);
    }
    return withChildren(
      a,
      Array.from(fields, ([name, type]) => ({ name, type })),
    );
  }
  // `rows()` gives text for the numbers and times that would lose digits.
  if (a.kind === 'varchar' || b.kind === 'varchar') return VARCHAR;
  if (a.kind === 'integer' && b.kind === 'integer') return a.bits > b.bits ? a : b;
  if (isNumeric(a) && isNumeric(b)) return DOUBLE;
  return a.kind.startsWith('timestamp') && b.kind.startsWith('timestamp') ? TIMESTAMPTZ : undefined;
}

function convert(value: Value, from: SqlType, to: SqlType): Value {
  if (value === null || from === to) return value;
  const [items, given, wanted] = [value as readonly Value[], childrenOf(from), childrenOf(to)];
  if (to.kind === 'struct') {
    return wanted.map(({ name, type }) => {
      const index = given.findIndex((field) => field.name === name);
      return index < 0 ? null : convert(items[index], given[index].type, type);
    });
  }
  if (isNested(to)) return items.map((item) => convert(item, given[0].type, wanted[0].type));
  if (from.kind === to.kind && to.kind !== 'integer') return value;
  if (to.kind === 'varchar') return formatValue(value, from);
  return to.kind === 'double' ? Number(formatValue(value, from)) : fromInteger(toInteger(value), to);
}

/** Undefined where the items have no type in common. */
export function listOf(items: readonly Constant[]): Constant | undefined {
  const element = items.map(({ type }) => type).reduce<SqlType | undefined>(commonType, NULL);
  return element && { type: listType(element), value: items.map(({ value, type }) => convert(value, type, element)) };
}

export const structOf = (names: readonly string[], fields: readonly Constant[]): Constant => ({
  type: structType(fields.map(({ type }, i) => ({ name: names[i], type }))),
  value: fields.map(({ value }) => value),
});

export function mapOf(keys: readonly Constant[], values: readonly Constant[]): Constant | undefined {
  const [keyList, valueList] = [listOf(keys), listOf(values)];
  if (!keyList || !valueList || keys.some(({ value }) => value === null)) return undefined;
  const [key, value] = [keyList, valueList].map(({ type }) => childrenOf(type)[0].type);
  const items = valueList.value as readonly Value[];
  return { type: mapType(key, value), value: (keyList.value as readonly Value[]).map((item, i) => [item, items[i]]) };
}
