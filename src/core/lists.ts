/** Maps a list, and returns the same list where no item changed. */
export function mapList<T>(items: readonly T[], change: (item: T, index: number) => T): readonly T[] {
  const changed = items.map((item, index) => change(item, index));
  return changed.every((item, index) => item === items[index]) ? items : changed;
}
