export type Extent = readonly [from: number, to: number];

/** The round step that gives about `most` ticks. */
export function roundStep([from, to]: Extent, most: number): number {
  const rough = to / most - from / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

/** Of those that are numbers. The first is the greater where none is. */
export function extentOf(numbers: readonly number[]): Extent {
  let [least, most] = [Infinity, -Infinity];
  for (const number of numbers) {
    if (number < least) least = number;
    if (number > most) most = number;
  }
  return [least, most];
}
