/**
 * A deterministic automaton for a regular expression, built in the executor's memory as the text asks for its parts.
 *
 * A state is a list of threads, each at an instruction of RE2's program, in the order in which a backtracking search
 * would try them. Characters that no instruction tells apart share a class. For each class, a state's row has a cell:
 *
 * - The next state's row, with MATCHED set if a match ends before the character, and ENDED if no thread goes on.
 *   It is 0 until it has been worked out.
 * - The address of the step's origins. For the match, and then for each thread of the next state, they tell which thread
 *   it came from and which edges of groups it passed. Read backwards from a match, they give its groups.
 */
import { Heap, type Arena } from '../../codegen/arena';

/** What re2js compiles a pattern to. */
export interface Instructions {
  readonly start: number;
  readonly inst: readonly {
    op: number;
    out: number;
    arg: number;
    runes: ArrayLike<number>;
    matchRune(codePoint: number): boolean;
  }[];
  startCond(): number;
}

export const [ALT, ALT_MATCH, FAIL, MATCH, RUNE1] = [1, 2, 5, 6, 9];
const [CAPTURE, EMPTY_WIDTH, NOP, RUNE, ANY, ANY_BUT_NEWLINE] = [3, 4, 7, 8, 10, 11];
const [LINE_START, LINE_END, TEXT_START, TEXT_END, WORD_EDGE, NO_WORD_EDGE] = [1, 2, 4, 8, 16, 32];

export const MATCHED = 1;
export const ENDED = 2;
const CELL_BYTES = 8;
/** An origin is the offset of its thread's own origin in the step before, and then a bit for each edge. */
const ORIGIN_BYTES = 8;
/** The class of the end of the text. Class 0 is for characters that have not been seen, and its cells stay 0. */
export const END_CLASS = 1;
/** Stands for a character before the text or after it. */
export const NO_CHARACTER = -1;
/** The classes of the characters below this are kept in a table, one byte each. */
export const TABLED = 0x10000;
/** Edge 2g is the start of group g, and 2g + 1 its end. */
export const EDGES = 20;

const MOST_CLASSES = 96;
const MOST_STATES = 2000;
/** Threads visited in all, which bounds the time and the memory spent on a pattern that has too many states. */
const MOST_WORK = 1 << 20;
/** The last thread of a search, which starts a match at each character. */
const SEEKER = -1;

interface State {
  readonly threads: readonly number[];
  readonly before: number;
}

const isWord = (character: number): boolean =>
  character >= 0 && character < 128 && /\w/.test(String.fromCharCode(character));

/** Stands for all characters that are alike to `^`, `$` and `\b`. */
const kindOf = (character: number): number =>
  character === NO_CHARACTER || character === 0x0a ? character : isWord(character) ? 0x61 : 0x20;

const conditionsBetween = (before: number, after: number): number =>
  (before === NO_CHARACTER ? TEXT_START | LINE_START : before === 0x0a ? LINE_START : 0) |
  (after === NO_CHARACTER ? TEXT_END | LINE_END : after === 0x0a ? LINE_END : 0) |
  (isWord(before) === isWord(after) ? NO_WORD_EDGE : WORD_EDGE);

function takes(instruction: Instructions['inst'][number], character: number): boolean {
  const { op } = instruction;
  if (op === RUNE || op === RUNE1) return instruction.matchRune(character);
  return op === ANY || (op === ANY_BUT_NEWLINE && character !== 0x0a);
}

export class Automaton {
  /** The table of classes. */
  readonly classes: number;
  readonly #heap: Heap;
  readonly #seesKinds: boolean;
  readonly #classIds = new Map<string, number>();
  readonly #rareClasses = new Map<number, number>();
  readonly #rows = new Map<string, number>();
  readonly #states = new Map<number, State>();
  #work = 0;

  /** With `isWhole`, a match must be all of the text. */
  constructor(
    private readonly arena: Arena,
    private readonly program: Instructions,
    private readonly isWhole: boolean,
  ) {
    this.#heap = new Heap(arena);
    this.classes = arena.zeroed(TABLED);
    this.#seesKinds = program.inst.some(({ op, arg }) => op === EMPTY_WIDTH && arg & ~(TEXT_START | TEXT_END));
  }

