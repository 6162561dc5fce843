/** A leaf's figures travel as one list of numbers, which is many times quicker to clone than their objects. */
import type { Figures, Stretch, Tally } from './protocol';

const KINDS = ['pipeline', 'operator', 'exchange'] as const;
const TALLIED = ['rows', 'sink', 'rowsScanned', 'segmentsScanned', 'bytesFetched', 'bytesRead', ...KINDS] as const;

/**
 * `isCut` and the number of tallies. Then each tally: its node, `isRepeated` and `TALLIED`, with NaN for what it lacks.
 * Then each stretch: its kind, node, start and end, and either NaN or the five figures of its segment.
 */
export type PackedFigures = readonly number[];

export function packFigures({ tallies, stretches, isCut }: Figures): PackedFigures {
  const packed = [Number(isCut), tallies.size];
  for (const [node, tally] of tallies) {
    packed.push(node, Number(!!tally.isRepeated));
    for (const name of TALLIED) packed.push(tally[name] ?? NaN);
  }
  for (const { kind, node, start, end, segment } of stretches) {
    packed.push(KINDS.indexOf(kind), node, start, end, segment?.firstRow ?? NaN);
    if (segment) packed.push(segment.loadMillis, segment.rowsScanned, segment.bytesFetched, segment.bytesRead);
  }
  return packed;
}

export function unpackFigures(packed: PackedFigures): Figures {
  let at = 0;
  const next = (): number => packed[at++];
  const isCut = next() === 1;
  const tallies = new Map<number, Tally>();
  for (let left = next(); left > 0; left--) {
    const [node, tally]: [number, Tally] = [next(), { isRepeated: next() === 1 }];
    for (const name of TALLIED) {
      const value = next();
      if (!Number.isNaN(value)) tally[name] = value;
    }
    tallies.set(node, tally);
  }
  const stretches: Stretch[] = [];
  while (at < packed.length) {
    const [kind, node, start, end, firstRow] = [KINDS[next()], next(), next(), next(), next()];
    const segment = Number.isNaN(firstRow)
      ? undefined
      : { firstRow, loadMillis: next(), rowsScanned: next(), bytesFetched: next(), bytesRead: next() };
    stretches.push({ kind, node, start, end, segment });
  }
  return { tallies, stretches, isCut };
}
