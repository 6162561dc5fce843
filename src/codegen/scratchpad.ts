import { Arena } from './arena';
import type { Routine } from './routine';
import { Runtime } from './runtime';

const MOST_BYTES = 2 ** 32;

/** Memory in which routines work outside any query, as when a file is scanned or a segment encoded. */
export class Scratchpad extends Arena {
  constructor(private readonly runtime: Runtime) {
    super(runtime.memory);
  }

  /** Takes and gives addresses and counts. */
  call(routine: Routine, ...args: number[]): number {
    return this.measure(routine, ...args) >>> 0;
  }

  /** For a routine that gives a double. */
  measure(routine: Routine, ...args: number[]): number {
    return this.runtime.routine(routine)(...args);
  }

  /** Copies arrays in, one after another, and gives where the first starts. */
  load(...arrays: readonly ArrayBufferView[]): number {
    const start = this.allocate(arrays.reduce((size, { byteLength }) => size + byteLength, 0));
    let at = start;
    for (const { buffer, byteOffset, byteLength } of arrays) {
      this.memory.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
      at += byteLength;
    }
    return start;
  }

  /** Good until the next allocation. */
  view<T>(Kind: new (buffer: ArrayBuffer, address: number, count: number) => T, address: number, count: number): T {
    return new Kind(this.memory.wasm.buffer, address, count);
  }
}

/** Wasm memory never shrinks, so a scratchpad that has grown past this size is let go once it has been idle a while. */
const KEPT_BYTES = 8 << 20;
const IDLE_MS = 2000;

/** Gives a function that hands out one scratchpad, emptied each time, so that its pages and its code are used again. */
export function scratchpads(): () => Scratchpad {
  let kept: Scratchpad | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const dropIfLarge = (): void => {
    if (kept && kept.memory.bytes.length > KEPT_BYTES) kept = undefined;
  };
  return () => {
    clearTimeout(timer);
    timer = setTimeout(dropIfLarge, IDLE_MS);
    kept ??= new Scratchpad(new Runtime(MOST_BYTES));
    kept.release();
    return kept;
  };
}