  /** The row to search from after a character. Gives 0, as `cell` does, where the automaton has grown too large. */
  start(before: number): number {
    return this.#row([SEEKER], before);
  }

  /** The address of a row's cell for a character, which it fills. */
  cell(row: number, character: number): number {
    const id = this.#classOf(character);
    const [address, state] = [row + CELL_BYTES * id, this.#states.get(row)];
    const { memory } = this.arena;
    if (!id || !state) return 0;
    if (memory.view.getUint32(address, true)) return address;
    if (this.#work > MOST_WORK) return 0;
    const { threads, origins, flags } = this.#step(state, character);
    const next = threads.length ? this.#row(threads, character) : ENDED;
    if (!next) return 0;
    const place = this.#heap.allocate(4 * origins.length);
    memory.words(place, origins.length).set(origins);
    memory.words(address, 2).set([next + flags, place]);
    return address;
  }

  #classOf(character: number): number {
    if (character === NO_CHARACTER) return END_CLASS;
    const known =
      character < TABLED ? this.arena.memory.bytes[this.classes + character] : this.#rareClasses.get(character);
    if (known || this.#work > MOST_WORK) return known ?? 0;
    const { inst } = this.program;
    const key = `${this.#seesKinds && kindOf(character)} ${inst.map((one) => Number(takes(one, character))).join('')}`;
    const id = this.#classIds.get(key) ?? this.#classIds.size + END_CLASS + 1;
    this.#work += inst.length >> 3;
    if (id >= MOST_CLASSES) return 0;
    this.#classIds.set(key, id);
    if (character < TABLED) this.arena.memory.bytes[this.classes + character] = id;
    else this.#rareClasses.set(character, id);
    return id;
  }

  #row(threads: readonly number[], character: number): number {
    const before = this.#seesKinds || character === NO_CHARACTER ? kindOf(character) : 0x20;
    const key = `${before} ${threads.join()}`;
    let row = this.#rows.get(key);
    if (row !== undefined || this.#rows.size >= MOST_STATES) return row ?? 0;
    row = this.#heap.allocate(CELL_BYTES * MOST_CLASSES);
    this.arena.memory.bytes.fill(0, row, row + CELL_BYTES * MOST_CLASSES);
    this.#rows.set(key, row);
    this.#states.set(row, { threads, before });
    return row;
  }

  /** Follows each thread to the instructions that take the character. A match ends all threads that come after it. */
  #step(state: State, character: number): { threads: number[]; origins: number[]; flags: number } {
    const { program, isWhole } = this;
    const holding = conditionsBetween(state.before, character);
    const [threads, origins, seen] = [new Array<number>(), [0, 0], new Set<number>()];
    for (const [index, thread] of state.threads.entries()) {
      const parent = ORIGIN_BYTES * (index + 1);
      const pending = [thread === SEEKER ? [program.start, 1] : [thread, 0]];
      for (let next = pending.pop(); next; next = pending.pop()) {
        const [at, edges] = next;
        if (seen.has(at)) continue;
        seen.add(at);
        this.#work++;
        const { op, out, arg } = program.inst[at];
        if (op === ALT || op === ALT_MATCH) pending.push([arg, edges], [out, edges]);
        else if (op === CAPTURE) pending.push([out, arg < EDGES ? edges | (1 << arg) : edges]);
        else if (op === NOP || (op === EMPTY_WIDTH && !(arg & ~holding))) pending.push([out, edges]);
        else if (op === MATCH && (!isWhole || character === NO_CHARACTER))
          return { threads, origins: [parent, edges | 2, ...origins.slice(2)], flags: MATCHED };
        else if (character !== NO_CHARACTER && takes(program.inst[at], character)) {
          threads.push(out);
          origins.push(parent, edges);
        }
      }
      if (thread === SEEKER && !isWhole && character !== NO_CHARACTER && !(program.startCond() & TEXT_START)) {
        threads.push(SEEKER);
        origins.push(parent, 0);
      }
    }
    return { threads, origins, flags: 0 };
  }
}
