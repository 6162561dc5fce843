/** What is learnt of the values at one path. Shapes merge, so a file's is the same however it is cut into chunks. */
import { ARRAY_TOKEN, OBJECT_TOKEN, STRING_TOKEN } from '../../core/json/tape';
import { listType, mapType, MAX_LEAVES, structType } from '../../core/nested';
import { VARCHAR } from '../../core/types';
import { Slots } from '../csv/slots';
import { uniqueNames } from '../names';
import type { Column } from './column';
import { readings, type Reading } from './readings';
import type { Target } from './vectors';

export interface Shape {
  /** Of the values that are not null: how many there are, and the kinds of their tokens. */
  readonly count: number;
  readonly kinds: number;
  /** A bit for each of the `readings` that holds for them all. */
  readonly holds: number;
  /** Where all are objects, with few enough keys between them to keep apart. */
  readonly members?: ReadonlyMap<string, Shape>;
  /** The elements where all are arrays, and the values where all are objects without `members`. */
  readonly items?: Shape;
}

export const NO_SHAPE: Shape = { count: 0, kinds: 0, holds: -1 };

/** Objects with more keys than `most` between them are maps. From `many` on, that depends on what they hold. */
interface KeyLimits {
  readonly many: number;
  readonly most: number;
}

const NESTED: KeyLimits = { many: 200, most: 2000 };
/** A record's keys are the table's columns, which are given up less readily. */
const TOP: KeyLimits = { many: 1000, most: MAX_LEAVES };
/** Keys are rare where the average one is in less than this share of the objects. */
const RARE = 0.1;

const scratch = new Slots(2);

function holdsFor({ tape: { bytes, words }, tokens, count, kinds }: Column, reading: Reading): boolean {
  const { sure, possible, parse } = reading;
  if (kinds & ~(sure | possible)) return false;
  for (let i = 0; i < count && kinds & possible; i++) {
    const token = tokens[i];
    if (words[token] & possible && !parse(bytes, words[token + 1], words[token + 2], scratch, 0)) return false;
  }
  return true;
}

export function shapeOf(column: Column, limits = TOP): Shape {
  const { count, kinds } = column;
  if (kinds === ARRAY_TOKEN) return { count, kinds, holds: 0, items: shapeOf(column.elements().column, NESTED) };
  if (kinds === OBJECT_TOKEN) {
    const members = column.membersUpTo(limits.most);
    if (!members) return { count, kinds, holds: 0, items: shapeOf(column.values().column, NESTED) };
    const shapes = [...members].map(([key, member]) => [key, shapeOf(member, NESTED)] as const);
    return { count, kinds, holds: 0, members: new Map(shapes) };
  }
  let holds = 0;
  for (const [i, reading] of readings.entries()) {
    const isImplied = reading.widens && holds & (1 << (i - 1));
    if (isImplied || holdsFor(column, reading)) holds |= 1 << i;
  }
  return { count, kinds, holds };
}

/** The shape of an array's elements, or of an object's values whatever their keys. */
const itemsOf = ({ items, members }: Shape): Shape => items ?? merge([NO_SHAPE, ...(members?.values() ?? [])], NESTED);

/** Keys stay in the order in which they first occur. */
export function merge(shapes: readonly Shape[], limits = TOP): Shape {
  const seen = shapes.filter(({ count }) => count > 0);
  if (seen.length <= 1) return seen[0] ?? NO_SHAPE;
  const count = seen.reduce((sum, shape) => sum + shape.count, 0);
  const kinds = seen.reduce((all, shape) => all | shape.kinds, 0);
  const holds = seen.reduce((all, shape) => all & shape.holds, -1);
  if (kinds !== ARRAY_TOKEN && kinds !== OBJECT_TOKEN) return { count, kinds, holds };
  if (seen.every(({ members }) => members)) {
    const byKey = new Map<string, Shape[]>();
    for (const { members = [] } of seen) {
      for (const [key, member] of members) if (!byKey.get(key)?.push(member)) byKey.set(key, [member]);
    }
    if (byKey.size <= limits.most) {
      return { count, kinds, holds, members: new Map([...byKey].map(([key, all]) => [key, merge(all, NESTED)])) };
    }
  }
  return { count, kinds, holds, items: merge(seen.map(itemsOf), NESTED) };
}

const readingOf = ({ count, holds }: Shape): Reading | undefined =>
  count > 0 ? readings.find((_, i) => holds & (1 << i)) : undefined;

/** Whether values of different kinds, or numbers that no one type holds, make it text. */
const isMixed = (shape: Shape): boolean =>
  shape.count > 0 && !shape.items && !shape.members && shape.kinds !== STRING_TOKEN && !readingOf(shape);

/** Whether the keys of objects are data, such as ids, rather than the names of fields. */
function hasDataKeys(shape: Shape, limits: KeyLimits): boolean {
  const { members, count } = shape;
  if (!members?.size) return true;
  if (members.size < limits.many) return false;
  const values = itemsOf(shape);
  const areRare = values.count < RARE * count * members.size;
  return isMixed(values) ? areRare && limits === NESTED : areRare || count === 1 || limits === NESTED;
}

/** The type that holds all the values, with the key of each field. */
export function targetOf(shape: Shape, limits = TOP): Target {
  const { kinds, members } = shape;
  if (kinds !== ARRAY_TOKEN && kinds !== OBJECT_TOKEN) return { type: readingOf(shape)?.type ?? VARCHAR };
  if (!members || hasDataKeys(shape, limits)) {
    const item = targetOf(itemsOf(shape), NESTED);
    return { type: kinds === ARRAY_TOKEN ? listType(item.type) : mapType(VARCHAR, item.type), parts: [item] };
  }
  const keys = [...members.keys()];
  const parts = [...members.values()].map((member) => targetOf(member, NESTED));
  return { type: structType(uniqueNames(keys).map((name, i) => ({ name, type: parts[i].type }))), keys, parts };
}

/** The paths of the fields that are text because their values differ in type. */
export function mixedPaths(shape: Shape, { keys, parts }: Target, path: readonly string[] = []): string[] {
  if (!parts) return isMixed(shape) ? [path.join('.')] : [];
  if (!keys) return mixedPaths(itemsOf(shape), parts[0], path);
  return keys.flatMap((key, i) => mixedPaths(shape.members?.get(key) ?? NO_SHAPE, parts[i], [...path, key]));
}
