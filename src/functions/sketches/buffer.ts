import type { Emitter } from '../../codegen/emitter';
import type { Slot } from '../../codegen/slots';
import { asBytes, asI32, bytes, floating, integer, type Bytes, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { BLOB, DOUBLE, INTEGER } from '../../core/types';
import { i32, type I32 } from '../../wasm/expressions';

/** Each frame of a buffer is its length in these bytes, and then its content. */
export const FRAME_HEAD = 4;

/** Bytes in an aggregate's state that grow at their end. They travel between leaves as any blob does. */
export class Buffer {
  /** The content, and the room that there is for it. */
  static readonly state = [BLOB, INTEGER].map((type) => factsOfType(type, false));

  constructor(
    private readonly emitter: Emitter,
    private readonly slots: readonly Slot[],
  ) {}

  get content(): Compiled {
    return this.slots[0].get();
  }

  get length(): I32 {
    return asBytes(this.content).length;
  }

  /** Gives the address of the new part. */
  extend(byteCount: I32): I32 {
    const { emitter, slots } = this;
    const { f } = emitter;
    const old = asBytes(this.content);
    const [start, length] = [f.variable(old.start), f.let(old.length.add(byteCount))];
    f.rarely(length.gtU(asI32(slots[1].get())), () => {
      const room = f.let(length.add(old.length));
      f.set(start, emitter.allocate(room, emitter.program.environment.heap));
      f.copy(start, old.start, old.length);
      slots[1].set(integer(INTEGER, room));
    });
    slots[0].set(bytes(BLOB, start, length));
    return f.let(start.add(old.length));
  }

  appendFrame({ start, length }: Bytes): void {
    const place = this.extend(length.add(FRAME_HEAD));
    this.emitter.f.store(place, length);
    this.emitter.f.copy(place.add(FRAME_HEAD), start, length);
  }

  /** Keeps the room. */
  clear(): void {
    this.slots[0].set(bytes(BLOB, asBytes(this.content).start, i32(0)));
  }
}

/** The address and the length of some bytes, as arguments for TypeScript that reads them where they lie. */
export const placeOf = ({ start, length }: Bytes): Compiled[] =>
  [start, length].map((word) => floating(DOUBLE, word.toI64U().toF64()));
