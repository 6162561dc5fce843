/** Lists, structs and maps as trees of types. */
import { LochanError } from './errors';
import type { Field, ListType, MapType, NestedType, SqlType, StructType } from './types';

/** The most lists, structs and maps that may lie one within another. Levels then fit a byte. */
export const MAX_DEPTH = 64;
/** The most leaf fields in one column. */
export const MAX_LEAVES = 10_000;

export const isNested = (type: SqlType): type is NestedType =>
  type.kind === 'list' || type.kind === 'struct' || type.kind === 'map';

export const listType = (element: SqlType): ListType => ({ kind: 'list', element });
export const structType = (fields: readonly Field[]): StructType => ({ kind: 'struct', fields });
export const mapType = (key: SqlType, value: SqlType): MapType => ({ kind: 'map', key, value });
export const required = <Type extends SqlType>(type: Type): Type => ({ ...type, required: true });

/** In results, the fields of a struct made by `row(…)` are numbered. */
export const fieldName = ({ name }: Field, index: number): string => name || `v${index + 1}`;

/** A map is a list of entries, each a struct of `key` and `value`. */
export function elementOf(type: ListType | MapType): SqlType {
  if (type.kind === 'list') return type.element;
  return required(
    structType([
      { name: 'key', type: type.key },
      { name: 'value', type: type.value },
    ]),
  );
}

/** A struct's fields, or the one `element` of a list or a map. */
export function childrenOf(type: SqlType): readonly Field[] {
  if (type.kind === 'struct') return type.fields;
  return type.kind === 'list' || type.kind === 'map' ? [{ name: 'element', type: elementOf(type) }] : [];
}

/** The same type with other children, which stand for those of `childrenOf`. */
export function withChildren<Type extends SqlType>(type: Type, children: readonly Field[]): Type {
  if (type.kind === 'struct') return { ...type, fields: children };
  if (type.kind === 'list') return { ...type, element: children[0].type };
  if (type.kind !== 'map') return type;
  const [key, value] = childrenOf(children[0].type);
  return { ...type, key: key.type, value: value.type };
}

/** Refuses a type that is past the limits. `subject` starts the message, as in `The column "a"`. */
export function checkNesting(type: SqlType, subject: string): void {
  let leafCount = 0;
  const visit = (part: SqlType, depth: number): void => {
    if (depth > MAX_DEPTH) throw tooDeep(subject);
    const children = childrenOf(part.kind === 'map' ? elementOf(part) : part);
    if (children.length === 0 && ++leafCount > MAX_LEAVES) {
      throw new LochanError(
        'limit_exceeded',
        `${subject} has more than ${MAX_LEAVES.toLocaleString('en')} fields. Keep fewer of them, or use a map.`,
      );
    }
    for (const child of children) visit(child.type, depth + 1);
  };
  visit(type, 0);
}

export const tooDeep = (subject: string): LochanError =>
  new LochanError('limit_exceeded', `${subject} is nested more than ${MAX_DEPTH} levels deep. Flatten some of it.`);
