/** One type for a column that files disagree on, and the way from each file's type to it. */
import { childrenOf, isNested, withChildren } from '../../core/nested';
import { formatValue } from '../../core/format';
import { parserOf } from '../../core/parse';
import { DOUBLE, isExact, isFloating, isNumeric, sameType, typeName, VARCHAR } from '../../core/types';
import type { Field, SqlType } from '../../core/types';
import { LochanError } from '../../core/errors';
import type { Value } from '../../core/values';
import { valueAt, vectorOf, type Vector } from '../../core/vector';
import { asDecimal, commonType } from '../../functions/coercion';

export const placeOf = (fields: readonly Field[], name: string): number =>
  fields.findIndex((field) => field.name.toLowerCase() === name.toLowerCase());

/** Another file may lack what this one requires. */
export function optional({ required, ...type }: SqlType): SqlType {
  const children = childrenOf(type).map(({ name, type }) => ({ name, type: optional(type) }));
  return withChildren(type, children);
}

const isMoment = ({ kind }: SqlType): boolean => kind === 'date' || kind === 'timestamp' || kind === 'timestamptz';

/** Numbers meet in a wider number, dates in a timestamp, structs in one with the fields of both, and all else in text. */
export function widen(a: SqlType, b: SqlType): SqlType {
  if (sameType(a, b) || b.kind === 'null') return a;
  if (a.kind === 'null') return b;
  if (isNested(a) && a.kind === b.kind) {
    const fields = [...childrenOf(a)];
    for (const field of childrenOf(b)) {
      const at = placeOf(fields, field.name);
      if (at < 0) fields.push(field);
      else fields[at] = { name: fields[at].name, type: widen(fields[at].type, field.type) };
    }
    return withChildren(a, fields);
  }
  if (isNumeric(a) && isNumeric(b) && (isFloating(a) || isFloating(b))) return DOUBLE;
  const common = commonType([{ type: a }, { type: b }]);
  if (common && isMoment(a) && isMoment(b)) return common;
  if (!common || !isExact(a) || !isExact(b) || !isExact(common)) return VARCHAR;
  const { precision, scale } = asDecimal(common);
  const holdsAll = [a, b]
    .map(asDecimal)
    .every((own) => own.scale <= scale && own.precision - own.scale <= precision - scale);
  return holdsAll || common.kind === 'integer' ? common : VARCHAR;
}

/** Whether a type, which may be pruned, asks only for what a file's type has as it is. */
export function isPartOf(asked: SqlType, own: SqlType): boolean {
  if (!isNested(asked) || asked.kind !== own.kind) return asked.kind === 'null' || sameType(asked, own);
  const fields = childrenOf(own);
  return childrenOf(asked).every(({ name, type }) =>
    fields.some((field) => field.name === name && isPartOf(type, field.type)),
  );
}

type Converter = (value: Value) => Value;

function converterOfValues(from: SqlType, to: SqlType): Converter {
  if (to.kind === 'null' || from.kind === 'null') return () => null;
  if (sameType(from, to) || (isFloating(from) && isFloating(to))) return (value) => value;
  if (from.kind === 'integer' && isFloating(to)) return Number;
  if (isNested(to)) {
    const fields = childrenOf(from);
    const parts = childrenOf(to).map(({ name, type }) => {
      const at = placeOf(fields, name);
      return { at, convert: at < 0 ? () => null : converter(fields[at].type, type) };
    });
    if (to.kind !== 'struct') return (items) => (items as Value[]).map(parts[0].convert);
    return (values) => parts.map(({ at, convert }) => convert((values as Value[])[at]));
  }
  const parse = parserOf(to, 'UTC');
  return (value) => {
    const text = formatValue(value, from, 'UTC');
    const converted = to.kind === 'varchar' ? text : parse(text);
    if (converted !== undefined) return converted;
    throw new LochanError('conversion', `One file has ${text}, which does not fit the others' ${typeName(to)}.`);
  };
}

export function converter(from: SqlType, to: SqlType): Converter {
  const convert = converterOfValues(from, to);
  return (value) => (value === null ? null : convert(value));
}

export function widenVector(vector: Vector, type: SqlType): Vector {
  const convert = converter(vector.type, type);
  return vectorOf(
    type,
    Array.from({ length: vector.length }, (_, row) => convert(valueAt(vector, row))),
  );
}
