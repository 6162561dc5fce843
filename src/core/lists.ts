/** Maps a list, and returns the same list where no item changed. */
export function mapList<T>(items: readonly T[], change: (item: T, index: number) => T): readonly T[] {
  const changed = items.map((item, index) => change(item, index));
  return changed.every((item, index) => item === items[index]) ? items : changed;
}

export function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
