export interface PlanLine {
  readonly text: string;
  readonly change?: 'removed' | 'added';
}

/** Two plans as one listing, by the longest run of operators that they share. Indentation makes no difference. */
export function changesBetween(before: string, after: string): PlanLine[] {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const isKept = (i: number, j: number): boolean => old[i].trim() === now[j].trim();
  const shared = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--)
    for (let j = now.length - 1; j >= 0; j--)
      shared[i][j] = isKept(i, j) ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);

  const lines: PlanLine[] = [];
  for (let [i, j] = [0, 0]; i < old.length || j < now.length;) {
    if (i < old.length && j < now.length && isKept(i, j)) lines.push({ text: now[(i++, j++)] });
    else if (j === now.length || (i < old.length && shared[i + 1][j] >= shared[i][j + 1]))
      lines.push({ text: old[i++], change: 'removed' });
    else lines.push({ text: now[j++], change: 'added' });
  }
  return lines;
}
