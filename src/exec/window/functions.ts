import { copyField, fieldReader, fieldWriter, type FieldReader } from '../../codegen/fields';
import type { RowField } from '../../codegen/layout';
import type { Value } from '../../core/values';
import type { WindowCursor, WindowOverload } from '../../functions/definition';
import type { FramedCall } from '../../plan/physical/operators';
import { frameOf, type Filler, type Window } from './frame';
import type { Position } from './partition';

class Cursor implements WindowCursor {
  readonly #position: Position;
  /** A constant count or distance is given as a number, since a bigint is slow to convert for every row. */
  readonly #readers: readonly FieldReader[];
  readonly #frame: () => readonly number[];
  /** Under IGNORE NULLS: the partition's rows that count, and for each row how many of them come before it. */
  #counted?: { readonly rows: Int32Array; readonly before: Int32Array };

  constructor(
    private readonly window: Window,
    private readonly call: FramedCall,
  ) {
    this.#position = window.position;
    this.#readers = call.args.map((id, i) => {
      const { constant } = call.site.args[i];
      if (typeof constant !== 'bigint' || !Number.isSafeInteger(Number(constant)))
        return fieldReader(window.query.runtime.memory, window.fieldOf(id));
      const number = Number(constant);
      return () => number;
    });
    this.#frame = frameOf(window, call.frame);
  }

  get size(): number {
    return this.#position.size;
  }
  get row(): number {
    return this.#position.row;
  }
  get peersStart(): number {
    return this.#position.peersStart;
  }
  get peersEnd(): number {
    return this.#position.peersEnd;
  }
  get peerGroup(): number {
    return this.#position.peerGroup;
  }

  enterPartition(): void {
    const { call, window, size } = this;
    const presentAt = call.ignoreNulls && call.args.length > 0 ? window.fieldOf(call.args[0]).presentAt : undefined;
    if (presentAt === undefined) return;
    const [rows, before] = [new Int32Array(size), new Int32Array(size + 1)];
    for (let row = 0; row < size; row++) {
      rows[before[row]] = row;
      before[row + 1] = before[row] + window.query.runtime.memory.bytes[this.#position.addressOf(row) + presentAt];
    }
    this.#counted = { rows, before };
  }

  argument(index: number, row: number): Value {
    return this.#readers[index](this.#position.addressOf(row));
  }

  nthInFrame(n: number): number | undefined {
    const edges = this.#frame();
    for (let step = 0; step < edges.length; step += 2) {
      const i = n < 0 ? edges.length - 2 - step : step;
      const found = this.#nthBetween(edges[i], edges[i + 1], n);
      if (found !== undefined) return found;
      n -= (n < 0 ? -1 : 1) * (this.#rank(edges[i + 1]) - this.#rank(edges[i]));
    }
    return undefined;
  }

  neighbour(distance: number): number | undefined {
    if (distance === 0) return this.row;
    return distance < 0
      ? this.#nthBetween(0, this.row, distance)
      : this.#nthBetween(this.row + 1, this.size, distance - 1);
  }

  #rank(row: number): number {
    return this.#counted ? this.#counted.before[row] : row;
  }

  #nthBetween(from: number, to: number, n: number): number | undefined {
    const rank = n + this.#rank(n < 0 ? to : from);
    if (rank < this.#rank(from) || rank >= this.#rank(to)) return undefined;
    return this.#counted ? this.#counted.rows[rank] : rank;
  }
}

/** Writes a whole number as two words, without making a bigint of it. */
function numberWriter({ query }: Window, field: RowField): (row: number, value: number | null) => void {
  const { memory } = query.runtime;
  const { form, offset, presentAt } = field;
  const write = fieldWriter(memory, field, query.heap);
  if (form !== 'i64') return write;
  return (row, value) => {
    if (value === null) return write(row, null);
    const { view } = memory;
    view.setInt32(row + offset, value, true);
    view.setInt32(row + offset + 4, Math.floor(value / 2 ** 32), true);
    if (presentAt !== undefined) view.setUint8(row + presentAt, 1);
  };
}

export function windowFunction(window: Window, call: FramedCall, overload: WindowOverload): Filler {
  const { query, position, fieldOf } = window;
  const { memory } = query.runtime;
  const cursor = new Cursor(window, call);
  const [result, args] = [fieldOf(call.column.id), call.args.map(fieldOf)];
  const write = numberWriter(window, result);
  return () => {
    if (position.row === 0) cursor.enterPartition();
    const target = position.addressOf(position.row);
    if ('compute' in overload) return write(target, overload.compute(cursor));
    const pick = overload.pick(cursor, args.length);
    if (pick) copyField(memory.view, position.addressOf(pick.row), args[pick.argument], memory.view, target, result);
    else write(target, null);
  };
}
