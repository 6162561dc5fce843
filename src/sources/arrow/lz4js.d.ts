declare module 'lz4js' {
  /** The most bytes that a frame can give. */
  export function decompressBound(frame: Uint8Array): number;
  /** Gives the end of what it wrote. */
  export function decompressBlock(from: Uint8Array, to: Uint8Array, start: number, length: number, at: number): number;
}
