/** Tells the events that a source sends again from those that are new. */
import type { Position } from '../../catalog/stream';
import { jsonOf } from './values';

/** How many hashes of events that share an offset, and of those that have none, are kept. */
const [MOST_SEEN, MOST_STRAYS] = [10_000, 100];

/** 53 bits of two multiplicative hashes. */
function hashOf(event: unknown): number {
  const text = jsonOf(event);
  let [low, high] = [0x811c9dc5, 0x27d4eb2f];
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(((high << 13) | (high >>> 19)) ^ text.charCodeAt(i), 0x9e3779b1);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

const ISO_DATE = /^\d{4}-\d\d-\d\d/;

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

  take(hash: number): boolean {
    const count = this.#counts.get(hash) ?? 0;
    if (count) this.#counts.set(hash, count - 1);
    return count > 0;
  }
}

/** An event is `behind` where its offset has fallen after new events have begun, so that no replay explains it. */
export type Verdict = 'new' | 'replayed' | 'behind';

export class Progress {
  #offset?: string;
  /** Absent where all events at the offset count as seen. */
  #seen?: number[];
  /** Events at the offset that are not yet in `#seen`. Most are passed before anyone needs their hash. */
  #unhashed: unknown[] = [];
  #strays: readonly number[];
  /** What may come again on this connection. Absent from its first new event on. */
  #replay?: Bag;
  #cursor?: string;

  constructor({ offset, seen, strays = [] }: Position) {
    [this.#offset, this.#seen, this.#strays] = [offset, seen && [...seen], strays];
  }

  get offset(): string | undefined {
    return this.#offset;
  }

  get position(): Position {
    return { offset: this.#offset, seen: this.#hashes()?.slice(), strays: this.#strays };
  }

  connected(): void {
    this.#replay = new Bag(this.#hashes());
    this.#cursor = this.#offset;
  }

  /** For an offset that is a field of the event, and must never fall. */
  judgeField(offset: string, event: unknown): Verdict {
    const order = this.#orderOf(offset);
    if (order < 0) return this.#replay ? 'replayed' : 'behind';
    if (order === 0 && (this.#hashes()?.includes(hashOf(event)) ?? true)) return 'replayed';
    return this.#advance(offset, order, event);
  }

  /** For the id of a server-sent event, which also stands for the events that follow it without one. */
  judgeId(id: string | undefined, event: unknown): Verdict {
    const offset = (this.#cursor = id ?? this.#cursor);
    if (offset === undefined) return 'new';
    const order = this.#orderOf(offset);
    if (
      this.#replay &&
      (order < 0 || (order === 0 && (this.#seen ? this.#replay.take(hashOf(event)) : id !== undefined)))
    )
      return 'replayed';
    return this.#advance(offset, order, event);
  }

  /** For what is rejected before its offset can be read. */
  judgeStray(event: unknown): Verdict {
    const hash = hashOf(event);
    if (this.#strays.includes(hash)) return this.#replay ? 'replayed' : 'new';
    this.#strays = [...this.#strays, hash].slice(-MOST_STRAYS);
    return 'new';
  }

  /** For the whole answer to a poll without offsets, in which those of the last answer are not new. */
  judgeAnswer(events: readonly unknown[]): Verdict[] {
    const [before, hashes] = [new Bag(this.#seen), events.map(hashOf)];
    if (hashes.length) this.#seen = hashes;
    return hashes.map((hash) => (before.take(hash) ? 'replayed' : 'new'));
  }

  #orderOf(offset: string): number {
    return this.#offset === undefined ? 1 : compareOffsets(offset, this.#offset);
  }

  #advance(offset: string, order: number, event: unknown): Verdict {
    this.#replay = undefined;
    if (order !== 0) [this.#offset, this.#seen, this.#unhashed] = [offset, [], []];
    this.#seen ??= [];
    this.#unhashed.push(event);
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
