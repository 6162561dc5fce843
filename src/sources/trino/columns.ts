/** How a column of Trino's becomes one of ours: its type, the SQL that gives it our meaning, and its values. */
import { LochanError } from '../../core/errors';
import { childrenOf, elementOf, listType, mapType, structType } from '../../core/nested';
import { bytesOfUnits, parserOf } from '../../core/parse';
import * as types from '../../core/types';
import type { Value } from '../../core/values';
import type { TypeSignature } from './client';
import type { TrinoColumn, TrinoType } from '../../core/trino-table';

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const quotePath = (path: readonly string[]): string => path.map(quoteName).join('.');

export function typeOf({ rawType, arguments: args }: TypeSignature): TrinoType {
  const children = args.flatMap((arg): TrinoColumn[] => {
    if (arg.kind === 'TYPE') return [{ name: '', type: typeOf(arg.value) }];
    if (arg.kind !== 'NAMED_TYPE') return [];
    return [{ name: arg.value.fieldName?.name ?? '', type: typeOf(arg.value.typeSignature) }];
  });
  return { name: rawType, numbers: args.flatMap((arg) => (arg.kind === 'LONG' ? arg.value : [])), children };
}

const ALIKE = new Map([
  ['boolean', types.BOOLEAN],
  ['tinyint', types.TINYINT],
  ['smallint', types.SMALLINT],
  ['integer', types.INTEGER],
  ['bigint', types.BIGINT],
  ['real', types.FLOAT],
  ['double', types.DOUBLE],
  ['varchar', types.VARCHAR],
  ['varbinary', types.BLOB],
  ['uuid', types.UUID],
  ['date', types.DATE],
  ['time', types.TIME],
]);

/** An expression in Trino's SQL, and the type of ours that it stands for. */
export interface Reading {
  readonly sql: string;
  readonly type: types.SqlType;
}

/** A value as it may travel: a JSON number has only 53 bits, and a zone's name does not tell a repeated hour apart. */
export function forTravel({ sql, type }: Reading): string {
  if (type.kind === 'timestamptz') return `at_timezone(${sql}, 'UTC')`;
  return type.kind === 'integer' && type.bits === 64 ? `CAST(${sql} AS VARCHAR)` : sql;
}

/**
 * Every query starts from this, with push-down and without, so that Trino computes on the very values that we would
 * get. Nothing is computed on the parts of a nested value, so those are made ready to travel at once.
 */
export function readingOf(sql: string, { name, numbers, children }: TrinoType, depth = 0): Reading {
  const alike = ALIKE.get(name);
  if (alike) return { sql, type: alike };
  const item = `x${depth}`;
  const partsOf = (place: (index: number) => string): Reading[] =>
    children.map(({ type }, i) => readingOf(place(i), type, depth + 1));
  const row = (parts: readonly Reading[]): string => `ROW(${parts.map(forTravel).join(', ')})`;
  switch (name) {
    case 'decimal':
      return { sql, type: types.decimalType(numbers[0], numbers[1]) };
    case 'char':
      return { sql: `rtrim(CAST(${sql} AS VARCHAR), ' ')`, type: types.VARCHAR };
    case 'json':
      return { sql: `json_format(${sql})`, type: types.JSON_TEXT };
    case 'timestamp':
    case 'timestamp with time zone':
      return {
        sql: numbers[0] > 6 ? `CAST(${sql} AS ${name.replace('timestamp', 'timestamp(6)')})` : sql,
        type: name === 'timestamp' ? types.TIMESTAMP : types.TIMESTAMPTZ,
      };
    case 'array': {
      const [element] = partsOf(() => item);
      return { sql: `transform(${sql}, ${item} -> ${forTravel(element)})`, type: listType(element.type) };
    }
    case 'map': {
      const entry = partsOf((i) => `${item}[${i + 1}]`);
      return {
        sql: `transform(map_entries(${sql}), ${item} -> ${row(entry)})`,
        type: mapType(entry[0].type, entry[1].type),
      };
    }
    case 'row': {
      const fields = partsOf((i) => `${sql}[${i + 1}]`);
      const type = structType(fields.map(({ type }, i) => ({ name: children[i].name || `v${i + 1}`, type })));
      return { sql: `IF(${sql} IS NOT NULL, ${row(fields)})`, type };
    }
    default:
      return { sql: `CAST(${sql} AS VARCHAR)`, type: types.VARCHAR };
  }
}

type Decoder = (cell: unknown) => Value;

function presentDecoder(type: types.SqlType): Decoder {
  if (type.kind === 'list' || type.kind === 'map') {
    const decode = decoderOf(elementOf(type));
    return (cell) => (cell as unknown[]).map(decode);
  }
  if (type.kind === 'struct') {
    const fields = childrenOf(type).map((field) => decoderOf(field.type));
    return (cell) => fields.map((decode, i) => decode((cell as unknown[])[i]));
  }
  if (type.kind === 'blob') return (cell) => bytesOfUnits(atob(cell as string));
  if (type.kind === 'double') return Number;
  if (type.kind === 'float') return (cell) => Math.fround(Number(cell));
  const parse = parserOf(type);
  const hasYear = type.kind === 'date' || type.kind.startsWith('timestamp');
  return (cell) => {
    if (typeof cell !== 'string') return cell as number | boolean;
    const value = parse(hasYear && cell.startsWith('+') ? cell.slice(1) : cell);
    if (value !== undefined) return value;
    throw new LochanError('conversion', `Trino sent '${cell}', which ${types.typeName(type)} cannot hold.`);
  };
}

/** Reads the JSON of a value that `forTravel` has spelled. */
export function decoderOf(type: types.SqlType): Decoder {
  const decode = presentDecoder(type);
  return (cell) => (cell === null ? null : decode(cell));
}
