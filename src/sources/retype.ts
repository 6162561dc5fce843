import { LochanError } from '../core/errors';
import { formatValue } from '../core/format';
import { childrenOf, isNested } from '../core/nested';
import { parserOf, type Parser } from '../core/parse';
import { sameType, typeName, type SqlType } from '../core/types';
import { valueAt, vectorOf, type ListVector, type StructVector, type Vector } from '../core/vector';

/** Reads text as a cast does, except that a fraction does not fit an integer type. */
export function strictParser(type: SqlType, timeZone: string): Parser {
  const parse = parserOf(type, timeZone);
  return type.kind === 'integer' ? (text) => (/\.\d*[1-9]|e-/i.test(text) ? undefined : parse(text)) : parse;
}

/** A struct's fields match by name. One that the file lacks is NULL, and one that the type lacks would be lost. */
function retypeParts(vector: ListVector | StructVector, type: SqlType, timeZone: string, subject: string): Vector {
  const wanted = childrenOf(type);
  if (vector.layout === 'list')
    return { ...vector, type, child: retype(vector.child, wanted[0].type, timeZone, subject) };
  const given = new Map(
    childrenOf(vector.type).map(({ name }, i) => [name.toLowerCase(), { name, child: vector.children[i] }]),
  );
  const children = wanted.map((field) => {
    const child = given.get(field.name.toLowerCase())?.child;
    given.delete(field.name.toLowerCase());
    return child
      ? retype(child, field.type, timeZone, subject)
      : vectorOf(field.type, new Array<null>(vector.length).fill(null));
  });
  const [extra] = given.values();
  if (extra)
    throw new LochanError('type_mismatch', `${subject} has a field "${extra.name}", which ${typeName(type)} lacks.`);
  return { ...vector, type, children };
}

/** Gives a file's column the type that was asked for, by way of each value's text. `subject` names the column. */
export function retype(vector: Vector, type: SqlType, timeZone: string, subject: string): Vector {
  if (sameType(vector.type, type)) return vector;
  if (isNested(type) && type.kind === vector.type.kind)
    return retypeParts(vector as ListVector | StructVector, type, timeZone, subject);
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
