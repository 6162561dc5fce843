import { formatValue } from '../../core/format';
import { fieldName, isNested } from '../../core/nested';
import { describeSketch } from '../../core/sketch';
import type { NestedType, SqlType } from '../../core/types';
import type { Value } from '../../core/values';

/** A value with what is needed to show it. */
export interface Shown {
  readonly value: Value;
  readonly type: SqlType;
  readonly timeZone: string;
}

export interface Item extends Shown {
  /** A field's name, a map's key, or an element's place from 1. */
  readonly label: string;
}

/** Deeper values, and those past about this many characters, are only counted. */
const DEPTH_SHOWN = 2;
const ROOM = 200;

export const countOf = ({ value, type }: Shown): number =>
  value !== null && isNested(type) ? (value as readonly Value[]).length : 0;

export function itemOf({ value, type, timeZone }: Shown, index: number): Item {
  const [item, parent] = [(value as readonly Value[])[index], type as NestedType];
  if (parent.kind === 'list') return { label: String(index + 1), value: item, type: parent.element, timeZone };
  if (parent.kind === 'struct')
    return { label: fieldName(parent.fields[index], index), value: item, type: parent.fields[index].type, timeZone };
  const [key, entry] = item as readonly Value[];
  return { label: formatValue(key, parent.key, timeZone), value: entry, type: parent.value, timeZone };
}

/** A value's exact text, except that a sketch tells what it holds. */
export const shortText = ({ value, type, timeZone }: Shown): string =>
  (type.sketch && value !== null && describeSketch(value as Uint8Array)) || formatValue(value, type, timeZone);

/** One short line. Text is quoted, so that it differs from NULL and from numbers. */
export function compactText(shown: Shown, depth = 0, room = ROOM): string {
  const { value, type } = shown;
  if (value === null || !isNested(type)) {
    const text = shortText(shown);
    return value !== null && type.kind === 'varchar' ? `'${text}'` : text;
  }
  const count = countOf(shown);
  const parts: string[] = [];
  for (
    let left = room;
    depth < DEPTH_SHOWN && parts.length < count && left > 0;
    left -= parts[parts.length - 1].length + 2
  ) {
    const item = itemOf(shown, parts.length);
    parts.push((type.kind === 'list' ? '' : `${item.label}: `) + compactText(item, depth + 1, left));
  }
  if (parts.length < count) parts.push(type.kind === 'struct' ? '…' : `…${count - parts.length}`);
  return type.kind === 'list' ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}
