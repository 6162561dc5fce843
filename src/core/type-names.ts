import * as types from './types';

const spellings: readonly (readonly [types.SqlType, string])[] = [
  [types.BOOLEAN, 'boolean, bool, logical'],
  [types.TINYINT, 'tinyint, int1'],
  [types.SMALLINT, 'smallint, int2, int16, short'],
  [types.INTEGER, 'integer, int, int4, int32, signed'],
  [types.BIGINT, 'bigint, int8, int64, long'],
  [types.HUGEINT, 'hugeint, int128'],
  [types.UTINYINT, 'utinyint, uint8'],
  [types.USMALLINT, 'usmallint, uint16'],
  [types.UINTEGER, 'uinteger, uint32'],
  [types.UBIGINT, 'ubigint, uint64'],
  [types.decimalType(18, 3), 'decimal, numeric, dec'],
  [types.FLOAT, 'float, real, float4'],
  [types.DOUBLE, 'double, double precision, float8'],
  [types.VARCHAR, 'varchar, text, string, char, character, character varying, char varying, nchar, nvarchar, bpchar'],
  [types.JSON_TEXT, 'json'],
  [types.BLOB, 'blob, bytea, binary, varbinary, binary varying'],
  ...types.SKETCH_KINDS.map((kind) => [types.sketchType(kind), `${kind}_sketch`] as const),
  [types.UUID, 'uuid, guid'],
  [types.DATE, 'date'],
  [types.TIME, 'time'],
  [types.TIMESTAMP, 'timestamp, datetime, timestamp_us'],
  [types.TIMESTAMPTZ, 'timestamptz, timestamp with time zone'],
  [types.INTERVAL, 'interval'],
];

/** By each of their names, in lower case. */
export const typesByName = new Map(
  spellings.flatMap(([type, names]) => names.split(', ').map((name) => [name, type] as const)),
);
