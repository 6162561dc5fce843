/** Names as DuckDB makes them: a missing one is `column2` by its position, and a repeated one gets `_1`, `_2`… */
export function uniqueNames(names: readonly string[]): string[] {
  const digits = String(names.length - 1).length;
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return names.map((given, position) => {
    const base = given || `column${String(position).padStart(digits, '0')}`;
    let [name, count] = [base, repeats.get(base.toLowerCase()) ?? 0];
    while (taken.has(name.toLowerCase())) name = `${base}_${++count}`;
    repeats.set(base.toLowerCase(), count);
    taken.add(name.toLowerCase());
    return name;
  });
}
