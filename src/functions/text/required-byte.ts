/** A character that every match of a pattern has, so that text without it need not be searched. */
import { ALT, ALT_MATCH, FAIL, MATCH, RUNE1, type Instructions } from './automaton';

/** These stand in so many texts that looking for them rules out too few. */
const COMMON = ' etaoinsr';
const MOST_INSTRUCTIONS = 200;

function matchesWithout({ start, inst }: Instructions, character: number): boolean {
  const reached = new Set([start]);
  for (const at of reached) {
    const { op, out, arg } = inst[at];
    if (op === MATCH) return true;
    if (op === FAIL || (op === RUNE1 && inst[at].matchRune(character))) continue;
    reached.add(out);
    if (op === ALT || op === ALT_MATCH) reached.add(arg);
  }
  return false;
}

/** One in ASCII, and no small letter if there is a choice. */
export function requiredByte(program: Instructions): number | undefined {
  if (program.inst.length > MOST_INSTRUCTIONS) return undefined;
  const literals = new Set(program.inst.flatMap(({ op, runes }) => (op === RUNE1 && runes[0] < 0x80 ? runes[0] : [])));
  const required = [...literals].filter(
    (byte) => !COMMON.includes(String.fromCharCode(byte)) && !matchesWithout(program, byte),
  );
  return required.find((byte) => byte < 0x61 || byte > 0x7a) ?? required.at(0);
}
