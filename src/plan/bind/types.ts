import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { typesByName } from '../../core/type-names';
import * as types from '../../core/types';
import type { TypeName } from '../../sql/ast';

const otherTypes =
  /^(uhugeint|uint128|bit(string)?|bignum|varint|jsonb|variant|geometry|timetz|time with time zone|time_ns|timestamp_(s|ms|ns))$/;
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
