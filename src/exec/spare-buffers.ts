/** A smaller buffer comes from the allocator's own spare memory, and a larger one is too much to keep. */
const LEAST_BYTES = 1 << 16;
const MOST_BYTES = 1 << 22;
const MOST_KEPT = 6;

/** Buffers that came with parcels, for the parcels that this leaf sends. Touching new memory costs more than filling it. */
export class SpareBuffers {
  readonly #buffers: ArrayBuffer[] = [];

  take(byteCount: number): Uint8Array<ArrayBuffer> {
    if (byteCount < LEAST_BYTES) return new Uint8Array(byteCount);
    const index = this.#buffers.findIndex(({ byteLength }) => byteLength >= byteCount);
    const [buffer] =
      index < 0 ? [new ArrayBuffer(Math.max(byteCount, MOST_BYTES / 2))] : this.#buffers.splice(index, 1);
    return new Uint8Array(buffer, 0, byteCount);
  }

  keep(buffer: ArrayBuffer): void {
    if (buffer.byteLength < LEAST_BYTES || buffer.byteLength > MOST_BYTES) return;
    if (this.#buffers.push(buffer) > MOST_KEPT) this.#buffers.shift();
  }
}
