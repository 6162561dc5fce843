/** Runs the engine's assembly machine over stripes, and keeps each step. */
import { spellStep, type Entry, type Stripe } from './columns';

/** A row of `assembly_machine`. */
export interface Transition {
  readonly field: string;
  readonly repetition_level: number;
  readonly next_field: string | null;
}

/** A line of a record, in the paper's indented form. */
interface Line {
  readonly depth: number;
  readonly text: string;
}

export interface Move {
  /** Which stripe is read, and which of its entries. */
  readonly from: number;
  readonly index: number;
  readonly entry: Entry;
  /** The repetition level of the stripe's next entry, which decides where to go. At its end that counts as 0. */
  readonly level: number;
  /** One past the last stripe, the record ends. */
  readonly to: number;
  /** What the record gains. */
  readonly lines: readonly Line[];
}

/** All the transitions between two states. */
export interface Arrow {
  readonly from: number;
  readonly to: number;
  readonly levels: readonly number[];
}

export function arrowsOf(stripes: readonly Stripe[], transitions: readonly Transition[]): Arrow[] {
  const states = [...stripes.map(({ field }) => field), null];
  return stripes.flatMap(({ field }, from) =>
    states.flatMap((next, to) => {
      const own = transitions.filter((transition) => transition.field === field && transition.next_field === next);
      return own.length > 0 ? { from, to, levels: own.map(({ repetition_level }) => repetition_level) } : [];
    }),
  );
}

function linesOf({ record, steps, value, missing }: Entry, written: Set<string>): Line[] {
  return steps.flatMap(({ name }, depth) => {
    const place = JSON.stringify([record, ...steps.slice(0, depth + 1).map(spellStep)]);
    if (written.has(place)) return [];
    written.add(place);
    return { depth, text: depth === steps.length - 1 && !missing ? `${name}: ${value}` : name };
  });
}

export function movesOf(stripes: readonly Stripe[], arrows: readonly Arrow[]): Move[] {
  const [moves, read, written] = [[] as Move[], stripes.map(() => 0), new Set<string>()];
  for (let from = 0; read[from] < stripes[from]?.entries.length;) {
    const [{ entries }, index] = [stripes[from], read[from]++];
    const level = entries.at(index + 1)?.repetition_level ?? 0;
    const to = arrows.find((arrow) => arrow.from === from && arrow.levels.includes(level))?.to ?? stripes.length;
    moves.push({ from, index, entry: entries[index], level, to, lines: linesOf(entries[index], written) });
    from = to % stripes.length;
  }
  return moves;
}
