import type { Column } from './items';
import { partsOf } from './paths';

/** A column, or a field within one. */
export type Field = Pick<Column, 'name' | 'type'> & Partial<Column>;

/** A type without the fields of its struct. */
export const shortType = (type: string): string => type.replace(/^STRUCT\(.*\)/s, 'STRUCT');

/** The fields of a struct, or of a list of structs, from its type as SQL spells it. */
export function fieldsIn(type: string): Field[] {
  const inside = /^STRUCT\((.*)\)(\[\])*$/s.exec(type)?.[1] ?? '';
  const fields: string[][] = [[]];
  let depth = 0;
  for (const [piece] of inside.matchAll(/"(?:[^"]|"")*"|[^\s"(),]+|[^]/g)) {
    depth += Number(piece === '(') - Number(piece === ')');
    if (piece === ',' && depth === 0) fields.push([]);
    else if (piece.trim() || fields[fields.length - 1].length > 0) fields[fields.length - 1].push(piece);
  }
  return fields.flatMap(([name, ...rest]) => (name ? { name: partsOf(name)[0], type: rest.join('').trim() } : []));
}
