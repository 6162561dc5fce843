/** The types of columns that events make. A field's first value decides, however the events are cut into batches. */
import { isRecord } from '../../core/events';
import { listType, mapType, structType } from '../../core/nested';
import * as types from '../../core/types';
import type { SqlType, StructType } from '../../core/types';

const ISO_TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d(:?\d\d)?)?$/;
/** An object with more keys, or deeper within others, is more likely data than a record, and is kept as JSON. */
const [MOST_FIELDS, MOST_LEVELS] = [200, 8];

function typeOf(value: unknown, level: number): SqlType {
  if (typeof value === 'boolean') return types.BOOLEAN;
  if (typeof value === 'number') return types.BIGINT;
  if (typeof value === 'bigint') return BigInt.asIntN(64, value) === value ? types.BIGINT : types.HUGEINT;
  if (value instanceof Date || (typeof value === 'string' && ISO_TIMESTAMP.test(value))) return types.TIMESTAMP;
  if (typeof value !== 'object') return types.VARCHAR;
  if (value instanceof Uint8Array || value instanceof ArrayBuffer) return types.BLOB;
  if (level >= MOST_LEVELS) return types.JSON_TEXT;
  if (value instanceof Map) return mapType(types.VARCHAR, types.NULL);
  if (Array.isArray(value)) return listType(types.NULL);
  return Object.keys(value ?? {}).length > MOST_FIELDS ? types.JSON_TEXT : structType([]);
}

function widenStruct(type: StructType, value: Readonly<Record<string, unknown>>, level: number): SqlType {
  let { fields } = type;
  for (const [key, part] of Object.entries(value)) {
    let place = fields.findIndex(({ name }) => name === key);
    if (place < 0) place = fields.findIndex(({ name }) => name.toLowerCase() === key.toLowerCase());
    const before = place < 0 ? types.NULL : fields[place].type;
    const after = widen(before, part, level + 1);
    if (after === before) continue;
    if (place >= 0) fields = fields.map((field, i) => (i === place ? { ...field, type: after } : field));
    else if (key && fields.length < MOST_FIELDS) fields = [...fields, { name: key, type: after }];
  }
  return fields === type.fields ? type : structType(fields);
}

/** The type that also takes a value of its own kind: a fraction, or an object with a new key. Otherwise the same one. */
export function widen(type: SqlType, value: unknown, level = 0): SqlType {
  if (value === null || value === undefined) return type;
  switch (type.kind) {
    case 'null':
      return widen(typeOf(value, level), value, level);
    case 'integer':
      return typeof value === 'number' && !(Number.isInteger(value) && Math.abs(value) < 2 ** 63) ? types.DOUBLE : type;
    case 'list': {
      if (!Array.isArray(value)) return type;
      const element = value.reduce<SqlType>((wide, item) => widen(wide, item, level + 1), type.element);
      return element === type.element ? type : listType(element);
    }
    case 'map': {
      if (!(value instanceof Map)) return type;
      const item = [...value.values()].reduce<SqlType>((wide, item) => widen(wide, item, level + 1), type.value);
      return item === type.value ? type : mapType(type.key, item);
    }
    case 'struct':
      return isRecord(value) ? widenStruct(type, value, level) : type;
    default:
      return type;
  }
}

/** Fills in what no value has shown. */
export function settled(type: SqlType): SqlType {
  switch (type.kind) {
    case 'null':
      return types.VARCHAR;
    case 'list':
      return listType(settled(type.element));
    case 'map':
      return mapType(type.key, settled(type.value));
    case 'struct':
      return type.fields.length
        ? structType(type.fields.map(({ name, type }) => ({ name, type: settled(type) })))
        : types.JSON_TEXT;
    default:
      return type;
  }
}
