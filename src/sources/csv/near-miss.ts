import { isNumeric } from '../../core/types';
import type { Cells, Sighting } from './cells';
import type { Reading } from './readings';

/** What a text column would be, but for cells like the example. */
export interface NearMiss {
  readonly nearly: 'number' | 'date' | 'amount';
  readonly example: Sighting;
}

/** At most this many odd cells in a chunk, and fewer than the others, count as few. */
const FEW_CELLS = 200;
/** How many more odd cells than fitting ones may come before a reading is given up. */
const HEAD_START = 8;
const AMOUNT = /^[-(]?\p{Sc}\s?-?\d[\d.,]*\)?$|^-?\d[\d.,]*(\s?[%\p{Sc}]|\s\p{L}{1,3})$/u;
const AMOUNTS_SEEN = 20;

/** Looks for a reading that holds for all but a few cells. */
function fewMisfits(cells: Cells, readings: readonly Reading[]): NearMiss | undefined {
  let best: NearMiss | undefined;
  let fewest = FEW_CELLS;
  for (const { type, parse } of readings) {
    const nearly = isNumeric(type) ? 'number' : /date|timestamp/.test(type.kind) ? 'date' : undefined;
    if (!parse || !nearly) continue;
    let fits = 0;
    const counting: typeof parse = (bytes, start, end, slots, row) =>
      parse(bytes, start, end, slots, row) && ++fits > 0;
    const misfits: number[] = [];
    let row = cells.parse(counting);
    for (
      ;
      row < cells.count && misfits.length < Math.min(fewest, fits + HEAD_START);
      row = cells.parse(counting, row + 1)
    ) {
      misfits.push(row);
    }
    if (misfits.length === 0) return undefined;
    if (row === cells.count && misfits.length < Math.min(fewest, fits)) {
      [best, fewest] = [{ nearly, example: cells.sight(misfits[0]) }, misfits.length];
    }
  }
  return best;
}

/** Looks for numbers that all have a currency or a unit. */
function amounts(cells: Cells): NearMiss | undefined {
  const first = Array.from({ length: Math.min(cells.count, AMOUNTS_SEEN) }, (_, row) => cells.sight(row));
  const filled = first.filter(({ text }) => text);
  return filled.length > 0 && filled.every(({ text }) => AMOUNT.test(text))
    ? { nearly: 'amount', example: filled[0] }
    : undefined;
}

export const nearMiss = (cells: Cells, readings: readonly Reading[]): NearMiss | undefined =>
  amounts(cells) ?? fewMisfits(cells, readings);
