import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import * as types from '../../core/types';
import type { TypeName } from '../../sql/ast';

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
  [types.BLOB, 'blob, bytea, binary, varbinary, binary varying'],
  [types.UUID, 'uuid, guid'],
  [types.DATE, 'date'],
  [types.TIME, 'time'],
  [types.TIMESTAMP, 'timestamp, datetime, timestamp_us'],
  [types.TIMESTAMPTZ, 'timestamptz, timestamp with time zone'],
  [types.INTERVAL, 'interval'],
];
const typesByName = new Map(
  spellings.flatMap(([type, names]) => names.split(', ').map((name) => [name, type] as const)),
);

const otherTypes =
  /^(uhugeint|uint128|bit(string)?|bignum|varint|jsonb?|variant|geometry|timetz|time with time zone|time_ns|timestamp_(s|ms|ns))$/;
/** The most binary digits that a FLOAT holds. */
const FLOAT_BITS = 24;

export function bindType({ name, modifiers, span }: TypeName): types.SqlType {
  const type = typesByName.get(name);
  if (!type) {
    if (otherTypes.test(name))
      throw new LochanError('unsupported', `Lochan does not support the type ${name.toUpperCase()}.`, span);
    throw new LochanError(
      'not_found',
      `There is no type named "${name}".${didYouMean(name, typesByName.keys())}`,
      span,
    );
  }
  if (modifiers.length === 0) return type;
  const [precision, scale = 0] = modifiers;
  if (type.kind === 'decimal') {
    const isValid = modifiers.length <= 2 && modifiers.every(Number.isInteger) && precision >= 1 && scale <= precision;
    if (isValid && precision <= types.MAX_PRECISION) return types.decimalType(precision, scale);
    const message = `A DECIMAL has from 1 to ${types.MAX_PRECISION} digits, and no more than that after the point.`;
    throw new LochanError('invalid_argument', message, span);
  }
  if (type.kind === 'float') return precision > FLOAT_BITS ? types.DOUBLE : type;
  // A length limits nothing, and times always have microseconds.
  if (['varchar', 'blob', 'time', 'timestamp', 'timestamptz'].includes(type.kind)) return type;
  throw new LochanError('invalid_argument', `The type ${types.typeName(type)} takes no size.`, span);
}
