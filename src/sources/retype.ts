import { LochanError } from '../core/errors';
import { formatValue } from '../core/format';
import { parserOf, type Parser } from '../core/parse';
import { sameType, typeName, type SqlType } from '../core/types';
import { valueAt, vectorOf, type Vector } from '../core/vector';

/** Reads text as a cast does, except that a fraction does not fit an integer type. */
export function strictParser(type: SqlType, timeZone: string): Parser {
  const parse = parserOf(type, timeZone);
  return type.kind === 'integer' ? (text) => (/\.\d*[1-9]|e-/i.test(text) ? undefined : parse(text)) : parse;
}

/** Gives a file's column the type that was asked for, by way of each value's text. `subject` names the column. */
export function retype(vector: Vector, type: SqlType, timeZone: string, subject: string): Vector {
  if (sameType(vector.type, type)) return vector;
  const parse = strictParser(type, timeZone);
  const values = Array.from({ length: vector.length }, (_, row) => {
    const value = valueAt(vector, row);
    if (value === null) return null;
    const text = formatValue(value, vector.type, timeZone);
    const fitted = parse(text);
    if (fitted !== undefined) return fitted;
    throw new LochanError('conversion', `${subject} has "${text.slice(0, 80)}", which does not fit ${typeName(type)}.`);
  });
  return vectorOf(type, values);
}
