import { present } from '../../core/errors';
import { after, NULL_TOKEN, spells, textOf, TOKEN_WORDS, type Tape } from '../../core/json/tape';

/** A value that is valid JSON, but that the table cannot take. `at` is a byte offset. */
export class Misfit extends Error {
  constructor(
    readonly at: number,
    problem: string,
  ) {
    super(problem);
  }
}

const repeatedKey = (tape: Tape, key: number): Misfit =>
  new Misfit(tape.words[key + 1] - 1, `an object has the key "${textOf(tape, key)}" twice. Remove one of them`);

interface Member {
  /** Where its key was first seen. */
  readonly key: number;
  readonly column: Column;
  lastRow: number;
  /** The member that followed it last time, and most likely will again. */
  follower?: Member;
  /** Another member whose key has the same hash. */
  readonly namesake?: Member;
}

function hashOf({ bytes, words }: Tape, token: number): number {
  let hash = 0;
  for (let at = words[token + 1]; at < words[token + 2]; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash >> 2;
}

const sameText = (tape: Tape, token: number, other: number): boolean =>
  spells(tape, token, tape.bytes, tape.words[other + 1], tape.words[other + 2]);

function checkDistinct({ column: { tape, tokens }, offsets }: Items): void {
  for (let row = 0; row < offsets.length - 1; row++) {
    if (offsets[row + 1] - offsets[row] < 2) continue;
    const seen = new Map<number, number>();
    for (let i = offsets[row]; i < offsets[row + 1]; i++) {
      // A hash that another key has taken gives way to the next number.
      let hash = hashOf(tape, tokens[i]);
      for (let other = seen.get(hash); other !== undefined; other = seen.get(++hash)) {
        if (sameText(tape, tokens[i], other)) throw repeatedKey(tape, tokens[i]);
      }
      seen.set(hash, tokens[i]);
    }
  }
}

/** The elements of some arrays, or the values of some objects. Row `r` has those from `offsets[r]` to `offsets[r + 1]`. */
interface Items {
  readonly offsets: Int32Array;
  readonly column: Column;
}

/**
 * The values at one path of some records. It lists only those that are not null, so a rare key costs little. It splits
 * into the columns below it when they are first asked for, which needs all its values to be of the fitting kind.
 */
export class Column {
  count = 0;
  /** Those of its values' tokens. */
  kinds = 0;
  tokens: Int32Array = new Int32Array(4);
  /** The row of each token, rising. */
  rows: Int32Array = new Int32Array(4);
  #members?: ReadonlyMap<string, Column>;
  #items?: Items;

  constructor(
    readonly tape: Tape,
    public rowCount: number,
  ) {}

  add(token: number, row: number): void {
    const kind = this.tape.words[token];
    if (kind === NULL_TOKEN) return;
    if (this.count === this.tokens.length) this.#grow();
    this.kinds |= kind;
    this.tokens[this.count] = token;
    this.rows[this.count++] = row;
  }

  #grow(): void {
    const length = this.count < this.rowCount ? Math.min(8 * this.count, this.rowCount) : 2 * this.count;
    const [tokens, rows] = [new Int32Array(length), new Int32Array(length)];
    tokens.set(this.tokens);
    rows.set(this.rows);
    [this.tokens, this.rows] = [tokens, rows];
  }

  /** A column for each key of its objects, in the order in which they first occur. */
  members(): ReadonlyMap<string, Column> {
    return present(this.membersUpTo(Infinity), 'any number of members');
  }

  /** Gives nothing where there are more keys. */
  membersUpTo(most: number): ReadonlyMap<string, Column> | undefined {
    return (this.#members ??= this.#splitByKey(most));
  }

  #splitByKey(most: number): Map<string, Column> | undefined {
    const { tape, tokens, rows, count } = this;
    const { words } = tape;
    const columns = new Map<string, Column>();
    const byHash = new Map<number, Member>();
    const find = (key: number): Member => {
      const hash = hashOf(tape, key);
      const namesake = byHash.get(hash);
      for (let member = namesake; member; member = member.namesake) if (sameText(tape, key, member.key)) return member;
      const member = { key, column: new Column(tape, this.rowCount), lastRow: -1, follower: undefined, namesake };
      byHash.set(hash, member);
      columns.set(textOf(tape, key), member.column);
      return member;
    };

    const start: Member = { key: 0, column: this, lastRow: -1, follower: undefined, namesake: undefined };
    for (let i = 0; i < count; i++) {
      const row = rows[i];
      const end = words[tokens[i] + 2];
      let previous = start;
      for (let key = tokens[i] + TOKEN_WORDS; key < end; key = after(words, key + TOKEN_WORDS)) {
        let member = previous.follower;
        if (!member || !sameText(tape, key, member.key)) {
          member = previous.follower = find(key);
          if (columns.size > most) return undefined;
        }
        if (member.lastRow === row) throw repeatedKey(tape, key);
        member.lastRow = row;
        member.column.add(key + TOKEN_WORDS, row);
        previous = member;
      }
    }
    return columns;
  }

  /** The elements of its arrays. */
  elements(): Items {
    return (this.#items ??= this.#gather(0, 0));
  }

  /** The values of its objects, whatever their keys. */
  values(): Items {
    return (this.#items ??= this.#gather(TOKEN_WORDS, TOKEN_WORDS));
  }

  keys(): Items {
    const keys = this.#gather(TOKEN_WORDS, 0);
    checkDistinct(keys);
    return keys;
  }

  /** Each item has `keyWords` before its value, and gives the token that is `taken` words into it. */
  #gather(keyWords: number, taken: number): Items {
    const { tape, tokens, rows, count, rowCount } = this;
    const { words } = tape;
    const offsets = new Int32Array(rowCount + 1);
    const column = new Column(tape, 0);
    let items = 0;
    for (let row = 0, i = 0; row < rowCount; offsets[++row] = items) {
      if (i === count || rows[i] !== row) continue;
      const token = tokens[i++];
      const end = words[token + 2];
      for (let at = token + TOKEN_WORDS; at < end; at = after(words, at + keyWords)) column.add(at + taken, items++);
    }
    column.rowCount = items;
    return { offsets, column };
  }
}

/** A column with a row for each token. */
export function columnOf(tape: Tape, tokens: readonly number[]): Column {
  const column = new Column(tape, tokens.length);
  tokens.forEach((token, row) => column.add(token, row));
  return column;
}
