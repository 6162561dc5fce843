import { LochanError } from '../../core/errors';
import { checkNesting, listType, mapType, structType } from '../../core/nested';
import { didYouMean } from '../../core/suggest';
import { typesByName } from '../../core/type-names';
import * as types from '../../core/types';
import type { TypeName } from '../../sql/ast';

const otherTypes =
  /^(uhugeint|uint128|bit(string)?|bignum|varint|jsonb|variant|geometry|timetz|time with time zone|time_ns|timestamp_(s|ms|ns))$/;
/** The most binary digits that a FLOAT holds. */
const FLOAT_BITS = 24;

function bindNestedType({ name, parts = [], span }: TypeName): types.SqlType {
  const fields = parts.map((part) => ({ name: part.name, type: bindType(part.type) }));
  const isValid =
    name === 'map'
      ? fields.length === 2
      : new Set(fields.map((field) => field.name.toLowerCase())).size === fields.length;
  if (!isValid)
    throw new LochanError(
      'invalid_argument',
      name === 'map' ? 'A MAP has two types: MAP(key, value).' : 'A STRUCT cannot have two fields of one name.',
      span,
    );
  const type =
    name === 'struct'
      ? structType(fields)
      : name === 'map'
        ? mapType(fields[0].type, fields[1].type)
        : listType(fields[0].type);
  checkNesting(type, 'The type');
  return type;
}

export function bindType(node: TypeName): types.SqlType {
  if (node.parts) return bindNestedType(node);
  const { name, modifiers, span } = node;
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
