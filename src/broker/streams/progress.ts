/** Tells the events that a source sends again from those that are new. */
import type { Position } from '../../catalog/stream';
import { jsonOf } from './values';

/** How many hashes are stored: of events that share an offset, of strays, and of those that mark the way. */
const [MOST_SEEN, STORED_STRAYS, MOST_MARKS] = [10_000, 100, 256];
/** While the stream runs, it knows this many strays. */
const MOST_STRAYS = 100_000;

/** 53 bits of two multiplicative hashes. */
export function hashOf(event: unknown): number {
  const text = jsonOf(event);
  let [low, high] = [0x811c9dc5, 0x27d4eb2f];
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(((high << 13) | (high >>> 19)) ^ text.charCodeAt(i), 0x9e3779b1);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

export const ISO_DATE = /^\d{4}-\d\d-\d\d/;

/** What an offset is ordered by, if it is a number or a timestamp. */
export function rankOf(offset: string): number | bigint | undefined {
  if (/^-?\d+$/.test(offset)) return offset.length < 16 ? Number(offset) : BigInt(offset);
  const rank = ISO_DATE.test(offset) ? Date.parse(offset) : /^-?\d+\.\d+$/.test(offset) ? Number(offset) : NaN;
  return Number.isNaN(rank) ? undefined : rank;
}

/** Of two offsets that have no order, the first is taken for the later. */
export function compareOffsets(a: string, b: string): number {
  if (a === b) return 0;
  const [x, y] = [rankOf(a), rankOf(b)];
  return x === undefined || y === undefined ? 1 : x < y ? -1 : Number(x > y);
}

/** Hashes, each of which may be there several times. */
class Bag {
  readonly #counts = new Map<number, number>();

  constructor(hashes: readonly number[] = []) {
    for (const hash of hashes) this.#counts.set(hash, (this.#counts.get(hash) ?? 0) + 1);
  }

  clear(): void {
    if (this.#counts.size) this.#counts.clear();
  }

  take(hash: number): boolean {
    const count = this.#counts.get(hash) ?? 0;
    if (count) this.#counts.set(hash, count - 1);
    return count > 0;
  }
}

/**
 * A `recognized` event was taken before, which shows a replay. One with a lower offset is `doubtful` until then, and
 * `behind` after new events have begun, so that no replay explains it.
 */
export type Verdict = 'new' | 'replayed' | 'recognized' | 'doubtful' | 'behind';

export class Progress {
  #offset?: string;
  /** Absent where all events at the offset count as seen. */
  #seen?: number[];
  /** Events at the offset that are not yet in `#seen`. Most are passed before anyone needs their hash. */
  #unhashed: unknown[] = [];
  readonly #strays: Set<number>;
  #storedStrays: readonly number[];
  #taken: number;
  #marks: number[];
  /** From connecting until the first new event. */
  #mayReplay = false;
  /** The events at the offset that have not yet come again on this connection. */
  #repeats = new Bag();
  #cursor?: string;

  constructor({ offset, seen, strays = [], taken = 0, marks = [] }: Position) {
    [this.#offset, this.#seen, this.#taken, this.#marks] = [offset, seen && [...seen], taken, [...marks]];
    [this.#strays, this.#storedStrays] = [new Set(strays), strays];
  }

  get offset(): string | undefined {
    return this.#offset;
  }

  get position(): Position {
    const [seen, marks] = [this.#hashes()?.slice(), this.#marks.slice()];
    return { offset: this.#offset, seen, strays: this.#storedStrays, taken: this.#taken, marks };
  }

  connected(): void {
    [this.#mayReplay, this.#repeats] = [true, new Bag(this.#hashes())];
    this.#cursor = this.#offset;
  }

  /** For an offset that is a field of the event, and must never fall. Equal events may well happen at one time. */
  judgeField(offset: string, event: unknown, isTime: boolean): Verdict {
    const order = this.#orderOf(offset);
    if (order < 0 && this.#mayReplay) return this.#judgeEarlier(event);
    if (order < 0) return (this.noteStray(hashOf(event)), 'behind');
    const isKnown = (hash: number): unknown => (isTime ? this.#repeats.take(hash) : this.#hashes()?.includes(hash));
    if (order === 0 && (!this.#seen || isKnown(hashOf(event)))) return 'recognized';
    return this.#advance(offset, order, event);
  }

  /** For the id of a server-sent event, which also stands for the events that follow it without one. */
  judgeId(id: string | undefined, event: unknown): Verdict {
    const offset = (this.#cursor = id ?? this.#cursor);
    if (offset === undefined) return 'new';
    const order = this.#orderOf(offset);
    if (this.#mayReplay && order < 0) return this.#judgeEarlier(event);
    if (this.#mayReplay && order === 0 && (this.#seen ? this.#repeats.take(hashOf(event)) : id !== undefined))
      return 'recognized';
    return this.#advance(offset, order, event);
  }

  /** For what is rejected before its offset can be read. */
  judgeStray(event: unknown): Verdict {
    const hash = hashOf(event);
    if (this.#mayReplay && this.#strays.has(hash)) return 'replayed';
    this.noteStray(hash);
    return 'new';
  }

  /** A replay is not to reject this event again. */
  noteStray(hash: number): void {
    if (this.#strays.has(hash)) return;
    this.#storedStrays = [...this.#storedStrays.slice(1 - STORED_STRAYS), hash];
    if (this.#strays.size === MOST_STRAYS) this.#strays.clear();
    this.#strays.add(hash);
  }

  /** For the whole answer to a poll without offsets, in which those of the last answer are not new. */
  judgeAnswer(events: readonly unknown[]): Verdict[] {
    const [before, hashes] = [new Bag(this.#seen), events.map(hashOf)];
    if (hashes.length) this.#seen = hashes;
    return hashes.map((hash) => (before.take(hash) ? 'replayed' : 'new'));
  }

  #judgeEarlier(event: unknown): Verdict {
    // The user has asked to start after it.
    if (!this.#seen) return 'replayed';
    const hash = hashOf(event);
    return this.#marks.includes(hash) ? 'recognized' : this.#strays.has(hash) ? 'replayed' : 'doubtful';
  }

  /** Whenever the marks are too many, every other one goes, and they are set twice as far apart. */
  #mark(event: unknown): void {
    const gap = 2 ** (32 - Math.clz32(this.#taken / MOST_MARKS));
    if (this.#taken++ % gap !== 0) return;
    if (this.#marks.length === MOST_MARKS) this.#marks = this.#marks.filter((_, i) => i % 2 === 0);
    this.#marks.push(hashOf(event));
  }

  #orderOf(offset: string): number {
    return this.#offset === undefined ? 1 : compareOffsets(offset, this.#offset);
  }

  #advance(offset: string, order: number, event: unknown): Verdict {
    this.#mayReplay = false;
    if (order !== 0) [this.#offset, this.#seen, this.#unhashed] = [offset, [], []];
    if (order !== 0) this.#repeats.clear();
    this.#seen ??= [];
    this.#unhashed.push(event);
    this.#mark(event);
    return 'new';
  }

  #hashes(): readonly number[] | undefined {
    if (this.#seen && this.#unhashed.length) {
      for (const event of this.#unhashed.splice(0)) this.#seen.push(hashOf(event));
      if (this.#seen.length > 2 * MOST_SEEN) this.#seen = this.#seen.slice(-MOST_SEEN);
    }
    return this.#seen;
  }
}
